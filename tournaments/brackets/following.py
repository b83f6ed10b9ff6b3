"""Keeping a bracket's boards in step with its results, whichever write changed those."""

from collections.abc import Sequence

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
SEATING = ("first_id", "second_id", "game_id", "length")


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
    newest = Game.including_unpublished.aggregate(pk=Max("pk", default=0))["pk"]
    wanted = {
        (match.plan.number, match.number): Board(
            tournament=tournament,
            round=match.plan.number,
            number=match.number,
            first_id=match.players[0],
            second_id=match.players[1],
            drawn_after=newest,
            is_knockout=True,
            game_id=match.game,
            length=tournament.lengths.get(match.plan.key),
        )
        for match in bracket or ()
        if match.number and match.has_board
    }
    stored = {(b.round, b.number): b for b in tournament.boards.filter(is_knockout=True)}
    had = {board.game_id for board in stored.values() if board.game_id}
    if lost := had.difference(bracket.games if bracket else ()):
        _ask_about(tournament, lost)

    same = {
        place
        for place, board in stored.items()
        if place in wanted and all(getattr(board, n) == getattr(wanted[place], n) for n in SEATING)
    }
    changed = (stored.keys() & wanted.keys()) - same
    for place in changed:
        wanted[place].pk = stored[place].pk
    Board.objects.filter(pk__in=[stored[place].pk for place in stored.keys() - wanted]).delete()
    Board.objects.bulk_update([wanted[place] for place in changed], [*SEATING, "drawn_after"])
    Board.objects.bulk_create(board for place, board in wanted.items() if place not in stored)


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
