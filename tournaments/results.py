"""A tournament's games as columns, with one value for each seat."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from uuid import UUID

import numpy as np
from django.db.models import F, IntegerField, QuerySet
from django.db.models.functions import Coalesce

from ladder.bulk import fetch_columns, fetch_rows
from ladder.models import Game, Ladder, Seat
from ladder.replay.reading import Played, read_selection
from ladder.replay.storage import load_histories
from ladder.systems.table import Flags, Floats, Ints, Result
from tournaments.models import Tournament

NO_ROUND = -1
POINTS = {Result.WIN: 1.0, Result.DRAW: 0.5, Result.LOSS: 0.0, Result.NONE: 0.0}


@dataclass(frozen=True)
class Results:
    """Seats are in rating order, and on a two-player ladder in pairs. It holds no names."""

    game_count: int
    game: Ints
    round: Ints  # Or NO_ROUND.
    player: Ints
    move: Ints  # 1 for moving first, −1 for second, and 0 where that is unknown.
    result: Ints
    forfeit: Flags
    margin: Floats  # The side's score less the other's, or NaN unless both have one.
    population: Ints
    before: Floats  # Ratings around the game, or NaN while they are pending.
    after: Floats

    @property
    def points(self) -> Floats:
        return np.array([POINTS[result] for result in Result])[self.result]

    @property
    def opponent(self) -> Ints:
        """On a two-player ladder, the position of the other seat in each game."""
        return np.arange(len(self.player)) ^ 1

    @cached_property
    def seated(self) -> frozenset[tuple[int, int]]:
        """Each round with each player who has a game in it."""
        known = self.round != NO_ROUND
        return frozenset(zip(self.round[known].tolist(), self.player[known].tolist(), strict=True))

    @cached_property
    def last_round(self) -> int:
        return int(self.round.max(initial=0))

    def counts_bye(self, round: int, player_id: int) -> bool:
        """A bye scores once its round is under way, unless its player has a game in it."""
        return round <= self.last_round and (round, player_id) not in self.seated


def results_of(tournament: Tournament) -> Results:
    """Call this within a snapshot."""
    ladder = Ladder.objects.get(pk=tournament.ladder_id)
    marks = list(ladder.stale_marks.values_list("since", flat=True))
    games = Game.objects.counted().filter(event=tournament)
    if not marks:
        return _published(ladder, games, _remembered(tournament.pk))
    pending = None in marks or games.filter(played_at__gte=min(filter(None, marks))).exists()
    return _read(ladder, games, pending=pending)


@lru_cache(maxsize=64)
def _remembered(tournament_id: int) -> dict[UUID, Results]:
    return {}


def _published(ladder: Ladder, games: QuerySet[Game], memory: dict[UUID, Results]) -> Results:
    """Any change to a game leaves a stale mark and then a new edition, which replaces the old."""
    if (results := memory.get(ladder.edition)) is None:
        memory.clear()
        results = memory[ladder.edition] = _read(ladder, games, pending=False)
    return results


def _read(ladder: Ladder, games: QuerySet[Game], *, pending: bool) -> Results:
    played = read_selection(ladder, games)
    table, seats = played.table, len(played.table.player)
    forfeit, result = table.per_seat(played.forfeits), ladder.system.results(table)
    first = table.per_seat(table.first) if len(table.first) else np.zeros(seats, np.int8)
    unknown = np.full(seats, np.nan)
    before, after = (unknown, unknown) if pending or not seats else _ratings(ladder, played)
    return Results(
        game_count=len(played.game_ids),
        game=table.per_seat(played.game_ids),
        round=table.per_seat(_rounds(games, played)),
        player=played.players[table.player],
        move=np.where(forfeit | (first == 0), 0, np.where(first == table.side, 1, -1)),
        # A forfeit that nobody won is one that neither side turned up for.
        result=np.where(forfeit & (result == Result.DRAW), Result.LOSS, result),
        forfeit=forfeit,
        margin=_margins(games, played) if "score" in ladder.system.fields else unknown,
        population=table.population if len(table.population) else np.zeros(seats, np.int64),
        before=before,
        after=after,
    )


def _places(keys: Ints, wanted: Ints) -> Ints:
    order = np.argsort(keys)
    return order[np.searchsorted(keys, wanted, sorter=order)]


def _rounds(games: QuerySet[Game], played: Played) -> Ints:
    number = Coalesce("round", NO_ROUND, output_field=IntegerField())
    columns = fetch_columns(games, {"id": (F("id"), np.int32), "round": (number, np.int32)})
    return columns["round"][_places(columns["id"], played.game_ids)]


def _margins(games: QuerySet[Game], played: Played) -> Floats:
    seats = Seat.objects.filter(game__in=games.values("pk"), score__isnull=False)
    rows = np.array(fetch_rows(seats.values_list("game", "side", "score"))).reshape(-1, 3)
    game_ids, sides = rows[:, :2].astype(np.int64).T
    scores = np.full((len(played.game_ids), 2), np.nan)
    scores[_places(played.game_ids, game_ids), sides - 1] = rows[:, 2]
    side_1_lead = played.table.per_seat(scores[:, 0] - scores[:, 1])
    return np.where(played.table.side == 1, side_1_lead, -side_1_lead)


def _ratings(ladder: Ladder, played: Played) -> tuple[Floats, Floats]:
    table = played.table
    histories = load_histories(ladder, played.players, int(table.at[0]), int(table.at[-1]))
    found = np.flatnonzero(np.isin(histories.entries["game"], played.game_ids))
    owners = np.searchsorted(histories.bounds, found, "right") - 1
    found = found[
        _places(
            owners << 32 | histories.entries["game"][found],
            table.player.astype(np.int64) << 32 | table.per_seat(played.game_ids),
        )
    ]
    return histories.ratings_before()[found], histories.entries["rating"][found]
