"""How much one file may hold. docs/importing.md states the same figures."""

import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from django.utils.translation import gettext as _, ngettext

from core.refusals import Refusal
from core.words import counted

MEGABYTE = 2**20
LARGEST_FILE = 200 * MEGABYTE
LARGEST_JSON = 50 * MEGABYTE  # It is read whole, and then takes ten times the memory.
LARGEST_UNPACKED = 1000 * MEGABYTE
MOST_ROWS = 3_000_000
MOST_COLUMNS = 250
MOST_CELLS = 20_000_000

XLSX_PART = re.compile(
    rb"<(?:\w++:)?(row|c)(?=[\s/>])"
    rb"""(?:[^<>]*?\sr\s*=\s*["']([A-Za-z]*)(\d{1,12}))?+"""  # Its address, if it has one.
    rb"([^<>]*+)>"
)
ODS_PART = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)\b(?!-)([^<>]*)>")
ODS_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated\s*=\s*["\']\+?0*(\d{1,12})')


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        message = _("The file is larger than %d MB. Split it, and import the parts in turn.")
        raise Refusal(message % (LARGEST_FILE // MEGABYTE), "file")


def check_json_size(size: int) -> None:
    if size > LARGEST_JSON:
        message = _("The JSON is larger than %d MB. Split it, or save the results as CSV.")
        raise Refusal(message % (LARGEST_JSON // MEGABYTE), "file")


def check_cells(cells: int) -> None:
    if cells > MOST_CELLS:
        message = ngettext(
            "The file has more than %s cell. Split it, and import the parts in turn.",
            "The file has more than %s cells. Split it, and import the parts in turn.",
            MOST_CELLS,
        )
        raise Refusal(message % counted(MOST_CELLS), "file")


def check_extent(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        message = ngettext(
            "The file has more than %s row. Split it, and import the parts in turn.",
            "The file has more than %s rows. Split it, and import the parts in turn.",
            MOST_ROWS,
        )
        raise Refusal(message % counted(MOST_ROWS), "file")
    if columns > MOST_COLUMNS:
        raise Refusal(
            ngettext(
                "The file has more than %d column.",
                "The file has more than %d columns.",
                MOST_COLUMNS,
            )
            % MOST_COLUMNS,
            "file",
        )


def check_workbook(path: Path) -> None:
    """A sheet is read as one rectangle, so a single far-off cell could take all the memory."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
            message = _("The workbook unpacks to more than %d MB. Save the sheet as CSV.")
            raise Refusal(message % (LARGEST_UNPACKED // MEGABYTE), "file")
        if "xl/workbook.bin" in map(str.lower, archive.namelist()):  # It cannot be measured.
            raise Refusal(_("This is an XLSB workbook. Save it as XLSX or CSV."), "file")
        cells = 0
        for name in archive.namelist():
            measure = _ods_extents if name == "content.xml" else _xlsx_extents
            for rows, columns in measure(whole_tags(archive, name)):
                check_extent(rows, columns)
                if (cells := cells + rows * columns) > MOST_CELLS:
                    message = ngettext(
                        "The workbook spans more than %s cell. Save the sheet as CSV.",
                        "The workbook spans more than %s cells. Save the sheet as CSV.",
                        MOST_CELLS,
                    )
                    raise Refusal(message % counted(MOST_CELLS), "file")


def whole_tags(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    rest = b""
    with archive.open(name) as member:
        while block := member.read(MEGABYTE):
            whole, _end, rest = (rest[-MEGABYTE:] + block).rpartition(b">")
            yield whole + b">"


def _xlsx_extents(blocks: Iterator[bytes]) -> Iterator[tuple[int, int]]:
    """A row or a cell without an address follows the one before."""
    rows = columns = row = column = 0
    for block in blocks:
        for tag, letters, number, rest in XLSX_PART.findall(block):
            if tag == b"row":
                row, column = int(number or row + 1), 0
                continue
            column = _column_number(letters) if letters else column + 1
            if not rest.endswith(b"/"):
                rows, columns = max(rows, int(number or row)), max(columns, column)
        check_extent(rows, columns)
    yield rows, columns


@lru_cache(maxsize=1024)
def _column_number(letters: bytes) -> int:
    places = enumerate(letters.upper()[:-5:-1])
    return sum((letter - ord("@")) * 26**place for place, letter in places)


def ods_cells(blocks: Iterator[bytes]) -> Iterator[tuple[int, int, int, bytes]]:
    """Each cell's sheet, row and column, from 1, and its attributes. Of repeats, only the last."""
    sheet = row = column = 0
    for block in blocks:
        for tag, attributes in ODS_PART.findall(block):
            count = int(found[1]) if (found := ODS_REPEATS.search(attributes)) else 1
            if tag == b"table":
                sheet, row = sheet + 1, 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                yield sheet, row, column, attributes


def _ods_extents(blocks: Iterator[bytes]) -> Iterator[tuple[int, int]]:
    for _sheet, cells in groupby(ods_cells(blocks), itemgetter(0)):
        rows = columns = 0
        for _sheet, row, column, attributes in cells:
            if b"value" in attributes:
                rows, columns = row, max(columns, column)
        yield rows, columns
