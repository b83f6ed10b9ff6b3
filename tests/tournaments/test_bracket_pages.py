"""Brackets through the organiser's and the players' pages."""

from datetime import timedelta

from django.utils import timezone

from ladder.models import Change, Game
from tests.builders import make_account, player
from tests.laureate.web.members.visitors import signed_in, words
from tests.laureate.web.results.sending import Forms, seats, send
from tests.matchmaking.playing import answer, fill_in, played
from tests.tournaments.brackets import CUP, NAMES, places, unplayed, win
from tests.tournaments.builders import make_tournament
from tournaments.own_boards import tournaments_of

PAGE = f"/{CUP}"


def agree(question):
    _address, values = Forms(question.text).found[-1]
    return question.client.post(question.request["PATH_INFO"], values, follow=True)


def test_an_organiser_seeds_by_hand_sets_a_length_and_enters_the_rounds(organiser, api, ladder):
    make_tournament(ladder, "Cup", NAMES[:3], timezone.localdate(), format="knockout")
    assert "No bracket yet" in organiser.get(f"{PAGE}bracket/").text
    send(organiser.get(f"{PAGE}lengths/"), {"main_0_way": "best_of", "main_0": 5})
    seeding, ann, cy = organiser.get(f"{PAGE}seeding/"), player("Ann").pk, player("Cy").pk
    by_hand = {"seeding": "hand", f"seed{ann}": 3, f"seed{cy}": 3}
    assert "Ann has this seed too" in send(seeding, by_hand).text
    send(seeding, by_hand | {f"seed{cy}": 1})
    assert unplayed(api) == ["Semi-final: Bob Ann"]
    assert "Nothing is saved" in send(seeding, {"seeding": "random"}).text

    assert "No match is ready" in organiser.get(f"{PAGE}rounds/2/enter/").text
    saved = send(organiser.get(f"{PAGE}rounds/1/enter/"), {"row-0-result": "side2"})
    assert "Next: Final" in saved.text
    final = organiser.get(f"{PAGE}rounds/2/enter/")
    assert "the winner scores 3" in send(final, {"row-0-score1": 2, "row-0-score2": 0}).text
    send(final, {"row-0-score1": 3, "row-0-score2": 1})
    shown = words(organiser.get(PAGE))
    assert "ChampionCy ProgressFinished" in shown
    assert "Final best of 5 Board 2 seed 1 Cy rating 1500 score 3, won against seed 3 Ann" in shown
    assert "Cup, Final" in words(organiser.get(Game.objects.last().get_absolute_url()))


def test_a_correction_on_the_page_asks_and_its_undo_puts_everything_back(organiser, api, draw):
    draw()
    first, _, final = win(api, "Ann", "Di"), win(api, "Bob", "Cy"), win(api, "Ann", "Bob")
    address = f"/games/{first['id']}/edit/"
    question = send(organiser.get(address), {"outcome": "side2"}, action=address)
    assert f"Ann beat Bob (game {final['id']})" in question.text
    assert unplayed(api) == []
    agree(question)
    assert unplayed(api) == ["Final: Di Bob"]
    assert "settle no match of the bracket: Ann beat Bob" in words(organiser.get(PAGE))

    undoing = organiser.post(Change.objects.latest("pk").get_absolute_url())
    assert undoing.status_code == 302
    assert places(api) == {"Ann": 1, "Bob": 2, "Cy": 3, "Di": 3}


def test_agreeing_does_not_cover_a_match_that_was_played_since(organiser, api, draw):
    draw(4, third_place=True)
    first, _, _ = win(api, "Ann", "Di"), win(api, "Bob", "Cy"), win(api, "Ann", "Bob")
    page = organiser.get(f"/games/{first['id']}/edit/")
    question = send(page, action=f"/games/{first['id']}/void/")
    win(api, "Di", "Cy")
    again = agree(question)
    assert "takes 2 played matches out" in again.text
    agree(again)
    assert (unplayed(api), Game.objects.counted().count()) == (["Semi-final: Ann Di"], 3)


def test_a_preview_names_the_matches_that_it_would_reseat(organiser, api, draw):
    draw()
    one, other = win(api, "Ann", "Di")["id"], win(api, "Bob", "Cy")["id"]
    api.delete(f"{CUP}rounds/1/", confirm="true")
    api.post(f"{CUP}rounds/", {"seeds": NAMES[:4]})
    preview = organiser.post(Change.objects.latest("pk").get_absolute_url(), follow=True)
    assert f"Ann beat Di (game {one}); Bob beat Cy (game {other})" in preview.text
    agree(preview)
    assert api.get(f"{CUP}boards/")["results"] == []


def test_the_game_form_leaves_the_length_to_the_round(organiser, api, draw):
    draw(3)
    for number in (1, 2):
        api.patch(f"{CUP}rounds/{number}/", {"length": number + 1})
    page = organiser.get("/ladders/word/enter/?tournament=cup")
    for pair in (("Bob", "Cy"), ("Ann", "Bob")):
        page = send(page, seats(*pair) | {"outcome": "side1"})
    assert list(Game.objects.order_by("pk").values_list("round", "length")) == [(1, 2), (2, 3)]


def test_a_report_has_the_length_of_its_round_and_is_never_a_draw(api, draw):
    draw(2, "double_knockout")
    for number in (1, 2):
        api.patch(f"{CUP}rounds/{number}/", {"length": number + 1})
    ann, bob = (signed_in(make_account(name.lower(), plays_as=name)) for name in NAMES[:2])
    assert "A draw cannot settle" in played(ann, "Bob", outcome="draw")
    form = ann.get(f"{PAGE}rounds/1/report/")
    assert "the winner scores 2" in fill_in(form, outcome="side1", score1=1, score2=0)
    fill_in(form, outcome="side1", score1=2, score2=0)
    answer(bob, "confirm")
    assert "Grand final · Board 2" in words(bob.get("/me/"))
    played(ann, "Bob", is_another="on")
    answer(bob, "confirm")
    assert list(Game.objects.order_by("pk").values_list("round", "length")) == [(1, 2), (2, 3)]


def test_the_draw_closes_sign_up_but_a_player_can_still_withdraw(api, draw):
    draw(3, signup_open=True)
    ann, zoe = (signed_in(make_account(name.lower(), plays_as=name)) for name in ("Ann", "Zoe"))
    assert "Sign-up is open" not in zoe.get(PAGE).text + zoe.get("/tournaments/").text
    assert "Sign-up is closed" in zoe.post(f"{PAGE}sign-up/", follow=True).text
    assert "you forfeit your matches" in ann.get(PAGE).text
    assert "You have withdrawn" in ann.post(f"{PAGE}sign-up/", {"leave": ""}, follow=True).text
    assert unplayed(api) == ["Semi-final: Bob Cy"]


def test_pages_say_who_can_play_now_and_whom_the_others_wait_for(client, api, draw):
    draw(5, "double_knockout")
    ann, cy = (signed_in(make_account(name.lower(), plays_as=name)) for name in ("Ann", "Cy"))
    assert "You play the winner of board 1 Upper semi-final" in words(ann.get("/me/"))
    shown = words(client.get(PAGE))
    assert "Upper round 1: to be played" in shown
    assert "Upper semi-final: to be played" in shown
    win(api, "Bob", "Cy")
    assert "You play the loser of board 1 Lower round 1" in words(cy.get("/me/"))


def test_a_report_whose_match_a_correction_has_unseated_settles_no_other(api, draw):
    draw(3)
    ann, bob = (signed_in(make_account(name.lower(), plays_as=name)) for name in NAMES[:2])
    first = win(api, "Bob", "Cy")
    stale = ann.get(f"{PAGE}rounds/2/report/")
    fill_in(bob.get(f"{PAGE}rounds/2/report/"), outcome="side2")
    api.patch(f"games/{first['id']}/", {"outcome": "side2"})
    assert "organisers will decide" in answer(ann, "confirm")
    assert "seated anew" in fill_in(stale, outcome="side1")
    assert (unplayed(api), Game.objects.count()) == (["Final: Ann Cy"], 1)


def test_a_match_stays_on_my_page_after_the_last_day_until_it_is_played(api, draw):
    cup = draw(2)
    ann, yesterday = signed_in(make_account("ann", plays_as="Ann")), cup.ends_on - timedelta(1)
    api.patch(CUP, {"starts_on": str(yesterday), "ends_on": str(yesterday)})
    assert "You play Bob" in words(ann.get("/me/boards/"))
    win(api, "Ann", "Bob")
    assert tournaments_of(player("Ann")) == []
