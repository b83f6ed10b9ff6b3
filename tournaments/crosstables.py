"""Every result of a two-player tournament at a glance, where it is small enough to read."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from tournaments.results import NO_ROUND
from tournaments.tables import Table, TableRow

MOST_IN_A_GRID = 20
MOST_BY_ROUND = 64
MOST_ROUNDS_ACROSS = 16
MOST_IN_A_CELL = 4


class Mark(NamedTuple):
    """One result of one player's. A bye has no game and no opponent."""

    points: float
    result: int = 0
    game_id: int | None = None
    opponent: TableRow | None = None
    opponent_number: int = 0
    is_forfeit: bool = False


@dataclass
class Crosstable:
    by_round: bool  # Otherwise there is a column for each opponent.
    columns: list[int]
    lines: list[tuple[TableRow, list[list[Mark]]]]


def crosstable_of(table: Table) -> Crosstable | None:
    results, size = table.results, len(table)
    if table.bracket:
        return None
    if not (table.tournament.is_head_to_head and table.has_started and size <= MOST_BY_ROUND):
        return None
    rounds = sorted({*results.round.tolist(), *(number for number, _ in table.counted_byes)})
    by_round = NO_ROUND not in rounds and len(rounds) <= MOST_ROUNDS_ACROSS
    # A grid suits a field in which most players meet, and is the only choice without rounds.
    if size <= MOST_IN_A_GRID and (
        not by_round or table.tournament.rules.suits_a_grid(size, len(rounds))
    ):
        by_round = False
    elif not by_round:
        return None
    columns = rounds if by_round else list(range(1, size + 1))
    if len(results.player) > size * len(columns) * MOST_IN_A_CELL:
        return None

    rows = table[:]
    cells = _cells(table, rows, by_round)
    if max(map(len, cells.values())) > MOST_IN_A_CELL:
        return None
    lines = [(row, [cells[row.player.pk, column] for column in columns]) for row in rows]
    return Crosstable(by_round, columns, lines)


def _cells(table: Table, rows: list[TableRow], by_round: bool) -> dict[tuple[int, int], list[Mark]]:
    """By player id and column."""
    results, cells = table.results, defaultdict(list)
    numbers = {row.player.pk: number for number, row in enumerate(rows, 1)}
    columns = (
        results.player,
        results.player[results.opponent],
        results.round,
        results.points,
        results.result,
        results.game,
        results.forfeit,
    )
    for seat in zip(*(column.tolist() for column in columns), strict=True):
        player, opponent, round, points, result, game_id, is_forfeit = seat
        number = numbers[opponent]
        mark = Mark(points, result, game_id, rows[number - 1], number, is_forfeit)
        cells[player, round if by_round else number].append(mark)
    if by_round:
        for (round, player), points in table.counted_byes.items():
            cells[player, round].append(Mark(points))
    return cells
