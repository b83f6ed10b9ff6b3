import io
from datetime import date

import pytest
from PIL import Image

from desk.erasing import erase_player
from desk.games import submit_games
from desk.merging import merge_players
from desk.tasks import sweep_honours
from ladder.actions.corrections import correct_game, void_game
from ladder.actions.seasons import add_season, begin_due_seasons, change_season, remove_season
from ladder.actions.undoing import undo
from ladder.events.titles import entries_for
from ladder.models import Change, Ladder
from ladder.replay import scheduling, storage
from players.models import Club
from tests.builders import (
    day,
    duel,
    find_or_create_name,
    make_ladder,
    placings_game,
    play,
    player,
    work,
)
from tests.desk.exports.test_whole_site import empty_the_site, run
from tests.laureate.web.pages.reading import text_at

REVIEW = "/players/ann/seasons/duel/january-2024/"
ENDED, CHANGED = "season.ended", "season.champion_changed"


def monthly(ladder, first_day=date(2024, 1, 1)):
    return add_season(ladder, first_day=first_day, repeat=1, min_games=1, by=None)


@pytest.fixture
def news(public):
    def news():
        sweep_honours()
        entries = public.get("changes/", limit=500)["results"]
        return [
            (entry["action"], entry["season"], *(each["name"] for each in entry["players"]))
            for entry in entries
            if entry["action"] in (ENDED, CHANGED)
        ]

    return news


@pytest.fixture
def january(ladder, time_machine):
    """A running season, and the game by which Ann leads it."""
    time_machine.move_to(day(10))
    monthly(ladder)
    return play(ladder, "Ann", "Bo", at=day(5))


def test_a_season_gives_honours_once_it_has_ended(january, public, client, time_machine):
    assert public.get("ladders/duel/honours/")["results"] == []
    time_machine.move_to(day(31))
    lines = public.get("ladders/duel/honours/", kind="season")["results"]
    assert [(line["slug"], line["player"]["name"]) for line in lines] == [
        ("january-2024", "Ann"),
        ("january-2024", "Bo"),
    ]
    assert public.get("ladders/duel/honours/", kind="tournament")["results"] == []
    assert "2nd January 2024" in text_at(client, "/players/bo/")
    assert REVIEW in client.get("/players/ann/").text


def test_each_end_is_in_the_feed_once_however_long_the_site_was_down(january, news, time_machine):
    assert news() == []
    time_machine.move_to(day(70))
    begin_due_seasons()
    assert news() == news() == [(ENDED, "january-2024", "Ann"), (ENDED, "february-2024")]


def test_an_archived_ladders_empty_seasons_are_no_news(january, ladder, news, time_machine):
    Ladder.objects.update(is_archived=True)
    time_machine.move_to(day(100))
    begin_due_seasons()
    assert news() == [(ENDED, "january-2024", "Ann")]


def test_a_season_ends_at_the_clubs_midnight(ladder, news, time_machine):
    Club.objects.create(time_zone="America/Denver")
    time_machine.move_to(day(31).replace(hour=6, minute=59))
    monthly(ladder)
    assert news() == []
    time_machine.move_to(day(31).replace(hour=7, minute=1))
    assert news() == [(ENDED, "january-2024")]


def test_a_correction_that_changes_the_champion_is_news_once(january, ladder, news, time_machine):
    time_machine.move_to(day(31))
    ended = news()
    play(ladder, "Ann", "Cy", at=day(6))
    merge_players(player("Ann"), find_or_create_name("Anna").player, by=None)
    assert news() == ended
    correct_game(january, duel("Bo", "Anna", at=day(7)), by=None)
    assert news() == news() == [*ended, (CHANGED, "january-2024", "Bo")]
    [entry] = entries_for(Change.objects.filter(action=CHANGED))
    assert entry.title == "January 2024 is now won by Bo, in place of Anna"


@pytest.mark.parametrize("is_long", [False, True])
def test_seasons_laid_over_old_history_are_no_news_but_a_correction_is(
    ladder, news, time_machine, monkeypatch, is_long
):
    time_machine.move_to(day(1830))
    games = submit_games(ladder, [duel("Ann", "Bo", at=day(n * 61)) for n in range(30)], by=None)
    if is_long:
        monkeypatch.setattr(scheduling, "MOST_SEATS_IN_A_REQUEST", 0)
    monthly(ladder)
    if is_long:
        assert news() == []
        work()
        assert news() == []
    correct_game(games[0], duel("Bo", "Ann"), by=None)
    work()
    assert news() == [(CHANGED, "january-2024", "Bo")]


def test_old_history_brought_in_under_seasons_is_no_news(ladder, news, time_machine):
    time_machine.move_to(day(400))
    monthly(ladder)
    games = submit_games(ladder, [duel("Ann", "Bo", at=day(n * 31)) for n in range(12)], by=None)
    assert news() == []
    void_game(games[0], by=None)
    assert news() == [(CHANGED, "january-2024")]


def test_removing_a_season_and_undoing_that_repeats_nothing(january, ladder, news, time_machine):
    time_machine.move_to(day(31))
    ended = news()
    removal = remove_season(ladder, "january-2024", by=None)
    sweep_honours()
    undo(removal, by=None)
    assert news() == ended == [(ENDED, "january-2024", "Ann")]


def test_a_season_that_is_cut_short_ends_in_the_feed(january, ladder, news):
    change_season(ladder, "january-2024", {"last_day": "2024-01-08"}, by=None)
    assert news() == [(ENDED, "january-2024", "Ann")]


def test_a_site_that_moves_does_not_say_it_again(
    transactional_db, january, news, time_machine, tmp_path
):
    time_machine.move_to(day(31))
    ended = news()
    run("export_site", tmp_path / "site")
    empty_the_site()
    run("import_site", tmp_path / "site")
    assert news() == ended == [(ENDED, "january-2024", "Ann")]


@pytest.fixture
def reviewed(ladder, time_machine):
    time_machine.move_to(day(40))
    monthly(ladder)
    games = ["Star Bo", "Ann Bo", "Ann Bo", "Ann Bo", "Ann Star", "Cy Ann", "Ann Cy"]
    played = [play(ladder, *names.split(), at=day(n)) for n, names in enumerate(games)]
    play(ladder, "Star", "Cy", at=day(32))
    play(ladder, "Ann", "Star", at=day(33))
    return played


def test_a_review_has_the_climb_the_best_win_and_the_closest_rival(reviewed, public, client):
    review = public.get("players/ann/review/", ladder="duel", season="january-2024")
    win, rival = review["best_win"], review["closest_rival"]
    before = public.get(f"games/{reviewed[-1].pk}/")["seats"][1]["rating_before"]
    assert (review["rating_before"], review["wins"], review["losses"]) == (1500, 5, 1)
    assert (win["opponent"]["name"], win["game"], win["rating"]) == ("Cy", reviewed[-1].pk, before)
    assert (rival["opponent"]["name"], rival["wins"], rival["losses"]) == ("Cy", 1, 1)
    page = text_at(client, REVIEW)
    assert "January 2024 in review" in page
    assert f"Climb +{review['rating_after'] - 1500:.0f}" in page
    assert "February 2024 so far" in text_at(client, REVIEW.replace("january", "february"))
    assert client.get("/players/bo/seasons/duel/february-2024/").status_code == 404


def test_a_review_of_games_with_places_says_that_it_counts_firsts(db, client, time_machine):
    time_machine.move_to(day(40))
    monthly(ladder := make_ladder("placings"))
    tables = [("Ann", "Bo", "Cy"), ("Bo", "Ann", "Cy")]
    games = [placings_game(*names, at=day(n)) for n, names in enumerate(tables, 1)]
    submit_games(ladder, games, by=None)
    assert "Firsts: 1 of 2" in text_at(client, REVIEW.replace("duel", "placings"))


def test_an_erased_players_initials_are_in_the_readers_language(reviewed, client):
    erase_player(ann := player("Ann"), by=None)
    ann.refresh_from_db()
    page = client.get(ann.get_absolute_url(), headers={"Accept-Language": "ru"}).text
    assert ">БИ</span>" in page


def test_where_the_lifetime_gain_ranks_a_season_the_climb_is_that_gain(reviewed, ladder, public):
    change_season(ladder, "february-2024", {"ranked_by": "gain"}, by=None)
    review = public.get("players/ann/review/", ladder="duel", season="current")
    latest, earlier = public.get("players/ann/history/", ladder="duel", limit=2)["results"]
    assert (review["rating_before"], review["rating_after"]) == (
        earlier["rating"],
        latest["rating"],
    )


def test_a_review_counts_only_rated_games_and_shows_points_that_rank(reviewed, ladder, client):
    for outcome in ("side1", "side2") * 3:
        play(ladder, "Ann", "Friend", outcome, at=day(9), unrated="marked")
    change_season(ladder, "january-2024", {"ranked_by": "points"}, by=None)
    page = text_at(client, REVIEW)
    assert "Points5" in page.replace(" ", "")
    assert "Friend" not in page
    assert "February 2024 so far" in text_at(client, REVIEW.replace("january-2024", "current"))


def test_a_review_waits_for_a_season_that_has_moved(reviewed, ladder, client, monkeypatch):
    monkeypatch.setattr(storage, "CHUNK_ENTRIES", 2)
    monkeypatch.setattr(scheduling, "MOST_SEATS_IN_A_REQUEST", 0)
    scheduling.recalculate(ladder)
    days = {"first_day": "2023-01-01", "last_day": "2023-01-31"}
    change_season(ladder, "february-2024", days, by=None)
    assert client.get(REVIEW.replace("january", "february")).status_code == 404


def test_the_picture_follows_an_erasure_and_is_closed_with_the_site(reviewed, client):
    assert f'og:image" content="http://testserver{REVIEW}card.png' in client.get(REVIEW).text
    before = client.get(f"{REVIEW}card.png").content
    assert Image.open(io.BytesIO(before)).size == (1200, 630)
    erase_player(player("Cy"), by=None)
    assert client.get(f"{REVIEW}card.png").content != before
    Club.objects.create(members_only=True)
    for address in (REVIEW, f"{REVIEW}card.png", "/ladders/duel/honours/"):
        assert client.get(address).url.startswith("/accounts/login/")
