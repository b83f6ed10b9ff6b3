"""Scores that stand for no game: −1 for a player who did not come, and an unlikely 0–0."""

from django.utils.translation import gettext as _

from desk.imports.cells.results import BY_SIDE, CHESS_RESULTS, DRAW, NIL, CellResult, Scores
from desk.imports.cells.words import labels_in
from desk.imports.findings import PASSED, PassedOver
from desk.imports.meanings import AS_WRITTEN, NEITHER_CAME, UNPLAYED, Meanings, UnknownValue
from desk.imports.recognising.layouts import Layout

HIGH_SCORE = 10
ABSENT = "lost-by-forfeit"


class UnplayedScores:
    """Goes by the table's other scores. Whatever it takes for a forfeit, the user can overrule."""

    def __init__(self, layout: Layout, meanings: Meanings, scores: list[Scores]) -> None:
        self.meanings = meanings
        self.guesses: dict[str, str] = {}  # An empty one has to be asked.
        if layout.is_export:
            return
        columns = layout.all("player1")[:1]
        labels = {label for at in columns for label in labels_in(layout.headings[at])}
        others = [both for both in scores if both != NIL]
        tops = set(map(max, others))
        if others and {*others} <= CHESS_RESULTS and (0.5 in tops or "white" in labels):
            self.guesses["0-0"] = NEITHER_CAME
        elif len(others) > 1 and not any(one == two < HIGH_SCORE for one, two in others):
            is_like_football = "home" in labels and min(tops) < 3
            self.guesses |= {} if is_like_football else {"0-0": ""}
        negative = [both for both in scores if min(both) < 0]
        is_rare = 2 * len(negative) <= len(scores) or all(max(both) <= 0 for both in negative)
        if is_rare and {*map(min, negative)} <= {-1} and not layout.kind.lower_score_wins:
            self.guesses["-1"] = ABSENT

    def read(self, scores: Scores, outcome: str) -> CellResult | None:
        """None for a game that was played."""
        cell = "-1" if -1 in scores else "0-0" if scores == NIL and not outcome else ""
        if cell not in self.guesses:
            return None
        forfeit = (
            {ABSENT: _("A forfeit")} if cell == "-1" else {NEITHER_CAME: _("Neither side came")}
        )
        choices = forfeit | {AS_WRITTEN: _("A real score"), UNPLAYED: _("No game")}
        if not (meant := self.meanings.answer(cell, choices, self.guesses[cell])):
            raise UnknownValue(_("Among the other scores, 0–0 may be no game."), cell, choices)
        if meant == UNPLAYED:
            raise PassedOver(PASSED, _("Not played"))
        if meant not in forfeit:
            return None
        winner = outcome or BY_SIDE[1 + (scores[0] == -1)]
        return CellResult(DRAW if scores[0] == scores[1] else winner, incident="forfeit")
