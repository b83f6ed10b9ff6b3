"""Tables for games in which any number of sides finish in an order."""

import pytest
from django.test import Client

from desk.games import submit_game
from ladder.actions.settings import change_settings
from tests.builders import make_ladder, placings_game
from tests.laureate.api.conftest import Api
from tests.tournaments.builders import make_tournament, rows, standings, tie_breaks
from tournaments.models import Tournament

pytestmark = pytest.mark.django_db


def play(cup, *sides, **columns):
    game = placings_game(*sides, tournament_id=cup.pk)
    for name, values in columns.items():
        for seat, value in zip(game.seats, values, strict=True):
            setattr(seat, name, value)
    submit_game(cup.ladder, game, by=None)


def test_a_game_is_worth_the_same_at_any_table_and_ties_share_points():
    cup = make_tournament(make_ladder("placings"), entrants=["Away"])
    play(cup, "A", "B", "C")
    play(cup, "D", "E", "F", "G", "H", place=[1, 2, 2, 4, 5])
    play(cup, ["I", "J"], "K", ["L", "M"])
    points = {name: row.points for name, row in rows(cup).items()}
    assert [points[name] for name in "ABC"] == [1, 0.5, 0]
    assert [points[name] for name in "DEFGH"] == [1, 0.625, 0.625, 0.25, 0]
    assert [points[name] for name in "IJKLM"] == [1, 1, 0.5, 0, 0]
    assert list(points)[-1] == "Away"
    assert tie_breaks(rows(cup)["A"]) == {"wins": 1, "fewer_games": 1, "mean_place": 1}


def test_total_score_goes_the_ladders_way_and_nobody_gains_by_staying_away():
    ladder = make_ladder("placings")
    cup = make_tournament(ladder, entrants=["Away"], tie_breaks=["total_score", "sides_beaten"])
    play(cup, "A", "B", "C", score=[30, 20, 10])
    play(cup, "D", "E", "F", score=[60, 50, 40])
    assert list(rows(cup)) == ["D", "A", "E", "B", "F", "C", "Away"]
    change_settings(ladder, {"lower_score_wins": True}, by=None)
    cup = Tournament.objects.get()
    assert list(rows(cup)) == ["A", "D", "B", "E", "C", "F", "Away"]
    assert tie_breaks(rows(cup)["A"]) == {"total_score": 30, "sides_beaten": 2}


def test_the_page_the_api_and_the_download_agree(client):
    cup = make_tournament(make_ladder("placings"), entrants=["Away"])
    assert client.get(cup.get_absolute_url()).status_code == 200
    play(cup, "A", "B", "C", "D", place=[4, 3, 2, 1], score=[1, 2, 3, 4])
    assert standings(cup)[1] == (2, "C", pytest.approx(2 / 3))
    page = client.get(cup.get_absolute_url()).text
    assert "<b>0.67</b>" in page
    assert "even steps" in page
    assert page.index("1.&nbsp;D") < page.index("4.&nbsp;A")
    table = Api(Client(), None).get(f"tournaments/{cup.slug}/table/")["results"]
    means = {row["player"]["name"]: row["tie_breaks"]["mean_place"] for row in table}
    assert means == {"D": 1, "C": 2, "B": 3, "A": 4, "Away": None}
    assert b"2,C,0.666667," in client.get(f"/tournaments/{cup.slug}/table.csv").getvalue()
