"""Single and double elimination. Once seeded, their boards follow from the results."""

from typing import TYPE_CHECKING

from django.utils.translation import gettext as _, gettext_lazy

from tournaments.brackets.layouts import Layout, double_elimination, rounds_for, single_elimination
from tournaments.brackets.naming import name_rounds
from tournaments.brackets.playing import Bracket
from tournaments.brackets.reading import results_in, seeds_of, withdrawn_from
from tournaments.formats.base import Format
from tournaments.formats.knockout_results import KnockoutResults

if TYPE_CHECKING:
    from tournaments.models import Tournament
    from tournaments.rounds import Round, Schedule


class Knockout(Format):
    key = "knockout"
    key_without_boards = KnockoutResults.key
    label = gettext_lazy("Knockout")
    summary = gettext_lazy("Knockout: one loss and you are out")
    is_paired = True
    has_bracket = True
    allows_draws = False
    takes_round_count = False
    seats_everyone = False

    def layout(self, tournament: "Tournament", last_seed: int) -> Layout:
        return single_elimination(rounds_for(last_seed), tournament.third_place)

    def bracket(self, tournament: "Tournament") -> Bracket | None:
        if not (seeds := seeds_of(tournament)):
            return None
        layout = self.layout(tournament, max(seeds))
        return Bracket(layout, seeds, results_in(tournament), withdrawn_from(tournament))

    def round_names(self, tournament: "Tournament") -> dict[int, str]:
        seeds = seeds_of(tournament)
        return name_rounds(self.layout(tournament, max(seeds)), seeds) if seeds else {}

    def is_complete(self, schedule: "Schedule") -> bool:
        return bool(schedule.table.bracket and schedule.table.bracket.is_finished)

    def obstacle(self, schedule: "Schedule") -> str:
        if self.is_complete(schedule):
            return _("The bracket has been played to its end.")
        return _("The bracket is drawn. Each result moves it on.") if schedule.table.bracket else ""

    def obstacle_to_hand_pairing(self) -> str:
        return _("A bracket’s pairings and byes follow from its seeding. Change that.")

    def can_start_afresh(self, schedule: "Schedule") -> bool:
        """Its seeding may have been done by hand."""
        return False

    def rounds_in_play(self, schedule: "Schedule") -> list["Round"]:
        """A match is played as soon as its players are known."""
        return [round for round in schedule.rounds if round.waiting]

    def is_open_to_players(self, tournament: "Tournament") -> bool:
        """A latecomer changes other players' matches, so that is for an organiser to allow."""
        return not tournament.entries.filter(seed__isnull=False).exists()

    def suits_a_grid(self, players: int, rounds: int) -> bool:
        return False


class DoubleKnockout(Knockout):
    key = "double_knockout"
    label = gettext_lazy("Double knockout")
    summary = gettext_lazy("Double knockout: two losses and you are out")

    def layout(self, tournament: "Tournament", last_seed: int) -> Layout:
        return double_elimination(rounds_for(last_seed))
