"""Finding the round of a game that was entered without one."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef

from ladder.models import Game
from ladder.systems.drafts import GameDraft
from tournaments.models import Bye, Pairing


def place_in_rounds(drafts: Sequence[GameDraft]) -> None:
    """Gives a round to each game that has none, if only one unplayed pairing fits it."""
    taken = {_meeting(draft, draft.round) for draft in drafts}
    for draft in drafts:
        if draft.event_id and draft.round is None and len(draft.seats) == 2:
            rounds = _unplayed_rounds(draft.event_id, {seat.player_id for seat in draft.seats})
            free = [number for number in rounds if _meeting(draft, number) not in taken]
            if len(free) == 1:
                draft.round = free[0]
                taken.add(_meeting(draft, draft.round))


def _meeting(draft: GameDraft, number: int | None) -> tuple[object, ...]:
    return draft.event_id, number, frozenset(seat.player_id for seat in draft.seats)


def _unplayed_rounds(tournament_id: int, players: set[int]) -> list[int]:
    games = Game.objects.counted().filter(event=tournament_id, seats__player__in=players)
    byes = Bye.objects.filter(tournament=tournament_id, player__in=players)
    pairings = Pairing.objects.filter(
        ~Exists(games.filter(round=OuterRef("round"))),
        ~Exists(byes.filter(round=OuterRef("round"))),
        tournament=tournament_id,
        first__in=players,
        second__in=players,
    )
    return list(pairings.values_list("round", flat=True))
