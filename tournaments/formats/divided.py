"""Events whose games are played in parts, each of which is a tournament with its own format."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from string import ascii_uppercase
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _, gettext_lazy

from core.stock_phrases import stock_phrase
from tournaments.formats.base import Format
from tournaments.formats.round_robin import RoundRobin

DIVISION, GROUP = stock_phrase("Division %s"), stock_phrase("Group %s")

if TYPE_CHECKING:
    from tournaments.models import Tournament
    from tournaments.rounds import Schedule


class Divisions(Format):
    key = "divisions"
    label = gettext_lazy("Divisions")
    summary = gettext_lazy("Divisions: the strongest play together, as in a box league")
    is_divided = True
    is_tiered = True

    def is_complete(self, schedule: "Schedule") -> bool:
        parts = schedule.tournament.parts.select_related("ladder")
        return all(type(schedule)(part).is_finished for part in parts)

    def obstacle_to_hand_pairing(self) -> str:
        return _("Pair each division or group by itself.")

    def suggested_pairing(self, event: "Tournament") -> str:
        """The format to offer for the parts of an event that is about to be divided."""
        if event.rules.is_paired and event.rules.ranks_by_points:
            return event.format
        return RoundRobin.key if event.is_head_to_head else Format.key

    def label_of(self, position: int) -> str:
        return DIVISION % position

    def deal(self, seeded: Sequence[int], count: int) -> list[list[int]]:
        """The strongest go to the top, where any larger divisions are too."""
        size, spare = divmod(len(seeded), count)
        ends = accumulate((size + (index < spare) for index in range(count)), initial=0)
        return [list(seeded[start:end]) for start, end in pairwise(ends)]


class Groups(Divisions):
    key = "groups"
    label = gettext_lazy("Groups")
    summary = gettext_lazy("Groups: all are about as strong, and can lead to a knockout")
    is_tiered = False

    def label_of(self, position: int) -> str:
        lettered = position <= len(ascii_uppercase)
        return GROUP % (ascii_uppercase[position - 1] if lettered else position)

    def deal(self, seeded: Sequence[int], count: int) -> list[list[int]]:
        """In a snake: A, B, C, then C, B, A."""
        groups: list[list[int]] = [[] for _group in range(count)]
        for index, entrant in enumerate(seeded):
            lap, step = divmod(index, count)
            groups[count - 1 - step if lap % 2 else step].append(entrant)
        return groups
