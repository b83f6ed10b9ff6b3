"""Reading dates and times, as six languages and their spreadsheets write them."""

import re
import unicodedata
from calendar import monthrange
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta, timezone
from functools import cached_property
from itertools import islice
from zoneinfo import ZoneInfo

from django.utils.timezone import localdate
from django.utils.translation import gettext as _

from core import dates
from core.arrays import EPOCH
from core.refusals import Refusal
from desk.imports.answers import DATE_ABOVE, Answers, Question
from desk.imports.cells.values import Numbers, quoted, remembering
from desk.imports.cells.words import MONTHS, PADDING
from desk.imports.readers.sheets import DAY_ZERO

ORDERS = ("dmy", "mdy", "ymd")
ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d|$)")
NUMERIC = re.compile(r"(?<![\d:])(\d{1,4}) ?([-/.]) ?(\d{1,2}) ?\2 ?(\d{4}|\d{1,2})(?![\d:])\.?")
COMPACT = re.compile(r"(1[89]|20)\d{6}(T?\d{4}(\d\d)?Z?)?")
ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2}
ZONE_HOURS |= {"mez": 1, "mesz": 2, "eet": 2, "eest": 3, "msk": 3, "мск": 3, "brt": -3}
ZONE_HOURS |= {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
CLOCK = re.compile(
    r"(?<![\d.:])(?P<hour>\d{1,2})"
    r"(?:(?:[:h]|\.(?=\d\d(?:\.\d\d)?(?![.\d])))(?P<minute>\d\d)"
    r"(?:[:.](?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?|h\b|(?= ?[ap]\.?m\b))"
    r" ?(?:(?P<half>[ap])\.? ?m\b\.?)?"
    rf" ?(?P<zone>{'|'.join(ZONE_HOURS)})?"
    r" ?(?:(?P<sign>[-+])(?P<hours>\d{1,2})(?::?(?P<minutes>\d\d))?)?(?!\w)"
)
RUN_TOGETHER = re.compile(r"(\d\d?)(\d\d)((?:19|20)\d\d)|(\d\d?)(\d\d)(\d\d)")
PARTLY_KNOWN = re.compile(
    r"(?=.*(\?|xx|\b00\b))[\d?x]{1,4}([-/.][\d?x]{1,4}){2}|(1[89]|20)\d\d([-/.]\d\d?)?"
).fullmatch
SPREADSHEET_DAYS = (10_000, 100_000)
NAIVE_EPOCH = EPOCH.replace(tzinfo=None)


class Dates:
    """Reads one sheet's dates. `cells` gives them all, in case their order has to be found."""

    def __init__(
        self, cells: Callable[[], Iterable[str]], order: str, today: date, day_zero: date = DAY_ZERO
    ) -> None:
        self.cells, self.order, self.today = cells, order, today
        self.day_zero = datetime.combine(day_zero, time())
        self.read = remembering(self._read)
        self._order_found = False

    def _read(self, cell: str) -> datetime:
        """The time as it is written: aware only if the cell gives a zone."""
        try:
            if ISO.match(cell) or COMPACT.fullmatch(cell):
                return datetime.fromisoformat(cell)
        except ValueError:
            pass  # It may only start like an ISO date.
        try:
            return self._spelled_out(self._spaced(cell))
        except (ValueError, OverflowError):
            raise Refusal(_("%s is not a date, such as 2025-03-14.") % quoted(cell)) from None

    def _spaced(self, cell: str) -> str:
        """With dashes in a date such as 140325, which a spreadsheet may have robbed of a 0."""
        text = _plain(cell)
        found = (
            None if COMPACT.fullmatch(text) and text[4:6] < "13" else RUN_TOGETHER.fullmatch(text)
        )
        is_date = found and (len(text) > 5 or self._has_no_day_numbers)
        return "-".join(filter(None, found.groups())) if found and is_date else text

    @cached_property
    def _has_no_day_numbers(self) -> bool:
        """Day numbers have five digits, and do not all end alike."""
        numbers = {cell for cell in islice(self.cells(), 2000) if cell.isdecimal()}
        ends_alike = len(numbers) > 1 and len({cell[-2:] for cell in numbers}) == 1
        return ends_alike or any(
            len(cell) == 6 or cell < "2" for cell in numbers if len(cell) in (5, 6)
        )

    def _spelled_out(self, text: str) -> datetime:
        if re.fullmatch(r"\d+([.,]\d+)?", text):
            return _from_number(float(text.replace(",", ".")), self.day_zero)
        if re.fullmatch(r"\d{1,3}([ .,]\d{3}){2,4}|\d[.,]\d{7,}e\+?\d\d?", text):
            return _from_number(Numbers()(text) or 0, self.day_zero)  # With a number's format.
        if found := NUMERIC.search(text):
            clock, rest = _take_clock(f"{text[: found.start()]} {text[found.end() :].lstrip('t')}")
            if _telling_words(rest):
                raise ValueError
            return datetime.combine(self._day(found), clock)

        clock, rest = _take_clock(text)
        words = _telling_words(rest)
        [month] = [int(MONTHS(word)) for word in words if not word.isdigit() and MONTHS(word)]
        day, year = (word for word in words if not MONTHS(word) or word.isdigit())
        if len(day) == 4:
            day, year = year, day
        return datetime.combine(date(self._year(year), month, int(day)), clock)

    def _year(self, digits: str) -> int:
        if len(digits) not in (2, 4):
            raise ValueError
        year = int(digits)
        if len(digits) == 4:
            return year
        return 2000 + year if year < 50 or 2000 + year <= self.today.year else 1900 + year

    def _readings(self, found: re.Match[str]) -> dict[str, date]:
        """The days that three numbers can be, by order."""
        parts = found.group(1, 3, 4)
        readings = {}
        for order in ["ymd"] if len(parts[0]) == 4 else ORDERS:
            day, month, year = (parts[order.index(letter)] for letter in "dmy")
            try:
                readings[order] = date(self._year(year), int(month), int(day))
            except ValueError:
                continue
        return readings

    def _day(self, found: re.Match[str]) -> date:
        if len(found[1]) == 4:
            return date(*map(int, found.group(1, 3, 4)))
        if not self.order and not self._order_found:
            self.order, self._order_found = self._find_order(), True
        readings = self._readings(found)
        if not readings or (self.order and self.order not in readings):
            raise ValueError
        return readings[self.order or next(iter(readings))]

    def _find_order(self) -> str:
        """The one order that fits every date. Dates with dots have the day first if they can."""
        matches = (NUMERIC.search(self._spaced(cell)) for cell in set(self.cells()))
        dates = {found[0]: found for found in matches if found and len(found[1]) < 4}
        readings = {text: self._readings(dates[text]) for text in sorted(dates)}
        readings = {text: days for text, days in readings.items() if days}
        marks = {found[2] for found in dates.values()}
        fitting = [order for order in ORDERS if all(order in days for days in readings.values())]
        if len(fitting) > 1 and "ymd" in fitting and not self._may_start_with_year(marks, readings):
            fitting.remove("ymd")
        if marks == {"."} and "dmy" in fitting:
            return "dmy"

        orders = fitting or [o for o in ORDERS if any(o in days for days in readings.values())]
        for text, days in readings.items():
            if len({days.get(order) for order in orders}) > 1:
                raise _order_question(text, {order: days.get(order) for order in orders})
        return orders[0] if orders else ""

    def _may_start_with_year(self, marks: set[str], readings: dict[str, dict[str, date]]) -> bool:
        return marks == {"-"} and all(days["ymd"] <= self.today for days in readings.values())


def read_date(text: str, order: str) -> datetime:
    """For one that stands alone, with no column to tell its order."""
    return Dates(lambda: [text], order, localdate()).read(text)


def given_date(answers: Answers) -> datetime | None:
    """The user's, for games that have none."""
    if answers.date in ("", DATE_ABOVE):
        return None
    try:
        return read_date(answers.date, answers.date_order)
    except Refusal:
        message = _("%s is not a date, such as 2025-03-14.")
        raise Question(message % quoted(answers.date), "date") from None


def filled_in(cell: str, given: datetime) -> datetime:
    """A date such as 2024-11-??, with what it lacks taken from the given one."""
    known = [int(part) for part in re.split("[-/.]", cell) if part.isdecimal() and int(part)]
    year = next((part for part in known if part > 999), given.year)
    month = next((part for part in known if part <= 12), given.month)
    return given.replace(year, month, min(given.day, monthrange(year, month)[1]))


def order_names() -> dict[str, str]:
    return {"dmy": _("Day first"), "mdy": _("Month first"), "ymd": _("Year first")}


def _order_question(text: str, days: dict[str, date | None]) -> Question:
    names = order_names()
    choices = {
        order: f"{names[order]}: {dates.written(day, 'long_day')}" if day else names[order]
        for order, day in days.items()
    }
    message = _("Does the day or the month come first in dates such as “%s”?")
    return Question(message % text, "date_order", choices)


def _plain(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell[:100]).lower().lstrip("'")
    return re.sub("[‐-–−年月년월]", "-", re.sub("[日일]", "", text))


def _telling_words(text: str) -> list[str]:
    words = re.findall(r"\d+|[^\W\d_]+", text)
    return [word for word in words if word not in "oa" and PADDING(word) != "date"]


def _from_number(number: float, day_zero: datetime) -> datetime:
    if SPREADSHEET_DAYS[0] <= number < SPREADSHEET_DAYS[1]:
        return day_zero + timedelta(seconds=round(number * 86_400))
    if number.is_integer() and COMPACT.fullmatch(digits := str(int(number))):
        return datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}")
    if 10**8 <= number < 10**10:
        return EPOCH + timedelta(seconds=number)
    if 10**11 <= number < 10**13:
        return EPOCH + timedelta(milliseconds=number)
    raise ValueError


def _take_clock(text: str) -> tuple[time, str]:
    """The time of day in `text`, or midnight, and the rest of the text."""
    if not (found := CLOCK.search(text)):
        return time(), text
    hour, minute, second, hours, minutes = (
        int(found[part] or 0) for part in ("hour", "minute", "second", "hours", "minutes")
    )
    if found["half"] and hour <= 12:
        hour = hour % 12 + 12 * (found["half"] == "p")
    zone = None
    if found["zone"] or found["sign"]:
        offset = timedelta(hours=hours, minutes=minutes) * (-1 if found["sign"] == "-" else 1)
        zone = timezone(offset + timedelta(hours=ZONE_HOURS.get(found["zone"], 0)))
    microsecond = int((found["fraction"] or "").ljust(6, "0")[:6])
    rest = f"{text[: found.start()]} {text[found.end() :]}"
    return time(hour, minute, second, microsecond, zone), rest


@remembering
def read_time(cell: str) -> time:
    """A time of day from a column of its own."""
    text = _plain(cell)
    try:
        if re.fullmatch(r"0[.,](\d|\d{3,})", text):
            return (NAIVE_EPOCH + timedelta(seconds=round(float(f"0.{text[2:]}") * 86_400))).time()
        clock, rest = _take_clock(NUMERIC.sub("", text).lstrip("t"))
        if rest != text and not _telling_words(rest):
            return clock
    except ValueError:
        pass
    raise Refusal(_("%s is not a time of day, such as 19:30.") % quoted(cell))


class Clock:
    """Turns the times of one column, row by row, into instants.

    When clocks go back an hour repeats. A list that runs forwards and then steps back within that
    hour has entered the second one.
    """

    def __init__(self, zone: ZoneInfo) -> None:
        self.zone = zone
        self.last = NAIVE_EPOCH
        self.runs_forwards = True
        self.in_second_hour = False

    def instant(self, written: datetime) -> tuple[datetime, timedelta]:
        """The time in UTC, and how far ahead of that it is written."""
        if written.tzinfo:
            offset = written.utcoffset()
            written = written.replace(tzinfo=None)
        else:
            offset = self.zone.utcoffset(written)
            if written < self.last or self.in_second_hour:
                offset = self._offset_after_a_step_back(written, offset or timedelta())
            elif written > self.last:
                self.runs_forwards = True
            self.last = written
        assert offset is not None
        try:
            return EPOCH + (written - NAIVE_EPOCH - offset), offset
        except OverflowError:
            raise Refusal(_("Check the year of %s.") % written.date()) from None

    def _offset_after_a_step_back(self, written: datetime, first: timedelta) -> timedelta:
        second = self.zone.utcoffset(written.replace(fold=1)) or timedelta()
        repeats = second < first and abs(self.last - written) < first - second
        self.in_second_hour = repeats and self.runs_forwards
        self.runs_forwards = self.in_second_hour or written >= self.last
        return second if self.in_second_hour else first
