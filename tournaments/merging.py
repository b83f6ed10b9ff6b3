"""A tournament's part in merging, separating and erasing players, within `write_lock`."""

import json
from collections.abc import Iterator
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from core.refusals import Refusal
from ladder.access import Tie, ties
from players.models import Player
from tournaments.models import Board, Bye, Entry, FurtherSeat, Tournament
from tournaments.teams import teammates_of

MODELS: dict[str, Any] = {"entries": Entry, "byes": Bye, "pairings": Board, "seats": FurtherSeat}
COLUMNS = [("entries", "player"), ("byes", "player"), ("pairings", "first"), ("pairings", "second")]
FURTHER_COLUMNS = [("entries", "captain"), ("seats", "player")]


@ties
def _in_tournaments() -> Iterator[Tie]:
    for name, column in COLUMNS:
        yield Tie(MODELS[name].objects.all(), column, "tournament__ladder")
    yield Tie(FurtherSeat.objects.all(), ladder="board__tournament__ladder")


def move_player(source: Player, target: Player) -> dict[str, Any]:
    """Gives `target` the entries, pairings and byes of `source`.

    Returns JSON, with ids and no names, for `move_back`.
    """
    _check_apart(source, target)
    dropped = {}
    for name, rows in _clashes(source, target).items():
        dropped[name] = json.loads(json.dumps(list(rows.values()), cls=DjangoJSONEncoder))
        rows.delete()
    moved = []
    for name, column in COLUMNS + FURTHER_COLUMNS:
        rows = MODELS[name].objects.filter(**{column: source})
        moved.append([name, column, list(rows.values_list("pk", flat=True))])
        rows.update(**{column: target})
    return {"source": source.pk, "target": target.pk, "moved": moved, "dropped": dropped}


def forget_player(player: Player) -> None:
    """For erasing. A team's name may be made of its players', and it cannot play on short."""
    for entry in player.entries.select_related("tournament"):
        team = teammates_of(entry.tournament, [player])
        team.update(team_name="")
        if not entry.tournament.is_over:
            team.filter(is_withdrawn=False).update(is_withdrawn=True, withdrawn_at=timezone.now())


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


def _check_apart(source: Player, target: Player) -> None:
    """Dropping one of two places would leave a team or a table short, unnoticed."""
    both: dict[str, object] = {"one": source, "other": target}
    for one, other in ((source, target), (target, source)):
        in_team = one.entries.filter(tournament__entries__player=other).exclude(captain=None)
        if entry := in_team.first():
            message = _("%(one)s and %(other)s are both entered in %(event)s, which has teams.")
            raise Refusal(message % (both | {"event": entry.tournament}), "to")
    shared = Board.objects.seating(source).seating(target).filter(further_seats__isnull=False)
    if board := shared.first():
        message = _("%(one)s and %(other)s are seated together in %(event)s. Undo that first.")
        raise Refusal(message % (both | {"event": board.tournament}), "to")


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
