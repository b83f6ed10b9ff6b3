from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy

from tournaments.formats.base import Format

if TYPE_CHECKING:
    from tournaments.rounds import Schedule


class ClubNight(Format):
    """Its games are made by `tournaments.night`, and not round by round."""

    key = key_without_boards = "club_night"
    label = summary = gettext_lazy("Club night")
    is_casual = True
    byes_score = False

    def is_complete(self, schedule: "Schedule") -> bool:
        return schedule.tournament.is_over

    def suits_a_grid(self, players: int, rounds: int) -> bool:
        return False
