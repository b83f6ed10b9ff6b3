"""Between a game, which seats players, and a board, which holds a team's captain."""

from collections.abc import Mapping
from dataclasses import replace

from ladder.actions.naming import seat_for
from ladder.kinds.drafts import GameDraft, SeatDraft
from tournaments.models import Tournament
from tournaments.teams import captain_of


def entrants_in(draft: GameDraft, captains: Mapping[int, int]) -> set[int]:
    """The ids that boards would hold: a fixed team's captain, and anybody else's own."""
    entrants = set()
    for side in {seat.side for seat in draft.seats}:
        players = [seat.player_id for seat in draft.seats if seat.side == side]
        captain = captain_of(players, captains)
        entrants.update([captain] if captain else players)
    return entrants


def with_teammates(tournament: Tournament, seats: list[SeatDraft]) -> list[SeatDraft]:
    """Where one member is named for a side, their whole team."""
    teams = {member.pk: team for team in tournament.teams.values() for member in team.members}
    mates = [
        replace(seat_for(mate.main_name), side=seat.side, score=seat.score)
        for seat in seats
        if (team := teams.get(seat.player_id))
        for mate in team.members
        if mate.pk != seat.player_id
    ]
    return sorted(seats + mates, key=lambda seat: seat.side)
