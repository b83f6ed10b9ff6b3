import numpy as np
import pytest
from hypothesis import given, strategies as st

from core.refusals import Refusal
from desk.games import submit_game
from ladder.kinds.drafts import GameDraft
from ladder.ratings.receipts import receipt_of
from ladder.ratings.rivalries import rivalry_between
from tests.builders import board, day, make_ladder, placings_game, player, seat
from tests.ladder.ratings.arithmetic import changes, formula_of, rate

PLAIN = formula_of("placings")
SCORED = formula_of("placings", points_per_score=15, score_noise=14)
finishers = st.lists(
    st.tuples(st.floats(900, 2400), st.floats(30, 250), st.integers(1, 5)), min_size=2, max_size=8
)


def in_places(*places):
    return [{"place": place} for place in places]


def with_scores(*scores):
    return [{"score": score} for score in scores]


@pytest.mark.parametrize(
    ("formula", "seats", "expected"),
    [
        (formula_of("placings", start_deviation=350), in_places(1, 2), [(1662.2120, 290.2305)]),
        (
            PLAIN,
            in_places(1, 2, 3, 4),
            [(rating, 199.3992) for rating in (1661.3669, 1553.7890, 1446.2110, 1338.6331)],
        ),
        (PLAIN, [{"side": n, "place": n} for n in (1, 1, 2, 2)], [(1565.5379, 239.4975)] * 2),
        (SCORED, with_scores(21, 15), [(1533.2643, 198.4937)]),
    ],
)
def test_the_worked_values(formula, seats, expected):
    after = rate(formula, [1500] * len(seats), seats)
    found = np.column_stack([after.rating, after.deviation])[: len(expected)]
    assert found == pytest.approx(np.array(expected), abs=1e-4)


@given(finishers, st.randoms())
def test_the_order_of_seats_never_matters(table, random):
    def moves(rows):
        values, places = [(*row[:2], 0) for row in rows], [row[2] for row in rows]
        return changes(PLAIN, values, in_places(*places))

    order = random.sample(range(len(table)), len(table))
    assert moves([table[at] for at in order]) == pytest.approx(moves(table)[order])


@given(finishers)
def test_without_scores_a_sole_winner_never_loses_points(table):
    places = [1, *(row[2] + 1 for row in table[1:])]
    assert changes(PLAIN, [(*row[:2], 0) for row in table], in_places(*places))[0] > 0


def test_with_scores_a_narrow_win_can_cost_points_and_a_typo_does_little_harm():
    assert changes(SCORED, [1900, 1500], with_scores(21, 20))[0] < 0
    typo, rout = (changes(SCORED, [1500] * 2, with_scores(score, 15)) for score in (2100, 100))
    assert typo == pytest.approx(rout)


def test_where_the_lower_score_wins_the_lead_is_turned_round():
    golf = formula_of("placings", points_per_score=15, score_noise=14, lower_score_wins=True)
    assert rate(golf, [1500] * 2, with_scores(15, 21)).rating[0] == pytest.approx(1533.2643)


def test_the_first_move_counts_only_between_two_sides():
    home = formula_of("placings", first_win_rate=0.7)

    def gain(places, first):
        return changes(home, [1500] * len(places), in_places(*places), first=first)[0]

    assert gain([1, 2], 1) < gain([1, 2], 0) < gain([1, 2], 2)
    assert gain([1, 2, 3], 1) == gain([1, 2, 3], 0)


def stored(*seats, **details):
    lineup = [seat(name, **own) for name, own in zip("ABCDE", seats, strict=False)]
    return submit_game(make_ladder("placings"), GameDraft(day(0), lineup, **details), by=None)


@pytest.mark.parametrize(
    ("seats", "details", "places", "headline"),
    [
        (with_scores(5, 9, 5, 1), {}, [2, 1, 2, 4], "B came first of 4"),
        (in_places(3, 3, 7), {}, [1, 1, 3], "A, B shared first place of 3"),
        (in_places(1, 1, 1, 1), {}, [1] * 4, "4 of 4 shared first place"),
        ([{"place": 2, "score": 9}, {"place": 1, "score": 9}], {}, [2, 1], "B beat A, 9–9"),
        ([{}, {}], {"outcome": "draw"}, [1, 1], "A drew with B"),
        (
            [{"side": 1, "score": 9}, {"side": 1, "score": 1}, {"score": 8}],
            {},
            [1, 1, 2],
            "A & B beat C, 10–8",
        ),
        ([{"side": 4, "place": 2}, {"side": 4}, {"place": 1}], {}, [2, 2, 1], "C beat A & B"),
    ],
)
def test_places_follow_from_what_is_given(db, seats, details, places, headline):
    game = stored(*seats, **details)
    assert ([each.place for each in game.lineup], game.headline) == (places, headline)


@pytest.mark.parametrize(
    ("seats", "details", "reason"),
    [
        ([{"place": 1}, {"score": 3}], {}, "B needs a place, as"),
        ([{"score": 3}, {}], {}, "B needs a place or a score"),
        ([{"side": 1, "place": 1}] * 2, {}, "at least two sides"),
        ([{"side": 1, "place": n} for n in (1, 2)] + in_places(3), {}, "A has another place"),
        ([{"side": 201, "place": 1}, {"place": 2}], {}, "from 1 to 200"),
        ([{}, {}, {}], {"outcome": "side1"}, "not an outcome"),
        (in_places(1, 2), {"outcome": "side2"}, "does not go with the places"),
    ],
)
def test_an_impossible_order_is_refused(db, seats, details, reason):
    with pytest.raises(Refusal, match=reason):
        stored(*seats, **details)


def test_a_first_place_is_a_win_and_in_a_rivalry_the_better_place(db):
    ladder = make_ladder("placings")
    submit_game(ladder, placings_game("A", "B", ["C", "D"]), by=None)
    submit_game(ladder, GameDraft(day(1), [seat(name, place=1) for name in "ABC"]), by=None)
    records = {name: (row.wins, row.draws, row.losses) for name, row in board(ladder).items()}
    assert records == {"A": (1, 1, 0), "B": (0, 1, 1), "C": (0, 1, 1), "D": (0, 0, 1)}
    rivalry = rivalry_between(player("B"), player("C"))
    assert (rivalry.wins, rivalry.draws, rivalry.losses) == (1, 1, 0)
    assert not rivalry_between(player("C"), player("D")).games


def test_a_race_of_200_is_rated_within_its_request(db):
    ladder = make_ladder("placings")
    game = submit_game(ladder, placings_game(*(f"Kart {n}" for n in range(200))), by=None)
    receipt = receipt_of(game)
    assert not ladder.stale_marks.exists()
    assert receipt.after == sorted(receipt.after, reverse=True)
    assert receipt.by_key["result"].values == list(range(199, -1, -1))
    assert receipt.by_key["expected"].values == [99.5] * 200
