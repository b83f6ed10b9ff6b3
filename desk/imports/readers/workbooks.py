"""XLSX, ODS and XLS."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from datetime import time, timedelta
from functools import partial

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
from desk.imports.readers.sheets import Line, Sheet, Source

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
Merge = tuple[tuple[int, int], tuple[int, int]]  # The first and last cell, by row and column.


def read(source: Source, encoding: str) -> list[Sheet]:
    try:
        if source.opening().startswith(ZIP):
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
