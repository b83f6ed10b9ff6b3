"""Reading a cell that tells how a game between two sides ended."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.answers import Question
from desk.imports.cells.values import NOTHING
from desk.imports.cells.words import (
    ABSENCES,
    FLAGS,
    GAMMONS,
    INCIDENTS,
    PADDING,
    RESULTS,
    SIDES,
    TABLE,
    USUAL_SIDES,
    fold,
    parts_in,
)
from ladder.kinds.base import outcome_of

SIDE_1, SIDE_2, DRAW = "side1", "side2", "draw"
BY_WORD = {"win": SIDE_1, "loss": SIDE_2, "draw": DRAW}
BY_SIDE = {1: SIDE_1, 2: SIDE_2}
OPPOSITE = {SIDE_1: SIDE_2, SIDE_2: SIDE_1, DRAW: DRAW}
# A spreadsheet that takes 25:23 for a duration adds the seconds.
ONE_SCORE = re.compile(r"(-1|\d{0,12}[.,]?\d+) ?[-:x×/] ?(-1|\d{0,12}[.,]?\d+)(?::00)?")
SET = re.compile(r"(?<![-:/\d])(\d{1,3}) ?[-:x×/] ?(\d{1,3})(?![-:/\d])")
LAST_BRACKET = re.compile(rf"\({SET.pattern}\) *$")
LED_BY_A_WORD = re.compile(r"([^\W\d]+)[ ,:]+(\d.*)")  # As in "W 3-1".
BY_LETTER = {"w": SIDE_1, "d": DRAW, "l": SIDE_2}
GO_RESULT = re.compile(r"([bw]) ?\+ ?(r|res|resign|t|time|f|forfeit|\d+([.,]5)?)?")
NIL = (0, 0)
CHESS_RESULTS = {(1, 0), (0, 1), (0.5, 0.5)}
CHESS_FORFEITS = dict.fromkeys(("+-", "1f0f", "10f"), SIDE_1)
CHESS_FORFEITS |= dict.fromkeys(("-+", "0f1f", "01f"), SIDE_2)
CHESS_FORFEITS |= dict.fromkeys(("0f0f", "doubleforfeit"), DRAW)
COLOUR_LETTERS = {"w": 1, "h": 1, "1": 1, "b": 2, "a": 2, "2": 2}

Scores = tuple[float, float]


class CellResult(NamedTuple):
    outcome: str = ""  # Only where the cell says so outright.
    scores: Scores | None = None
    incident: str = ""  # One of the table's incidents, or "gammon".
    sets: tuple[Scores, ...] = ()  # If there are several.

    def turned(self) -> "CellResult":
        """As the other side sees it."""
        scores = self.scores and (self.scores[1], self.scores[0])
        sets = tuple((two, one) for one, two in self.sets)
        return self._replace(outcome=OPPOSITE.get(self.outcome, ""), scores=scores, sets=sets)


def is_in_order(cell: str) -> bool:
    """Whether the cell has a part for each side, as "3–1" and "+ -" do."""
    text = _plain(cell)
    return bool(_scores(text) or _chess_forfeit(text))


def _chess_forfeit(text: str) -> str:
    return CHESS_FORFEITS.get(re.sub(r"(?<=.)[-:/ ]+(?=.)", "", text), "")


def read_colour(cell: str) -> int:
    """1 for the colour that moves first, 2 for the other, or 0."""
    return COLOUR_LETTERS.get(fold(cell)) or USUAL_SIDES.get(SIDES(cell), 0)


def sets_won(sets: list[Scores]) -> Scores:
    """A single set is the score itself."""
    if len(sets) == 1:
        return sets[0]
    return float(sum(one > two for one, two in sets)), float(sum(one < two for one, two in sets))


def result_of_sets(sets: list[Scores], incident: str = "") -> CellResult:
    return CellResult("", sets_won(sets), incident, tuple(sets) if len(sets) > 1 else ())


def _plain(cell: str) -> str:
    text = re.sub(r"(?<!\d)½|\b1/2(?=$| ?[-–:])", "0.5", cell[:200]).replace("½", ".5")
    return re.sub("[‐-―−]", "-", unicodedata.normalize("NFKC", text).lower().lstrip("'"))


def _code(cell: str) -> str:
    text = re.sub(r"\.0*$", "", _plain(cell).replace(",", ".")).upper().lstrip("+")
    return "0.5" if text in (".5", "0.50", ".50", "=") else text


def is_code(cell: str) -> bool:
    return len(_code(cell)) < 3


def code_meanings(cells: Iterable[str], holds: str, answer: str) -> dict[str, str]:
    """What a column's letters or numbers mean. D is a draw beside W, but a defeat beside V."""
    counts: Counter[str] = Counter()
    for cell, count in Counter(cells).items():
        counts[_code(cell)] += count
    known = [codes.strip() for line in TABLE["codes"][holds] for codes in line.split(",")]
    if answer and len(set(answer.split("/"))) != 3:
        raise Refusal(_("Give three codes, for a win, a draw and a loss, such as W/D/L."), "codes")

    def meanings(codes: str) -> dict[str, str]:
        pairs = zip(map(_code, codes.split("/")), (SIDE_1, DRAW, SIDE_2), strict=True)
        return {code: outcome for code, outcome in pairs if code in counts}

    def fit(codes: str) -> tuple[int, int]:
        found = meanings(codes)
        return sum(counts[code] for code in found), len(set(found.values()) - {DRAW})

    best = max(map(fit, known))
    fitting = [answer] if answer else [codes for codes in known if fit(codes) == best]
    letters = sum(count for code, count in counts.items() if len(code) == 1 and code.isalpha())
    if not answer and best[1] < 2 and best[0] < letters:
        return {}  # Another language's, in which a letter that we know may mean anything.
    distinct = {tuple(meanings(codes).items()): codes for codes in reversed(fitting)}
    if len(distinct) > 1 and 2 * best[0] > counts.total():
        text = _("%(won)s if side 1 won, %(drawn)s for a draw, %(lost)s if side 2 won")
        choices = {
            codes: text % dict(zip(("won", "drawn", "lost"), codes.split("/"), strict=True))
            for codes in reversed(distinct.values())
        }
        raise Question(_("What do the codes in the result column mean?"), "codes", choices)
    return meanings(fitting[0]) if len(distinct) == 1 else {}


class ResultReader:
    """Reads one column. `sides` says which side each of the words in the headings stands for."""

    def __init__(
        self, sides: dict[str, int], codes: dict[str, str], sample: Iterable[str] = ()
    ) -> None:
        self.sides = sides
        self.codes = codes
        cells = Counter(sample)
        scores = {found.scores for cell in cells if (found := _scores(_plain(cell)))}
        self.is_chess = bool(scores) and scores - {None} <= CHESS_RESULTS
        self.doubtful: set[str] = set()
        if 4 * sum(count for cell, count in cells.items() if self(cell) is None) > cells.total():
            # Among another program's words, "abandoned" may be a loss, and S need not be a yes.
            unsure = (cell for cell in cells if len(fold(cell)) == 1 or fold(cell) == "abandoned")
            self.doubtful = {cell for cell in unsure if _code(cell) not in codes}

    def __call__(self, cell: str) -> CellResult | None:
        """None if the cell cannot be read."""
        if cell in NOTHING:
            return CellResult()
        if cell in self.doubtful:
            return None
        text = _plain(cell)
        if outcome := self.codes.get(_code(cell)) or BY_WORD.get(RESULTS(cell)):
            return CellResult(outcome)
        if _code(cell) == "0.5":
            return CellResult(DRAW)
        if outcome := _chess_forfeit(text):
            return CellResult(outcome, incident="forfeit")
        if (go := GO_RESULT.fullmatch(text)) and self.sides.get("white"):
            side = self.sides["black" if go[1] == "b" else "white"]
            incident = "forfeit" if go[2] in ("f", "forfeit") else ""
            return CellResult(BY_SIDE[side], incident=incident)
        if incident := "unplayed" if text == "*" else INCIDENTS(cell):
            return CellResult(incident=incident)
        if found := _scores(text):
            if self.is_chess and found.scores in CHESS_RESULTS:
                return CellResult(outcome_of(found.scores), incident=found.incident)
            return found
        if (parts := LED_BY_A_WORD.fullmatch(text)) and (found := _scores(parts[2])):
            outcome = outcome_in(parts[1])
            is_level = found.scores and outcome_of(found.scores) == DRAW
            return found._replace(outcome=outcome or DRAW) if outcome or is_level else None
        if text[:1].isdigit() and not text.isdigit():
            return None
        if side := self.side(cell):
            return None if text.isdigit() and self.codes else CellResult(BY_SIDE[side])
        if len(fold(cell)) > 1 and (flag := FLAGS(cell)):
            return CellResult(SIDE_1 if flag == "yes" else SIDE_2)
        return read_phrase(text, self.side)

    def side(self, cell: str) -> int:
        """The side that a cell such as "White", "Team B" or "Player 1 won" speaks of, or 0."""
        parts = parts_in(re.sub(r"[.,]0$", "", cell))
        labels = [label for label in parts.labels if label != "winner"] if parts else []
        return self.sides.get(labels[0], 0) if len(labels) == 1 else 0


def outcome_in(word: str) -> str:
    """How side 1 fared, if a word such as "won" or a letter such as W is said of it."""
    return BY_WORD.get(RESULTS(word)) or BY_LETTER.get(word.lower(), "")


def read_phrase(text: str, side_called: Callable[[str], int]) -> CellResult | None:
    """As in "Won by forfeit", "Black lost" or "Ann no show". Every word has to be known."""
    words = [word for word in re.split(r"[\s,()-]+", text[:100]) if word]
    for start in range(len(words)):
        if start and not (side := side_called(" ".join(words[:start]))):
            continue
        verb, *rest = words[start:]
        outcome = BY_WORD.get(RESULTS(verb), "")
        how = " ".join(w for w in (rest if outcome else words[start:]) if PADDING(w) != "result")
        if (incident := INCIDENTS(how) or GAMMONS(how)) or (outcome and not rest):
            is_absent = start and not outcome and ABSENCES(how)
            said = CellResult(SIDE_2 if is_absent else outcome, incident=incident)
            return said.turned() if start and side == 2 else said
    return None


def _scores(text: str) -> CellResult | None:
    """A score, or a list of sets. Brackets hold detail, such as a tie-break or half-time."""
    incident = ""
    for word in re.findall(r"w/o|[^\W\d_]{2,}|(?:[^\W\d_]\.){2}", text):
        if INCIDENTS(word) or GAMMONS(word) == "gammon":
            incident = INCIDENTS(word) or "gammon"
        elif PADDING(word) != "score":
            return None
        text = text.replace(word, "")
    decider = LAST_BRACKET.search(text)
    text = re.sub(r"\([^()]*\)", "", text).rstrip(" .")
    text = re.sub(r"^(\s|\.(?!5))+", "", text)  # What an abbreviation left, as in "ret. 3-1".
    if found := ONE_SCORE.fullmatch(text):
        one, two = (float(number.replace(",", ".")) for number in found.groups())
        return CellResult(scores=(one, two), incident=incident)
    sets = [(float(one), float(two)) for one, two in SET.findall(text)]
    if not sets or re.search(r"\w", SET.sub("", text)):
        return None
    # After level sets, the last of which needed no tie-break, brackets hold the deciding one.
    if decider and outcome_of(sets_won(sets)) == DRAW and abs(sets[-1][0] - sets[-1][1]) > 1:
        sets.append((float(decider[1]), float(decider[2])))
    return result_of_sets(sets, incident)
