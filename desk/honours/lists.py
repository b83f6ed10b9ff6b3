"""Places in seasons and tournaments together: a player's, and a ladder's roll of honour."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Self

from django.db.models import Q, QuerySet

from core.prepared import prepared
from desk.honours.models import FinalPlace
from desk.honours.places import HONOURED_PLACES, Places, honoured_on, places_of
from ladder.models import BaseTournament, Ladder, Season
from ladder.ratings.seasons import podiums
from players.models import Player

KINDS = ("season", "tournament")
LATEST_HONOURS = 5
LATEST_FIRST = ("-day", "-tournament_id", "place", "player_id")


@dataclass
class ListedPlace:
    contest: Season | BaseTournament
    ladder: Ladder
    day: date  # The contest's last.
    place: int
    player_id: int
    is_honour: bool = True  # A place in the top three of something that gives a title.
    player: Player = field(init=False)  # Set once it is listed.

    @classmethod
    def of(cls, row: FinalPlace) -> Self:
        return cls(row.tournament, row.ladder, row.day, row.place, row.player_id, row.is_honour)

    @property
    def kind(self) -> str:
        return "season" if isinstance(self.contest, Season) else "tournament"

    def sort_key(self) -> tuple[int, str, int, int, int]:
        return -self.day.toordinal(), self.kind, -self.contest.pk, self.place, self.player_id


@dataclass
class HonourList:
    """The latest first. Slices work, so Django's paginator takes it. Use it within a snapshot."""

    chosen: Q  # Of the stored places.
    outdated: list[int]  # As in `Places`.
    others: list[ListedPlace]
    is_pending: bool

    @classmethod
    def of_player(cls, player: Player, ladders: Iterable[Ladder]) -> Self:
        """`ladders` holds at least those on which the player has played."""
        return cls._joined(Q(player=player), places_of(player), _in_seasons(ladders, player))

    @classmethod
    def of_ladder(cls, ladder: Ladder) -> Self:
        chosen = Q(ladder=ladder, is_honour=True)
        return cls._joined(chosen, honoured_on(ladder), _in_seasons([ladder]))

    @classmethod
    def _joined(cls, chosen: Q, places: Places, in_seasons: Iterable[ListedPlace]) -> Self:
        others = [*map(ListedPlace.of, places.fresh), *in_seasons]
        return cls(chosen, places.outdated, others, places.is_pending)

    @property
    def stored(self) -> QuerySet[FinalPlace]:
        return FinalPlace.objects.filter(self.chosen).exclude(tournament__in=self.outdated)

    def honours(self) -> Self:
        others = [line for line in self.others if line.is_honour]
        return replace(self, chosen=self.chosen & Q(is_honour=True), others=others)

    def of_kind(self, kind: str) -> Self:
        """One of `KINDS`, or nothing for both."""
        chosen = Q(pk__in=[]) if kind == "season" else self.chosen
        others = [line for line in self.others if kind in ("", line.kind)]
        return replace(self, chosen=chosen, others=others)

    def __len__(self) -> int:
        return self.stored.count() + len(self.others)

    def __getitem__(self, positions: slice) -> list[ListedPlace]:
        start, stop = positions.start or 0, positions.stop
        skipped = max(start - len(self.others), 0)  # These come before `start` in any case.
        rows = self.stored.order_by(*LATEST_FIRST)
        stored = rows.select_related("tournament").prefetch_related("ladder")[skipped:stop]
        merged = sorted([*map(ListedPlace.of, stored), *self.others], key=ListedPlace.sort_key)
        lines = merged[start - skipped : stop - skipped]
        players = Player.objects.in_bulk({line.player_id for line in lines})
        lines = [line for line in lines if line.player_id in players]  # An import may be undone.
        for line in lines:
            line.player = players[line.player_id]
        return lines


@dataclass
class Trophies:
    """A player's places over all their ladders, summed up."""

    player: Player
    places: HonourList
    medals: list[tuple[int, int]]  # Each place that is an honour, with how often, the best first.
    in_tournaments: dict[int, int]  # The place, by the id of the tournament.

    @classmethod
    def of(cls, player: Player, ladders: Iterable[Ladder]) -> Self:
        places = HonourList.of_player(player, ladders)
        stored = _stored_places.rows(player.pk, places.outdated)
        medals = Counter(place for _tournament, place, is_honour in stored if is_honour)
        medals.update(line.place for line in places.others if line.is_honour)
        fresh = {line.contest.pk: line.place for line in places.of_kind("tournament").others}
        in_tournaments = {pk: place for pk, place, _ in stored} | fresh
        return cls(player, places, sorted(medals.items()), in_tournaments)

    @property
    def latest_honours(self) -> list[ListedPlace]:
        stored = _latest_honours.all(self.player.pk, self.places.outdated) if self.medals else []
        lines = [*map(ListedPlace.of, stored), *self.places.honours().others]
        for line in lines:
            line.player = self.player
        return sorted(lines, key=ListedPlace.sort_key)[:LATEST_HONOURS]


def _still_valid(player_id: int, outdated: list[int]) -> QuerySet[FinalPlace]:
    return FinalPlace.objects.filter(player=player_id).exclude(tournament__in=outdated)


@prepared
def _latest_honours(player_id: int, outdated: list[int]) -> QuerySet[FinalPlace]:
    honours = _still_valid(player_id, outdated).filter(is_honour=True).order_by(*LATEST_FIRST)
    return honours.select_related("tournament", "ladder")[:LATEST_HONOURS]


@prepared
def _stored_places(player_id: int, outdated: list[int]) -> QuerySet[FinalPlace, Any]:
    return _still_valid(player_id, outdated).values_list("tournament", "place", "is_honour")


def _in_seasons(ladders: Iterable[Ladder], player: Player | None = None) -> Iterator[ListedPlace]:
    with_seasons = {ladder.pk: ladder for ladder in ladders if ladder.seasons_until}
    if not with_seasons:
        return
    seasons = {each.pk: each for each in Season.objects.ended().filter(ladder__in=with_seasons)}
    for pk, podium in podiums(seasons.values(), HONOURED_PLACES).items() if seasons else ():
        season = seasons[pk]
        season.ladder = with_seasons[season.ladder_id]
        for place, player_id, _score in podium:
            if player is None or player.pk == player_id:
                yield ListedPlace(season, season.ladder, season.last_day, place, player_id)
