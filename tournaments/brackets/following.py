"""Keeping a bracket's boards in step with its results, whichever write changed those."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Max, Q
from django.utils.translation import gettext as _, ngettext

from core.bulk import id_list
from core.questions import Question, ask
from core.refusals import Refusal
from ladder.events.base import Event
from ladder.events.journal import follower
from ladder.models import Game
from tournaments.models import Board, Entry, Tournament, TournamentQuerySet

MOST_NAMED = 20


class Seating(NamedTuple):
    """The fields of a `Board` that its bracket decides."""

    first_id: int | None
    second_id: int | None
    game_id: int | None
    length: int | None


@follower
def move_brackets(events: Sequence[Event]) -> None:
    for tournament in touched_by(events).with_brackets().order_by("pk"):
        seat_boards(tournament)


def touched_by(events: Sequence[Event]) -> TournamentQuerySet:
    games, batches, tournaments, players = set[int](), set[int](), set[int](), set[int]()
    for event in events:
        named = event.public_form()
        games.update(filter(None, [getattr(event, "game", None), *named.get("games", ())]))
        batches.update(filter(None, [named.get("batch")]))
        if "tournament" in named:
            tournaments.add(named["tournament"])
        else:
            players.update(event.about())
    stored, touched = Game.including_unpublished, Q(pk__in=tournaments)
    if games:
        touched |= Q(pk__in=stored.filter(pk__in=id_list(games)).values("tournament"))
        touched |= Q(pk__in=Board.objects.filter(game__in=id_list(games)).values("tournament"))
    if batches:
        touched |= Q(pk__in=stored.filter(batch__in=batches).values("tournament"))
    if players:
        touched |= Q(pk__in=Entry.objects.filter(player__in=id_list(players)).values("tournament"))
    return Tournament.objects.filter(touched)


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
    newest = Game.including_unpublished.aggregate(pk=Max("pk", default=0))["pk"]
    shared = {"tournament": tournament, "is_knockout": True, "drawn_after": newest}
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
