import importlib

import pytest
import time_machine
from django.apps import apps
from python_calamine import CalamineWorkbook

from desk.games import submit_games
from desk.merging import merge_players
from ladder.actions.ladders import create_ladder
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.actions.undoing import undo
from ladder.models import StartingRating
from players.enrolment import create_player
from tests.builders import assert_fresh, board, day, duel, find_or_create_name, make_ladder, play
from tests.laureate.web.pages.reading import text_at

pytestmark = pytest.mark.django_db


@pytest.fixture
def ladder():
    ladder = make_ladder("teams")
    play(ladder, "Ann", "Bo")
    play(ladder, "Cy", "Ann", at=day(40))
    return ladder


def give(ladder, name, rating, on):
    with time_machine.travel(day(on), tick=False):
        start = StartingRating(player=find_or_create_name(name).player, rating=rating)
        return set_starting_ratings(ladder, [start], by=None)


def test_downloads_are_of_the_day_shown(client, ladder, tmp_path):
    page = client.get("/ladders/teams/?as_of=2024-01-05&page=1").text
    assert "leaderboard.csv?as_of=2024-01-05" in page
    assert "leaderboard.xlsx?as_of=2024-01-05" in page
    sheet = client.get("/ladders/teams/leaderboard.csv?as_of=2024-01-05")
    assert "teams-leaderboard-2024-01-05.csv" in sheet["Content-Disposition"]
    assert [row[:6] for row in sheet.getvalue().decode().split()[1:]] == ["1,Ann,", "2,Bo,1"]
    book = tmp_path / "past.xlsx"
    book.write_bytes(client.get("/ladders/teams/leaderboard.xlsx?as_of=2024-01-05").getvalue())
    rows = CalamineWorkbook.from_path(book).get_sheet_by_index(0).to_python()
    assert [row[1] for row in rows] == ["player", "Ann", "Bo"]


def test_a_download_of_no_such_day_leads_to_the_error(client, ladder):
    page = client.get("/ladders/teams/leaderboard.csv?as_of=soon", follow=True)
    assert "As of: Enter a valid date" in page.text


def test_a_starting_rating_ranks_from_when_it_was_given_or_first_played_on(client, ladder):
    give(ladder, "Di", 1900, on=50)
    give(ladder, "Cy", 1800, on=50)
    assert "No rated games by then" in text_at(client, "/ladders/teams/", as_of="2020-01-01")
    assert list(board(ladder, as_of=day(39))) == ["Ann", "Bo"]
    assert list(board(ladder, as_of=day(49))) == ["Cy", "Ann", "Bo"]
    assert list(board(ladder, as_of=day(50))) == list(board(ladder)) == ["Di", "Cy", "Ann", "Bo"]
    assert board(ladder, as_of=day(49))["Ann"].earlier_rank == 1


def test_a_starting_rating_keeps_its_date_through_corrections_and_undos(ladder):
    give(ladder, "Di", 1900, on=50)
    give(ladder, "Di", 1950, on=60)
    di = ladder.starts.get().player
    undo(set_starting_ratings(ladder, remove=[di], by=None), by=None)
    undo(merge_players(di, create_player("Diana"), by=None), by=None)
    assert ladder.starts.get().given_at == day(50)
    assert board(ladder, as_of=day(50))["Di"].rating == 1950


def test_older_starting_ratings_take_their_dates_from_the_log(ladder):
    give(ladder, "Di", 1900, on=50)
    give(ladder, "Di", 1950, on=60)
    give(ladder, "Ed", 1400, on=70)
    merge_players(find_or_create_name("Ed").player, create_player("Edward"), by=None)
    ladder.starts.update(given_at=day(999))
    importlib.import_module("ladder.migrations.0004_start_dates").date_from_log(apps, None)
    assert dict(ladder.starts.values_list("player__name", "given_at")) == {
        "Di": day(50),
        "Edward": day(70),
    }


def test_a_peak_counts_only_a_starting_rating_that_was_set(client, ladder):
    assert board(ladder)["Bo"].peak == 1484
    give(ladder, "Bo", 1900, on=50)
    give(ladder, "Cy", 1000, on=50)
    assert "Peak 1900" in text_at(client, "/players/bo/")
    assert board(ladder, as_of=day(1))["Bo"].peak == 1900
    assert board(ladder)["Cy"].peak == board(ladder)["Cy"].rating > 1000
    assert_fresh()


def test_switches_and_forms_keep_the_filters(client):
    for language in ("English", "Dutch"):
        create_ladder(language.lower(), "word", title="Words", language=language, by=None)
    page = client.get("/ladders/english/?as_of=2024-01-05&all=1&q=an&page=3").text
    assert 'href="/ladders/dutch/?q=an&amp;as_of=2024-01-05&amp;all=1"' in page
    assert '<input type="hidden" name="all"' in page
    assert '<input type="hidden" name="in_progress"' in (
        client.get("/ladders/english/games/?in_progress").text
    )


def test_showing_idle_players_leads_to_the_first_of_them(client):
    ladder = make_ladder("teams")
    play(ladder, "Old", "Older")
    submit_games(ladder, [duel(f"W{n}", f"L{n}", at=day(400)) for n in range(30)], by=None)
    assert 'href="?all=1&amp;page=2#idle"' in client.get("/ladders/teams/").text
    page = client.get("/ladders/teams/?all=1&page=2").text
    assert page.index('id="idle"') < page.index("Older") < page.index("Hide idle players")
