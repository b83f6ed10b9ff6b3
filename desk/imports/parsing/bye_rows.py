"""A table's rows in which a player has a bye."""

import re
from contextlib import suppress

from core.refusals import Refusal
from desk.imports.cells.values import NOTHING
from desk.imports.cells.words import INCIDENTS, RESULTS
from desk.imports.findings import PassedOver
from desk.imports.parsing.byes import ImportedBye
from desk.imports.parsing.games import GameReader, split_names
from ladder.kinds.checks import LAST_ROUND

HALF = re.compile(r"½|1/2|(?<!\d)0?[.,]5(?!\d)|\bhalf|^[=h]$")
NONE = re.compile(r"^(0([.,]0)?(\s*[-–:]\s*0)?|z)$|\bzero")
LOST_BY = {1: ("0-1", "0–1", "0:1", "side2"), 2: ("1-0", "1–0", "1:0", "side1")}
SPLIT = split_names([])


def note_bye(reader: GameReader, line: int, cells: list[str], name_columns: list[int]) -> None:
    """Keeps the row's bye, if it has a tournament and a round to score in."""
    named = [
        at
        for at in name_columns
        if cells[at] not in NOTHING and INCIDENTS(cells[at]) not in ("bye", "forfeit")
    ]
    # Where it fails, the row is listed among the byes all the same.
    with suppress(Refusal, PassedOver):
        row = reader.game(line, cells, [], "")
        for at in named if row.tournament and 0 < (row.round or 0) <= LAST_ROUND else ():
            points = _points(reader, cells, 1 + (2 * name_columns.index(at) >= len(name_columns)))
            where = (row.sheet, line, row.played_at, row.tournament, row.round or 0)
            for name in [cells[at]] if reader.layout.kind.two_player else SPLIT(cells[at]):
                mention, _text = reader.resolver.mention(name)
                reader.reading.byes.append(ImportedBye(*where, mention, points, points < 1))


def _points(reader: GameReader, cells: list[str], side: int) -> float:
    """A whole one, unless the row says otherwise. Scores of 0–0 only fill the cells."""
    told = [cells[at].lower() for at in reader.layout.all("result")]
    scores = [cells[at] for at in reader.layout.all("score", f"score{side}")]
    if any(HALF.match(cell) for cell in scores) or any(
        HALF.search(cell) or RESULTS(cell) == "draw" for cell in told
    ):
        return 0.5
    is_lost = (
        NONE.search(c) or c in LOST_BY[side] or (side, RESULTS(c)) == (1, "loss") for c in told
    )
    return 0 if any(is_lost) else 1
