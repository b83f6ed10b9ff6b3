import pytest

from desk.games import submit_game, submit_games
from ladder.actions.ladders import create_ladder
from tests.builders import conquest_game, day, duel, make_account, make_ladder, play
from tests.laureate.web.pages.reading import text_at

pytestmark = pytest.mark.django_db


@pytest.fixture
def ladder():
    ladder = make_ladder("word", established_games=1)
    play(ladder, "Åse", "Bo")
    play(ladder, "Bo", "Åse", at=day(40))
    return ladder


def test_home_shows_leaders_and_latest_games(client, ladder):
    text = text_at(client, "/")
    assert "1BBo1568 ±305 2ÅÅse1432" in text
    assert text.index("Bo beat Åse") < text.index("Åse beat Bo")


def test_an_empty_site_says_what_to_do(client):
    assert "sign in, or open the link" in text_at(client, "/")
    client.force_login(make_account("root", admin=True))
    assert "Set up the site" in text_at(client, "/")


def test_a_row_has_movement_tier_change_form_and_record(client, ladder):
    assert "1 ▲1 BBo Adept 1568 ±" in (text := text_at(client, "/ladders/word/"))
    assert "+230 LW 1–0–1" in text


def test_only_glicko_ladders_show_a_deviation(client):
    play(make_ladder("teams"), "A", "B")
    assert "±" not in text_at(client, "/ladders/teams/")


def test_as_of_shows_the_end_of_that_day(client, ladder):
    assert "1 ÅÅse Scholar 1662 ±290" in text_at(client, "/ladders/word/", as_of="2024-01-01")
    assert "No rated games by then" in text_at(client, "/ladders/word/", as_of="2023-12-31")


@pytest.mark.parametrize("date", ["soon", "0001-01-01", "9999-12-31", "2024-02-30"])
def test_a_bad_date_is_named_and_the_ladder_still_shown(client, ladder, date):
    text = text_at(client, "/ladders/word/", as_of=date)
    assert "As of: " in text
    assert "BBo" in text


def test_a_player_is_found_with_their_rank_on_whatever_page(client):
    ladder = make_ladder("teams")
    submit_games(ladder, [duel(f"W{n}", f"Löser {n}", k=1 + n / 100) for n in range(30)], by=None)
    assert "Löser 29" not in text_at(client, "/ladders/teams/").split("Latest games")[0]
    assert "60 L2Löser 29" in text_at(client, "/ladders/teams/", q="loser 29")
    followed = text_at(client, "/ladders/teams/", player="loser-29")
    assert "Page 2 of 2" in followed
    assert "Löser 29 is 60th" in followed


def test_switches_keep_the_other_choice(client):
    for language in ("English", "Dutch"):
        for board in ("Fixed", "Random"):
            create_ladder(
                f"{language}-{board}".lower(),
                "word",
                title="Words",
                language=language,
                board=board,
                by=None,
            )
    page = client.get("/ladders/english-random/").text
    assert '<a href="/ladders/dutch-random/">Dutch</a>' in page
    assert '<a href="/ladders/english-fixed/">Fixed</a>' in page


def test_games_in_progress_show_their_fields_strength(client):
    submit_game(make_ladder("galaxy"), conquest_game(dict.fromkeys("ABC", ("", None))), by=None)
    for address in ("/ladders/galaxy/", "/ladders/galaxy/games/"):
        assert "field strength 3.00" in text_at(client, address, in_progress=1)


def test_paging_through_games_at_one_time_shows_each_once(client):
    ladder = make_ladder()
    games = submit_games(ladder, [duel(f"W{n}", "L") for n in range(45)], by=None)
    assert f"?after={games[5].pk}" in client.get("/ladders/duel/games/").text
    older = text_at(client, "/ladders/duel/games/", after=games[5].pk)
    assert [word for word in older.split() if word.startswith("W")] == [
        "W4",
        "W3",
        "W2",
        "W1",
        "W0",
    ]
