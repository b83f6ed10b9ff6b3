"""JSON from a database, whose games know their players by id, and whose players are a list."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from desk.imports.readers.sheets import Line, Sheet

LISTS = ("players", "users", "participants", "members")
PLAYER = re.compile(r"(winner|loser|white|black|home|away|opponent|(player|user)[12ab]?)(id)?")
SIDE_NUMBERS = {"0", "1", "2"}
ROWS_TRIED = 1000


def with_names(sheets: list[Sheet]) -> list[Sheet]:
    """With names for the ids. The list that gave them is then no sheet of its own."""
    listed = next((sheet for sheet in sheets if _key(sheet.name).endswith(LISTS)), None)
    if not listed or not (names := _names_by_id(listed)):
        return sheets
    others = [(sheet, _id_columns(sheet, names)) for sheet in sheets if sheet is not listed]
    if not any(columns for _sheet, columns in others):
        return sheets
    return [_named(sheet, columns, names) for sheet, columns in others]


def _key(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _names_by_id(sheet: Sheet) -> dict[str, str]:
    lines = sheet.lines()
    keys = [_key(heading) for heading in next(lines)[1]]
    rows = [dict(zip(keys, cells, strict=False)) for _line, cells in lines]
    names = {row["id"]: row["name"] for row in rows if row.get("id") and row.get("name")}
    return names if len(set(names.values())) == len(rows) else {}  # Namesakes would become one.


def _id_columns(sheet: Sheet, names: dict[str, str]) -> set[int]:
    """Those that are headed like players, and hold their ids."""
    (_line, headings), *rows = islice(sheet.lines(), ROWS_TRIED)
    columns = set()
    for at, heading in enumerate(headings):
        ids = {cells[at] for _line, cells in rows if at < len(cells)} - {""}
        may_be_sides = _key(heading) == "winner" and ids <= SIDE_NUMBERS
        if PLAYER.fullmatch(_key(heading)) and ids & names.keys() and not may_be_sides:
            columns.add(at)
    return columns


def _named(sheet: Sheet, columns: set[int], names: dict[str, str]) -> Sheet:
    def lines() -> Iterator[Line]:
        rows = sheet.lines()
        yield next(rows)
        for line, cells in rows:
            # An id that the list lacks must make no player.
            named = [names.get(cell, "") for cell in cells]
            yield line, [named[at] if at in columns else cell for at, cell in enumerate(cells)]

    return replace(sheet, lines=lines)
