"""Reading single cells: text, numbers, yes and no, rounds."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.cells.words import FLAGS, STAGES, TABLE, Words, fold
from ladder.kinds.fields import Field
from ladder.kinds.matches import LENGTH, length_of_best_of
from ladder.kinds.placings import PLACE

T = TypeVar("T")

NOTHING = {"", "-", "–", "—", "--", "?", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None"}
SPREADSHEET_ERROR = re.compile(r"#(N/A|NV|Н/Д|[^\W\d_]+(/0)?[!?])")
# Text that a spreadsheet would run as a formula, or an import would take for a blank or an error.
# Earlier apostrophes count too, so that dropping the one an export adds always gives the text back.
BLANKS = "|".join(map(re.escape, sorted(NOTHING - {""})))
NEEDS_APOSTROPHE = re.compile(rf"'*(?:[=+\-@\t\r]|(?:{BLANKS}|{SPREADSHEET_ERROR.pattern})$)")
PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?")
GROUPED = {
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"),
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?"),
}
MATCH_LENGTH = re.compile(
    r"(?i)(?:(?:(bo|best[- ]?of)|ft|(?:first|race|match)?[- ]?to)[- ]?)?"
    r"(\d{1,4})(?:[.,]0)?[- ]?(?:p|pts?|points?)?(?:[- ]match)?"
)
# As in 2, 2nd, 2., 2e, 2º, 2-е, #2 and P2, or when shared =2, 2= and T2.
WRITTEN_PLACE = re.compile(
    r"(?i)'?(?:[=#p]|t-?)? ?(\d{1,5})(?:[.,]0*|st|nd|rd|th|s?te|de|e|\.?[ºª°]|-?[ейя])? ?[=t]?"
)
STAGE_ORDER = list(TABLE["stages"])
FIRST_KNOCKOUT_RANK = 100_000
DITTOS = {'"', "''", "”", "“", "„", "〃", "″", '-"-', '-""-', "-//-", "-«-", "-»-", "ditto", "idem"}
NO_NAME = re.compile(r"(?i)[-?–—_. ]*|n\. ?n\.|(winner|loser) (of .+|(match|game) \S+)")
PLACEHOLDERS = Words("placeholders")


def remembering(read: Callable[[str], T]) -> Callable[[str], T]:
    """Columns repeat their values, so each is read once."""
    return lru_cache(maxsize=2**16)(read)


def quoted(cell: str) -> str:
    return f"“{Truncator(repr(cell)[1:-1] if not cell.isprintable() else cell).chars(40)}”"


def is_placeholder(text: str) -> bool:
    """Whether the text stands in for a name, as "TBD", "???" and a ditto mark do."""
    return bool(PLACEHOLDERS(text) or text in DITTOS or NO_NAME.fullmatch(text))


def protected(text: str) -> str:
    """The cell that `read_text` reads as this text."""
    return f"'{text}" if NEEDS_APOSTROPHE.match(text) else text


def read_text(cell: str) -> str:
    """Exports put an apostrophe before text that would otherwise be misread."""
    if cell in NOTHING:
        return ""
    if SPREADSHEET_ERROR.fullmatch(cell):
        raise Refusal(_("%s is a spreadsheet’s error, not a value.") % quoted(cell))
    return cell.removeprefix("'") if NEEDS_APOSTROPHE.match(cell) else cell


@remembering
def read_flag(cell: str) -> bool | None:
    if cell in NOTHING:
        return None
    if not (meaning := FLAGS(cell.removesuffix(".0").removesuffix(",0"))):
        raise Refusal(_("%s is neither yes nor no.") % quoted(cell))
    return meaning == "yes"


def _read_choice(field: Field, words: Words, cell: str) -> str:
    if cell in NOTHING or words(cell):
        return words(cell)
    message = _("%(cell)s is not a value of “%(field)s”. There are: %(choices)s.")
    label, choices = _(field.label), ", ".join(field.choices)
    raise Refusal(message % {"cell": quoted(cell), "field": label, "choices": choices})


class Numbers:
    """Reads the numbers of one column, in which 1,234 may be a thousand or a little over one.

    It is a thousand, unless the column is one of `small` numbers or has other decimals so written.
    """

    def __init__(self, sample: Iterable[str] = (), *, small: bool = False) -> None:
        texts = [self._bare(cell) for cell in sample]
        self.decimal_marks = [
            mark
            for mark, grouped in GROUPED.items()
            if small
            or any(mark in text[-3:] or self._is_long(text, mark, grouped) for text in texts)
        ]

    @staticmethod
    def _is_long(text: str, mark: str, grouped: re.Pattern[str]) -> bool:
        return bool(re.fullmatch(rf"-?\d+[{mark}]\d+", text)) and not grouped.fullmatch(text)

    @staticmethod
    def _bare(cell: str) -> str:
        text = unicodedata.normalize("NFKC", re.sub(r"(?<!\d)½", "0½", cell).replace("½", ".5"))
        text = re.sub(r"(?<=\d)[ '’](?=\d{3}\b)", "", text.lstrip("'").removesuffix("%").strip())
        return "0.5" if text == "1/2" else text.replace("−", "-").replace("–", "-")

    def __call__(self, cell: str) -> float | None:
        if cell in NOTHING:
            return None
        text = self._bare(cell)
        for mark, grouped in GROUPED.items():
            is_decimal = mark in self.decimal_marks and len(re.findall("[.,]", text)) == 1
            if grouped.fullmatch(text) and not is_decimal:
                text = text.replace(mark, "")
                break
        text = text.replace(",", ".")
        if len(text) > 40 or not PLAIN_NUMBER.fullmatch(text):
            raise Refusal(_("%s is not a number.") % quoted(cell))
        return float(text)


def read_whole(cell: str, numbers: Numbers = Numbers()) -> int | None:  # noqa: B008
    number = numbers(cell)
    if number is not None and not number.is_integer():
        raise Refusal(_("%s is not a whole number.") % quoted(cell))
    return None if number is None else int(number)


def read_length(cell: str) -> int | None:
    """As in "7", "7pt", "FT3", "first to 7", "bo3" or "best of 5"."""
    if cell in NOTHING:
        return None
    if not (found := MATCH_LENGTH.fullmatch(cell)):
        raise Refusal(_("%s is not a match’s length, such as 7 or “best of 3”.") % quoted(cell))
    return length_of_best_of(int(found[2])) if found[1] else int(found[2]) or None


def read_place(cell: str) -> int | None:
    if cell in NOTHING:
        return None
    if not (found := WRITTEN_PLACE.fullmatch(cell)) or not int(found[1]):
        message = _(
            "%s is not a place. Write a number from 1. "
            "Give those who did not finish the last place, or remove their rows."
        )
        raise Refusal(message % quoted(cell))
    return int(found[1])


class RoundLabel(NamedTuple):
    rank: int  # Orders the games of one day.
    number: int | None


def round_reader(sample: Iterable[str]) -> Callable[[str], RoundLabel | None]:
    """R16 is the last sixteen where other rounds have names too, and else the sixteenth round."""
    has_stages = any(STAGES(cell) and not re.fullmatch(r"r?\d+", fold(cell)) for cell in sample)

    def read(cell: str) -> RoundLabel | None:
        stage, digits = STAGES(read_text(cell)), re.search(r"\d{1,9}", cell)
        names_a_stage = re.match(r"\d/\d", cell) or (has_stages and cell[:1].isalpha())
        if stage and digits and not names_a_stage:
            stage = stage if len(fold(cell)) > 4 else ""
        number = int(digits[0]) if digits else 0
        if STAGES(re.sub(r"\d", "", cell)) == "qualifying":
            return RoundLabel(number - FIRST_KNOCKOUT_RANK, None)
        if stage == "group":
            return RoundLabel(0, None)
        if stage:
            return RoundLabel(FIRST_KNOCKOUT_RANK + STAGE_ORDER.index(stage), None)
        return RoundLabel(number, number) if digits else None

    return read


def field_reader(
    field: Field, sample: list[str], moment: Callable[[str], datetime | None]
) -> Callable[[str], Any]:
    """Reads a column that holds one of a kind's fields."""
    if field == LENGTH:
        return read_length
    if field == PLACE:
        return read_place
    if field.choices and field.type is str:
        return partial(_read_choice, field, Words(f"{field.name}s", field.choices))
    if field.type is float and field.highest == 100:
        return _percentage_reader(sample)
    readers: dict[type, Callable[[str], Any]] = {
        bool: lambda cell: bool(read_flag(cell)),
        int: read_whole,
        float: Numbers(sample, small=0 < field.highest < 1000),
        datetime: moment,
    }
    return readers.get(field.type, read_text)


def _percentage_reader(sample: list[str]) -> Callable[[str], float | None]:
    """A spreadsheet keeps 85% as 0.85."""
    read = Numbers(small=True)
    is_share = len(sample) > 1 and all(cell.startswith(("0.", "0,")) for cell in sample)
    scale = 100 if is_share and not any("%" in cell for cell in sample) else 1
    return lambda cell: None if (value := read(cell)) is None else value * scale
