"""Scrabble's TOU files. A player's line has a score and an opponent's number for each round."""

import re
from datetime import datetime
from itertools import takewhile
from pathlib import PurePath

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.formats.cards import FIRST, Card, Turn, record_cards
from desk.imports.formats.documents import Format
from desk.imports.formats.recorders import Recorder
from desk.imports.readers.sheets import Sheet, Source

OPENING = re.compile(rb"\s*\*M ?\d")
HEADING = re.compile(r"\*M ?(\S+)(.*)")
NUMBER = re.compile(r"[-+]?\d{1,4}")
HIGH_WORD = re.compile(r"([A-Z]+ +)?\d+")  # May follow a division's name.
WON, DRAWN = 2000, 1000  # Added to a score.
LOWEST_SCORE = -200


def fits(source: Source) -> bool:
    return bool(OPENING.match(source.marks()))


def read(sheets: list[Sheet], recorder: Recorder) -> None:
    lines = ((line, text.strip()) for line, (text,) in sheets[0].lines() if text.strip())
    line, text = next(lines)
    written, title = found.groups() if (found := HEADING.match(text)) else ("", "")
    day = _day(recorder, line, written)
    divisions: list[tuple[str, dict[int, Card]]] = []
    for line, text in lines:
        if "END OF FILE" in text.upper():
            break
        if text.startswith("*") or not divisions:
            divisions.append((text[1:].strip() if text.startswith("*") else "", {}))
        cards = divisions[-1][1]
        if not text.startswith("*") and (cards or not HIGH_WORD.fullmatch(text)):
            cards[len(cards) + 1] = _card(line, text)
    else:
        recorder.note(findings.ODD, line, _("The file lacks its last line. It may be cut off."))

    event = recorder.event(title.strip(), PurePath(sheets[0].file).stem)
    divisions = [(label, cards) for label, cards in divisions if cards]
    for number, (label, cards) in enumerate(divisions, 1):
        name = recorder.part(event, label or str(number)) if len(divisions) > 1 else event
        record_cards(recorder, cards, name, day)


def _day(recorder: Recorder, line: int, written: str) -> datetime:
    try:
        return recorder.date(written, "dmy")
    except Refusal:
        if recorder.given_date:
            return recorder.given_date
        raise Refusal(_("Line %d should begin with a date, as in *M14.03.2025.") % line) from None


def _card(line: int, text: str) -> Card:
    words = re.sub(r"\+ {0,3}(?=\d)", " +", text).split()
    count = sum(1 for _word in takewhile(NUMBER.fullmatch, reversed(words)))
    count -= count % 2  # The odd one ends the name.
    name, numbers = " ".join(words[: len(words) - count]), words[len(words) - count :]
    pairs = list(zip(numbers[::2], numbers[1::2], strict=True))
    is_shifted = any(score[0] == "+" or int(opponent) >= DRAWN for score, opponent in pairs)
    if not name or is_shifted or re.search(r"\d{3} \S{0,4}\d", name):
        message = _("Line %d is cut off, or lacks a score or an opponent for some round.")
        raise Refusal(message % line)
    return Card(line, name, [_turn(int(score), opponent) for score, opponent in pairs])


def _turn(marked: int, opponent: str) -> Turn:
    mark = WON if marked > WON + LOWEST_SCORE else DRAWN if marked >= DRAWN else 0
    return Turn(int(opponent), mark / WON, FIRST if opponent[0] == "+" else 0, marked - mark)


FORMAT = Format("TOU", fits, read)
