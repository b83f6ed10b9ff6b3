import re
from datetime import timedelta

import pytest
import segno
from django.utils import timezone

from ladder.actions.seasons import add_season, plan_seasons
from players.models import Club
from tests.builders import make_account, make_ladder, play
from tests.laureate.web.members.visitors import signed_in, words
from tests.tournaments.builders import finish_round, make_tournament
from tournaments.round_actions import pair_round

SCREEN = "/ladders/word/screen/"


def version(page):
    return re.search('data-version="(.*?)"', page.text)[1]


@pytest.fixture
def ladder(db):
    return make_ladder("word", established_games=0)


def test_a_poll_costs_next_to_nothing_until_there_is_a_result(
    client, ladder, django_assert_max_num_queries
):
    showing = {"showing": version(client.get(SCREEN))}
    with django_assert_max_num_queries(2):  # The club, and the version.
        assert client.get(SCREEN, showing).status_code == 204
    play(ladder, "<Ann>", "Bo", at=timezone.now())
    first = client.get(SCREEN, showing)
    assert "&lt;Ann&gt; beat Bo" in first.text
    with django_assert_max_num_queries(6):
        assert client.get(SCREEN, showing).text == first.text
    assert client.get(SCREEN, {"showing": version(first)}).status_code == 204


def test_a_members_only_club_closes_screens_that_are_open_too(client, ladder):
    showing = {"showing": version(client.get(SCREEN))}
    Club(members_only=True).save()
    for query in ({}, showing, {"showing": "old"}):
        assert client.get(SCREEN, query).url.startswith("/accounts/login/")
    assert signed_in(make_account("ann")).get(SCREEN).status_code == 200


def test_a_ladders_screen_has_the_table_that_its_leaderboard_opens_with(client, ladder):
    play(ladder, "Old", "Older", at=timezone.now() - timedelta(days=2))
    play(ladder, "Ann", "Bo", at=timezone.now())
    today = timezone.localdate()
    add_season(ladder, name="Spring", first_day=today, last_day=today, min_games=0, by=None)
    for _choice in range(2):
        ladder.refresh_from_db()
        opens_first = not ladder.opens_on_season
        plan_seasons(ladder, opens_first=opens_first, by=None)
        standings = words(client.get(SCREEN)).split("Latest results")[0]
        assert ("Spring" in standings) == opens_first
        assert ("Older" in standings) != opens_first


def test_a_tournaments_screen_has_its_boards_its_table_and_a_code_for_reporting(client, ladder):
    cup = make_tournament(ladder, "Cup", ["Ann", "Bo"], timezone.localdate(), format="round_robin")
    pair_round(cup, 1, by=None)
    page = client.get("/tournaments/cup/screen/")
    assert re.search("Now playing Round 1 1 ?(Ann.*Bo|Bo.*Ann)", words(page))
    code = segno.make_qr("http://testserver/tournaments/cup/play/")
    assert code.svg_data_uri(light="#fff", omitsize=True) in page.text.replace("&#x27;", "'")
    (game,) = finish_round(cup, 1)
    shown = words(client.get("/tournaments/cup/screen/"))
    assert game.headline in shown
    assert "Now playing" not in shown


def test_a_knockouts_screen_has_its_bracket_and_then_its_champion(client, ladder):
    cup = make_tournament(ladder, "Cup", ["Ann", "Bo"], timezone.localdate(), format="knockout")
    pair_round(cup, 1, by=None)
    assert "bracket-section" in client.get("/tournaments/cup/screen/").text
    assert "chance to win" not in client.get("/tournaments/cup/screen/").text
    assert "chance to win the event 50%" in words(client.get("/tournaments/cup/"))
    finish_round(cup, 1)
    assert "Champion: Ann" in words(client.get("/tournaments/cup/screen/"))


def test_a_large_bracket_gives_its_room_to_the_boards_while_they_are_many(client, ladder):
    names = [f"Player {number}" for number in range(64)]
    cup = make_tournament(ladder, "Cup", names, timezone.localdate(), format="knockout")
    assert "Scan to check in" in client.get("/tournaments/cup/screen/").text
    pair_round(cup, 1, by=None)
    for page in ("/tournaments/cup/screen/", "/tournaments/cup/"):
        assert "bracket-section" not in client.get(page).text
    assert 'class="card wide" id="boards"' in client.get("/tournaments/cup/screen/").text


@pytest.mark.browser
def test_the_screen_turns_its_pages_and_catches_up_after_the_network_returns(page, ladder):
    for number in range(12):
        play(ladder, f"Winner {number}", f"Loser {number}", at=timezone.now())
    page.clock.install()
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(SCREEN)
    page.locator("#standings", has_text="1 / 2").wait_for()
    page.context.set_offline(True)
    page.clock.run_for(8000)
    page.locator("#standings", has_text="2 / 2").wait_for()
    page.locator(".offline").wait_for()
    play(ladder, "Ann", "Bo", at=timezone.now())
    page.context.set_offline(False)
    page.clock.run_for(3000)
    page.get_by_text("Ann beat Bo").wait_for()
    page.locator(".offline").wait_for(state="hidden")
