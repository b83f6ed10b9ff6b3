"""A site with many ladders asks the database as often as one with few."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ladder.actions.starting_ratings import set_starting_ratings
from ladder.models import Game, StartingRating
from ladder.ratings import rankings
from tests.builders import day, make_ladder, play, player
from tests.laureate.web.pages.reading import text_at

pytestmark = pytest.mark.django_db

ADDRESSES = [
    "/",
    "/players/",
    "/players/ann/",
    "/players/ann/compare/",
    "/rivalries/ann/bo/",
    "/api/v1/games/",
    "/api/v1/games/?status=any",
    "/api/v1/games/?player=ann",
    "/api/v1/games/?player=ann&status=any",
    "/api/v1/games/?external_id=first",
    "/api/v1/rivalries/ann/bo/",
    "/api/v1/rivalries/ann/bo/games/",
]


def add_ladders(numbers):
    for number in numbers:
        ladder = make_ladder(slug=f"ladder-{number}")
        play(ladder, "Ann", "Bo", at=day(number % 4), external_id="first")
        play(ladder, "Bo", "Ann", at=day(number % 3))
        start = StartingRating(ladder=ladder, player=player("Ann"), rating=1600 + number)
        set_starting_ratings(ladder, [start], by=None)


def queries_for(client, address):
    """In a process that has just started, and then again."""
    rankings._known.clear()
    counts = []
    for _visit in range(2):
        with CaptureQueriesContext(connection) as queries:
            assert client.get(address).status_code == 200
        counts.append(len(queries))
    return counts


def test_queries_do_not_grow_with_the_ladders(client):
    add_ladders(range(3))
    few = {address: queries_for(client, address) for address in ADDRESSES}
    add_ladders(range(3, 10))
    assert {address: queries_for(client, address) for address in ADDRESSES} == few


@pytest.mark.parametrize("query", ["", "&player=ann"])
def test_paging_through_all_ladders_gives_each_game_once_and_in_order(client, query):
    add_ladders(range(6))
    found, address = [], f"/api/v1/games/?limit=2{query}"
    while address:
        page = client.get(address).json()
        found, address = found + page["results"], page["next"]
    assert [game["id"] for game in found] == [game.pk for game in Game.objects.newest_first()]
    assert not any(game["pending"] for game in found)
    assert "12 games since" in text_at(client, "/rivalries/ann/bo/")
