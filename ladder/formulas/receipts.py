"""Why one game moved its ratings as it did."""

from dataclasses import dataclass, field

from core.words import localised

NOTICEABLE_RATIO = 1.1  # A difference between two players that is worth a note.


@dataclass
class Factor:
    """One line of the working, with a value for each of the receipt's columns."""

    key: str
    label: str
    values: list[float]
    shown: list[str]


@dataclass
class Receipt:
    # For each seat, in the order of the game's seats.
    before: list[float]
    after: list[float]
    # The players of a duel, the teams of a team game, or one column for the whole of a 4X game.
    columns: list[str] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)  # For each column, in two-sided games.
    # With placings: the chance that each column finishes above each other. None against itself.
    chances_above: list[list[float | None]] = field(default_factory=list)
    deviations: list[float] = field(default_factory=list)  # For each seat, aged to the game.
    factors: list[Factor] = field(default_factory=list)
    seat_factors: list[Factor] = field(default_factory=list)  # With a value for each seat.
    notes: list[str] = field(default_factory=list)

    @property
    def by_key(self) -> dict[str, Factor]:
        return {factor.key: factor for factor in self.factors}

    def add(self, key: str, label: str, values: list[float], template: str = "{:g}") -> None:
        self.factors.append(_factor(key, label, values, template))

    def add_for_seats(self, key: str, label: str, values: list[float], template: str) -> None:
        self.seat_factors.append(_factor(key, label, values, template))


def _factor(key: str, label: str, values: list[float], template: str) -> Factor:
    shown = [localised(template.format(value)) for value in values]
    return Factor(key, label, [float(value) for value in values], shown)
