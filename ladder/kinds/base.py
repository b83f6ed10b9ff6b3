"""The shape of a game, whatever formula rates it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import tzinfo
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from core.arrays import Flags, Ints, bounds_of
from core.refusals import Refusal
from core.words import gettext as _, gettext_noop, ngettext
from ladder.kinds.columns import Columns, GameColumns, Result
from ladder.kinds.drafts import GameDraft
from ladder.kinds.fields import NOTE, Field
from ladder.kinds.matches import MatchRules
from ladder.settings import ListSetting, Setting, Settings


class Team(NamedTuple):
    """A group of seats in a proposed game."""

    label: str
    seat: dict[str, Any]  # What its seats have in common.
    usual_size: int


class Kind(ABC):
    """A kind of game, with one ladder's settings."""

    key: ClassVar[str]
    teams: ClassVar[tuple[Team, ...]]
    outcomes: ClassVar[dict[str, str]]  # With their labels.
    game_fields: ClassVar[tuple[Field, ...]] = (NOTE,)
    seat_fields: tuple[Field, ...] = ()  # A ladder's settings may give one its choices.
    own_settings: ClassVar[tuple[Setting, ...]] = ()
    own_lists: ClassVar[tuple[ListSetting, ...]] = ()
    part: ClassVar[Field | None] = None  # The seat's field that decides its side, if one does.
    two_player: ClassVar[bool] = False
    two_sided: ClassVar[bool] = True
    has_places: ClassVar[bool] = False
    has_queue: ClassVar[bool] = False  # Not where a judge or a game master has to run the game.
    takes_fixed_teams: ClassVar[bool] = False
    usual_table: ClassVar[int | None] = None  # How many play a game, if a tournament can seat them.
    counts_characters: ClassVar[bool] = False  # Whether its records go by the name played under.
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

    @cached_property
    def fields(self) -> dict[str, Field]:
        """Those of the game and of its seats that are switched on, by name."""
        declared = self.game_fields + self.seat_fields
        return {f.name: f for f in declared if not f.switch or self.settings[f.switch]}

    def typed(self, declared: Iterable[Field]) -> list[Field]:
        """Those of these fields that people fill in on this ladder."""
        return [each for each in declared if each.is_typed and each.name in self.fields]

    @property
    def players_report(self) -> bool:
        return self.two_player or self.has_places

    @property
    def is_turn_based(self) -> bool:
        return bool(self.settings.get("turn_based_games"))

    @property
    def outcome_field(self) -> Field:
        return Field("outcome", gettext_noop("Result"), str, choices=self.outcomes, is_rated=True)

    @property
    def parts(self) -> dict[str, str]:
        """The roles or fates that set the players apart, with their labels."""
        return self.part.choices if self.part else {}

    @abstractmethod
    def check(self, game: GameDraft) -> None:
        """Refuses an impossible game, and fills in what follows from the rest, such as sides."""

    def settle_time(self, game: GameDraft, zone: tzinfo | None) -> None:  # noqa: B027
        """Makes a time exact, where the rest of the game tells more than its date does."""

    @property
    def lower_score_wins(self) -> bool:
        return bool(self.settings.get("lower_score_wins"))

    @property
    def match_rules(self) -> MatchRules:
        return MatchRules("gammon" in self.fields, self.lower_score_wins)

    @property
    def usual_length(self) -> int | None:
        """What forms start with, on a ladder that mostly plays matches."""
        length = round(self.settings.get("usual_length", 1))
        return length if length > 1 else None

    @property
    def takes_draws(self) -> bool:
        return bool(self.settings.get("draws", True))

    @property
    def offers_draws(self) -> bool:
        """Backgammon has none, though its ladders take them from programs and sheets."""
        return self.takes_draws and "gammon" not in self.fields

    def outcome_of(self, scores: Sequence[float]) -> str:
        """What the scores of sides 1 and 2 mean on this ladder."""
        return outcome_of(scores[::-1] if self.lower_score_wins else scores)

    def outcome_by_scores(self, game: GameDraft) -> str:
        """Nothing, unless the scores tell."""
        return ""

    def goes_against_scores(self, game: GameDraft) -> bool:
        """Level scores go with any result, because something else may have broken the tie."""
        return self.outcome_by_scores(game) not in ("", "draw", game.outcome)

    def check_rescored(self, old: GameDraft, new: GameDraft) -> None:
        """Refuses a correction that keeps the result, if its new scores suggest another."""
        unsurprising = ("", old.outcome, self.outcome_by_scores(old))
        if new.outcome == old.outcome and self.outcome_by_scores(new) not in unsurprising:
            message = _("The new scores suggest another result. Change it, or confirm it.")
            raise Refusal(message, "outcome")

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

    def columns(
        self, sizes: Ints, games: Columns, seats: Columns, ai: Sequence[int]
    ) -> GameColumns:
        """Puts together what was read from drafts or from the record. "player" holds ids."""
        ids = seats["player"]
        lowest = ids.min(initial=0)  # An import's new players have negative ones.
        is_seated = np.bincount(ids - lowest) > 0
        seats["player"] = (np.cumsum(is_seated, dtype=np.int32) - 1).take(ids - lowest)
        columns = GameColumns(np.flatnonzero(is_seated) + lowest, bounds_of(sizes), games, seats)
        with_ai = np.flatnonzero(np.isin(ids, ai))
        columns.k[np.searchsorted(columns.bounds, with_ai, "right") - 1] = 0
        return columns

    @abstractmethod
    def results(self, games: GameColumns) -> Ints:
        """Each seat's `Result`."""

    def counted_results(self, games: GameColumns) -> Ints:
        """The results as records and tables count them. Stored fingerprints hold `results`."""
        return self.results(games)

    def merits(self, games: GameColumns, results: Ints) -> Ints:
        """For each seat, a number below 256. Of two opponents, the higher one beat the other."""
        return results

    def played_as(self, games: GameColumns) -> Ints | int:
        """What each seat played as, for the records by role or race."""
        return 0

    @property
    def record_heading(self) -> str:
        """Short for `record_title`."""
        results = (Result.WIN, Result.DRAW, Result.LOSS)
        return "–".join(_(self.result_words[result][0]) for result in results)

    def record_in_words(self, wins: int, draws: int, losses: int) -> str:
        return f"{wins}–{draws}–{losses}"

    def had_partners(self, parts: Ints) -> Flags:
        """For each value of `played_as`, whether the seat may have been in a team."""
        return np.zeros(len(parts), bool)

    def places_in(self, parts: Ints) -> Ints:
        """The finishing places in these values of `played_as`, if the kind has places."""
        return parts[:0]

    def part_groups(self, names: Iterable[tuple[int, str]]) -> dict[str, dict[str, list[int]]]:
        """A profile's further records: each table's rows, with the parts that they sum."""
        return {}


def check_choice(value: str, choices: dict[str, str], field: str, seat: int | None = None) -> None:
    if value not in choices:
        message = _("The %(field)s must be one of: %(choices)s.")
        raise Refusal(message % {"field": field, "choices": ", ".join(choices)}, field, seat)


def outcome_of(scores: Sequence[float]) -> str:
    """The side with more wins. For a game's scores, ask its kind."""
    one, other = scores
    return "side1" if one > other else "side2" if one < other else "draw"


def side_names(game: GameDraft, side: int) -> str:
    names = [game.label_of(seat) for seat in game.seats if seat.side == side]
    if len(names) > 3:
        return ngettext(
            "%(name)s and %(count)d other", "%(name)s and %(count)d others", len(names) - 1
        ) % {"name": names[0], "count": len(names) - 1}
    return " & ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
