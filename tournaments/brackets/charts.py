"""A bracket as pages and the API show it: with names, ratings, scores and chances."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from ladder.formulas.base import Start
from ladder.kinds.two_sides import shown_scores
from ladder.models import Game, Seat
from players.models import Player
from tournaments.brackets.chances import chances_to_win
from tournaments.brackets.layouts import Feed, Part, RoundPlan, Source
from tournaments.brackets.playing import NOBODY, Bracket, Match
from tournaments.rounds import Schedule, entrant_strengths
from tournaments.teams import Team

TALLEST = 16  # Matches in a column. A taller bracket is drawn in sections.
MOST_SET_ASIDE = 20


@dataclass
class Contender:
    seed: int
    player: Player  # Or a fixed team's captain.
    entrant: Player | Team
    rating: float
    chance: float  # To win the event.
    is_withdrawn: bool


@dataclass
class Slot:
    """One of a match's two lines."""

    contender: Contender | None
    label: str = ""  # Without a contender: where one is to come from.
    rating: float | None = None  # Going into the match.
    score: float | None = None
    has_won: bool = False

    @property
    def shown_score(self) -> str:
        return "" if self.score is None else shown_scores([self.score])


@dataclass
class Card:
    match: Match
    slots: list[Slot]
    remark: str
    follows_byes: bool  # Whether nothing in the drawing leads to it.


class Column(NamedTuple):
    plan: RoundPlan
    name: str
    length: int | None
    cards: Sequence[Card | None]  # With None for a bye, which keeps its room.

    @property
    def matches(self) -> list[Card]:
        return list(filter(None, self.cards))


class Section(NamedTuple):
    title: str
    columns: list[Column]
    is_early: bool = False  # One of several that lead to the last rounds.

    @property
    def is_reached(self) -> bool:
        """Whether any of its players is known yet."""
        return any(any(card.match.players) for column in self.columns for card in column.matches)

    @property
    def shown(self) -> Iterator[tuple[Column, bool]]:
        """Each column, and whether its matches meet in pairs in the next."""
        sizes = [len(column.cards) for column in self.columns]
        for column, following in zip(self.columns, [*sizes[1:], math.inf], strict=True):
            yield column, following < len(column.cards)


class Chart:
    def __init__(self, schedule: Schedule, bracket: Bracket, has_chances: bool) -> None:
        self.schedule, self.bracket, self.has_chances = schedule, bracket, has_chances
        self.tournament, self.ladder = schedule.tournament, schedule.tournament.ladder

    @classmethod
    def of(cls, schedule: Schedule, *, has_chances: bool = True) -> "Chart | None":
        """The chances are much of the work, so leave them out where they are not shown."""
        bracket = schedule.table.bracket
        return cls(schedule, bracket, has_chances) if bracket else None

    @cached_property
    def contenders(self) -> dict[int, Contender]:
        """Every seed, by player id."""
        table, ids = self.schedule.table, list(self.bracket.seeds.values())
        strengths = entrant_strengths(self.tournament, ids, table.captains)
        players = Player.objects.in_bulk(ids)
        chances = self._chances(strengths) if self.has_chances else {}
        return {
            pk: Contender(
                seed,
                players[pk],
                table.teams.get(pk) or players[pk],
                strengths[pk].rating,
                chances.get(pk, 0),
                pk in table.withdrawn,
            )
            for seed, pk in sorted(self.bracket.seeds.items())
        }

    def _chances(self, strengths: dict[int, Start]) -> dict[int, float]:
        if champion := self.bracket.champion:
            return {champion: 1}
        ids = sorted(self.bracket.contenders)
        # Deviations age by the microsecond, and a reload should show the same figures.
        field = [Start(strengths[pk].rating, round(strengths[pk].deviation)) for pk in ids]
        odds = cache(lambda length: self.ladder.formula.win_chances(field, length))
        return chances_to_win(self.bracket, ids, lambda key: odds(self.tournament.lengths.get(key)))

    @property
    def seeds(self) -> list[Contender]:
        return list(self.contenders.values())

    @property
    def champion(self) -> Contender | None:
        return self.contenders.get(self.bracket.champion or NOBODY)

    @cached_property
    def favourites(self) -> list[Contender]:
        """Those who can still win it, the likeliest first."""
        left = (each for pk, each in self.contenders.items() if pk in self.bracket.contenders)
        return sorted(left, key=lambda each: -each.chance)

    @cached_property
    def set_aside(self) -> list[Game]:
        """Some of the tournament's games that settle no match."""
        ids = sorted(set(self.schedule.table.results.game.tolist()) - self.bracket.games.keys())
        return Game.objects.listed(ids[:MOST_SET_ASIDE], [self.ladder])

    @cached_property
    def columns(self) -> list[Column]:
        names, lengths = self.bracket.round_names, self.tournament.lengths
        return [
            Column(plan, names[plan.number], lengths.get(plan.key), [*map(self._card, matches)])
            for plan, matches in zip(self.bracket.layout, self.bracket.rounds.values(), strict=True)
            if plan.number in names and not matches[0].is_needless
        ]

    @cached_property
    def sections(self) -> list[Section]:
        parts = [
            ("", {Part.MAIN}),
            ("", {Part.THIRD_PLACE}),
            (_("Upper bracket"), {Part.UPPER}),
            (_("Lower bracket"), {Part.LOWER}),
            ("", {Part.GRAND_FINAL, Part.RESET}),
        ]
        return [
            section
            for title, kinds in parts
            if (columns := [column for column in self.columns if column.plan.part in kinds])
            for section in _in_sections(title, _without_room_for_byes(columns))
        ]

    @cached_property
    def last_rounds(self) -> list[Section]:
        """As much as fits among other things. It is nothing until somebody has come that far."""
        sections = [section for section in self.sections if not section.is_early]
        return sections if any(section.is_reached for section in sections) else []

    @cached_property
    def _seats(self) -> dict[tuple[int, int], tuple[float, float | None, bool]]:
        """By game and entrant: the rating before it, the score, and whether it was a forfeit."""
        table = self.schedule.table
        seats = Seat.objects.filter(game__tournament=self.tournament, score__isnull=False)
        rows = seats.values_list("game", "player", "score")
        scores = {(game, table.entrant_id(player)): score for game, player, score in rows}
        columns = (
            getattr(table.results, n).tolist() for n in ("game", "player", "before", "forfeit")
        )
        return {
            (game, player): (before, scores.get((game, player)), is_forfeit)
            for game, player, before, is_forfeit in zip(*columns, strict=True)
        }

    def _card(self, match: Match) -> Card | None:
        if not match.number:
            return None
        slots, is_forfeit = [], False
        for player, source in zip(match.players, match.sources, strict=True):
            if not player:
                slots.append(Slot(None, _("Bye") if player == NOBODY else self._origin(source)))
                continue
            contender = self.contenders[player]
            unplayed = (math.nan, None, False)
            before, score, is_forfeit = self._seats.get((match.game or 0, player), unplayed)
            rating = contender.rating if math.isnan(before) else before
            slots.append(Slot(contender, "", rating, score, player == match.winner))
        feeds = (each for each in match.sources if isinstance(each, Feed) and not each.is_loser)
        follows_byes = not any(self.bracket.match_at(feed).number for feed in feeds)
        return Card(match, slots, _remark(match, is_forfeit), follows_byes)

    def _origin(self, source: Source) -> str:
        feed = self.bracket.origin(source)
        words = _("Loser of board %d") if feed.is_loser else _("Winner of board %d")
        return words % self.bracket.match_at(feed).number


def _remark(match: Match, is_forfeit: bool) -> str:
    if match.is_walkover:
        return _("Walkover")
    if is_forfeit:
        return _("Forfeit") if match.winner else _("Neither came")
    return _("If needed") if match.plan.part == Part.RESET and None in match.players else ""


def _without_room_for_byes(columns: list[Column]) -> list[Column]:
    """If each opening match leads to a player with a bye, half the height is enough."""
    opening = columns[0].cards
    if len(columns) == 1 or len(columns[1].cards) == len(opening):
        return columns
    neighbours = list(zip(opening[::2], opening[1::2], strict=True))
    if any(upper and lower for upper, lower in neighbours):
        return columns
    cards = [upper or lower for upper, lower in neighbours]
    return [columns[0]._replace(cards=cards), *columns[1:]]


def _in_sections(title: str, columns: list[Column]) -> Iterator[Section]:
    if (count := len(columns[0].cards) // TALLEST) <= 1:
        yield Section(title, columns)
        return
    early = [column for column in columns if len(column.cards) >= TALLEST]
    for index in range(count):
        own = [column._replace(cards=_share(column.cards, index, count)) for column in early]
        name = _("Section %(number)d of %(count)d") % {"number": index + 1, "count": count}
        if own := [column for column in own if any(column.cards)]:
            yield Section(" · ".join(filter(None, [title, name])), own, is_early=True)
    yield Section(" · ".join(filter(None, [title, _("Last rounds")])), columns[len(early) :])


def _share(cards: Sequence[Card | None], index: int, count: int) -> Sequence[Card | None]:
    size = len(cards) // count
    return cards[index * size : (index + 1) * size]
