"""Brackets through their doors. `test_bracket_rules` has the arithmetic."""

import pytest
from django.utils import timezone

from ladder.models import Game
from tests.tournaments.builders import make_tournament

NAMES = ["Ann", "Bob", "Cy", "Di", "Eve", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit"]
CUP = "tournaments/cup/"


@pytest.fixture
def draw(ladder, api):
    """Draws a bracket whose seeds are in the order of the alphabet."""

    def draw(size=4, format="knockout", **details):
        today = timezone.localdate()
        cup = make_tournament(ladder, "Cup", NAMES[:size], today, format=format, **details)
        api.post(f"{CUP}rounds/", {"seeds": NAMES[:size]})
        return cup

    return draw


def unplayed(api):
    boards = api.everything(f"{CUP}boards/", unplayed="true")
    return sorted(f"{b['round_name']}: {b['first']['name']} {b['second']['name']}" for b in boards)


def win(api, winner, loser, **fields):
    return api.record(winner, loser, tournament="cup", **fields)


def places(api):
    return {row["player"]["name"]: row["place"] for row in api.get(f"{CUP}table/")["results"]}


def test_a_double_knockout_of_eleven_runs_by_api(api, draw):
    draw(11, "double_knockout")
    while boards := api.get(f"{CUP}boards/", unplayed="true")["results"]:
        assert not api.get(f"{CUP}table/")["is_finished"]
        for board in boards:
            winner, loser = sorted(board[side]["name"] for side in ("first", "second"))
            assert win(api, winner, loser)["round"] == board["round"]
    assert api.get(f"{CUP}table/")["is_finished"]
    assert places(api) == dict(zip(NAMES, [1, 2, 3, 4, 5, 5, 7, 7, 9, 9, 9], strict=True))
    assert Game.objects.count() == 20


def test_a_correction_seats_the_right_player_in_matches_to_come(api, draw):
    draw()
    first = win(api, "Ann", "Di")
    win(api, "Bob", "Cy")
    assert unplayed(api) == ["Final: Ann Bob"]
    api.patch(f"games/{first['id']}/", {"outcome": "side2"})
    assert unplayed(api) == ["Final: Di Bob"]
    api.delete(f"games/{first['id']}/")
    assert unplayed(api) == ["Semi-final: Ann Di"]


def test_a_correction_names_the_played_matches_that_it_would_reseat(api, draw):
    draw()
    first, _, final = win(api, "Ann", "Di"), win(api, "Bob", "Cy"), win(api, "Ann", "Bob")
    [error] = api.call(409, "PATCH", f"games/{first['id']}/", {"outcome": "side2"})["errors"]
    assert error["field"] == "confirm"
    assert f"Ann beat Bob (game {final['id']})" in error["message"]
    assert (places(api)["Ann"], unplayed(api)) == (1, [])

    api.patch(f"games/{first['id']}/", {"outcome": "side2", "confirm": True})
    assert unplayed(api) == ["Final: Di Bob"]
    assert Game.objects.counted().count() == 3
    win(api, "Di", "Bob")
    assert places(api) == {"Di": 1, "Bob": 2, "Ann": 3, "Cy": 3}
