"""Between a game, which seats players, and a board, which holds a team's captain."""

from collections.abc import Mapping
from dataclasses import replace
from statistics import multimode

from django.utils.translation import gettext as _

from core.refusals import Refusal
from ladder.actions.naming import seat_for
from ladder.kinds.base import side_names
from ladder.kinds.drafts import GameDraft, SeatDraft
from tournaments.models import Tournament
from tournaments.teams import captain_of, captains_in


def entrants_in(draft: GameDraft, captains: Mapping[int, int]) -> set[int]:
    """The ids that boards would hold: a fixed team's captain, and anybody else's own."""
    entrants = set()
    for side in {seat.side for seat in draft.seats}:
        players = [seat.player_id for seat in draft.seats if seat.side == side]
        captain = captain_of(players, captains)
        entrants.update([captain] if captain else players)
    return entrants


def check_sides(draft: GameDraft) -> None:
    if not draft.tournament_id or len(draft.seats) <= 2:
        return
    if tournament := Tournament.objects.filter(pk=draft.tournament_id).first():
        check_teams_apart(draft, captains_in(tournament))


def check_teams_apart(draft: GameDraft, captains: Mapping[int, int]) -> None:
    """A side that is drawn equally from two fixed teams could count for either."""
    for side in {seat.side for seat in draft.seats}:
        own = [seat.player_id for seat in draft.seats if seat.side == side]
        if len(multimode(captains[pk] for pk in own if pk in captains)) > 1:
            message = _(
                "%s belong to different teams, so the game could count for either. "
                "Take a stand-in who is in no team, or enter it without the tournament."
            )
            raise Refusal(message % side_names(draft, side), "seats")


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
