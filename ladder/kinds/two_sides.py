"""Games between two sides without roles: duels, and games of teams."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np

from core.arrays import Flags, Ints
from core.refusals import Refusal
from core.words import figure, gettext as _, gettext_noop
from ladder.kinds.base import Kind, Team, check_choice, outcome_of, side_names
from ladder.kinds.columns import GameColumns, Result
from ladder.kinds.drafts import GameDraft, SeatDraft
from ladder.kinds.fields import NOTE, PICK, Field
from ladder.kinds.matches import LENGTH, SETS, read_sets, written_sets
from ladder.kinds.queue_settings import LEAST_CHANCE, QUEUE_SETTINGS, TEAM_SIZE
from ladder.settings import Setting, display_setting

LARGEST_SCORE = 10**12
SIDE_1_SCORES = (1.0, 0.0, 0.5)  # By outcome.

SIDE_NAMES = {1: gettext_noop("Side 1"), 2: gettext_noop("Side 2")}
FIRST = Field("first", gettext_noop("Moved first"), int, 1, 2, SIDE_NAMES, blank=0, is_rated=True)
GAMMON = Field("gammon", gettext_noop("Gammon"), bool, blank=False, switch="gammons", is_rated=True)
SCORE = Field("score", gettext_noop("Score"), float, -LARGEST_SCORE, LARGEST_SCORE)
BRILLIANCY = Field("brilliancy", gettext_noop("Brilliancy %"), float, 0, 100, switch="brilliancy")


def results_by_side(games: GameColumns, side_1_results: list[Result]) -> Ints:
    """Each seat's result, given side 1's for each outcome."""
    opposite = {Result.WIN: Result.LOSS, Result.LOSS: Result.WIN, Result.DRAW: Result.DRAW}
    results = np.array([[Result.NONE, own, opposite[own]] for own in side_1_results], np.int8)
    return results.ravel().take(games.per_seat(games.outcome * 3) + games.side)


def side_scores(seats: Iterable[SeatDraft]) -> dict[int, float]:
    """A side has one score. Where any partners' differ, each is the player's own part of it."""
    given: dict[int, list[float]] = {}
    for seat in seats:
        if seat.score is not None:
            given.setdefault(seat.side, []).append(seat.score)
    are_parts = any(len(set(scores)) > 1 for scores in given.values())
    return {side: math.fsum(scores) if are_parts else scores[0] for side, scores in given.items()}


def score_line(game: GameDraft) -> str:
    """The score with the winner's first, or nothing unless both sides have one."""
    scores = side_scores(game.seats)
    if scores.keys() != {1, 2}:
        return ""
    order = (2, 1) if game.outcome == "side2" else (1, 2)
    return shown_scores(scores[side] for side in order)


def shown_scores(scores: Iterable[float]) -> str:
    return "–".join(map(figure, scores))


class TwoSides(Kind):
    has_queue = True
    outcomes = {
        "side1": gettext_noop("Side 1 won"),
        "side2": gettext_noop("Side 2 won"),
        "draw": gettext_noop("Draw"),
    }
    own_settings: ClassVar[tuple[Setting, ...]] = (
        display_setting("lower_score_wins", gettext_noop("The lower score wins"), False, type=bool),
        display_setting("draws", gettext_noop("Games can be drawn"), True, type=bool),
    )

    def check(self, game: GameDraft) -> None:
        if len(game.seats) == 2 and game.seats[0].side == game.seats[1].side == 0:
            game.seats[0].side, game.seats[1].side = 1, 2
        for index, seat in enumerate(game.seats):
            if seat.side not in (1, 2):
                raise Refusal(_("%s must be on side 1 or side 2.") % seat.label, "side", index)
        sides = {seat.side for seat in game.seats}
        if len(sides) < 2:
            raise Refusal(_("Side %d has no player.") % min({1, 2} - sides), "seats")
        if len(game.seats) > 2:
            scores = side_scores(game.seats)
            for seat in game.seats:
                seat.score = scores.get(seat.side)
        if game.sets:
            self._settle_sets(game)
        game.outcome = game.outcome or self.outcome_by_scores(game)
        if not game.outcome:
            raise Refusal(_("Give the result, or the scores of both sides."), "outcome")
        check_choice(game.outcome, self.outcomes, "outcome")
        if game.length and game.unrated != "forfeit":
            self._check_match(game, game.length)

    def _settle_sets(self, game: GameDraft) -> None:
        """They give the score, except where the lower one wins and so is no count of wins."""
        sets = read_sets(game.sets)
        game.sets = written_sets(sets)
        if problem := SETS.problem_with(game.sets):
            raise Refusal(problem, "sets")
        if self.lower_score_wins or not sets:
            return
        tally = self.match_rules.tally(sets)
        for seat in game.seats:
            if seat.score not in (None, tally[seat.side - 1]):
                message = _("These games or sets make the score %s. Change it, or leave it out.")
                raise Refusal(message % shown_scores(tally), "sets")
            seat.score = tally[seat.side - 1]

    def _check_match(self, game: GameDraft, length: int) -> None:
        if game.outcome == "draw":
            raise Refusal(_("A match with a length cannot be drawn. Say who won."), "outcome")
        if game.sets:
            self.match_rules.check_sets(length, read_sets(game.sets))
            if self.outcome_by_scores(game) != game.outcome:
                raise Refusal(_("By these games or sets, the other side won."), "sets")
        elif length > 1 and not self.lower_score_wins:  # A single game's score is its own points.
            scores, winner = side_scores(game.seats), 1 if game.outcome == "side1" else 2
            self.match_rules.check_score(length, scores.get(winner), scores.get(3 - winner))

    def possible_results(self, game: GameDraft) -> Iterator[tuple[str, GameDraft]]:
        for headline, ended in super().possible_results(game):
            if self.takes_draws or ended.outcome != "draw":
                yield headline, ended

    def outcome_by_scores(self, game: GameDraft) -> str:
        if game.sets:
            return outcome_of(self.match_rules.tally(read_sets(game.sets)))
        scores = side_scores(game.seats)
        return self.outcome_of((scores[1], scores[2])) if scores.keys() == {1, 2} else ""

    def results(self, games: GameColumns) -> Ints:
        return results_by_side(games, [Result.WIN, Result.LOSS, Result.DRAW])

    def counted_results(self, games: GameColumns) -> Ints:
        """Where neither side came, both have lost."""
        results = self.results(games)
        results[games.per_seat(games.forfeits) & (results == Result.DRAW)] = Result.LOSS
        return results

    def headline(self, game: GameDraft) -> str:
        winner, loser = (2, 1) if game.outcome == "side2" else (1, 2)
        sides = {"winner": side_names(game, winner), "loser": side_names(game, loser)}
        if game.neither_came:
            return _("Neither %(winner)s nor %(loser)s came") % sides
        if game.outcome == "draw":
            line = _("%(winner)s drew with %(loser)s") % sides
        elif game.gammon:
            line = _("%(winner)s gammoned %(loser)s") % sides
        else:
            line = _("%(winner)s beat %(loser)s") % sides
        line = ", ".join(filter(None, [line, score_line(game)]))
        length = game.length or 1
        return f"{line} ({self.match_rules.in_words(length)})" if length > 1 else line


class Teams(TwoSides):
    key = "teams"
    takes_fixed_teams = True
    teams = (
        Team(gettext_noop("Home"), {"side": 1}, 2),
        Team(gettext_noop("Away"), {"side": 2}, 2),
    )
    game_fields = (FIRST, replace(LENGTH, is_rated=False), SETS, NOTE)
    seat_fields = (SCORE, PICK)
    own_settings = (*TwoSides.own_settings, *QUEUE_SETTINGS, TEAM_SIZE)

    def had_partners(self, parts: Ints) -> Flags:
        return np.ones(len(parts), bool)


class Duel(TwoSides):
    key = "duel"
    two_player = True
    teams = (
        Team(gettext_noop("Player"), {"side": 1}, 1),
        Team(gettext_noop("Opponent"), {"side": 2}, 1),
    )
    game_fields = (FIRST, GAMMON, LENGTH, SETS, NOTE)
    seat_fields = (SCORE, BRILLIANCY, PICK)
    own_settings = (
        *TwoSides.own_settings,
        display_setting("gammons", gettext_noop("Games can be won by a gammon"), False, type=bool),
        display_setting("brilliancy", gettext_noop("Games can carry brilliancy"), False, type=bool),
        *QUEUE_SETTINGS,
        LEAST_CHANCE,
    )

    def check(self, game: GameDraft) -> None:
        super().check(game)
        if len(game.seats) != 2:
            raise Refusal(_("A game on this ladder is between exactly two players."), "seats")
        if game.gammon and game.outcome == "draw":
            raise Refusal(_("A drawn game cannot be a gammon."), "gammon")
        if game.gammon and (game.length or 1) > 1:
            raise Refusal(_("Only a single game can be a gammon, not a match."), "gammon")

    def possible_results(self, game: GameDraft) -> Iterator[tuple[str, GameDraft]]:
        yield from super().possible_results(game)
        if "gammon" in self.fields and (game.length or 1) == 1:
            yield from super().possible_results(replace(game, gammon=True))
