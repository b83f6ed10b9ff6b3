"""From a file to numbered rows of text, whatever its format."""

import csv
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import time, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
from django.utils.translation import gettext as _
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from desk.imports import limits
from desk.imports.answers import Question
from players.refusals import Refusal

QUICK_BYTES = 100_000
SEPARATORS = ",;\t|"
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Few candidates, because a handful of names says too little to choose among many.
LIKELY_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251"]
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 LE",
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "cp1250": "Windows-1250",
    "koi8_r": "KOI8-R",
    "cp866": "DOS 866",
    "cp850": "DOS 850",
    "mac_roman": "Mac Roman",
}

Line = tuple[int, list[str]]
Merge = tuple[tuple[int, int], tuple[int, int]]  # The first and last cell, by row and column.


class Source(NamedTuple):
    name: str
    path: Path


@dataclass
class Sheet:
    """One way to see a file as a table: a sheet of a workbook, or text cut at one separator."""

    file: str
    lines: Callable[[], Iterator[Line]]  # Starts afresh at every call.
    length: int
    name: str = ""  # Only a workbook's sheets have one.
    encoding: str = ""

    def __str__(self) -> str:
        return f"{self.file} ({self.name})" if self.name else self.file


def is_quick_to_read(path: Path) -> bool:
    if path.stat().st_size > QUICK_BYTES:
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return sum(member.file_size for member in archive.infolist()) <= 10 * QUICK_BYTES
    except zipfile.BadZipFile:
        return True


def open_sheets(source: Source, encoding: str = "") -> list[Sheet]:
    limits.check_size(source.path.stat().st_size)
    with source.path.open("rb") as file:
        signature = file.read(4)
    if signature in (ZIP, OLD_EXCEL):
        return _workbook_sheets(source, is_zipped=signature == ZIP)

    data = source.path.read_bytes()
    length = max(data.count(b"\n"), data.count(b"\r"))
    limits.check_extent(length, 0)
    encoding = encoding or _encoding_of(data)
    return [
        Sheet(source.name, partial(_text_lines, source.path, encoding, mark), length, "", encoding)
        for mark in SEPARATORS
    ]


def _encoding_of(data: bytes) -> str:
    # Lines of plain ASCII would only drown the few that tell.
    telling = b"".join(line for line in data.splitlines(True) if not line.isascii() or 0 in line)
    fits = charset_normalizer.from_bytes(telling, cp_isolation=LIKELY_ENCODINGS, threshold=100)
    if not fits:
        message = _("This is not a spreadsheet, nor text in a usual encoding. Which is it in?")
        raise Question(message, "encoding", ENCODINGS)
    # Text is hardly ever valid UTF-8 by chance, however odd its names look.
    return min(fits, key=lambda fit: fit.encoding != "utf_8").encoding


def _text_lines(path: Path, encoding: str, separator: str) -> Iterator[Line]:
    number = 1
    try:
        with path.open(encoding=encoding, newline="") as file:
            if file.read(1) != "\ufeff":
                file.seek(0)
            reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
            for cells in reader:
                if reader.line_num > number and _swallows_rows(cells, separator):
                    raise csv.Error
                yield number, list(map(str.strip, cells))
                number = reader.line_num + 1
    except csv.Error:
        message = _("Line %d has a quotation mark that is never closed, or a huge cell.")
        raise Refusal(message % number, "file") from None
    except (UnicodeError, LookupError):
        message = _("The file cannot be read as %s. Which encoding is it in?")
        raise Question(message % ENCODINGS.get(encoding, encoding), "encoding", ENCODINGS) from None


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell of several lines holds what look like further rows."""
    least = max(len(cells) - 1, 2)
    return any(line.count(separator) >= least for cell in cells for line in cell.splitlines()[1:])


def _workbook_sheets(source: Source, is_zipped: bool) -> list[Sheet]:
    try:
        if is_zipped:
            limits.check_workbook(source.path)
        with source.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheets = [
                _load(workbook, about.name)
                for about in workbook.sheets_metadata
                if about.visible == SheetVisibleEnum.Visible
            ]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        message = _("The workbook is damaged or protected. Save it again as XLSX, ODS or CSV.")
        raise Refusal(message, "file") from error
    return [
        Sheet(source.name, partial(_sheet_lines, sheet, merges), sheet.height, sheet.name)
        for sheet, merges in sheets
        if sheet.height
    ]


def _load(workbook: CalamineWorkbook, name: str) -> tuple[CalamineSheet, list[Merge]]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # In ODS.
        return workbook.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _sheet_lines(sheet: CalamineSheet, merges: list[Merge]) -> Iterator[Line]:
    """A cell that is merged down over several rows counts in each of them."""
    left = sheet.start[1] if sheet.start else 0
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _right) in merges:
        merged.setdefault(top, []).append((column - left, bottom))
    above: list[str] = []
    carried: list[tuple[int, int]] = []
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for index, values in enumerate(rows):
        cells = [value.strip() if type(value) is str else _as_text(value) for value in values]
        for column, _bottom in carried:
            if 0 <= column < len(cells):
                cells[column] = above[column]
        carried = [span for span in (*carried, *merged.get(index, ())) if span[1] > index]
        above = cells
        yield index + 1, cells


def _as_text(value: object) -> str:
    match value:
        case float() if value.is_integer():
            return str(int(value))
        case float():
            return f"{value}0" if f"{value:.3f}" == str(value) else str(value)  # Not a thousand.
        case CellError():
            return value.value
        case time() if not value.second:
            return f"{value:%H:%M}"  # Often a score, which the spreadsheet took for a time.
        case timedelta():
            return "{}:{:02}".format(*divmod(round(value.total_seconds()) // 60, 60))
    return str(value)
