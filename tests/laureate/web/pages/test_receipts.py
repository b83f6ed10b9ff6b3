import pytest

from desk.games import submit_game
from ladder.actions.corrections import correct_game, void_game
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.models import StartingRating
from players.enrolment import create_player
from tests.builders import board, conquest_game, day, duel, mafia_game, make_ladder, play
from tests.laureate.web.pages.reading import text_at
from tournaments.actions import create_tournament

pytestmark = pytest.mark.django_db


def test_a_backgammon_receipt_shows_each_factor_and_the_limit(client):
    ladder = make_ladder("backgammon")
    tournament = create_tournament(ladder, "Masters", day(0).date(), k=3, by=None)
    game = play(ladder, "Ann", "Bo", first=1, gammon=True, tournament_id=tournament.pk)
    text = text_at(client, game.get_absolute_url())
    for part in (
        "Rating before 1500.0 ±500 1500.0 ±500",
        "Chance to win 51% 49%",
        "First move, counted in the odds +13.9 −13.9",
        "Change from the result +236.4 −236.4",
        "Gammon × 1.46 × 1.46",
        "Masters, K × 3 × 3",
        "Limit −334.8 +334.8",
        "Rating after 2200.0 +700.0 800.0 −700.0",
        "Ann moved by 700, the most that one game allows.",
        "First meeting",
    ):
        assert part in text


def test_the_lowest_rating_is_explained(client):
    ladder = make_ladder("backgammon")
    starts = [StartingRating(player=create_player(name), rating=410) for name in "AB"]
    set_starting_ratings(ladder, starts, by=None)
    assert "B stopped at 400" in text_at(client, play(ladder, "A", "B").get_absolute_url())


def test_a_favourite_who_draws_is_told_why_they_lost_points(client):
    ladder = make_ladder()
    play(ladder, "A", "B")
    assert "and A was the favourite" in text_at(
        client, play(ladder, "B", "A", "draw").get_absolute_url()
    )


def test_a_mafia_receipt_shows_team_sizes_and_victims(client):
    roles = {"A": "doctor", "B": "citizen", "C": "boss", "M": "maniac"}
    game = submit_game(make_ladder("mafia"), mafia_game(roles, killed=["A"]), by=None)
    text = text_at(client, game.get_absolute_url())
    for part in (
        "+32.0 −32.0",
        "The maniac’s victims × 1.05",
        "Shared among ÷ 2 ÷ 1",
        "M was the maniac",
        "1500 1466−34",
    ):
        assert part in text


def test_a_4x_receipt_shows_the_formulas_values(client):
    races = {
        "A": ("winner", 900),
        "B": ("survivor", 90),
        "C": ("eliminated", 0),
        "D": ("eliminated", 0),
    }
    text = text_at(
        client, submit_game(make_ladder("galaxy"), conquest_game(races), by=None).get_absolute_url()
    )
    for part in ("(N) 4", "(S) 4.00", "(R) +1.38", "(L) 900", "1.00 1.23+0.23"):
        assert part in text


def test_a_game_says_that_it_is_unrated_corrected_or_void(client):
    game = play(make_ladder(), "A", "B", unrated="local")
    assert "Local game Why no rating moved" in text_at(client, game.get_absolute_url())
    correct_game(game, duel("A", "B"), by=None)
    assert "This game was corrected" in text_at(client, game.get_absolute_url())
    void_game(game, by=None)
    assert "This game is void" in text_at(client, game.get_absolute_url())


def test_the_rules_are_written_from_the_ladders_own_settings(client):
    make_ladder("word", start_rating=1200, first_win_rate=0.6, established_games=3)
    text = text_at(client, "/ladders/word/rules/")
    for part in (
        "starts at 1200",
        "wins 60% of games",
        "until 3 rated games",
        "Laureate 2300",
        "club’s own 1200",
    ):
        assert part in text
    assert "A gammon or" not in text


@pytest.mark.parametrize(
    ("preset", "second", "expected"),
    [
        ("word", "p2_1", "A beat B +162 −162"),
        ("backgammon", "p2_1", "B gammoned A −"),
        ("teams", "p2_2", "A drew with B 0 0"),
        ("mafia", "p2_1", "The mafia won −16 +16 Single omon 0 0"),
        ("galaxy", "p1_2", "B wins alone 0.00 +0.33"),
    ],
)
def test_the_calculator_shows_what_each_result_would_do(client, preset, second, expected):
    ladder = make_ladder(preset)
    create_player("A"), create_player("B")
    assert expected in text_at(client, f"/ladders/{preset}/rules/", p1_1="a", **{second: "b"})
    assert board(ladder) == {}


def test_the_calculator_refuses_an_impossible_game(client):
    make_ladder()
    create_player("A")
    assert "A is in this game twice" in text_at(client, "/ladders/duel/rules/", p1_1="A", p2_1="A")
