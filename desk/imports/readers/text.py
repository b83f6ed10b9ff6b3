"""CSV, TSV and pasted cells."""

import csv
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import charset_normalizer
from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.answers import Question
from desk.imports.readers import limits
from desk.imports.readers.sheets import Line, Sheet, Source

SEPARATORS = ",;\t|"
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


def read(source: Source, encoding: str) -> list[Sheet]:
    data = source.path.read_bytes()
    length = max(data.count(b"\n"), data.count(b"\r"))
    limits.check_extent(length, 0)
    encoding = encoding or _encoding_of(data)
    return [
        Sheet(source.name, partial(_text_lines, source.path, encoding, mark), length, "", encoding)
        for mark in SEPARATORS
    ]
