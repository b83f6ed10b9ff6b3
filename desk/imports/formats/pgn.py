"""Chess games in Portable Game Notation. Of the moves, only the result that ends them counts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.cells.dates import read_time
from desk.imports.cells.values import NOTHING, Numbers, quoted, remembering
from desk.imports.cells.words import INCIDENTS
from desk.imports.findings import PassedOver
from desk.imports.formats.documents import Format
from desk.imports.formats.recorders import Recorder, is_bye
from desk.imports.readers.sheets import Sheet, Source

# A CSV that has PGN in a column doubles the quotation marks.
OPENING = re.compile(rb'(?:^|[\r\n])\s{0,9}\[ ?(Event|Site|Date|White|Black|Result) +"(?!")')
# The standard escapes a quotation mark in a value, but many programs do not.
TAG = re.compile(r'\s*\[\s*(\w+)\s*"((?:[^"\\]|\\.)*+|.*?)"\s*\]')
# Comments, the brackets of variations, and the results that end a game.
MARK = re.compile(r"\{[^}]*\}?|;.*|[()*]|(?<![\w/-])(?:1-0|0-1|1/2-1/2|½-½)(?![\w/-])")
PARTLY_KNOWN = re.compile(r"(\d{4})(?:[-./](?:(0[1-9]|1[0-2])|[?0]+)(?:[-./][?0]+)?)?")
# What servers put for games that are in no tournament.
NO_EVENT = re.compile(
    r"(?i)[-?]*|(live|online|daily) chess.*|let's play!|casual|friendly"
    r"|(\w+ )?(rated|unrated|casual|friendly|computer|chess|blitz)\b.{0,40} game"
)
OUTCOMES = {"1-0": "side1", "0-1": "side2", "1/2-1/2": "draw", "½-½": "draw", "1/2": "draw"}
OUTCOMES |= {"0.5-0.5": "draw", "=-=": "draw"}
FORFEITS = {"+-": "side1", "+--": "side1", "-+": "side2", "--+": "side2"}
FORFEITS |= dict.fromkeys(("--", "---", "0-0"), "draw")
NAMELESS = NOTHING | {"NN", "N.N.", "Anonymous"}
UNPLAYED = ("unplayed", "double forfeit")
POINTS = {"side1": (1, 0), "side2": (0, 1), "draw": (0.5, 0.5)}


@dataclass(slots=True)
class Entry:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    has_moves: bool = False
    ending: str = ""
    fault: str = ""


def fits(source: Source) -> bool:
    return source.name.lower().endswith(".pgn") or bool(OPENING.search(source.marks()))


def read(sheets: list[Sheet], recorder: Recorder) -> None:
    reader = EntryReader(recorder)
    for entry in _entries(sheets[0]):
        with recorder.at(entry.line):
            reader.record(entry)


def _entries(sheet: Sheet) -> Iterator[Entry]:
    entry, comment, depth, are_ended = None, 0, 0, False  # `comment` is the line where it opens.
    for line, (text,) in sheet.lines():
        text = text.lstrip()
        if comment:
            if text.startswith('[Event "'):
                break
            comment, text = (0, text.partition("}")[2]) if "}" in text else (comment, "")
        elif text.startswith("%"):
            continue
        at = 0
        while tag := TAG.match(text, at):
            name, at = tag[1].lower(), tag.end()
            is_repeated = entry and name in entry.tags and name in ("event", "white", "black")
            if not entry or entry.has_moves or entry.ending or is_repeated:
                if entry:
                    are_ended = bool(entry.ending)
                    yield entry
                entry, depth = Entry(line), 0
            entry.tags[name] = re.sub(r'\\([\\"])', r"\1", tag[2]).strip()
        if (moves := text[at:].strip()).startswith("["):
            entry = entry or Entry(line)
            if entry.has_moves or entry.ending:
                yield entry
                entry, depth = Entry(line), 0
            entry.fault = _("The tag in line %d is broken or cut off.") % line
            continue
        if not moves or not entry:
            continue
        for mark in MARK.findall(moves):
            depth += (mark == "(") - (mark == ")")
            if mark[0] == "{" and mark[-1] != "}":
                comment = line
            elif mark[0] not in "{;()" and depth <= 0:
                entry.ending = entry.ending or mark
        entry.has_moves = entry.has_moves or any(map(str.isalpha, MARK.sub("", moves)))
    if comment:
        raise Refusal(_("The comment that opens in line %d is never closed.") % comment)
    if entry:
        is_odd = entry.tags.get("result", "*") not in (*OUTCOMES, "*")
        if not (entry.ending or is_odd) and (entry.has_moves or are_ended):
            entry.fault = entry.fault or _("The last game breaks off. The file may be cut off.")
        yield entry


class EntryReader:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.day = remembering(self._day)
        self.tournament = cache(self._tournament)
        self.number = Numbers(small=True)

    def record(self, entry: Entry) -> None:
        if entry.fault:
            raise Refusal(entry.fault)
        tags = entry.tags
        names = [tags.get(colour, "") for colour in ("white", "black")]
        outcome, unrated = _result(entry, names)
        digits = re.match(r"\d{1,9}", tags.get("round", ""))
        round = int(digits[0]) if digits else None
        # In a broadcast by Lichess, the event may be a round, or a single game.
        event = tags.get("broadcastname") or tags.get("event", "")
        tournament = self.tournament(event, tags.get("section", ""))
        if any(map(is_bye, names)):
            side = int(is_bye(names[0]))
            points = 0 if unrated and outcome == "draw" else POINTS[outcome][side]
            return self.recorder.bye(self._when(tags), names[side], points, tournament, round)
        if any(name in NAMELESS and name not in self.recorder.answers.names for name in names):
            raise Refusal(_("A player’s name is missing."))
        return self.recorder.duel(
            self._when(tags),
            names,
            outcome,
            [self.number(tags.get(name, "")) for name in ("whitescore", "blackscore")],
            first=int(tags.get("firstmove") != "?"),
            unrated=unrated,
            tournament=tournament,
            round=round if tournament else None,
        )

    def _tournament(self, event: str, section: str) -> str:
        event = self.recorder.event("" if NO_EVENT.fullmatch(event) else event)
        return self.recorder.part(event, section) if event and section not in NOTHING else event

    def _day(self, text: str) -> datetime | None:
        is_unknown = "?" in text or text in NOTHING or PARTLY_KNOWN.fullmatch(text)
        return None if is_unknown else self.recorder.date(text)

    def _when(self, tags: dict[str, str]) -> datetime | None:
        for date, time, zone in (("utcdate", "utctime", UTC), ("date", "time", None)):
            if (day := self.day(tags.get(date, ""))) and time in tags:
                with suppress(Refusal):
                    return datetime.combine(day, read_time(tags[time]), zone)
        days = (self.day(tags.get(name, "")) for name in ("date", "utcdate", "eventdate"))
        day, given = next(filter(None, days), None), self.recorder.given_date
        known = PARTLY_KNOWN.fullmatch(tags.get("date", ""))
        if not known or not int(known[1]) or not (used := day or given):
            return day
        year, month = int(known[1]), int(known[2] or 0)
        if (used.year, used.month if month else 0) == (year, month):
            return day
        text = _("Only %s is known of the date, so the game is put at the start of that.")
        self.recorder.note(findings.ODD, self.recorder.line, text % quoted(known[0]))
        return datetime(year, month or 1, 1)  # noqa: DTZ001


def _result(entry: Entry, names: list[str]) -> tuple[str, str]:
    """The outcome, and why the game is not rated."""
    written = entry.tags.get("result") or entry.ending
    plain = re.sub("[–—:]", "-", written.lower().replace(" ", ""))
    bare = re.sub(r"ff?|\(?(def|forfeit)\)?", "", plain)
    how = entry.tags.get("termination", "").lower()
    if how == "double forfeit" or bare.replace("/", "") in FORFEITS:
        return FORFEITS.get(bare.replace("/", ""), "draw"), "forfeit"
    if bare in ("*", "?") and entry.ending in OUTCOMES:
        bare = plain = entry.ending
    if bare in ("*", "?"):
        text = _("%(one)s and %(other)s did not finish.")
        raise PassedOver(
            findings.PASSED, text % {"one": quoted(names[0]), "other": quoted(names[1])}
        )
    if bare not in OUTCOMES:
        raise Refusal(
            _("%s is no result.") % quoted(written) if bare else _("The result is missing.")
        )
    if OUTCOMES.get(entry.ending, OUTCOMES[bare]) != OUTCOMES[bare]:
        message = _("The Result tag says %(tag)s, but the moves end in %(ending)s.")
        raise Refusal(message % {"tag": bare, "ending": entry.ending})
    is_unplayed = how in UNPLAYED or (how == "abandoned" and not entry.has_moves)
    if OUTCOMES[bare] != "draw" and (bare != plain or is_unplayed or INCIDENTS(how) == "forfeit"):
        return OUTCOMES[bare], "forfeit"
    return OUTCOMES[bare], "marked" if is_unplayed or entry.tags.get("rated") == "no" else ""


FORMAT = Format("PGN", fits, read)
