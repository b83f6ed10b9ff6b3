import csv
import json
import re
from datetime import UTC, date, datetime
from io import StringIO

import pytest
import time_machine
from django.core.management import CommandError, call_command

from desk.games import submit_game
from ladder.actions.seasons import add_season, change_season, plan_seasons
from tests.builders import day, make_account, make_ladder, placings_game, play
from tests.laureate.api.conftest import Api, key_for_every_ladder, names
from tests.laureate.web.pages.reading import text_at

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(datetime(2024, 2, 20, 12, tzinfo=UTC)):
        yield


@pytest.fixture
def ladder():
    """Ann won January. February is running, with one game."""
    ladder = make_ladder(established_games=0)
    add_season(ladder, first_day=date(2024, 1, 1), repeat=1, min_games=2, by=None)
    play(ladder, "Ann", "Bo", at=day(1))
    play(ladder, "Ann", "Di", at=day(2))
    play(ladder, "Cy", "Bo", at=day(40))
    return ladder


def listed(client, address="/ladders/duel/", **query):
    row_heading = r'<th scope="row"><a class="person".*?</span><span>(.*?)</span>'
    return re.findall(row_heading, client.get(address, query).text)


def test_the_leaderboard_opens_as_chosen_and_switches(ladder, client):
    assert len(listed(client)) == 4
    plan_seasons(ladder, opens_first=True, by=None)
    assert listed(client) == listed(client, season="current") == ["Cy", "Bo"]
    assert listed(client, season="january-2024") == ["Ann", "Di", "Bo"]
    assert len(listed(client, season="all")) == len(listed(client, player="ann")) == 4
    assert listed(client, season="january-2024", as_of="2024-01-02") == ["Ann", "Bo"]
    assert 'name="season" value="february-2024"' in client.get("/ladders/duel/").text
    assert client.get("/ladders/duel/", {"season": "1999"}).status_code == 404


def test_a_player_is_told_the_days_left_and_the_games_still_needed(ladder, client):
    for name, needed in [("Cy", "1 more rated game for"), ("Ann", "2 more rated games for")]:
        client.force_login(make_account(name.lower(), plays_as=name))
        page = text_at(client, "/ladders/duel/", season="february-2024")
        assert "10 days left" in page
        assert f"You need {needed}" in page
    assert "You need" not in text_at(client, "/ladders/duel/", season="january-2024")


def test_an_ended_season_shows_its_medals_and_leads_to_ones_own_review(ladder, client):
    client.force_login(make_account("ann", plays_as="Ann"))
    page = client.get("/ladders/duel/", {"season": "january-2024"}).text
    assert page.count('class="medal') == 1
    assert "/players/ann/seasons/duel/january-2024/" in page
    change_season(ladder, "february-2024", {"min_games": 1}, by=None)
    assert 'class="medal' not in client.get("/ladders/duel/", {"season": "current"}).text


def test_a_ladder_without_seasons_shows_none(client):
    game = play(make_ladder(), "Ann", "Bo")
    for address in ("/ladders/duel/", "/players/ann/", game.get_absolute_url()):
        assert "season" not in text_at(client, address).lower()


def test_a_receipt_has_the_seasons_change_beside_the_lifetime_one(ladder, client):
    change_season(ladder, "february-2024", {"carry": 0}, by=None)
    game = ladder.games.latest("pk")
    play(ladder, "Bo", "Cy", at=game.played_at)
    assert "February 2024: season rating 1662 +162 1338 −162" in text_at(
        client, f"/games/{game.pk}/"
    )
    moves = Api(client).get(f"games/{game.pk + 1}/receipt/")["season_moves"]
    assert [round(move["score_before"]) for move in moves] == [1338, 1662]


def test_a_receipt_counts_points_where_they_rank_the_season(client):
    ladder = make_ladder("placings")
    add_season(ladder, first_day=date(2024, 1, 1), repeat=12, ranked_by="points", by=None)
    for number in (1, 2):
        game = submit_game(ladder, placings_game("Ann", "Bo", "Cy", at=day(number)), by=None)
    lines = client.get(game.get_absolute_url()).context["lines"]
    shown = [(line.in_season.shown_after, str(line.in_season)) for line in lines]
    assert shown == [("2", "+1"), ("1", "+0.5"), ("0", "0")]


def test_a_profile_lists_each_season_with_its_finish_and_peak(ladder, client):
    assert "Peak January 2024 1st of 1 1750" in text_at(client, "/players/ann/")
    assert "February 2024 so far 1 of 2 games" in text_at(client, "/players/bo/")


def test_downloads_embeds_and_the_command_take_a_season(ladder, client):
    change_season(ladder, "january-2024", {"ranked_by": "points"}, by=None)
    january = {"season": "january-2024"}

    def download(name):
        reply = client.get(f"/ladders/duel/{name}.csv", january)
        assert f"duel-january-2024-{name}.csv" in reply["Content-Disposition"]
        return list(csv.DictReader(reply.getvalue().decode("utf-8-sig").splitlines()))

    points = {row["player"]: float(row["points"]) for row in download("leaderboard")}
    assert points == {"Ann": 2, "Bo": 0, "Di": 0}
    assert [row["player2"] for row in download("games")] == ["Bo", "Di"]
    assert "Points Games 1 Ann 2 2" in text_at(client, "/ladders/duel/embed/", **january)
    assert "season=current" in client.get("/ladders/duel/share/?season=current").context["frame"]

    call_command("leaderboard", "duel", "--format=json", **january, stdout=(out := StringIO()))
    assert {row["player"]: row["points"] for row in json.loads(out.getvalue())} == points
    with pytest.raises(CommandError, match="The latest are: january-2024, february-2024"):
        call_command("leaderboard", "duel", season="may")


def test_the_api_adds_lists_changes_and_removes_seasons(ladder, client):
    api, seasons = Api(client, key_for_every_ladder()), "ladders/duel/seasons/"
    play(ladder, "Di", "Ann", at=day(-10))
    body = {"name": "All", "first_day": "2023-01-01", "last_day": "2023-12-31", "carry": 0}
    assert Api(client).refusal("POST", seasons, body, status=401) is None
    assert api.post(seasons, body | {"min_games": 1}).items() >= (body | {"slug": "all-2"}).items()
    assert api.refusal("POST", seasons, body) == "first_day"
    assert [each["slug"] for each in api.everything(seasons, limit=2)] == [
        "all-2",
        "january-2024",
        "february-2024",
    ]
    table = api.everything("ladders/duel/leaderboard/", season="all-2", limit=1)
    assert [(row["rank"], round(row["rating"])) for row in table] == [(1, 1662), (2, 1338)]

    plan = {"repeat": "never", "opens_first": True}
    assert api.patch(seasons, plan) == api.patch(seasons, plan) == plan
    assert api.get("ladders/duel/leaderboard/")["count"] == 4
    assert api.patch(f"{seasons}current/", {"min_games": 3})["slug"] == "february-2024"
    rows = api.get("ladders/duel/leaderboard/", season="current")["results"]
    assert (names(rows), rows[0]["games_needed"]) == (["Cy", "Bo"], 2)

    api.delete(f"{seasons}all-2/")
    assert api.refusal("GET", "ladders/duel/leaderboard/", status=404, season="all-2") == "season"
    assert api.get("changes/")["results"][-1]["action"] == "season.removed"
    make_ladder("mafia")
    api.post("ladders/mafia/seasons/", body, status=403)
