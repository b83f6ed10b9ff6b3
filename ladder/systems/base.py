"""The interface that every rating system has."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ladder.systems.drafts import GameDraft, SeatDraft
from ladder.systems.receipts import Receipt
from ladder.systems.settings import COMMON_SETTINGS, Setting, Settings, clean_tiers
from ladder.systems.table import Flags, Floats, Ints, Rated, Ratings, Result, Table, to_micros
from ladder.systems.words import gettext as _
from ladder.systems.words import gettext_noop
from players.refusals import Refusal

HIGHEST_STARTING_RATING = 100_000

Ranges = dict[str, tuple[float, float]]  # The lowest and highest value, by setting.


class Start(NamedTuple):
    rating: float
    deviation: float = 0
    volatility: float = 0


class Team(NamedTuple):
    """A group of seats in a proposed game."""

    label: str
    seat: dict[str, Any]  # What its seats have in common.
    usual_size: int


@dataclass
class Past:
    """For systems that look back: everyone's ratings at any time before the table's games."""

    ends_at: int
    ratings_at: Callable[[int], Ratings]


class System(ABC):
    """A way of rating games, with one ladder's settings."""

    key: ClassVar[str]
    title: ClassVar[str]
    own_settings: ClassVar[tuple[Setting, ...]]
    teams: ClassVar[tuple[Team, ...]]
    outcomes: ClassVar[dict[str, str]]  # With their labels, as are roles and fates.
    roles: ClassVar[dict[str, str]] = {}
    fates: ClassVar[dict[str, str]] = {}
    # The optional columns of `Table` that the loop reads.
    game_columns: ClassVar[tuple[str, ...]] = ()
    seat_columns: ClassVar[tuple[str, ...]] = ()

    two_player: ClassVar[bool] = False
    two_sided: ClassVar[bool] = True
    has_deviation: ClassVar[bool] = False
    looks_back: ClassVar[bool] = False  # Whether a game needs ratings from before it was played.
    advantage_setting: ClassVar[str] = ""  # Holds the advantaged side's win rate between equals.
    record_title: ClassVar[str] = gettext_noop("Won–drawn–lost")
    # The letter and the word for each result.
    result_words: ClassVar[dict[int, tuple[str, str]]] = {
        Result.WIN: (gettext_noop("W"), gettext_noop("Won")),
        Result.DRAW: (gettext_noop("D"), gettext_noop("Drew")),
        Result.LOSS: (gettext_noop("L"), gettext_noop("Lost")),
        Result.NONE: ("·", gettext_noop("Played")),
    }

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    # Settings

    @classmethod
    def all_settings(cls) -> tuple[Setting, ...]:
        return cls.own_settings + COMMON_SETTINGS

    @classmethod
    def setting_label(cls, name: str) -> str:
        labels = {setting.name: _(setting.label) for setting in cls.all_settings()}
        return (labels | {"tiers": _("Tiers")}).get(name, name)

    @classmethod
    def clean_settings(cls, settings: Settings) -> Settings:
        known = {setting.name: setting for setting in cls.all_settings()}
        for name in settings.keys() - {*known, "tiers"}:
            message = _("There is no setting called %(name)s. This ladder has: %(known)s.")
            raise Refusal(message % {"name": name, "known": ", ".join([*known, "tiers"])}, name)
        cleaned = {name: setting.clean(settings[name]) for name, setting in known.items()}
        cleaned["tiers"] = clean_tiers(settings["tiers"])
        system = cls(cleaned)
        try:
            system.check_start(system.start.rating, None)
        except Refusal as refusal:
            raise Refusal(refusal.message, "start_rating") from None
        system.check_settings()
        return cleaned

    def check_settings(self) -> None:  # noqa: B027
        """Refuses settings that are each in range, but do not fit together."""

    @property
    def start(self) -> Start:
        return Start(self.settings["start_rating"])

    @property
    def lowest_rating(self) -> float:
        return 0

    def check_start(self, rating: float, deviation: float | None) -> None:
        if not self.lowest_rating <= rating <= HIGHEST_STARTING_RATING:
            raise Refusal(
                _("A starting rating must be from %(lowest)g to %(highest)d, not %(rating)g.")
                % {
                    "lowest": self.lowest_rating,
                    "highest": HIGHEST_STARTING_RATING,
                    "rating": rating,
                },
                "rating",
            )
        if deviation is not None and not self.has_deviation:
            raise Refusal(_("Ratings on this ladder have no deviation."), "deviation")

    # Games

    @property
    @abstractmethod
    def fields(self) -> frozenset[str]:
        """The optional fields of `GameDraft` and `SeatDraft` that games on this ladder have."""

    @abstractmethod
    def check(self, game: GameDraft) -> None:
        """Refuses an impossible game, and fills in what follows from the rest, such as sides."""

    @abstractmethod
    def headline(self, game: GameDraft) -> str:
        """The result in a line."""

    def possible_results(self, game: GameDraft) -> Iterator[tuple[str, GameDraft]]:
        """The ways in which a proposed game could end, each with its description."""
        for position, outcome in enumerate(self.outcomes):
            ended = replace(game, outcome=outcome)
            try:
                self.check(ended)
            except Refusal:
                if position == 0:
                    raise  # Any sound line-up can end in the first outcome.
                continue
            yield self.headline(ended), ended

    # Rating

    @abstractmethod
    def rate(
        self,
        table: Table,
        ratings: Ratings,
        past: Past | None = None,
        *,
        compiled: bool | None = None,
        predict: bool = False,
    ) -> Rated:
        """Rates the table's games in order, updating `ratings`."""

    @abstractmethod
    def results(self, table: Table) -> Ints:
        """Each seat's `Result`."""

    @abstractmethod
    def explain(self, game: GameDraft, table: Table, ratings: Ratings, past: Past) -> Receipt:
        """The working for a table of one game, whose seats are in the same order as `game`'s."""

    @property
    def can_refuse_in_replay(self) -> bool:
        """Whether rating a game can show it to be impossible, so that it must be rated at once."""
        return False

    def rated_seats(self, table: Table) -> Flags:
        return table.per_seat(table.k > 0)

    def parts(self, table: Table) -> Ints | int:
        """What each seat played as, for the records by role or race."""
        return 0

    def part_groups(self, names: dict[int, str]) -> dict[str, dict[str, list[int]]]:
        """A profile's further records: each table's rows, with the parts that they sum."""
        return {}

    def aged_deviation(self, deviation: float, volatility: float, rated_at: int, now: int) -> float:
        return deviation

    def win_chance(self, one: Start, other: Start) -> float | None:
        """The chance that one player beats another, where a game can be between just the two."""
        return None

    def table_of(self, game: GameDraft, k: float) -> Table:
        """A table of one checked game, in which each seat is its own player."""
        roles = list(self.roles)
        started_at = game.started_at or game.played_at

        def column(value: Callable[[SeatDraft], int], dtype: type) -> Ints:
            return np.array([value(seat) for seat in game.seats], dtype)

        return Table(
            at=np.array([to_micros(game.played_at)]),
            k=np.array([k], np.float64),
            outcome=np.array(
                [list(self.outcomes).index(game.outcome or next(iter(self.outcomes)))], np.int8
            ),
            bounds=np.array([0, len(game.seats)]),
            player=np.arange(len(game.seats), dtype=np.int32),
            side=column(lambda seat: seat.side, np.int8),
            first=np.array([game.first], np.int8),
            gammon=np.array([game.gammon], np.int8),
            started_at=np.array([to_micros(started_at)]),
            role=column(lambda seat: roles.index(seat.role) if roles else 0, np.int8),
            killed_by_maniac=column(lambda seat: seat.killed_by_maniac, np.int8),
            population=column(lambda seat: seat.population or 0, np.int64),
            joined_at=column(lambda seat: to_micros(seat.joined_at or started_at), np.int64),
            name_id=column(lambda seat: seat.name_id, np.int64),
        )

    # Predicting, which only two-sided systems do

    def side_1_scores(self, table: Table) -> Floats:
        """What `Rated.chance` tries to predict: 1 for a win, 0 for a loss, or between."""
        raise NotImplementedError

    def advantaged_sides(self, table: Table) -> Ints:
        """The side that has the advantage in each game, or 0 if that is unknown."""
        return table.first

    def tuning_ranges(self, own_deviations: list[float]) -> Ranges:
        """Where to search, the advantage aside. Players' own starting deviations must still fit."""
        return {}

    def adjusted(self, values: Settings) -> Self:
        """This system with other values from its tuning ranges."""
        return type(self)(self.settings | values)


def check_choice(value: str, choices: dict[str, str], field: str, seat: int | None = None) -> None:
    if value not in choices:
        message = _("The %(field)s must be one of: %(choices)s.")
        raise Refusal(message % {"field": field, "choices": ", ".join(choices)}, field, seat)


def side_names(game: GameDraft, side: int) -> str:
    names = [seat.label for seat in game.seats if seat.side == side]
    if len(names) > 3:
        return _("%(name)s and %(count)d others") % {"name": names[0], "count": len(names) - 1}
    return " & ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def advantage_points(win_rate: float) -> float:
    """The rating points that make equals win this share of their games."""
    return 400 * math.log10(win_rate / (1 - win_rate))


def receipt_for(table: Table, ratings: Ratings, after: Floats) -> Receipt:
    return Receipt(before=ratings.rating[table.player].tolist(), after=after.tolist())
