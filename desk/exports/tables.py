from desk.exports.sheets import Cell, Export
from tournaments.tables import Table, TableRow

RECORD = ["played", "won", "drawn", "lost", "byes"]
RATINGS = ["rating_before", "rating_after", "rating_change"]


def tournament_export(table: Table) -> Export:
    def cells(row: TableRow) -> list[Cell]:
        figures = [getattr(row, name) for name in RECORD + RATINGS]
        status = "withdrawn" if row.is_withdrawn else None
        return [row.place, str(row.player), row.points, *row.tie_breaks.values(), *figures, status]

    tie_breaks = [tie_break.key for tie_break in table.tie_breaks]
    columns = ["place", "player", "points", *tie_breaks, *RECORD, *RATINGS, "status"]
    return Export("Table", columns, map(cells, table))
