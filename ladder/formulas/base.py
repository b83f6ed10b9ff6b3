"""The interface that every formula has."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from core.arrays import FOREVER, Flags, Floats, Ints
from core.refusals import Refusal
from core.words import figure, gettext as _
from ladder.formulas.receipts import Receipt
from ladder.kinds.columns import GameColumns
from ladder.kinds.drafts import GameDraft
from ladder.kinds.two_sides import SIDE_1_SCORES
from ladder.settings import Setting, Settings

HIGHEST_STARTING_RATING = 100_000

Ranges = dict[str, tuple[float, float]]  # The lowest and highest value, by setting.


class Ratings(NamedTuple):
    """Where each player stands. A loop updates this as it goes."""

    rating: Floats
    deviation: Floats
    volatility: Floats
    rated_at: Ints  # The time of their last rated game, or NEVER.

    def copy(self) -> "Ratings":
        return Ratings(
            self.rating.copy(), self.deviation.copy(), self.volatility.copy(), self.rated_at.copy()
        )


class Rated(NamedTuple):
    """Each seat's values after its game, and the first side's chance in each of the `Pairs`."""

    rating: Floats
    deviation: Floats
    volatility: Floats
    chance: Floats  # Empty unless predictions were asked for.
    totals: Floats  # If the formula `looks_back`, a row for each game with the `Total` after it.


class Pairs(NamedTuple):
    """What a formula predicts: in each game, how each side fares against each later one."""

    game: Ints  # As a position.
    score: Floats  # The first side's: 1 for a win, 0 for a loss, or between.
    advantaged: Ints  # 1 or 2 for the side that had the advantage, or 0 if that is unknown.
    worth: Floats | float = 1  # How much it tells, against a duel.


class Start(NamedTuple):
    rating: float
    deviation: float = 0
    volatility: float = 0


class Total(NamedTuple):
    """Over all of a ladder's players who have finished a rated game."""

    ratings: float = 0.0
    veterans: int = 0


@dataclass
class Past:
    """For formulas that look back: how things stood at any time before the table's games."""

    ends_at: int
    ratings_at: Callable[[int], Ratings]
    total_at: Callable[[int], Total]


class Formula(ABC):
    """A way of rating games, with one ladder's settings."""

    key: ClassVar[str]
    title: ClassVar[str]
    own_settings: ClassVar[tuple[Setting, ...]]

    has_deviation: ClassVar[bool] = False
    looks_back: ClassVar[bool] = False  # Whether a game needs ratings from before it was played.
    advantage_setting: ClassVar[str] = ""  # Holds the advantaged side's win rate, if it predicts.

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @property
    def start(self) -> Start:
        return Start(self.settings["start_rating"])

    @property
    def has_season_ratings(self) -> bool:
        """A season has no past of its own to look back to."""
        return not self.looks_back

    @property
    def lowest_rating(self) -> float:
        return 0

    def check_start(self, rating: float, deviation: float | None) -> None:
        if not self.lowest_rating <= rating <= HIGHEST_STARTING_RATING:
            raise Refusal(
                _("A starting rating must be from %(lowest)s to %(highest)d, not %(rating)s.")
                % {
                    "lowest": figure(self.lowest_rating),
                    "highest": HIGHEST_STARTING_RATING,
                    "rating": figure(rating),
                },
                "rating",
            )
        if deviation is None:
            return
        if not self.has_deviation:
            raise Refusal(_("Ratings on this ladder have no deviation."), "deviation")
        lowest, highest = self.settings.get("min_deviation", 1), self.start.deviation
        if not lowest <= deviation <= highest:
            raise Refusal(
                _("A starting deviation must be from %(lowest)s to %(highest)s, not %(value)s.")
                % {
                    "lowest": figure(lowest),
                    "highest": figure(highest),
                    "value": figure(deviation),
                },
                "deviation",
            )

    def rate(
        self,
        games: GameColumns,
        ratings: Ratings,
        past: Past | None = None,
        *,
        compiled: bool | None = None,
        predictions: int = 0,
    ) -> Rated:
        """Rates the games in order, updating `ratings`. To predict, give the number of `pairs`."""
        seats, chances = len(games.player), np.full(predictions, np.nan)
        totals = np.zeros((len(games) if self.looks_back else 0, len(Total._fields)))
        rated = Rated(np.zeros(seats), np.zeros(seats), np.zeros(seats), chances, totals)
        self.fill(games, ratings, past, rated, compiled)
        return rated

    @abstractmethod
    def fill(
        self,
        games: GameColumns,
        ratings: Ratings,
        past: Past | None,
        rated: Rated,
        compiled: bool | None,
    ) -> None:
        """Runs the formula's loop, which writes to `ratings` and `rated`."""

    @abstractmethod
    def explain(self, game: GameDraft, games: GameColumns, ratings: Ratings, past: Past) -> Receipt:
        """The working for a table of one game, whose seats are in the same order as `game`'s."""

    @property
    def can_refuse_in_replay(self) -> bool:
        """Whether rating a game can show it to be impossible, so that it must be rated at once."""
        return False

    def looks_back_to(self, games: GameColumns) -> int:
        """The earliest time before these games whose ratings they need."""
        return FOREVER

    def rated_seats(self, games: GameColumns) -> Flags:
        return games.per_seat(games.k > 0)

    def aged_deviation(self, deviation: float, volatility: float, rated_at: int, now: int) -> float:
        return deviation

    def win_chance(self, one: Start, other: Start) -> float | None:
        """The chance that one player beats another, where a game can be between just the two."""
        return None

    def win_chances(self, field: Sequence[Start], length: int | None = None) -> Floats:
        """`win_chance` for every two, in a match of that length. The winner has the row."""
        return np.array([[self.win_chance(one, other) for other in field] for one in field], float)

    # Predicting, which only formulas with an `advantage_setting` do

    def pairs(self, games: GameColumns) -> Pairs:
        return Pairs(np.arange(len(games)), np.take(SIDE_1_SCORES, games.outcome), games.first)

    def counting_scores(self, games: GameColumns) -> Self | None:
        """A first guess at this formula with these games' scores counted, if it leaves them out."""
        return None

    def tuning_ranges(self, own_deviations: list[float]) -> Ranges:
        """Where to search, the advantage aside. Players' own starting deviations must still fit."""
        return {}

    def adjusted(self, values: Settings) -> Self:
        """This formula with other values from its tuning ranges."""
        return type(self)(self.settings | values)


def advantage_points(win_rate: float) -> float:
    """The rating points that make equals win this share of their games."""
    return 400 * math.log10(win_rate / (1 - win_rate))


def receipt_for(games: GameColumns, ratings: Ratings, after: Floats) -> Receipt:
    return Receipt(before=ratings.rating[games.player].tolist(), after=after.tolist())
