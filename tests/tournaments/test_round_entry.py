"""A whole round's results on one screen."""

from datetime import UTC, datetime

import pytest
from django.utils import timezone

from ladder.models import Game
from laureate.web.tournaments.round_forms import MOST_ROWS
from players.models import Club, Player
from tests.builders import assert_fresh, day, make_account, make_ladder, play
from tests.laureate.web.results.sending import send
from tests.tournaments.builders import formset, make_tournament, rows
from tournaments.round_actions import pair_round

ENTER = "/tournaments/open/rounds/1/enter/"


def game(one, other, result="", **fields):
    return {"player1": one, "player2": other, "result": result, **fields}


def save(client, *filled, **fields):
    return client.post(ENTER, formset(*filled, **fields), follow=True).text


def headlines():
    return [game.headline for game in Game.objects.oldest_first()]


def test_a_paired_round_is_filled_in_and_may_be_saved_in_parts(organiser, swiss):
    pair_round(swiss, 1, by=None)
    screen = organiser.get(ENTER)
    second = screen.context["rows"][1].initial
    page = send(screen, {"row-0-score1": "390", "row-0-score2": "431"}).text
    assert headlines() == ["Cy beat Ann, 431–390"]
    assert list(Game.objects.values_list("tournament", "round", "first")) == [(swiss.pk, 1, 1)]
    assert "+162" in page
    assert [row.initial for row in organiser.get(ENTER).context["rows"]] == [second, {}]


def test_free_rows_take_every_kind_of_result_and_new_players(client, db):
    cup = make_tournament(make_ladder("backgammon"), "Open")
    client.force_login(make_account("root", admin=True))
    save(
        client,
        game("+ Ann", "+ Bob", "gammon2", first="2"),
        game("+ Cy", "+ Di", score1="3", score2="3"),
        game("+ Eve", "+ Fay", "forfeit1", first="1"),
        game("+ Gus", "+ Hal", "absent"),
        game("+ Ivy", "", "half_bye"),
    )
    assert headlines()[:2] == ["Bob gammoned Ann", "Cy drew with Di, 3–3"]
    scored = {name: row.points for name, row in rows(cup).items() if row.points}
    assert scored == {"Bob": 1, "Eve": 1, "Cy": 0.5, "Di": 0.5, "Ivy": 0.5}
    assert {name for name, row in rows(cup).items() if row.rating_change} == {"Ann", "Bob"}
    assert_fresh()


def test_a_double_click_stores_each_game_once(organiser, swiss):
    for _click in range(2):
        page = save(organiser, game("Ann", "Bob", "side1"), game("Cy", "Di", "draw"), once="a")
        assert "Saved results" in page
    assert len(headlines()) == 2


@pytest.mark.parametrize(
    ("entered", "question"),
    [
        (game("Bob", "Ann", "side2"), "which is already stored"),
        (game("Di", "Cy", "draw"), "which is already stored"),
        (game("Ann", "Eve", "side1"), "Ann already has a game in this round"),
        (game("Eve", "Di", "side1", score1="1", score2="2"), "does not go with the scores"),
    ],
)
def test_a_likely_slip_asks_first(organiser, swiss, entered, question):
    play(swiss.ladder, "Ann", "Bob", at=timezone.now(), tournament_id=swiss.pk, round=1)
    play(swiss.ladder, "Cy", "Di", "draw", at=timezone.now())
    assert question in save(organiser, entered)
    assert len(headlines()) == 2
    save(organiser, entered | {"confirmed": "on"})
    assert len(headlines()) == 3


def test_the_same_game_twice_on_one_screen_asks_first(organiser, swiss):
    assert "already has a game" in save(organiser, *[game("Ann", "Bob", "side1")] * 2)
    assert headlines() == []


@pytest.mark.parametrize(
    ("faulty", "fields", "reason"),
    [
        (game("Cy", "Cy", "side1"), {}, "Cy is in this game twice"),
        (game("Cy", "Dii", "side1"), {}, "Nobody is called “Dii”"),
        (game("Cy", "", "side1"), {}, "A game needs two players"),
        (game("Cy", "Di"), {}, "Give the scores, or choose the result"),
        (game("Cy", "Di", score1="5"), {}, "Give both scores"),
        (game("Cy", "Di", score1="4o0", score2="1"), {}, 'value="4o0"'),
        (game("Cy", "Di", score1="1e300", score2="1"), {}, "Score must be a number from"),
        (game("Cy", "Di", "gammon1"), {}, "Select a valid choice"),
        (game("Cy", "Di", "bye"), {}, "A bye has one player"),
        (game("Ann", "", "bye"), {}, "Ann already has a game in round 1"),
        (game("Cy\0", "Di", "draw"), {}, "Null characters"),
        (game("Cy", "Di", "draw", board="x"), {}, "Enter a whole number"),
        ({}, {"played_at": "9999-12-31T23:59"}, "is in the future"),
        ({}, {"played_at": "0001-01-01T00:00"}, "is too long ago"),
    ],
)
def test_an_error_stores_nothing_and_keeps_all_that_was_typed(
    organiser, swiss, faulty, fields, reason
):
    page = save(organiser, game("Ann", "+ Zed", score1="431", score2="390"), faulty, **fields)
    assert reason in page
    assert all(f'value="{typed}"' in page for typed in ("Ann", "+ Zed", "431", "390"))
    assert (headlines(), Player.objects.count(), swiss.byes.count()) == ([], 5, 0)


def test_an_empty_or_mangled_form_says_so(organiser, swiss):
    assert "Enter at least one result" in save(organiser, {})
    assert "Nothing is saved" in organiser.post(ENTER, {"played_at": ""}).text
    assert "at most 120" in organiser.post(ENTER, formset() | {"row-TOTAL_FORMS": 10**9}).text


def test_the_fullest_screen_fits_in_one_request(organiser, swiss):
    blank = dict.fromkeys(organiser.get(ENTER).context["rows"].empty_form.fields, "")
    filled = [blank | game("Ann", "Bob", "draw"), *[blank] * (MOST_ROWS - 1)]
    assert "1 result is saved" in save(organiser, *filled, once="a", played_at="")


def test_rounds_of_a_past_tournament_are_dated_within_it_and_in_order(organiser, ladder):
    cup = make_tournament(ladder, "Open")

    def offered(number):
        page = organiser.get(f"/tournaments/open/rounds/{number}/enter/")
        return page.context["form"]["played_at"].value()

    assert offered(1) == datetime(2024, 1, 1, tzinfo=UTC).replace(tzinfo=None)
    play(ladder, "Ann", "Bob", at=day(0).replace(microsecond=5), tournament_id=cup.pk, round=1)
    assert offered(2) == day(0).replace(second=1, tzinfo=None)


def test_the_same_result_in_another_round_is_no_duplicate(organiser, swiss):
    for number in (1, 2):
        sent = formset(game("Ann", "Bob", "side1"))
        organiser.post(f"/tournaments/open/rounds/{number}/enter/", sent)
    assert headlines() == ["Ann beat Bob"] * 2


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("2024-10-27T02:30", datetime(2024, 10, 27, 0, 30, tzinfo=UTC)),
        ("2024-03-31T02:30", datetime(2024, 3, 31, 1, 30, tzinfo=UTC)),
    ],
)
def test_a_round_can_be_played_while_the_clocks_change(organiser, swiss, typed, stored):
    Club.objects.create(time_zone="Europe/Oslo")
    save(organiser, game("Ann", "Bob", "side1"), played_at=typed)
    assert Game.objects.get().played_at == stored
