"""Matching a game of more than two players to a board: of fixed teams, or a table of several."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ladder.actions.naming import seat_for
from ladder.kinds.drafts import GameDraft, SeatDraft
from tournaments.models import Tournament
from tournaments.rounds import Schedule
from tournaments.teams import captain_of


def entrants_in(draft: GameDraft, captains: Mapping[int, int]) -> set[int]:
    """The ids that boards would hold: a fixed team's captain, and anybody else's own."""
    entrants = set()
    for side in {seat.side for seat in draft.seats}:
        players = [seat.player_id for seat in draft.seats if seat.side == side]
        captain = captain_of(players, captains)
        entrants.update([captain] if captain else players)
    return entrants


def place_lineups(tournament: Tournament, drafts: Iterable[GameDraft]) -> None:
    """Gives each game without a round that of the first waiting board that fits it best.

    A table is still itself with a stand-in or an absentee, so long as most of it is there.
    """
    schedule = Schedule(tournament)
    free = [(r.number, set(row[1:])) for r in schedule.rounds for row in r.waiting]
    for draft in sorted(drafts, key=lambda draft: draft.round is None):
        playing = entrants_in(draft, schedule.table.captains)
        fitting = [
            (number, seated)
            for number, seated in free
            if draft.round in (None, number) and 2 * len(playing & seated) > len(seated)
        ]
        if best := min(fitting, key=lambda board: len(board[1] ^ playing), default=None):
            draft.round = best[0]
            free.remove(best)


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
