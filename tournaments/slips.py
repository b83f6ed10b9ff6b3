"""What makes a round's result a likely slip, which is asked about and then allowed."""

from django.utils.translation import gettext as _

from ladder.actions.games import likely_duplicate
from ladder.kinds.drafts import GameDraft
from tournaments.rounds import Schedule
from tournaments.teams.drafts import entrants_in


class SlipFinder:
    """Takes the new games of one round, one after another, with their seats resolved."""

    def __init__(self, schedule: Schedule, number: int) -> None:
        self.ladder = schedule.tournament.ladder
        self.captains = schedule.table.captains
        self.seated = {pk for round, pk in schedule.table.results.seated if round == number}
        self.boards = {pk: row for row in schedule.round(number).waiting for pk in row[1:]}
        self.seated -= self.boards.keys()

    def question_about(self, draft: GameDraft) -> str:
        """Nothing, if the game looks sound. An impossible one is refused."""
        players = entrants_in(draft, self.captains)
        busy = players & self.seated
        self.seated |= players
        if twin := likely_duplicate(self.ladder, draft):
            return _("This looks like game %d, which is already stored.") % twin.pk
        for seat in draft.seats:
            if seat.player_id in busy:
                return _("%s already has a game in this round.") % seat.label
            if (board := self.boards.get(seat.player_id)) and set(board[1:]) != players:
                message = _("%(player)s is paired with somebody else, on board %(board)d.")
                return message % {"player": seat.label, "board": board[0]}
        if self.ladder.kind.goes_against_scores(draft):
            return _("The result does not go with the scores.")
        return ""
