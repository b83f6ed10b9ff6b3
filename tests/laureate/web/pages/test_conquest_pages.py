from datetime import UTC, datetime

import pytest
import time_machine

from desk.games import hand_over_race, submit_game
from ladder.actions.corrections import void_game
from ladder.models import Game
from ladder.presets import PRESETS
from players.models import Club
from tests.builders import conquest_game, day, make_account, make_ladder, play, player, seat
from tests.laureate.api.conftest import Api, key_for_every_ladder
from tests.laureate.web.pages.reading import text_at
from tests.laureate.web.results.sending import seats, send

pytestmark = pytest.mark.django_db

RACES = {"A": ("winner", 900), "B": ("survivor", 90)} | dict.fromkeys("CD", ("eliminated", 0))
MORNING, NOON = (datetime(2024, 6, 1, hour, 30, 20, tzinfo=UTC) for hour in (8, 12))


@pytest.fixture
def galaxy(client):
    ladder = make_ladder("galaxy")
    client.force_login(make_account("olga", organises=[ladder]))
    return ladder


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("first", ["", "A"])
def test_the_calculator_asks_for_players(client, preset, first):
    make_ladder(preset), seat("A")
    page = client.get(f"/ladders/{preset}/rules/", {"p1_1": first, "k": 1})
    assert page.context["form"].errors


def test_a_receipt_shows_what_each_race_brought_and_each_survivor_gained(client, galaxy):
    submit_game(galaxy, conquest_game(RACES), by=None)
    submit_game(galaxy, conquest_game(RACES, at=day(5)), by=None)
    game = submit_game(galaxy, conquest_game(RACES, at=day(9), started_at=day(2)), by=None)
    text = text_at(client, game.get_absolute_url())
    assert "Rating at sign-up ÷ 1.40, at least 1 A 2.38 1.70 B 1.23 1.00 C 1.00 1.00" in text
    assert "(S) 4.70" in text
    # (3 / 4 / √1.70 − 1/4) · 0.23 · √4 · 4.70 / 4 · 10 is 1.76.
    assert "(B) +1.76 B survived: B × 90 ÷ 900 +0.18" in text
    working = Api(client).get(f"games/{game.pk}/receipt/")["working"]
    assert {each["key"]: each["values"][0] for each in working["seat_factors"]} == pytest.approx(
        {"signup_rating": 2.38, "strength": 1.70}, abs=0.005
    )


def test_a_rivalrys_rows_say_who_won_the_meeting(client, galaxy):
    submit_game(galaxy, conquest_game(RACES), by=None)
    for pair, letter in (("b/c", "W"), ("c/b", "L")):
        text = text_at(client, f"/rivalries/{pair}/")
        assert f"Rating {letter} A won among 4 races B (Survivor) beat C (Eliminated)" in text


def test_the_card_of_all_ladders_names_the_ladder_of_its_ratings(client, galaxy, monkeypatch):
    submit_game(galaxy, conquest_game(RACES), by=None)
    word = make_ladder("word")
    play(word, "A", "B"), play(word, "A", "B")
    assert f"Ratings and odds: {word}" in text_at(client, "/rivalries/a/b/")
    assert f"Ratings: {galaxy}" in text_at(client, "/rivalries/a/b/", ladder="galaxy")
    monkeypatch.setattr("laureate.web.sharing.views.draw", lambda card: card.source)
    assert client.get("/rivalries/a/b/card.png").text.endswith(f"Ratings and odds: {word}")
    reply = Api(client).get("rivalries/a/b/")
    assert (reply["ladder"], reply["ladder_name"]) == ("word", str(word))
    assert reply["games_by_ladder"] == {"word": 2, "galaxy": 1}


def test_the_entry_page_does_not_call_a_void_game_saved(client, galaxy):
    game = submit_game(galaxy, conquest_game(dict.fromkeys("AB", ("", None))), by=None)
    void_game(game, by=None)
    text = text_at(client, "/ladders/galaxy/enter/", saved=game.pk)
    assert "Void: 2 races at play" in text
    assert "Saved" not in text
    assert "Ratings change when" not in text


def finish_by_form(client, game, when):
    date, _, time = when.partition("T")
    typed = seats(fate=["winner"], population=[9]) | {"played_at_day": date, "played_at_time": time}
    send(client.get(f"/games/{game.pk}/edit/"), typed)


def finish_by_api(client, game, when):
    races = [{"player": seat.player.name} for seat in Game.objects.get().lineup]
    races[0] |= {"fate": "winner", "population": 9}
    body = {"played_at": when, "seats": races}
    Api(client, key_for_every_ladder()).send("PATCH", f"games/{game.pk}/", body)


@pytest.mark.parametrize("finish", [finish_by_form, finish_by_api])
@pytest.mark.parametrize(
    ("is_handed_over", "when", "ends"),
    [
        (False, "2024-06-01", MORNING),
        (False, "2024-06-01T10:30", MORNING),
        (True, "2024-06-01", NOON),
        (False, "2024-06-01T09:00", None),
        (False, "2024-05-31", None),
    ],
)
@time_machine.travel(NOON, tick=False)
def test_a_game_can_end_on_the_day_of_its_start(client, galaxy, finish, is_handed_over, when, ends):
    client.force_login(galaxy.organisers.get())
    Club.objects.create(time_zone="Europe/Oslo")
    game = submit_game(galaxy, conquest_game(dict.fromkeys("AB", ("", None)), MORNING), by=None)
    if is_handed_over:
        hand_over_race(game, player("B"), seat("C"), 3, by=None)
    finish(client, game, when)
    game = Game.objects.get()
    assert (game.played_at if game.outcome else None) == ends
    assert [seat.fate for seat in game.lineup] == (["winner", "eliminated"] if ends else ["", ""])
