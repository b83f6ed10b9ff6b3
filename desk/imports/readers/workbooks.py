"""XLSX, ODS and XLS."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from functools import partial
from pathlib import Path

from django.utils.translation import gettext as _
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from core.refusals import Refusal
from desk.imports.readers import limits
from desk.imports.readers.sheets import DAY_ZERO, Line, Sheet, Source

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
Merge = tuple[tuple[int, int], tuple[int, int]]  # The first and last cell, by row and column.
FROM_1904 = re.compile(rb"""date1904\s*=\s*["'](1|true)|<table:null-date[^>]*["']1904-""")
# In XLS, the record Date1904 with its flag set, and the start of the one that always follows it.
OLD_EXCEL_FROM_1904 = bytes.fromhex("2200 0200 0100 0e00 0200")
DAY_ZERO_1904 = date(1904, 1, 1)
ODS_SPAN = re.compile(rb"""number-rows-spanned\s*=\s*["'](?!1["'])(\d{1,9})""")
ODS_DURATION = re.compile(r"PT(\d{1,9})H(\d\d)M00S")


def read(source: Source, encoding: str) -> list[Sheet]:
    day_zero, sheets = DAY_ZERO, []
    ods_merges: dict[int, list[Merge]] = {}
    try:
        if source.opening().startswith(ZIP):
            limits.check_workbook(source.path)
            day_zero, ods_merges = _unreported(source.path)
        elif OLD_EXCEL_FROM_1904 in source.path.read_bytes():
            day_zero = DAY_ZERO_1904
        with source.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            for number, about in enumerate(workbook.sheets_metadata, 1):
                sheet, merges = _load(workbook, about.name)
                lines = partial(_sheet_lines, sheet, merges or ods_merges.get(number, []))
                made = Sheet(source.name, lines, sheet.height, sheet.name, day_zero=day_zero)
                made.is_hidden = about.visible != SheetVisibleEnum.Visible
                sheets.append(made)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        message = _("The workbook is damaged or protected. Save it again as XLSX, ODS or CSV.")
        raise Refusal(message, "file") from error
    return [sheet for sheet in sheets if sheet.length]


def _load(workbook: CalamineWorkbook, name: str) -> tuple[CalamineSheet, list[Merge]]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # In ODS.
        return workbook.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _unreported(path: Path) -> tuple[date, dict[int, list[Merge]]]:
    """What calamine does not tell: where day numbers start, and the merges of each ODS sheet."""
    day_zero, has_merges = DAY_ZERO, False
    merges: dict[int, list[Merge]] = {}
    with zipfile.ZipFile(path) as archive:
        for name in {"xl/workbook.xml", "content.xml"}.intersection(archive.namelist()):
            for place, block in enumerate(limits.whole_tags(archive, name)):
                day_zero = DAY_ZERO_1904 if place < 4 and FROM_1904.search(block) else day_zero
                has_merges = has_merges or bool(ODS_SPAN.search(block))
            cells = limits.ods_cells(limits.whole_tags(archive, name)) if has_merges else ()
            for sheet, row, column, attributes in cells:
                if span := ODS_SPAN.search(attributes):
                    merge = (row - 1, column - 1), (row + int(span[1]) - 2, column - 1)
                    merges.setdefault(sheet, []).append(merge)
    return day_zero, merges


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
        cells = [v.strip() if type(v) is str and v[:2] != "PT" else _as_text(v) for v in values]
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
        case str() if found := ODS_DURATION.fullmatch(value):
            return f"{int(found[1])}:{found[2]}"
    return str(value).strip()
