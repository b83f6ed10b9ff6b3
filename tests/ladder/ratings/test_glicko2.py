import numpy as np
import pytest
from hypothesis import given, strategies as st

from core.arrays import DAY
from ladder.formulas.glicko2_formula import next_volatility
from ladder.kinds.columns import GameColumns
from tests.ladder.ratings.arithmetic import changes, formula_of, rate, ratings_from

WORD, BACKGAMMON = formula_of("word"), formula_of("backgammon")
PAIR = [{"side": 1}, {"side": 2}]
players = st.tuples(st.floats(1100, 2400), st.floats(45, 350), st.floats(0.03, 0.1))
outcomes = st.sampled_from(["side1", "side2", "draw"])


def test_two_newcomers():
    after = rate(WORD, [1500, 1500], PAIR, "side1")
    assert (after.rating[0], after.deviation[0]) == pytest.approx((1662.2120, 290.2305), abs=1e-4)


@pytest.mark.parametrize(
    ("details", "expected"),
    [
        ({"first": 1}, 1736.3641),
        ({"first": 2}, 1746.6691),
        ({"first": 1, "gammon": True}, 1844.9456),
    ],
)
def test_two_backgammon_newcomers(details, expected):
    assert rate(BACKGAMMON, [1500, 1500], PAIR, "side1", **details).rating[0] == pytest.approx(
        expected, abs=1e-4
    )


def test_the_case_that_lichess_tests():
    after = rate(
        formula_of("duel", tau=0.75), [(1400, 79, 0.06), (1550, 110, 0.065)], PAIR, "side1"
    )
    assert after.rating == pytest.approx([1422.6260, 1506.3191], abs=1e-4)
    assert after.deviation == pytest.approx([77.4956, 105.8706], abs=1e-4)


def test_volatility_in_glickmans_example():
    assert next_volatility(1.1512925, 0.06, -0.4839333, 1.7789771, 0.5) == pytest.approx(
        0.059995984, abs=1e-9
    )


def test_volatility_in_the_case_that_once_never_ended():
    values = (1.6120769827184547, 1.0902101511891367, 19.070260525665084, 25.99074482989495, 1)
    assert next_volatility(*values) == pytest.approx(1.26103703, abs=1e-6)


@given(players, players)
def test_a_win_raises_and_a_loss_lowers(one, other):
    gain, loss = changes(WORD, [one, other], PAIR, "side1")
    assert gain > 0 > loss


@given(players, players, st.floats(10, 500))
def test_beating_a_stronger_player_gains_more(one, other, extra):
    stronger = (other[0] + extra, *other[1:])
    unlimited = formula_of("word", max_change=10_000)
    assert (
        changes(unlimited, [one, stronger], PAIR, "side1")[0]
        > changes(unlimited, [one, other], PAIR, "side1")[0]
    )


@given(players, players, outcomes, st.floats(0.1, 1.5))
def test_k_multiplies_the_change_and_nothing_else(one, other, outcome, k):
    unlimited = formula_of("word", max_change=10_000)
    plain, scaled = (rate(unlimited, [one, other], PAIR, outcome, k=factor) for factor in (1, k))
    before = np.array([one[0], other[0]])
    assert scaled.rating == pytest.approx((before + k * (plain.rating - before)).clip(0))
    assert (list(scaled.deviation), list(scaled.volatility)) == (
        list(plain.deviation),
        list(plain.volatility),
    )


@given(players, players, outcomes)
def test_the_order_of_the_seats_does_not_matter(one, other, outcome):
    mirrored = {"side1": "side2", "side2": "side1", "draw": "draw"}[outcome]
    assert changes(BACKGAMMON, [one, other], PAIR, outcome, first=1) == pytest.approx(
        changes(BACKGAMMON, [other, one], PAIR, mirrored, first=2)[::-1]
    )


@pytest.mark.parametrize(("deviation", "ratio"), [(500, 1.43), (45, 1.97)])
def test_a_gammon_is_worth_half_again_to_newcomers_and_twice_to_regulars(deviation, ratio):
    both = [(1500, deviation, 0.09)] * 2
    single, gammon = (changes(BACKGAMMON, both, PAIR, "side1", gammon=g) for g in (False, True))
    assert gammon / single == pytest.approx([ratio, ratio], abs=0.04)


def test_the_first_players_advantage_is_worth_13_9_points():
    assert BACKGAMMON.rules.advantage == pytest.approx(13.9048, abs=1e-4)


@given(
    st.tuples(st.floats(400, 12_000), st.floats(45, 500), st.floats(0.01, 0.1)),
    players,
    outcomes,
    st.booleans(),
)
def test_every_limit_holds(one, other, outcome, gammon):
    after = rate(BACKGAMMON, [one, other], PAIR, outcome, k=10, gammon=gammon and outcome != "draw")
    assert (abs(after.rating - [one[0], other[0]]) <= 700 + 1e-9).all()
    assert (after.rating >= 400).all()
    assert ((after.deviation >= 45) & (after.deviation <= 500)).all()
    assert ((after.volatility > 0) & (after.volatility <= 0.1)).all()


def test_deviation_grows_while_idle_up_to_the_starting_value():
    aged = [WORD.aged_deviation(60, 0.06, 0, days * DAY) for days in (0, 365, 36500)]
    assert aged == pytest.approx([60, 110, 350], abs=0.01)


@pytest.mark.parametrize("outcome", ["side1", "side2", "draw"])
def test_a_gap_of_10000_points_stays_finite(outcome):
    after = rate(WORD, [(11_500, 45, 0.06), (1500, 45, 0.06)], PAIR, outcome)
    assert np.isfinite([after.rating, after.deviation, after.volatility]).all()
    assert (after.rating[1] > 1500) == (outcome != "side1")


@pytest.mark.parametrize("first_wins", [0.5, 1])
def test_300000_games_between_two_players_stay_finite(first_wins):
    games = 300_000
    of_games = {
        "at": np.arange(games) * DAY // 10,
        "k": np.ones(games),
        "outcome": (np.random.default_rng(1).random(games) >= first_wins).astype(np.int8),
        "first": np.ones(games, np.int8),
        "gammon": np.zeros(games, np.int8),
        "length": np.zeros(games, np.int16),
    }
    of_seats = {"player": np.tile(np.array([0, 1], np.int32), games)}
    table = GameColumns(np.arange(2), np.arange(games + 1) * 2, of_games, of_seats)
    after = BACKGAMMON.rate(table, ratings_from(BACKGAMMON, [1500, 1500]))
    assert np.isfinite([after.rating, after.deviation, after.volatility]).all()
    assert 400 <= after.rating.min() <= after.rating.max() < 10_000


@pytest.mark.parametrize(
    ("usual", "length", "expected"),
    [(1, None, 1509.8940), (5, None, 1509.8940), (5, 5, 1509.8940), (1, 7, 1520.9881)],
)
def test_a_longer_match_than_usual_says_more(usual, length, expected):
    formula, equals = formula_of("duel", usual_length=usual), [(1500, 60, 0.06)] * 2
    after = rate(formula, equals, PAIR, "side1", length=length)
    assert after.rating[0] == pytest.approx(expected, abs=1e-4)
