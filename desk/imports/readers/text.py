"""CSV, TSV and pasted cells."""

import csv
import re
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
# A few names cannot prove an encoding. Only these two are taken without asking, and only where
# every word is spelt as one of their languages would.
WESTERN = "|".join(
    f"[a-z½ºª{letters}]+"
    for letters in ("äöüßé", "æøåäöüéèó", "áàâãçéêíóôõúñü", "àâçéèêëîïôùûœ", "àèéìò")
)
SPELLINGS = {
    "cp1252": f"(?i)[àéè]|[°º½×]+|(?=.*[a-z])(?!.*õ(?!e))({WESTERN})",
    "cp1251": "[А-ЯЁІЇЄ]?[а-яёіїє]+|[А-ЯЁІЇЄ]+",
}
WORD = re.compile(r"[^\0-@\[-`{-\x7f\s‘’“”«»–—…№€]+")
WORDS_SHOWN = 6
CHOICES_SHOWN = 10


def _encoding_of(data: bytes) -> str:
    fits = charset_normalizer.from_bytes(data, cp_isolation=list(ENCODINGS), threshold=100)
    found = {name: fit for fit in fits for name in fit.could_be_from_charset if name in ENCODINGS}
    # Text is hardly ever valid UTF-8 by chance, however odd its names look.
    if "utf_8" in found or (found and 0 in data):
        return "utf_8" if "utf_8" in found else next(iter(found))
    legacy = {name: _words(str(fit)) for name, fit in found.items() if "utf" not in name}
    for name, spelling in SPELLINGS.items():
        words = legacy.get(name, [])
        if name in legacy and all(re.fullmatch(spelling, word) for word in words):
            is_rivalled = found[name].coherence < fits[0].coherence
            if name == "cp1252" or not (is_rivalled or "".join(words).islower()):
                return name
    if not legacy:
        message = _("This is not a spreadsheet, nor text in a usual encoding. Which is it in?")
        raise Question(message, "encoding", ENCODINGS)
    spellings: dict[str, str] = {}
    for name, words in legacy.items():
        spellings.setdefault(" ".join(words), name)
    choices = {
        name: f"{ENCODINGS[name]}: {', '.join(legacy[name][:WORDS_SHOWN])}"
        for name in list(spellings.values())[:CHOICES_SHOWN]
    }
    raise Question(_("The file is not in Unicode. Which spelling is right?"), "encoding", choices)


def _words(text: str) -> list[str]:
    """Those whose spelling depends on the encoding."""
    return [word for word in dict.fromkeys(WORD.findall(text)) if not word.isascii()]


def _note(data: bytes, encoding: str) -> str:
    if "utf" in encoding.lower() or not data:
        return ""
    try:
        words = _words(data[:100_000].decode(encoding, "ignore"))
    except (UnicodeError, LookupError):
        return ""  # Reading the lines asks for another.
    said = {"encoding": ENCODINGS.get(encoding, encoding), "words": ", ".join(words[:WORDS_SHOWN])}
    return _("The file is read as %(encoding)s. Check the spelling of: %(words)s.") % said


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
    # Lines of plain ASCII would only drown the few that tell.
    telling = b"".join(line for line in data.splitlines(True) if not line.isascii() or 0 in line)
    encoding = encoding or _encoding_of(telling)
    lines, note = partial(_text_lines, source.path, encoding), _note(telling, encoding)
    return [
        Sheet(source.name, partial(lines, mark), length, "", encoding, note) for mark in SEPARATORS
    ]
