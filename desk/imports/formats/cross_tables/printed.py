"""A cross-table printed as text, with only spaces between its cells, seen as a sheet."""

import re
from collections.abc import Iterator
from dataclasses import replace

from desk.imports.formats.cross_tables.round_cells import notation_of
from desk.imports.readers.sheets import Line, Sheet

# A number, then a name that lasts as long as words do.
PLAYER = re.compile(r" *(\d{1,4})\.? +([^\W\d]\S*(?: +(?!.\d)[^\W\d]\S*){0,9})( .*)")
TITLE_OR_COUNTRY = re.compile(r" {2,}[A-Z]{1,3}\b.*")
# The European Go Federation's files have comments, one of which names the event, and players' ids.
GO_EVENT = re.compile(r"; *EV\[(.*)\]")
GO_ID = re.compile(r"\|\d{8}\b")
LONGEST_LINE = 500


def as_table(text: Sheet) -> Sheet:
    """`text` has one cell to a line."""
    return replace(text, lines=lambda: _lines(text))


def _lines(text: Sheet) -> Iterator[Line]:
    players: list[Line] = []
    above: list[Line] = []
    for line, (written,) in text.lines():
        written = written[:LONGEST_LINE].expandtabs()
        if found := PLAYER.fullmatch(GO_ID.sub("", written)):
            if players and found[1] == "1":
                yield from _table(players)
                players = []
            if not players:
                yield from above
            name = " ".join(TITLE_OR_COUNTRY.sub("", found[2]).replace("_", " ").split())
            players.append((line, [found[1], name, *found[3].replace("|", " ").split()]))
            above = []
        elif event := GO_EVENT.match(written):
            above.append((line, [event[1].strip()]))
        elif not written.startswith(";") and "  " not in written.strip():  # Else it is headings.
            above.append((line, [written.strip()]))
    yield from _table(players)


def _table(players: list[Line]) -> Iterator[Line]:
    """Ratings and clubs may be missing, so the cells are lined up from the right."""
    width = max((len(row) - 2 for _line, row in players), default=0)
    tails = [[""] * (width + 2 - len(row)) + row[2:] for _line, row in players]
    if not (notation := notation_of(cell for tail in tails for cell in tail)):
        return
    columns = enumerate(zip(*tails, strict=True))
    rounds = [at for at, cells in columns if any(map(notation.fits, cells))]
    first, end = rounds[0], rounds[-1] + 1
    yield players[0][0], ["No", "Name", *(f"R{n + 1}" for n in range(end - first))]
    for (line, row), tail in zip(players, tails, strict=True):
        yield line, row[:2] + tail[first:end]
