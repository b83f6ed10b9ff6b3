"""tsh's files: one for each division, such as `a.t`, and `config.tsh`, which names the event."""

import re
from contextlib import suppress
from itertools import takewhile, zip_longest
from pathlib import PurePath

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.formats.cards import FIRST, SECOND, Card, Turn, record_cards
from desk.imports.formats.documents import Format
from desk.imports.formats.recorders import Recorder
from desk.imports.readers.sheets import Sheet, Source

PLAYER = re.compile(rb"(?m)^[^\d\s;][^;\t\n]{0,80} \d{1,4}( +\d{1,4})+ *;( +-?\d+)+ *(;|\r?$)")
SETTING = re.compile(r"""\s*config\s+(\w+)\s*=\s*(["'])(.*)\2""")
DIVISION = re.compile(r"\s*division\s+(\S+)\s+(\S+)")
MEMBERSHIP = re.compile(r":[A-Z]{0,4}\d{1,12}$")  # May follow a name.
MOVES = {"1": FIRST, "2": SECOND}
NUMBER = re.compile(r"\d{1,4}")


def fits(source: Source) -> bool:
    is_named = PurePath(source.name).suffix.lower() in (".t", ".tsh")
    return is_named or len(PLAYER.findall(source.marks())) > 1


def read(sheets: list[Sheet], recorder: Recorder) -> None:
    settings, labels, divisions = {}, {}, []
    for sheet in sheets:
        recorder.sheet = sheet
        if not sheet.file.lower().endswith(".tsh"):
            divisions.append(sheet)
            continue
        for _line, (text,) in sheet.lines():
            if found := SETTING.match(text):
                settings[found[1]] = found[3]
            elif found := DIVISION.match(text):
                labels[found[2]] = found[1]
    if not divisions:
        raise Refusal(
            _("This file has only settings. Give the divisions’ files, such as a.t, too.")
        )

    day = None
    with suppress(Refusal):  # It is free text, and often a span of days.
        day = None if recorder.given_date else recorder.date(settings.get("event_date", ""))
    known = day or recorder.given_date
    event = recorder.event(settings.get("event_name", ""), f"tsh {known.date() if known else ''}")
    for sheet in divisions:
        recorder.sheet = sheet
        name, label = event, labels.get(sheet.file, PurePath(sheet.file).stem)
        # Without a name, only the label keeps a division apart from the next one to be imported.
        if max(len(divisions), len(labels)) > 1 or not (settings or recorder.answers.tournament):
            name = recorder.part(event, label)
        record_cards(recorder, _cards(sheet), name, day)


def _cards(sheet: Sheet) -> dict[int, Card]:
    lines = [(line, text) for line, (text,) in sheet.lines() if text.strip()[:1] not in ("", "#")]
    # Only the fields that follow the scores show that the last score is whole.
    go_on = [text.count(";") > 1 for _line, text in lines]
    if len(lines) > 1 and all(go_on[:-1]) and not go_on[-1]:
        raise Refusal(_("Line %d is cut off.") % lines[-1][0])
    cards = {number: _card(line, text) for number, (line, text) in enumerate(lines, 1)}
    for card in cards.values():
        for index, own in enumerate(card.turns):
            other = cards.get(own.opponent)
            against = (other.turn(index + 1).score if other else None) or 0
            if own.score is not None:
                points = 1 if own.score > against else 0.5 if other and own.score == against else 0
                card.turns[index] = own._replace(points=points)
    return cards


def _card(line: int, text: str) -> Card:
    """As in `Finch, Harold 1516 4 0 2; 410 50 377; p12 1 0 2`: a rating, opponents and scores."""
    try:
        head, scored, *rest = (part.split() for part in text.split(";"))
        count = sum(1 for _word in takewhile(NUMBER.fullmatch, reversed(head)))
        name, (_rating, *opponents) = head[: len(head) - count], head[len(head) - count :]
        moves = next((words[1:] for words in rest if words[:1] == ["p12"]), [])
        if not name or len(scored) > len(opponents) or max(map(len, scored), default=0) > 5:
            raise ValueError
        turns = [
            Turn(int(met), None, MOVES.get(move, 0), int(score) if score else None)
            for met, score, move in zip_longest(opponents, scored, moves, fillvalue="")
            if met
        ]
    except ValueError:
        message = _("Line %d is cut off, or is not a name, a rating, opponents and scores.")
        raise Refusal(message % line) from None
    return Card(line, MEMBERSHIP.sub("", " ".join(name)), turns)


FORMAT = Format("tsh", fits, read, joins_files=True)
