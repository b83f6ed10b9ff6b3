"""The ways in which a Swiss table writes a round's opponent, colour and result in one cell."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from desk.imports.cells.values import NOTHING
from desk.imports.cells.words import INCIDENTS
from desk.imports.formats.cards import FIRST, SECOND, Turn

POINTS = dict.fromkeys("1w+x>", 1.0) | dict.fromkeys("½d=", 0.5) | dict.fromkeys("0l-f<", 0.0)
BYES = dict.fromkeys(("b", "x", "+", "1", "-1", "+bye", "fullbye", "+pab", "+fpb", "exe"), 1.0)
BYES |= dict.fromkeys(("h", "½", "=", "-½", "=bye", "halfbye", "½bye", "=hpb", "=pab"), 0.5)
BYES |= dict.fromkeys(("z", "-bye", "zerobye", "-zpb"), 0)
ABSENCES = {"u", "f", "0", "-0", "0:", ":", "wd", "---"}

CHESS_COLOURS = {"w": FIRST, "b": SECOND, "s": SECOND, "z": SECOND}  # Schwarz, zwart.
ROMANCE_COLOURS = {"b": FIRST, "n": SECOND, "p": SECOND}  # Blanc, noir, pretas.
GO_COLOURS = {"b": FIRST, "w": SECOND}


class Notation(NamedTuple):
    pattern: re.Pattern[str]
    forfeits: str  # The results that mean one.
    colours: dict[str, int]

    def fits(self, cell: str) -> bool:
        return bool(self.pattern.fullmatch(_plain(cell)))

    def turn(self, cell: str) -> Turn | None:
        """None for a cell that is not in this notation."""
        text = _plain(cell)
        if found := self.pattern.fullmatch(text):
            return self._played(found.groupdict(""))
        if text in BYES or INCIDENTS(cell) == "bye":
            return Turn(points=BYES.get(text, 1))
        if text[:-1].isdecimal() and text[-1] in self.colours:  # Paired, and not yet played.
            return Turn(int(text[:-1]))
        return Turn() if cell in NOTHING or text in ABSENCES else None

    def _played(self, told: dict[str, str]) -> Turn:
        opponent, points = int(told["opponent"]), POINTS[told["result"]]
        if not opponent and not points:
            return Turn()
        is_forfeit = told["result"] in self.forfeits or told.get("forfeit")
        move = self.colours.get(told.get("colour", ""), 0)
        return Turn(opponent, points, move, unrated="forfeit" if is_forfeit else "")


def _notations(template: str, results: str, forfeits: str = "") -> list[Notation]:
    """One for each way to name the colours."""
    return [
        _notation(template, results, forfeits, colours)
        for colours in (CHESS_COLOURS, ROMANCE_COLOURS)
    ]


def _notation(template: str, results: str, forfeits: str, colours: dict[str, int]) -> Notation:
    pattern = template.format(
        opponent=r"(?P<opponent>\d{1,4})",
        result=f"(?P<result>[{re.escape(results)}])",
        colour=f"(?P<colour>[{''.join(colours)}])",
    )
    return Notation(re.compile(pattern), forfeits, colours)


# + and - are forfeits only beside other marks for a win and a loss. So the notations that have no
# others come first, and are taken if they fit as many cells.
NOTATIONS = [
    _notation(r"{opponent}{result}(?P<forfeit>!)?(/?{colour}\d?)?", "+=-", "", GO_COLOURS),
    *_notations("{opponent}{colour}{result}", "+=-"),
    *_notations("{colour}{opponent}{result}", "+=½-"),
    *_notations("{result}({colour}|(?P<forfeit>f))?{opponent}", "+=-"),  # Vega.
    *_notations("{result}{opponent}{colour}?", "+=-><", "><"),  # Papi.
    *_notations("{opponent}({colour}|-){result}(?P<forfeit>[kf])?", "1½=0+-", "+-"),  # FIDE.
    *_notations(r"{result}{opponent}\(?{colour}?\)?", "wdlxf", "xf"),  # US Chess.
    *_notations("{opponent}:?{result}{colour}?", "wdl+=-", "+-"),  # Swiss Perfect.
]


def notation_of(cells: Iterable[str]) -> Notation | None:
    """The one that fits the most cells, if any does."""
    counts = Counter(map(_plain, cells))
    fitting = [sum(counts[text] for text in filter(n.pattern.fullmatch, counts)) for n in NOTATIONS]
    return NOTATIONS[fitting.index(max(fitting))] if any(fitting) else None


def _plain(cell: str) -> str:
    text = re.sub("[–—−]", "-", "".join(cell[:20].lower().split()).lstrip("'"))
    text = re.sub(r"1/2|0?[.,]5", "½", text)
    return re.sub(r"^([bhuxfz])(-+|0)$", r"\1", text)  # As in “H---”.
