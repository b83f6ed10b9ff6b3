"""The rules that hold on every ladder."""

import pytest
import time_machine

from desk.games import submit_game
from ladder.actions.corrections import swap_games, void_game
from ladder.actions.naming import seat_for
from ladder.actions.settings import change_k
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.models import StartingRating
from ladder.ratings.leaderboards import Leaderboard
from ladder.ratings.rivalries import rivalry_between, rivals_of
from ladder.replay.scheduling import recalculate
from ladder.scopes import Scope
from players.enrolment import create_player
from tests.builders import (
    add_name,
    assert_fresh,
    board,
    conquest_game,
    day,
    duel,
    mafia_game,
    make_ladder,
    play,
    player,
    ratings,
)
from tournaments.actions import create_tournament

pytestmark = pytest.mark.django_db


@pytest.fixture
def elo():
    """One against one, the first game between two players moves 16 points."""
    return make_ladder("teams")


def ranks(ladder, **options):
    return {name: row.rank for name, row in board(ladder, **options).items()}


def seed(ladder, **starts):
    set_starting_ratings(
        ladder,
        [
            StartingRating(player=create_player(name), rating=r, games=10)
            for name, r in starts.items()
        ],
        by=None,
    )


def score(one, other, ladder=None):
    rivalry = rivalry_between(player(one), player(other), ladder)
    return rivalry.wins, rivalry.draws, rivalry.losses


def test_exact_ties_share_a_rank_and_rounded_ones_do_not(elo):
    seed(elo, A=1600, B=1500.4, C=1500.4, D=1500.3)
    assert ranks(elo) == {"A": 1, "B": 2, "C": 2, "D": 4}


def test_tiers_follow_the_rating_as_shown():
    ladder = make_ladder("word")
    seed(ladder, A=2299.6, B=2299.4, C=1500, D=1149)
    assert [row.tier.name for row in board(ladder).values()] == [
        "Laureate",
        "Sage",
        "Adept",
        "Novice",
    ]


def test_provisional_players_follow_the_ranked_with_no_rank_or_tier():
    ladder = make_ladder("word", established_games=2)
    play(ladder, "Star", "B")
    play(ladder, "C", "B", at=day(1))
    rows = board(ladder)
    assert [(name, row.rank) for name, row in rows.items()] == [
        ("B", 1),
        ("Star", None),
        ("C", None),
    ]
    assert rows["Star"].tier is None


@pytest.mark.parametrize(("days", "listed"), [(365, 4), (365.001, 2)])
def test_idle_players_keep_their_rating_and_are_listed_on_request(elo, days, listed):
    play(elo, "A", "B")
    play(elo, "C", "D", at=day(days))
    elo.refresh_from_db()
    assert len(Leaderboard(Scope(elo))) == listed
    assert (ratings(elo)["A"], ranks(elo)["A"]) == (1516, 1 if listed == 4 else None)


def test_movement_compares_with_30_days_before_the_latest_game(elo):
    play(elo, "A", "B")
    play(elo, "B", "A", at=day(10))
    assert board(elo)["B"].earlier_rank is None
    play(elo, "C", "D", "draw", at=day(39))
    assert (board(elo)["B"].earlier_rating, board(elo)["B"].places_gained) == (1484, 1)
    play(elo, "C", "D", "draw", at=day(40))
    assert board(elo)["B"].places_gained == 0
    assert_fresh()


def test_the_leaderboard_as_of_a_date_leaves_out_later_games(elo):
    play(elo, "A", "B")
    play(elo, "C", "A", at=day(5))
    assert ranks(elo, as_of=day(4)) == {"A": 1, "B": 2}
    assert ranks(elo, as_of=day(-1)) == {}


def test_deviation_is_aged_to_the_present():
    ladder = make_ladder()
    play(ladder, "A", "B")
    with time_machine.travel(day(365)):
        assert board(ladder)["A"].deviation == pytest.approx(304.5, abs=0.1)


@pytest.mark.parametrize(
    "details", [{"unrated": "marked"}, {"unrated": "local"}, {"unrated": "forfeit"}, {"k": 0}]
)
def test_an_unrated_game_changes_no_rating_count_or_idle_time(details):
    ladder = make_ladder()
    play(ladder, "A", "B")
    with time_machine.travel(day(900), tick=False):
        before = board(ladder)["A"]
        game = play(ladder, "B", "A", at=day(800), **details)
        after = board(ladder)["A"]
    assert (after.rating, after.deviation, after.games, after.rated_at) == (
        before.rating,
        before.deviation,
        1,
        day(0),
    )
    assert game.unrated_label
    assert score("A", "B") == (1, 0, 0 if game.unrated == "forfeit" else 1)


def test_a_game_with_an_ai_player_is_unrated_and_labelled(elo):
    create_player("Bot", is_ai=True)
    game = play(elo, "Bot", "A")
    assert (board(elo), game.unrated_label, game.headline) == ({}, "AI game", "Bot (AI) beat A")


def test_a_games_own_k_comes_before_its_tournaments(elo):
    tournament = create_tournament(elo, "Friendly", day(0).date(), k=2, by=None)
    play(elo, "A", "B", tournament_id=tournament.pk)
    play(elo, "C", "D", tournament_id=tournament.pk, k=0.5)
    assert (ratings(elo)["A"], ratings(elo)["C"]) == (1532, 1508)
    change_k(tournament, 1.5, by=None)
    assert (ratings(elo)["A"], ratings(elo)["C"]) == (1524, 1508)


def test_games_at_one_time_follow_their_sequence(elo):
    first, second = play(elo, "A", "B"), play(elo, "B", "A")
    assert ranks(elo)["B"] == 1
    swap_games(first, second, by=None)
    assert ranks(elo)["A"] == 1


def test_a_void_game_counts_nowhere(elo):
    void_game(play(elo, "A", "B"), by=None)
    elo.refresh_from_db()
    assert (board(elo), score("A", "B"), elo.game_count) == ({}, (0, 0, 0), 0)


def test_ladders_are_independent(elo):
    other = make_ladder("teams", "dutch")
    play(elo, "A", "B")
    play(other, "B", "A")
    assert (ratings(elo)["A"], ratings(other)["A"]) == (1516, 1484)
    assert (score("A", "B"), score("A", "B", elo)) == ((1, 0, 1), (1, 0, 0))


def test_a_new_character_carries_the_players_rating(elo):
    play(elo, "A", "B")
    draft = duel("A", "C", at=day(1))
    draft.seats[0] = seat_for(add_name(player("A"), "Mask", "character"), side=1)
    assert submit_game(elo, draft, by=None).headline == "Mask beat C"
    assert ratings(elo)["A"] == pytest.approx(1531.26, abs=0.01)


def test_a_starting_rating_survives_recalculation(elo):
    seed(elo, A=1900)
    play(elo, "B", "A")
    recalculate(elo)
    assert (ratings(elo)["A"], board(elo)["A"].games) == (pytest.approx(1870.91, abs=0.01), 11)


def test_the_maniac_has_played_but_has_no_result_and_no_opponents():
    ladder = make_ladder("mafia")
    roles = {"A": "citizen", "B": "doctor", "C": "boss", "M": "maniac"}
    submit_game(ladder, mafia_game(roles), by=None)
    submit_game(ladder, mafia_game(roles, "omon1", at=day(1)), by=None)
    maniac = board(ladder)["M"]
    assert (maniac.games, maniac.wins, maniac.draws, maniac.losses) == (2, 0, 0, 0)
    assert [score("A", other) for other in "BCM"] == [(0, 0, 0), (1, 1, 0), (0, 0, 0)]
    assert [(rival.opponent.name, rival.wins, rival.draws) for rival in rivals_of(player("A"))] == [
        ("C", 1, 1)
    ]


def test_in_a_conquest_the_better_fate_wins_and_equal_fates_do_not_count():
    races = {
        "A": ("survivor", 5),
        "B": ("winner", 9),
        "C": ("survivor", 1),
        "D": ("eliminated", 0),
        "E": ("dropped", 0),
    }
    submit_game(make_ladder("galaxy"), conquest_game(races), by=None)
    assert [score("A", other) for other in "BCDE"] == [(0, 0, 1), (0, 0, 0), (1, 0, 0), (0, 0, 0)]
    assert rivals_of(player("A")) == []
