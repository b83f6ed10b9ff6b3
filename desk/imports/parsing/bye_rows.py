"""A table's rows in which a player has a bye."""

import re

from core.refusals import Refusal
from desk.imports.cells.values import NOTHING
from desk.imports.cells.words import INCIDENTS
from desk.imports.findings import PassedOver
from desk.imports.parsing.byes import ImportedBye
from desk.imports.parsing.games import GameReader

HALF = re.compile(r"½|1/2|(?<!\d)0?[.,]5(?!\d)|\bhalf|^(=|draw|h)$", re.IGNORECASE)
NONE = re.compile(r"^(0([.,]0)?(\s*[-–:]\s*0)?|z)$|\bzero", re.IGNORECASE)


def note_bye(reader: GameReader, line: int, cells: list[str], name_columns: list[int]) -> None:
    """Keeps the row's bye, if it has a tournament and a round to score in."""
    written = [cells[at] for at in name_columns if cells[at] not in NOTHING]
    names = [cell for cell in written if INCIDENTS(cell) not in ("bye", "forfeit")]
    told = [cells[at] for at in reader.layout.all("result", "score")]
    points = 0.5 if any(map(HALF.search, told)) else 0 if any(map(NONE.search, told)) else 1
    try:
        row = reader.game(line, cells, [], "")
        for name in names if row.tournament and row.round else ():
            where = (row.sheet, line, row.played_at, row.tournament, row.round or 0)
            mention, _text = reader.resolver.mention(name)
            reader.reading.byes.append(ImportedBye(*where, mention, points, points < 1))
    except (Refusal, PassedOver):
        return  # It is listed among the byes all the same.
