"""A round robin by the circle method, which also finds its way on after the field has changed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _, gettext_lazy, ngettext

from core.refusals import Refusal
from tournaments.formats.base import Draw, Entrant, Format, cheapest_pairs

if TYPE_CHECKING:
    from tournaments.rounds import Schedule

MOST_PAIRED_AHEAD = 40  # Players whose rounds can all be paired at once.


class RoundRobin(Format):
    key = "round_robin"
    label = gettext_lazy("Round robin")
    summary = gettext_lazy("Round robin: everyone meets everyone")
    is_paired = True
    needless_tie_breaks = ("buchholz",)  # Equal points make it equal.
    byes_score = False  # Whoever rests still meets everyone, in another round.
    redraws_for_latecomers = True

    def is_complete(self, schedule: "Schedule") -> bool:
        planned = schedule.tournament.rounds or 0
        if planned and super().is_complete(schedule):
            return True
        cycles, size = cycles_completed(schedule.entrants()), len(schedule.playing)
        # A spare round or two in the plan do not make another cycle.
        return cycles > 0 and planned < (cycles + 1) * (size - 1 + size % 2)

    def obstacle(self, schedule: "Schedule") -> str:
        is_complete = not schedule.tournament.rounds and cycles_completed(schedule.entrants())
        return (
            _("Everyone has met. To play again, set the number of rounds.") if is_complete else ""
        )

    def can_pair_ahead(self, schedule: "Schedule") -> bool:
        return len(schedule.playing) <= MOST_PAIRED_AHEAD

    def draws(self, schedule: "Schedule", to_end: bool) -> Iterator[Draw]:
        if to_end and not self.can_pair_ahead(schedule):
            raise Refusal(
                ngettext(
                    "With more than %d player, pair one round at a time.",
                    "With more than %d players, pair one round at a time.",
                    MOST_PAIRED_AHEAD,
                )
                % MOST_PAIRED_AHEAD
            )
        entrants = schedule.entrants()
        cycle = cycles_completed(entrants)
        while True:
            yield (draw := pair_round_robin(entrants))
            draw.note_on(entrants)
            for entrant in entrants:
                entrant.is_available = entrant.id not in schedule.table.withdrawn
            if not to_end or cycles_completed(entrants) > cycle:
                return

    def suits_a_grid(self, players: int, rounds: int) -> bool:
        return True


def cycles_completed(entrants: Sequence[Entrant]) -> int:
    """How many times every available entrant has met every other."""
    available = [entrant for entrant in entrants if entrant.is_available]
    return min((one.met[other.id] for one, other in combinations(available, 2)), default=0)


def pair_round_robin(entrants: Sequence[Entrant]) -> Draw:
    """The next round. Entrants keep their order from round to round, with latecomers last."""
    cycle = cycles_completed(entrants)
    available = [i for i, entrant in enumerate(entrants) if entrant.is_available]
    turns = {
        (i, j): _turn(i, j, len(entrants))
        for i, j in combinations(available, 2)
        if entrants[i].met[entrants[j].id] == cycle
    }
    sizes = Counter(turns.values())
    fullest = max(sorted(sizes), key=sizes.__getitem__, default=0)
    pairs = [pair for pair, turn in turns.items() if turn == fullest]
    if len(pairs) < len(available) // 2:
        costs = ((*pair, int(turn != fullest)) for pair, turn in turns.items())
        pairs = cheapest_pairs(len(entrants), costs)

    # Parity gives everyone the first move against half of the field, and each cycle reverses it.
    boards = [(i, j) if (i + j + cycle) % 2 else (j, i) for i, j in pairs]
    playing = {position for pair in pairs for position in pair}
    return Draw(
        boards=[(entrants[first].id, entrants[second].id) for first, second in boards],
        byes={entrants[i].id: 0 for i in available if i not in playing},
    )


def _turn(i: int, j: int, size: int) -> int:
    """The turn of the circle at which positions i < j meet. An even field's last is the hub."""
    circle = size - 1 + size % 2
    return (2 * i if j == circle else i + j) % circle
