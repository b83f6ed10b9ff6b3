"""One player's games on one ladder, read from their history and so as quick for the busiest."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet

from core.arrays import DAY, NEVER, Floats, Ints, Packed, from_micros
from core.prepared import prepared
from ladder.models import BaseTournament, Game, Ladder, Seat
from ladder.ratings.leaderboards import Leaderboard
from ladder.ratings.partners import Partnership, partners_in
from ladder.ratings.picks import picks_in
from ladder.ratings.places import Spread
from ladder.ratings.tallies import Tally, count_results
from ladder.ratings.timeline import Place, around_page
from ladder.replay import storage
from ladder.replay.picks import own_parts
from ladder.scopes import Scope
from players.models import Name, Player

BRILLIANCY_GAMES = 20
BRILLIANCY_SEARCHED = 200  # How far back to look for games that have one.


class Appearance(NamedTuple):
    tournament: BaseTournament
    games: int
    last_game_id: int


class CareerGame(NamedTuple):
    game: int
    played_at: datetime
    result: int
    rated: bool
    rating: float  # After the game, as is the deviation.
    deviation: float | None


class Curve(NamedTuple):
    """Rated games, oldest first, with the values after each."""

    game: Ints
    at: Ints
    rating: Floats
    deviation: Floats

    def take(self, chosen: Ints) -> "Curve":
        return Curve._make(column[chosen] for column in self)


class Career:
    """A sequence of games, newest first, that Django's paginator can slice."""

    def __init__(
        self, scope: Scope, player: Player, before: Place | None = None, *, played: int = 0
    ) -> None:
        """With `before`, a lifetime goes only as far as that. `played` saves looking it up."""
        self.scope, self.player = scope, player
        if scope.season:
            self._whole = storage.load_histories(scope, [player.pk]).entries
            self.played = len(self._whole)
            return
        if before is None:
            row = None if played else Leaderboard(scope).row_of(player)
            self.played = row.played if row else played
            return
        histories = storage.load_histories(scope, [player.pk], before.at, before.at)
        times, games = histories.entries["at"], histories.entries["game"]
        sequences = Game.including_unpublished.values_list("sequence", flat=True)
        self.played = int(histories.opening["played"][0]) + bisect_left(
            games.tolist(),
            before.sequence,
            lo=int(np.searchsorted(times, before.at)),
            hi=int(np.searchsorted(times, before.at, "right")),
            key=lambda pk: sequences.filter(pk=pk).first() or 0,
        )

    def __len__(self) -> int:
        return self.played

    def __getitem__(self, positions: slice) -> list[CareerGame]:
        newest, oldest, _ = positions.indices(self.played)
        entries = self._entries(self.played - oldest, self.played - newest)[::-1]
        rows = entries[["game", "at", "result", "rated", "rating", "deviation"]].tolist()
        has_deviation = self.scope.ladder.formula.has_deviation
        return [
            CareerGame(
                game, from_micros(at), result, rated, rating, deviation if has_deviation else None
            )
            for game, at, result, rated, rating, deviation in rows
        ]

    def _entries(self, start: int, stop: int) -> Packed:
        """Oldest first, counted from the player's first game."""
        if "_whole" in vars(self):  # As for any season, or a profile.
            return self._whole[start:stop]
        return storage.entries_between(self.scope.ladder, self.player, start, stop)

    @cached_property
    def _whole(self) -> Packed:
        return self._entries(0, self.played)

    @property
    def since(self) -> datetime | None:
        return from_micros(self._whole["at"][0]) if self.played else None

    def curve(self, days: int | None = None) -> Curve:
        """All of it, or the part within `days` of the latest rated game."""
        rated = np.flatnonzero(self._whole["rated"])
        times = self._whole["at"][rated]
        chosen = rated[times >= (times[-1] - days * DAY if days and len(times) else NEVER)]
        return Curve._make(self._whole[name][chosen] for name in Curve._fields)

    def appearances(self, limit: int, ignoring: Sequence[int] = ()) -> list[Appearance]:
        """The player's latest tournaments, the latest first."""
        tournament_ids, game_ids = self._whole["tournament"][::-1], self._whole["game"][::-1]
        last_games: dict[int, int] = {}
        for position in np.flatnonzero(~np.isin(tournament_ids, [0, *ignoring], kind="sort")):
            last_games.setdefault(int(tournament_ids[position]), int(game_ids[position]))
            if len(last_games) == limit:
                break
        tournaments = {each.pk: each for each in _tournaments.all(list(last_games))}
        return [
            Appearance(tournaments[pk], int(np.count_nonzero(tournament_ids == pk)), game_id)
            for pk, game_id in last_games.items()
            if pk in tournaments
        ]

    def tallies(self) -> dict[str, list[Tally]]:
        """The record in rated games by side, role or race, where the kind has such things."""
        groups = self.scope.ladder.kind.part_groups(self._names())
        if not groups:
            return {}
        parts, results = self._rated["part"], self._rated["result"]

        def tally(label: str, members: list[int]) -> Tally:
            own = results[np.isin(parts, members)]
            return Tally(label, len(own), *count_results(own))

        return {
            title: [
                line for label, members in rows.items() if (line := tally(label, members)).games
            ]
            for title, rows in groups.items()
        }

    def _names(self) -> Iterator[tuple[int, str]]:
        """Read only if the kind asks for them."""
        yield from _names.rows(self.player.pk)

    @cached_property
    def _rated(self) -> Packed:
        return self._whole.compress(self._whole["rated"])

    def picks(self, limit: int) -> list[Tally]:
        return picks_in(self._rated)[:limit] if "pick" in self.scope.ladder.kind.fields else []

    def partners(self, limit: int) -> list[Partnership]:
        in_teams = self.scope.ladder.kind.had_partners(own_parts(self._rated))
        return partners_in(self._rated.compress(in_teams), self.player, limit)

    def places(self) -> Spread:
        places = self.scope.ladder.kind.places_in(own_parts(self._rated))
        return Spread({place: n for place, n in enumerate(np.bincount(places).tolist()) if n})

    def brilliancies(self) -> list[float]:
        """In the latest games that have one, oldest first."""
        if "brilliancy" not in self.scope.ladder.kind.fields:
            return []
        games = self._whole["game"][-BRILLIANCY_SEARCHED:].tolist()
        known = dict(_brilliancies.rows(self.player.pk, games))
        return [known[game] for game in games if game in known][-BRILLIANCY_GAMES:]


@prepared
def _names(player_id: int) -> QuerySet[Name, Any]:
    return Name.objects.filter(player=player_id).values_list("pk", "text")


@prepared
def _tournaments(ids: list[int]) -> QuerySet[BaseTournament]:
    return BaseTournament.objects.filter(pk__in=ids)


@prepared
def _brilliancies(player_id: int, game_ids: list[int]) -> QuerySet[Seat, Any]:
    seats = Seat.objects.filter(player=player_id, brilliancy__isnull=False, game__in=game_ids)
    return seats.order_by().values_list("game", "brilliancy")


def latest_games(player: Player, ladders: Iterable[Ladder], at: int, count: int) -> list[int]:
    """The ids of the player's games around a page of `count` that ends at that time."""
    histories = storage.load_across(ladders, [player.pk], until=at).values()
    games, times = (
        np.concatenate([np.empty(0, np.int64), *(each.entries[name] for each in histories)])
        for name in ("game", "at")
    )
    return around_page(games, times, at, count)
