"""Keeping a bracket's boards in step with its results, whichever write changed those."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _, ngettext

from core.bulk import id_list
from core.prepared import prepared
from core.questions import Question, ask
from core.refusals import Refusal
from ladder.events.base import Event
from ladder.events.journal import follower
from ladder.models import Game
from tournaments.drawing import newest_game_id
from tournaments.models import Board, Entry, Tournament

MOST_NAMED = 20


class Seating(NamedTuple):
    """The fields of a `Board` that its bracket decides."""

    first_id: int | None
    second_id: int | None
    game_id: int | None
    length: int | None


@follower
def move_brackets(events: Sequence[Event]) -> None:
    if ids := touched_by(events):
        for tournament in _brackets_among.all(ids):
            seat_boards(tournament)


@prepared
def _brackets_among(ids: list[int]) -> QuerySet[Tournament]:
    return Tournament.objects.filter(pk__in=ids).with_brackets().order_by("pk")


def touched_by(events: Sequence[Event]) -> list[int]:
    """The ids of the tournaments that these events could have changed."""
    games, batches, tournaments, players = set[int](), set[int](), set[int](), set[int]()
    for event in events:
        named = event.public_form()
        games.update(filter(None, [getattr(event, "game", None), *named.get("games", ())]))
        batches.update(filter(None, [named.get("batch")]))
        if "tournament" in named:
            tournaments.add(named["tournament"])
        else:
            players.update(event.about())
    if games:
        tournaments.update(pk for (pk,) in _tournaments_with.rows(list(games)))
    if batches:
        imported = Game.including_unpublished.filter(batch__in=batches)
        tournaments.update(imported.values_list("tournament", flat=True).distinct())
    if players:
        entries = Entry.objects.filter(player__in=id_list(players))
        tournaments.update(entries.values_list("tournament", flat=True))
    return list(filter(None, tournaments))


@prepared
def _tournaments_with(game_ids: list[int]) -> QuerySet[Game, Any]:
    games = Game.including_unpublished.filter(pk__in=game_ids).values_list("tournament")
    return games.union(Board.objects.filter(game__in=game_ids).order_by().values_list("tournament"))


def seat_boards(tournament: Tournament) -> None:
    """Makes the boards what the bracket says. Asks first if that sets played matches aside."""
    bracket = tournament.rules.bracket(tournament)
    lengths = tournament.lengths
    wanted = {
        (match.plan.number, match.number): Seating(
            *match.players, match.game, lengths.get(match.plan.key)
        )
        for match in bracket or ()
        if match.number and match.has_board
    }
    boards = tournament.boards.filter(is_knockout=True)
    rows = boards.values_list("pk", "round", "number", *Seating._fields)
    ids, stored = {}, {}
    for pk, round, number, *seating in rows:
        ids[round, number], stored[round, number] = pk, Seating(*seating)
    played = {seating.game_id for seating in stored.values() if seating.game_id}
    if set_aside := played.difference(bracket.games if bracket else ()):
        _ask_about(tournament, set_aside)

    if gone := [ids[place] for place in stored.keys() - wanted.keys()]:
        boards.filter(pk__in=id_list(gone)).delete()
    if changed := {place: new for place, new in wanted.items() if new != stored.get(place)}:
        _store(tournament, changed)


def _store(tournament: Tournament, seatings: dict[tuple[int, int], Seating]) -> None:
    """By round and number. A board that is there already keeps its id."""
    shared = {"tournament": tournament, "is_knockout": True, "drawn_after": newest_game_id()}
    Board.objects.bulk_create(
        (
            Board(round=round, number=number, **seating._asdict(), **shared)
            for (round, number), seating in seatings.items()
        ),
        update_conflicts=True,
        unique_fields=["tournament", "round", "number"],
        update_fields=[*Seating._fields, "drawn_after"],
    )


def _ask_about(tournament: Tournament, game_ids: set[int]) -> None:
    """Games that were voided or moved elsewhere have left the bracket on purpose."""
    found = tournament.games.counted().filter(pk__in=id_list(game_ids))
    if found.filter(outcome="draw").exclude(unrated=Game.Unrated.FORFEIT).exists():
        raise no_draws()
    if not (ids := sorted(found.values_list("pk", flat=True))):
        return
    named = [
        _("%(result)s (game %(game)d)") % {"result": game.headline, "game": game.pk}
        for game in Game.objects.listed(ids[:MOST_NAMED], [tournament.ladder])
    ]
    message = ngettext(
        "This takes %(count)d played match out of the bracket of %(tournament)s: %(matches)s. "
        "Its game stays on record, and counts in ratings as before.",
        "This takes %(count)d played matches out of the bracket of %(tournament)s: %(matches)s. "
        "Their games stay on record, and count in ratings as before.",
        len(ids),
    )
    matches = "; ".join(named + ["…"] * (len(ids) > MOST_NAMED))
    question = Question(
        message % {"count": len(ids), "tournament": tournament, "matches": matches}, ids
    )
    ask(question, _("An organiser can go ahead on the page of the game or of the tournament."))


def no_draws() -> Refusal:
    return Refusal(_("A draw cannot settle a knockout match. Say who went through."), "outcome")
