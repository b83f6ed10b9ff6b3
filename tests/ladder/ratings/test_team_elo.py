import pytest
from hypothesis import given, strategies as st

from ladder.kinds.mafia import Mafia
from tests.ladder.ratings.arithmetic import changes, formula_of, rate

MAFIA, TEAMS = formula_of("mafia"), formula_of("teams")
ROLES = [
    "commissar",
    "sergeant",
    "doctor",
    "citizen",
    "citizen",
    "boss",
    "mafioso",
    "mafioso",
    "maniac",
]
TOWN, GANG, MANIAC = slice(0, 5), slice(5, 8), 8
EQUALS = [1500] * len(ROLES)
fields = st.lists(st.floats(1000, 2000), min_size=len(ROLES), max_size=len(ROLES))
outcomes = st.sampled_from(list(Mafia.outcomes))
victims = st.sets(st.integers(0, 7))


def moves(ratings, outcome, killed=(), **details):
    seats = [{"role": role, "killed_by_maniac": n in killed} for n, role in enumerate(ROLES)]
    return changes(MAFIA, ratings, seats, outcome, **details)


@given(fields, outcomes, victims)
def test_the_teams_totals_are_equal_and_opposite(ratings, outcome, killed):
    moved = moves(ratings, outcome, killed)
    assert moved[TOWN].sum() == pytest.approx(-moved[GANG].sum(), abs=1e-9)


@given(fields, st.sampled_from(["town", "mafia"]), victims)
def test_the_smaller_team_moves_more_a_head(ratings, outcome, killed):
    moved = abs(moves(ratings, outcome, killed))
    assert moved[GANG].min() > moved[TOWN].max()


@given(fields, st.floats(5, 400))
def test_the_stronger_team_gains_less(ratings, extra):
    stronger = [ratings[0] + extra, *ratings[1:]]
    assert moves(stronger, "town")[1] < moves(ratings, "town")[1]


@given(fields, outcomes, victims)
def test_only_the_result_counts_so_teammates_move_alike(ratings, outcome, killed):
    moved = moves(ratings, outcome, killed)
    assert moved[TOWN] == pytest.approx([moved[0]] * 5, abs=1e-9)
    assert moved[GANG] == pytest.approx([moved[5]] * 3, abs=1e-9)


@given(fields, victims)
def test_only_a_win_raises_a_rating(ratings, killed):
    assert (moves(ratings, "town", killed)[GANG] < 0).all()
    assert (moves(ratings, "mafia", killed)[TOWN] < 0).all()
    assert (moves(ratings, "mafia", killed)[GANG] > 0).all()


@given(fields, outcomes, victims)
def test_the_maniacs_rating_never_moves(ratings, outcome, killed):
    assert moves(ratings, outcome, killed)[MANIAC] == 0


@given(fields, outcomes, st.floats(0, 10))
def test_k_multiplies_the_change(ratings, outcome, k):
    assert moves(ratings, outcome, k=k) == pytest.approx(k * moves(ratings, outcome), abs=1e-9)


@pytest.mark.parametrize(
    ("outcome", "score"), [("omon1", 1 / 2), ("omon2", 1 / 4), ("omon3", 1 / 8)]
)
def test_an_omon_moves_ratings_only_slightly_whoever_was_killed(outcome, score):
    assert moves(EQUALS, outcome, killed={0, 1})[0] == pytest.approx(
        16 * 9 * (score - 0.5) * 0.25 / 5
    )


@pytest.mark.parametrize(
    ("outcome", "killed", "weight"),
    [
        ("town", {0}, 1.05),
        ("town", {5}, 0.95),
        ("town", {0, 5}, 1),
        ("town", {3, 4}, 1),
        ("mafia", {0, 1, 2}, 0.85),
        ("mafia", {5, 6, 7}, 1.15),
    ],
)
def test_key_roles_killed_by_the_maniac_weigh_the_win(outcome, killed, weight):
    assert moves(EQUALS, outcome, killed) == pytest.approx(weight * moves(EQUALS, outcome))


def test_at_most_three_victims_count():
    seats = [{"role": "mafioso", "killed_by_maniac": True}] * 5 + [
        {"role": "citizen"},
        {"role": "maniac"},
    ]
    assert changes(MAFIA, [1500] * 7, seats, "town")[5] == pytest.approx(16 * 7 * 0.5 * 0.85)


@given(st.floats(1000, 2000), st.floats(1000, 2000))
def test_one_against_one_is_elo_with_a_factor_of_32(one, other):
    expected = 1 / (1 + 10 ** ((other - one) / 400))
    moved = changes(TEAMS, [one, other], [{"side": 1}, {"side": 2}], "draw")
    assert moved == pytest.approx([32 * (0.5 - expected), -32 * (0.5 - expected)], abs=1e-9)


def test_a_gap_of_10000_points_stays_finite():
    assert rate(TEAMS, [11_500, 1500], [{"side": 1}, {"side": 2}], "side2").rating == pytest.approx(
        [11_468, 1532]
    )
