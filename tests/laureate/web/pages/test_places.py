import pytest

from desk.games import submit_game
from tests.builders import day, make_ladder, placings_game
from tests.laureate.web.pages.reading import text_at

pytestmark = pytest.mark.django_db


def test_a_profile_shows_places_partners_and_picks_of_the_same_games(client):
    ladder = make_ladder("placings")
    for at, sides in enumerate([("Ann", "Bo", "Cy"), ("Cy", "Di", ["Ann", "Bo"])]):
        game = placings_game(*sides, at=day(at))
        for seat in game.seats:
            seat.pick = "Cats" if seat.label == "Ann" else ""
        submit_game(ladder, game, by=None)
    text = text_at(client, "/players/ann/")
    for part in ("First places 1 of 2", "1st 1 2nd 0 3rd 1", "Bo 1 0 of 1", "Cats 2 1 of 2"):
        assert part in text
    assert "Firsts" in text_at(client, "/ladders/placings/", all=1)
    assert client.get("/api/v1/players/ann/places/?ladder=placings").json() == {
        "average": 2,
        "results": [{"place": 1, "games": 1}, {"place": 3, "games": 1}],
    }


def test_the_lower_places_of_a_large_field_go_together(client):
    race = placings_game(*(f"Runner {place}" for place in range(1, 201)))
    submit_game(make_ladder("placings"), race, by=None)
    text = text_at(client, "/players/runner-200/")
    assert "3rd 0 4th–5th 0 6th–10th 0" in text
    assert "101st–200th 1" in text
