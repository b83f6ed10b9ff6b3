"""CSV, TSV and pasted cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import charset_normalizer
from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.answers import Question
from desk.imports.readers import limits
from desk.imports.readers.sheets import Line, Sheet, Source

SEPARATORS = ",;\t|"
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 LE",
    "utf_16_be": "UTF-16 BE",
    **{f"cp{number}": f"Windows-{number}" for number in (*range(1250, 1259), 874)},
    **{f"iso8859_{number}": f"ISO 8859-{number}" for number in (2, 5, 7, 15)},
    **{f"cp{number}": f"DOS {number}" for number in (850, 852, 866)},
    "koi8_r": "KOI8-R",
    "koi8_u": "KOI8-U",
    "mac_roman": "Mac Roman",
    "mac_cyrillic": "Mac Cyrillic",
    "cp932": "Shift JIS",
    "euc_jp": "EUC-JP",
    "gb18030": "GB 18030",
    "big5": "Big5",
    "cp949": "EUC-KR",
}
WESTERN = {"cp1250", "cp1252", "cp1254"}
WORD = re.compile(r"[^\s,;|\"]+")
WORDS_SHOWN = 6
CHOICES_SHOWN = 8


def _encoding_of(data: bytes) -> str:
    # Lines of plain ASCII would only drown the few that tell.
    telling = b"".join(line for line in data.splitlines(True) if not line.isascii() or 0 in line)
    fits = charset_normalizer.from_bytes(telling, cp_isolation=list(ENCODINGS), threshold=100)
    if any("utf_8" in fit.could_be_from_charset for fit in fits):
        return "utf_8"  # No text is valid UTF-8 by chance, however odd its names look.
    if not (best := fits.best()):
        raise _misread("utf_8")
    if is_unicode(best.encoding):
        return best.encoding
    # A few names cannot prove an encoding. Western letters that these code pages all share need no
    # proof, and Cyrillic that reads as a language is proof enough. The rest is asked about.
    if WESTERN.issubset(best.could_be_from_charset):
        return "cp1252"
    if best.encoding == "cp1251" and best.coherence:
        return "cp1251"
    legacy = [fit for fit in fits if not is_unicode(fit.encoding)]
    choices = dict(map(_spelling, legacy[:CHOICES_SHOWN]))
    raise Question(_("The file is not in Unicode. Which spelling is right?"), "encoding", choices)


def is_unicode(encoding: str) -> bool:
    return encoding.lower().startswith("utf")


def _spelling(fit: charset_normalizer.CharsetMatch) -> tuple[str, str]:
    """The encoding, and how it spells the commonest words that depend on it."""
    encoding = "cp1252" if "cp1252" in fit.could_be_from_charset else fit.encoding
    words = Counter(word for word in WORD.findall(str(fit)[:100_000]) if not word.isascii())
    shown = ", ".join(word[:40] for word, _count in words.most_common(WORDS_SHOWN))
    return encoding, f"{ENCODINGS[encoding]}: {shown}"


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
        raise _misread(encoding) from None


def _misread(encoding: str) -> Question:
    message = _("The file cannot be read as %s. Which encoding is it in?")
    return Question(message % ENCODINGS.get(encoding, encoding), "encoding", ENCODINGS)


def plain(source: Source, encoding: str) -> Sheet:
    """Text that is no table. Each line is one cell, with its spaces."""
    sheet = read(source, encoding)[0]

    def lines() -> Iterator[Line]:
        try:
            with source.path.open(encoding=sheet.encoding) as file:
                for number, text in enumerate(file, 1):
                    yield number, [text.lstrip("\ufeff").rstrip("\n\x1a")]  # DOS ends files so.
        except (UnicodeError, LookupError):
            raise _misread(sheet.encoding) from None

    return replace(sheet, lines=lines)


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell of several lines holds what look like further rows."""
    least = max(len(cells) - 1, 2)
    return any(line.count(separator) >= least for cell in cells for line in cell.splitlines()[1:])


def read(source: Source, encoding: str) -> list[Sheet]:
    data = source.path.read_bytes()
    length = max(data.count(b"\n"), data.count(b"\r"))
    limits.check_extent(length, 0)
    encoding = encoding or _encoding_of(data)
    lines = partial(_text_lines, source.path, encoding)
    return [Sheet(source.name, partial(lines, mark), length, "", encoding) for mark in SEPARATORS]
