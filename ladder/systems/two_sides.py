"""What games between two sides without roles have in common."""

from collections.abc import Iterable, Sequence

import numpy as np

from ladder.systems.base import System, check_choice, side_names
from ladder.systems.drafts import GameDraft, SeatDraft
from ladder.systems.table import Floats, Ints, Result, Table
from ladder.systems.words import gettext as _
from ladder.systems.words import gettext_noop
from players.refusals import Refusal

SIDE_1_SCORES = (1.0, 0.0, 0.5)  # By outcome.


def results_by_side(table: Table, side_1_results: list[Result]) -> Ints:
    """Each seat's result, given side 1's for each outcome."""
    opposite = {Result.WIN: Result.LOSS, Result.LOSS: Result.WIN, Result.DRAW: Result.DRAW}
    results = np.array([[Result.NONE, own, opposite[own]] for own in side_1_results], np.int8)
    return results.ravel().take(table.per_seat(table.outcome * 3) + table.side)


def side_scores(game: GameDraft) -> dict[int, float]:
    return {seat.side: seat.score for seat in game.seats if seat.score is not None}


def outcome_of(scores: Sequence[float]) -> str:
    """The higher of the two sides' scores wins."""
    one, other = scores
    return "side1" if one > other else "side2" if one < other else "draw"


def outcome_by_score(seats: list[SeatDraft]) -> str:
    """Empty unless each of two sides has one score."""
    scores = sorted({(seat.side, seat.score) for seat in seats if seat.score is not None})
    match scores:
        case [(1, one), (2, other)]:
            return outcome_of((one, other))
    return ""


def score_line(game: GameDraft) -> str:
    """The score with the winner's first, or nothing unless both sides have one."""
    scores = side_scores(game)
    if scores.keys() != {1, 2}:
        return ""
    order = (2, 1) if game.outcome == "side2" else (1, 2)
    return shown_scores(scores[side] for side in order)


def shown_scores(scores: Iterable[float]) -> str:
    return "–".join(f"{score:.10g}".replace("-", "−") for score in scores)


class TwoSides(System):
    advantage_setting = "first_win_rate"
    outcomes = {
        "side1": gettext_noop("Side 1 won"),
        "side2": gettext_noop("Side 2 won"),
        "draw": gettext_noop("Draw"),
    }

    def check(self, game: GameDraft) -> None:
        check_choice(game.outcome, self.outcomes, "outcome")
        for index, seat in enumerate(game.seats):
            if seat.side not in (1, 2):
                raise Refusal(_("%s must be on side 1 or side 2.") % seat.label, "side", index)
        sides = {seat.side for seat in game.seats}
        if len(sides) < 2:
            raise Refusal(_("Side %d has no player.") % min({1, 2} - sides), "seats")
        if game.first not in (0, 1, 2):
            raise Refusal(_("The side that moved first must be 1 or 2, or unknown."), "first")

    def results(self, table: Table) -> Ints:
        return results_by_side(table, [Result.WIN, Result.LOSS, Result.DRAW])

    def side_1_scores(self, table: Table) -> Floats:
        return np.take(SIDE_1_SCORES, table.outcome)

    def headline(self, game: GameDraft) -> str:
        winner, loser = (2, 1) if game.outcome == "side2" else (1, 2)
        sides = {"winner": side_names(game, winner), "loser": side_names(game, loser)}
        if game.outcome == "draw":
            line = _("%(winner)s drew with %(loser)s") % sides
        elif game.gammon:
            line = _("%(winner)s gammoned %(loser)s") % sides
        else:
            line = _("%(winner)s beat %(loser)s") % sides
        return ", ".join(filter(None, [line, score_line(game)]))
