"""A tournament's games as columns, with one value for each seat."""

from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

import numpy as np
from django.db.models import QuerySet

from ladder.bulk import fetch_rows
from ladder.models import Game, Ladder, Seat
from ladder.replay.reading import Played, read_selection
from ladder.replay.storage import load_histories
from ladder.systems.table import Flags, Floats, Ints, Result
from tournaments.models import Tournament

POINTS = {Result.WIN: 1.0, Result.DRAW: 0.5, Result.LOSS: 0.0, Result.NONE: 0.0}


@dataclass(frozen=True)
class Results:
    """Seats are in rating order, and on a two-player ladder in pairs. It holds no names."""

    game_count: int
    game: Ints
    player: Ints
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


def results_of(tournament: Tournament) -> Results:
    """Call this within a snapshot."""
    ladder = Ladder.objects.get(pk=tournament.ladder_id)
    marks = list(ladder.stale_marks.values_list("since", flat=True))
    if not marks:
        return _published_results(ladder, ladder.edition, tournament.pk)
    games = _games(tournament.pk)
    pending = None in marks or games.filter(played_at__gte=min(filter(None, marks))).exists()
    return _read(ladder, games, pending=pending)


# Any change to a game leaves a stale mark and then a new edition, so this is never out of date.
@lru_cache(maxsize=64)
def _published_results(ladder: Ladder, edition: UUID, tournament_id: int) -> Results:
    return _read(ladder, _games(tournament_id), pending=False)


def _games(tournament_id: int) -> QuerySet[Game]:
    return Game.objects.counted().filter(event=tournament_id)


def _read(ladder: Ladder, games: QuerySet[Game], *, pending: bool) -> Results:
    played = read_selection(ladder, games)
    table, seats = played.table, len(played.table.player)
    forfeit, result = table.per_seat(played.forfeits), ladder.system.results(table)
    unknown = np.full(seats, np.nan)
    before, after = (unknown, unknown) if pending or not seats else _ratings(ladder, played)
    return Results(
        game_count=len(played.game_ids),
        game=table.per_seat(played.game_ids),
        player=played.players[table.player],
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
