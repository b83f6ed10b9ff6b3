"""The numbers of a bracket's boards and the names of its rounds, which only its seeding decides."""

from collections import Counter
from collections.abc import Collection, Mapping

from django.utils.translation import gettext as _

from tournaments.brackets.layouts import Feed, Layout, Part, RoundPlan, Source

BoardNumbers = Mapping[tuple[int, int], int]  # By round and position.


def number_boards(layout: Layout, seeds: Collection[int]) -> BoardNumbers:
    """Counts through the whole bracket, past the matches that byes leave short of a player."""
    numbers: dict[tuple[int, int], int] = {}
    byes: set[Source] = {s for pair in layout[0].matches for s in pair if s not in seeds}
    for plan in layout:
        for position, (one, other) in enumerate(plan.matches):
            if one not in byes and other not in byes:
                numbers[plan.number, position] = len(numbers) + 1
                continue
            byes.add(Feed(plan.number, position, is_loser=True))
            if one in byes and other in byes:
                byes.add(Feed(plan.number, position))
    return numbers


def name_rounds(layout: Layout, seeds: Collection[int]) -> dict[int, str]:
    """By number, for the rounds that have more than byes."""
    with_boards = {number for number, _position in number_boards(layout, seeds)}
    names, counts = {}, Counter[Part]()
    for plan in layout:
        if plan.number in with_boards:
            counts[plan.part] += 1
            names[plan.number] = _name_of(plan, counts[plan.part])
    return names


def _name_of(plan: RoundPlan, count: int) -> str:
    from_the_end = {
        Part.MAIN: [_("Final"), _("Semi-final"), _("Quarter-final")],
        Part.THIRD_PLACE: [_("Match for third place")],
        Part.UPPER: [_("Upper final"), _("Upper semi-final")],
        Part.LOWER: [_("Lower final")],
        Part.GRAND_FINAL: [_("Grand final")],
        Part.RESET: [_("Second grand final")],
    }[plan.part]
    if plan.to_go < len(from_the_end):
        return from_the_end[plan.to_go]
    counted = {Part.UPPER: _("Upper round %d"), Part.LOWER: _("Lower round %d")}
    return counted.get(plan.part, _("Round %d")) % count
