"""A tournament's part in merging two players, and in undoing that, within `write_lock`."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from ladder.access import ties
from players.models import Player
from tournaments.models import Board, Bye, Entry, Tournament

MODELS: dict[str, Any] = {"entries": Entry, "byes": Bye, "pairings": Board}
COLUMNS = [("entries", "player"), ("byes", "player"), ("pairings", "first"), ("pairings", "second")]


@ties
def _in_tournaments(player: Player) -> Iterator[QuerySet[Any, Any]]:
    for name, column in COLUMNS:
        yield MODELS[name].objects.filter(**{column: player}).values("tournament__ladder")


def move_player(source: Player, target: Player) -> dict[str, Any]:
    """Gives `target` the entries, pairings and byes of `source`.

    Returns JSON, with ids and no names, for `move_back`.
    """
    dropped = {}
    for name, rows in _clashes(source, target).items():
        dropped[name] = list(rows.values())
        rows.delete()
    moved = []
    for name, column in COLUMNS:
        rows = MODELS[name].objects.filter(**{column: source})
        moved.append([name, column, list(rows.values_list("pk", flat=True))])
        rows.update(**{column: target})
    return {"source": source.pk, "target": target.pk, "moved": moved, "dropped": dropped}


def move_back(record: dict[str, Any]) -> None:
    """Undoes `move_player`, leaving alone whatever an organiser has removed or replaced since."""
    for name, column, ids in record["moved"]:
        rows = MODELS[name].objects.filter(pk__in=ids, **{column: record["target"]})
        rows.update(**{column: record["source"]})
    for name, rows in record["dropped"].items():
        remaining = Tournament.objects.in_bulk([row["tournament_id"] for row in rows])
        MODELS[name].objects.bulk_create(
            (MODELS[name](**row) for row in rows if row["tournament_id"] in remaining),
            ignore_conflicts=True,
        )


def _played_in_brackets(player: Player) -> set[int]:
    boards = Board.objects.filter(Q(first=player) | Q(second=player), game__isnull=False)
    return set(boards.values_list("tournament", flat=True))


def _unseeded_in(player: Player) -> set[int]:
    return set(player.entries.filter(seed=None).values_list("tournament", flat=True))


def _clashes(source: Player, target: Player) -> dict[str, QuerySet[Any]]:
    """The rows that one player cannot have: a second entry or bye, or a game against themselves."""
    same = {"player": target, "tournament": OuterRef("tournament")}
    twice = source.entries.filter(Exists(Entry.objects.filter(**same)))
    # Of two places in a bracket, the one that has been played from stays.
    theirs = {pk for pk, seed in twice.values_list("tournament", "seed") if seed}
    theirs -= _played_in_brackets(target)
    theirs &= _played_in_brackets(source) | _unseeded_in(target)
    return {
        "entries": twice.exclude(tournament__in=theirs)
        | target.entries.filter(tournament__in=theirs),
        "byes": source.byes.filter(Exists(Bye.objects.filter(**same, round=OuterRef("round")))),
        "pairings": Board.objects.filter(
            Q(first=source, second=target) | Q(first=target, second=source)
        ),
    }
