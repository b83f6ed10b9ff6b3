"""Working out a game's sides and its outcome from what each of its players' rows says."""

import re

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.cells.results import (
    BY_SIDE,
    DRAW,
    OPPOSITE,
    SIDE_1,
    SIDE_2,
    CellResult,
    ResultReader,
    code_meanings,
    is_code,
    read_colour,
)
from desk.imports.cells.values import NOTHING, quoted, read_whole, remembering
from desk.imports.cells.words import (
    ABSENCES,
    FLAGS,
    INCIDENTS,
    OUTCOMES,
    RESULTS,
    SIDES,
    USUAL_SIDES,
    fold,
)
from desk.imports.findings import PassedOver
from desk.imports.meanings import UnknownValue, meanings_for
from desk.imports.parsing.games import GameReader, ImportedGame
from desk.imports.parsing.named_sides import nobody_called, side_named
from desk.imports.parsing.two_sides import first_side
from desk.imports.parsing.unplayed import ABSENT, UnplayedScores
from desk.imports.recognising.layouts import Layout
from ladder.kinds.base import outcome_of
from ladder.kinds.mafia import Mafia

Cells = dict[str, str]  # One seat's, by field.


def result_field(layout: Layout) -> str:
    return next((name for name in ("fate", "result") if name in layout), "winner")


class SeatResults:
    """A result column `is_personal` if it speaks of each row's player, and not of the game."""

    def __init__(self, layout: Layout, reader: GameReader, is_personal: bool) -> None:
        self.kind, self.reader, self.is_personal = layout.kind, reader, is_personal
        self.field = result_field(layout)
        sample, codes = layout.sample(self.field), {}
        is_ticked = set(map(fold, sample)) == {"x"}  # Marks for the winners, and not draws.
        if self.kind.two_sided and not is_ticked and any(map(is_code, sample)):
            cells = (row[layout.columns[self.field][0]] for _line, row in layout.rows())
            codes = code_meanings(filter(None, cells), "results", reader.answers.codes)
        self.results = ResultReader(USUAL_SIDES, codes, sample if is_personal else ())
        self.read = remembering(self.results)
        self.unplayed = UnplayedScores(layout, reader.reading.meanings, [])
        self.choices = meanings_for(self.kind, _("The row’s player"))
        self.meant = remembering(
            lambda c: reader.reading.meanings.translate(c, self.choices, codes)
        )

    def translate(self, cells: Cells) -> None:
        if ABSENT in self.choices and ABSENCES(cells.get("score", "")):
            cells.update({"score": "", self.field: ABSENT})
        elif self.field in cells:
            cells[self.field] = self.meant(cells[self.field])

    def settle(self, game: ImportedGame, seats: list[Cells]) -> None:
        told = [cells.get(self.field, "") for cells in seats]
        if isinstance(self.kind, Mafia):
            game.outcome = self._outcome_by_roles(self.kind, game, told)
        elif self.kind.two_sided:  # Fates tell the outcome by themselves.
            self._settle_sides(game, seats, told)

    def unknown(self, message: str, cell: str, index: int | None = None) -> Refusal:
        """Asks what the cell means, unless it names a team, which no one answer could explain."""
        choices = self.choices if self.is_personal or self.kind.parts else {}
        refusal = UnknownValue(message, cell, choices, self.field)
        refusal.seat = index
        return refusal

    def _nobody_won(self, game: ImportedGame, told: list[str]) -> bool:
        """Whether the rows all say yes, or all say no."""
        flags = {FLAGS(cell) for cell in told}
        is_flag = self.is_personal or all(len(cell) > 1 for cell in told)
        is_flag = is_flag and not self.results.doubtful and flags in ({"yes"}, {"no"})
        if is_level := is_flag and not side_named(told[0], game.seats):
            text = _("Every player has %s, so nobody wins this game.") % quoted(told[0])
            self.reader.note(findings.ODD, game.line, text)
        return is_level

    def _outcome_by_roles(self, kind: Mafia, game: ImportedGame, told: list[str]) -> str:
        """Each row names the team that won, or says whether its own player did."""
        teams = list(self.kind.outcomes)
        outcomes: dict[str, int] = {}
        for index, (seat, cell) in enumerate(zip(game.seats, told, strict=True)):
            if cell in NOTHING:
                continue
            if outcome := _named_outcome(cell):
                outcomes.setdefault(outcome, index)
            elif INCIDENTS(cell) == "unplayed":
                raise PassedOver(findings.PASSED, quoted(cell))
            elif (own := self.read(cell)) and own.outcome in (SIDE_1, SIDE_2):
                if (role := kind.role_called(seat.role)) and (team := role.side):
                    won = own.outcome == SIDE_1
                    outcomes.setdefault(teams[team - 1 if won else 2 - team], index)
            else:
                message = _("%(cell)s is not an outcome. There are: %(choices)s.")
                choices = ", ".join(teams)
                raise self.unknown(
                    message % {"cell": quoted(cell), "choices": choices}, cell, index
                )
        return _the_one(outcomes)

    def _settle_sides(self, game: ImportedGame, seats: list[Cells], told: list[str]) -> None:
        if len(seats) < 2:
            if any(INCIDENTS(cell) == "bye" for cell in told):
                raise PassedOver(findings.BYE, game.seats[0].label)
            raise Refusal(_("%s is the only player in this game.") % game.seats[0].label)
        places = [read_whole(cells.get("place", "").rstrip(".")) for cells in seats]
        labels = _take_sides(game, seats, told, places)
        results = filter(None, map(self.read, told))
        incident = next((said.incident for said in results if said.incident), "")
        if incident in ("bye", "unplayed"):
            raise PassedOver(findings.PASSED, _("Not played"))
        game.unrated = "forfeit" if incident == "forfeit" else game.unrated

        said = self.read(told[0])
        if not (said and said.outcome == DRAW) and self._nobody_won(game, told):
            game.outcome = DRAW
            if told[0] == "0" and "0.5" in self.results.codes:  # No points for either.
                game.unrated = "forfeit"
        else:
            game.outcome = self._outcome_by_sides(game, told, labels)
        game.written_scores = [seat.score for seat in game.seats] if len(seats) > 2 else None
        ranks = {seat.side: place for seat, place in zip(game.seats, places, strict=True)}
        if not game.outcome and ranks.get(1) and ranks.get(2):
            game.outcome = outcome_of((ranks[2] or 0, ranks[1] or 0))
        game.outcome = game.outcome or self.kind.outcome_by_scores(game)
        if not game.outcome:
            raise Refusal(_("The result is missing."))
        scores = {seat.score for seat in game.seats}
        if scores == {0, -1} and self.unplayed.read((0, -1), game.outcome):
            game.unrated = "forfeit"
        self.reader.point_out_uneven(game)
        game.first = first_mover(game, seats, self.results)

    def _outcome_by_sides(self, game: ImportedGame, told: list[str], labels: dict[str, int]) -> str:
        """Rows that all say the same speak of the game. Otherwise each speaks of its player."""
        is_shared = len({fold(cell) for cell in told if cell not in NOTHING}) == 1
        outcomes: dict[str, int] = {}
        for index, (seat, cell) in enumerate(zip(game.seats, told, strict=True)):
            is_personal = RESULTS(cell.partition("-")[0]) or (FLAGS(cell) and "" in told)
            is_personal = is_personal or not is_shared
            if cell in NOTHING:
                continue
            if not is_personal and (side := labels.get(fold(cell)) or side_named(cell, game.seats)):
                outcomes.setdefault(BY_SIDE[side], index)
                continue
            if (
                (said := self.read(cell)) is None
                and FLAGS(cell)
                and cell not in self.results.doubtful
            ):
                said = CellResult(SIDE_1 if FLAGS(cell) == "yes" else SIDE_2)
            if said is None:
                refusal = nobody_called(cell, game.seats, _("%(cell)s is not a result."))
                raise self.unknown(refusal.message, cell, index)
            if outcome := said.outcome or (said.scores and self.kind.outcome_of(said.scores)):
                is_turned = is_personal and seat.side == 2
                outcomes.setdefault(OPPOSITE[outcome] if is_turned else outcome, index)
        return _the_one(outcomes) if outcomes else ""


def first_mover(game: ImportedGame, seats: list[Cells], results: ResultReader) -> int:
    """Rows tick the side that moved first, or name it."""
    firsts = [cells.get("first", "") for cells in seats]
    if not any(firsts):
        colours = (read_colour(cells.get("colour", "")) for cells in seats)
        return next(
            (s.side for s, colour in zip(game.seats, colours, strict=True) if colour == 1), 0
        )
    flagged = {s.side for s, c in zip(game.seats, firsts, strict=True) if FLAGS(c) == "yes"}
    if len(set(firsts)) > 1 and len(flagged) == 1 and set(firsts) != {"1", ""}:
        return flagged.pop()
    return 0 if FLAGS(max(firsts)) == "no" else first_side(max(firsts), game.seats, results)


def _take_sides(
    game: ImportedGame, seats: list[Cells], told: list[str], places: list[int | None]
) -> dict[str, int]:
    """Sides go by their own column, or else players who fared alike are on the same one."""
    marks: list[object] = [fold(cells.get("side", "").removesuffix(".0")) for cells in seats]
    labels: dict[str, int] = {}
    if any(marks):
        found = [str(mark) for mark in dict.fromkeys(marks)]
        usual = [USUAL_SIDES.get(SIDES(mark) or mark[-1:], 0) for mark in found]
        labels = dict(zip(found, usual if sorted(usual) == [1, 2] else (1, 2), strict=False))
    elif len(seats) == 2:
        marks = [1, 2]
    else:
        scores = (seat.score for seat in game.seats)
        marks = list(zip(map(fold, told), places, scores, strict=True))
    distinct = list(dict.fromkeys(marks))
    # That two players tied does not make them a team against a third.
    if len(distinct) != 2 or not (labels or 2 * marks.count(distinct[0]) == len(marks)):
        message = _(
            "The players of this game do not fall into two sides. Add a column for their teams. "
            "If each played alone, import the file into a ladder with placings."
        )
        raise Refusal(message, "sides")
    for seat, mark in zip(game.seats, marks, strict=True):
        seat.side = labels.get(str(mark)) or distinct.index(mark) + 1
    return labels


@remembering
def _named_outcome(cell: str) -> str:
    """As in "town", "Mafia wins" or "Победа мирных"."""
    words = [word for word in re.findall(r"\w+", cell) if RESULTS(word) != "win"]
    rest = [word for word in words if fold(word) not in ("the", "de", "da", "der", "die", "do")]
    return OUTCOMES(cell) or OUTCOMES(" ".join(rest))


def _the_one(outcomes: dict[str, int]) -> str:
    if not outcomes:
        raise Refusal(_("The result is missing."))
    if len(outcomes) > 1:
        message = _("The result on this line contradicts the game’s other lines.")
        raise Refusal(message, seat=list(outcomes.values())[1])
    return next(iter(outcomes))
