"""Chances to win a bracket, against a count of every way in which it can go."""

import random
from dataclasses import replace

import numpy as np
import pytest

from ladder.formulas.base import Start
from tests.builders import make_ladder
from tests.tournaments.test_bracket_rules import LAYOUTS, after, drawn, ready
from tournaments.brackets import chances


def beats(one, other):
    return other / (one + other)


def forecast(bracket):
    players = sorted(bracket.contenders)
    odds = np.array([[beats(one, other) for other in players] for one in players])
    return chances.chances_to_win(bracket, players, lambda key: odds)


def counted(bracket, player):
    if not (matches := ready(bracket)):
        return float(bracket.champion == player)
    sides = matches[0].players
    return sum(
        beats(winner, loser) * counted(after(bracket, matches[0], winner), player)
        for winner, loser in (sides, sides[::-1])
    )


@pytest.mark.parametrize("shape", LAYOUTS)
@pytest.mark.parametrize("withdrawn", [[], [2]])
def test_chances_are_exact_at_every_stage_of_a_small_bracket(shape, withdrawn):
    bracket = replace(drawn(shape, 4 if shape == "double" else 6), withdrawn=withdrawn)
    rng = random.Random(4)
    while matches := ready(bracket):
        expected = {player: counted(bracket, player) for player in bracket.contenders}
        assert forecast(bracket) == pytest.approx(expected)
        bracket = after(bracket, matches[0], rng.choice(matches[0].players))


def test_a_sample_comes_close_and_is_the_same_each_time(monkeypatch):
    bracket = drawn("double", 7)
    exact = forecast(bracket)
    monkeypatch.setattr(chances, "MOST_ENUMERATED", 0)
    assert forecast(bracket) == forecast(bracket) != exact
    assert forecast(bracket) == pytest.approx(exact, abs=0.01)


def test_the_odds_are_the_formulas_and_a_longer_match_favours_the_stronger(db):
    formula, field = make_ladder("duel").formula, [Start(1700, 60), Start(1450, 200)]
    single = formula.win_chances(field)
    assert single[0, 1] == pytest.approx(formula.win_chance(*field))
    assert formula.win_chances(field, 7)[0, 1] > single[0, 1]
