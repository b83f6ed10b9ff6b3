"""FIDE's Tournament Report File, in which every value has its fixed columns."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import PurePath

from django.utils.translation import gettext as _, ngettext

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.answers import Question
from desk.imports.cells.values import quoted
from desk.imports.formats.cards import FIRST, SECOND, Card, Turn, record_cards
from desk.imports.formats.documents import Format
from desk.imports.formats.recorders import Recorder
from desk.imports.readers.sheets import Sheet, Source

OPENING = re.compile(rb"(?m)^(012( |\s*$)[^\0]*^0[0-9]2\b|001 [ \d]{3}\d .{70})")
NUMBER, NAME, TOTAL = slice(4, 8), slice(14, 47), slice(80, 84)
FIRST_ROUND, ROUND_WIDTH = 91, 10
ROUND = re.compile(r"( *\d*) ([wb -]) ([-+10=wdlhfuz ])  ")
POINTS = {"1": 1, "=": 0.5, "0": 0, "+": 1, "-": 0, "w": 1, "d": 0.5, "l": 0}
POINTS |= {"f": 1, "u": 1, "h": 0.5, "z": 0}
UNRATED = dict.fromkeys("+-", "forfeit") | dict.fromkeys("wdl", "marked")
ALLOCATED_BYE = Turn(points=1)
LONGEST_EVENT = timedelta(days=730)


def fits(source: Source) -> bool:
    return bool(OPENING.search(source.marks().replace(b"\r", b"\n")))


def read(sheets: list[Sheet], recorder: Recorder) -> None:
    facts: dict[str, tuple[int, str]] = {}
    cards: dict[int, Card] = {}
    for line, (text,) in sheets[0].lines():
        if text.startswith("001"):
            number, card = _card(line, text)
            if cards.setdefault(number, card) is not card:
                message = _("Line %(line)d has number %(number)d again. Give one event to a file.")
                raise Refusal(message % {"line": line, "number": number})
        elif text[3:].strip():
            facts.setdefault(text[:3], (line, text))

    told = {code: text[3:].strip() for code, (_line, text) in facts.items()}
    if re.fullmatch(r"\d{1,5}", told.get("062", "")) and int(told["062"]) > len(cards):
        text = ngettext(
            "The file should have %(told)s player, but has %(count)d. It may be cut off.",
            "The file should have %(told)s players, but has %(count)d. It may be cut off.",
            int(told["062"]),
        )
        words = {"told": told["062"], "count": len(cards)}
        recorder.note(findings.ODD, facts["062"][0], text % words)
    _value_allocated_byes(list(cards.values()))
    start = _start(recorder, *facts["042"]) if "042" in facts else None
    days = _days(recorder, facts["132"][1], start) if "132" in facts else {}
    name = recorder.event(told.get("012", ""), PurePath(sheets[0].file).stem)
    record_cards(recorder, cards, name, start, days)


def _card(line: int, text: str) -> tuple[int, Card]:
    # Some programs count a name's bytes and not its letters, which moves what follows it.
    for spare in range(len(text[NAME].encode()) - len(text[NAME]) + 1):
        end = NAME.stop - spare
        with suppress(ValueError):
            moved = text[:end] + " " * spare + text[end:].rstrip()
            starts = range(FIRST_ROUND, len(moved), ROUND_WIDTH)
            turns = [_turn(moved[at : at + ROUND_WIDTH]) for at in starts]
            total = float(moved[TOTAL].replace(",", ".")) if moved[TOTAL].strip() else None
            if moved[NAME].strip() and moved[TOTAL.stop : TOTAL.stop + 1] in " ":
                return int(moved[NUMBER]), Card(line, moved[NAME].strip(), turns, total)
    message = _("Line %d is cut off, or its values are not in the columns that TRF gives them.")
    raise Refusal(message % line)


def _turn(text: str) -> Turn:
    if not (found := ROUND.fullmatch(text.lower().ljust(ROUND_WIDTH))) or len(found[1]) != 4:
        raise ValueError
    opponent, code = int(found[1].strip() or 0), found[3]
    if opponent:
        move = {"w": FIRST, "b": SECOND}.get(found[2], 0)
        return Turn(opponent, POINTS.get(code), move, unrated=UNRATED.get(code, ""))
    return Turn() if code in "- " else Turn(points=POINTS[code], is_excused=code not in "u+1")


def _value_allocated_byes(cards: list[Card]) -> None:
    """What the bye of an odd field is worth is each event's own rule, which the totals show."""
    for card in cards:
        if (byes := card.turns.count(ALLOCATED_BYE)) and card.total is not None:
            worth = 1 - (card.points - card.total) / byes
            if worth in (0, 0.5):
                card.turns = [Turn(points=worth) if t == ALLOCATED_BYE else t for t in card.turns]


def _start(recorder: Recorder, line: int, text: str) -> datetime | None:
    try:
        return recorder.date(text[3:].strip())
    except Question:
        raise
    except Refusal:
        if recorder.given_date:
            return None
        message = _("Line %(line)d has %(text)s for a date. When were these games played?")
        raise Question(message % {"line": line, "text": quoted(text[3:].strip())}, "date") from None


def _days(recorder: Recorder, text: str, start: datetime | None) -> dict[int, datetime]:
    """The standard has the year first, but some programs put the day there."""
    starts = enumerate(range(FIRST_ROUND, len(text), ROUND_WIDTH), 1)
    written = {round: text[at : at + ROUND_WIDTH].strip() for round, at in starts}
    for order in ("ymd", "dmy"):
        with suppress(Refusal):
            days = {round: recorder.date(cell, order) for round, cell in written.items() if cell}
            if not start or all(start <= day <= start + LONGEST_EVENT for day in days.values()):
                return days
    return {}


FORMAT = Format("TRF", fits, read)
