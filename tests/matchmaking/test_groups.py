"""Players' own reports on a ladder with places."""

import pytest
from django.test import Client
from django.utils import timezone

from desk.admission import unlink_player
from desk.erasing import erase_player
from desk.games import LikelyDuplicate, submit_game
from desk.merging import merge_players
from desk.personal_data import personal_data
from desk.tasks import sweep_matches
from ladder.access import ladders_of
from ladder.actions.keys import create_key
from ladder.actions.naming import seat_for
from ladder.actions.players import add_player, set_ai
from ladder.actions.undoing import undo
from ladder.kinds.drafts import GameDraft
from ladder.models import Game
from matchmaking.models import Match
from players.models import Account, Club
from tests.builders import make_account, make_ladder, player
from tests.laureate.api.conftest import Api
from tests.laureate.web.members.visitors import signed_in, words
from tests.laureate.web.results import sending
from tests.laureate.web.results.sending import seats
from tests.matchmaking.playing import answer, fill_in, ruling_page, state

pytestmark = pytest.mark.django_db

REPORT = "/ladders/placings/report/"
FOUR = ("Ann", "Bo", "Cy", "Di")
SCORED = seats(*FOUR, score=[30, 40, 20, 10])
DOUBLES = seats(*FOUR, team=[7, 3, 7, 3], place=[1, 2, "", ""])


@pytest.fixture
def ladder():
    """Di and Ed have no accounts."""
    for name in ("Di", "Ed"):
        add_player(name, by=None)
    return make_ladder("placings")


@pytest.fixture
def cy(ladder):
    return signed_in(make_account("cy", plays_as="Cy"))


@pytest.fixture
def reported(ann, bo, cy):
    report(ann, SCORED)
    return Match.objects.get().get_absolute_url()


def report(client, rows, **typed):
    return fill_in(client.get(REPORT), **rows, **typed)


def places():
    return {seat.player.name: seat.place for seat in Game.objects.get().lineup}


def has_badge(client):
    return "1 to answer" in words(client.get("/me/"))


def test_one_opponent_confirms_a_table(ann, bo, cy, reported):
    for client in (ann, bo, cy):
        assert "Reported: Bo came first of 4" in words(client.get("/me/"))
    assert [has_badge(client) for client in (ann, bo, cy)] == [False, True, True]
    assert "can answer your report" in answer(ann, "confirm")
    assert "Your rating" in answer(cy, "confirm")
    assert "moved on" in answer(bo, "confirm")
    assert places() == {"Bo": 1, "Ann": 2, "Cy": 3, "Di": 4}
    assert (Game.objects.get().unrated, has_badge(bo)) == ("", False)


def test_only_those_at_the_table_see_it(reported):
    assert signed_in(make_account("ed", plays_as="Ed")).get(reported).status_code == 404


def test_a_partner_can_dispute_but_neither_confirm_nor_change(ann, bo, cy):
    report(ann, DOUBLES)
    assert [has_badge(client) for client in (ann, bo, cy)] == [False, True, False]
    assert "another side has to confirm" in answer(cy, "confirm")
    assert "Ann has reported" in answer(cy, "withdraw")
    address = Match.objects.last().get_absolute_url()
    typed = sending.Forms(ann.get(address).text).found[-1][1]
    del typed["once"]
    assert "Ann has reported" in words(cy.post(address, typed))
    assert "Disputed by Cy: We lost" in answer(cy, "dispute", objection="We lost")


def test_nobody_confirms_over_anothers_objection(bo, cy, reported):
    answer(cy, "dispute", objection="I had 45")
    assert "organisers will decide" in answer(bo, "confirm")
    assert not Game.objects.exists()
    answer(cy, "confirm")
    assert state() == "finished"


def test_organisers_hear_every_objection_and_may_change_the_players(
    ann, bo, cy, organiser, reported
):
    answer(cy, "dispute", objection="I had 45")
    answer(bo, "dispute", objection="That was Ed")
    listed = words(organiser.get("/desk/disputes/"))
    assert ("I had 45" in listed, "That was Ed" in listed) == (True, True)
    fill_in(ruling_page(organiser), **{"seat3-score": 45, "seat4-player": "Ed"})
    assert places() == {"Cy": 1, "Bo": 2, "Ann": 3, "Ed": 4}
    for client in (ann, bo, cy):
        assert has_badge(client)
        assert "organisers have changed this result" in words(client.get(reported))
        assert not has_badge(client)


def test_silence_goes_to_an_organiser_who_did_not_play(wait, ladder, cy, organiser, reported):
    Account.objects.get(username="cy").ladders.add(ladder)
    cy.get(reported)
    wait(days=7)
    sweep_matches()
    assert "your own game" in words(ruling_page(cy))
    assert "will not be counted" in fill_in(ruling_page(organiser), dismiss="")
    assert (state(), Game.objects.count()) == ("dismissed", 0)


def test_an_answer_is_to_the_report_that_was_shown(ann, bo, reported):
    stale, shown = ann.get(reported), Match.objects.get().report.pk
    fill_in(ann.get(reported), **{"seat1-score": 50, "seat4-player": "", "seat4-score": ""})
    assert "changed since you opened it" in fill_in(stale)
    assert "has changed the report" in answer(bo, "confirm", report=shown)
    answer(bo, "confirm")
    assert places() == {"Ann": 1, "Bo": 2, "Cy": 3}


def test_everybody_sees_that_it_was_withdrawn(ann, cy, reported):
    answer(ann, "withdraw")
    assert "report was withdrawn" in answer(cy, "confirm", report=1)
    assert (has_badge(cy), "You and Ann, Bo, Di" in words(cy.get("/me/"))) == (False, True)


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_the_same_teams_are_offered_again(ann, bo, cy, is_confirmed):
    report(ann, DOUBLES)
    if is_confirmed:
        answer(bo, "confirm")
    offered = sending.form_of(cy.get(REPORT))[1]
    rows = {
        tuple(offered[f"seat{n}-{f}"] for f in ("player", "team", "place")) for n in range(1, 5)
    }
    assert rows == {("Ann", "1", ""), ("Bo", "2", ""), ("Cy", "1", ""), ("Di", "2", "")}


@pytest.mark.parametrize(
    ("rows", "told"),
    [
        (seats("Bo", "Cy", place=[1, 2]), "played in. Add yourself"),
        (seats("Ann", "Bo", "Bo", place=[1, 2, 3]), "Bo is in this game twice"),
        (seats("Ann", "Bo", place=[1, ""]), "Bo needs a place"),
        (seats("Ann", "Bo", place=[1, 1], team=[1, 1]), "at least two sides"),
        (seats("Ann", "Di", "Ed", place=[1, 2, 3]), "None of your opponents"),
        (seats("Ann", "Bo", "Di", place=[1, 1, 2], team=[1, 1]), "Di has no account"),
        (seats("Ann", "Bo", place=[1, 2], score=[1, 2]), "Keep this result all the same"),
        (seats(""), "from 2 to 200"),
    ],
)
def test_a_refusal_says_why(ann, bo, cy, rows, told):
    assert told in report(ann, rows)
    assert not Match.objects.exists()


@pytest.mark.parametrize("name", ["row_count", "seat2-score", "seat2-team", "played_at"])
def test_odd_typing_is_no_crash(ann, bo, cy, name):
    for odd in sending.ODD:
        assert sending.send(ann.get(REPORT), SCORED | {name: odd}).status_code == 200


def test_more_rows_keep_what_was_typed(ann, bo, cy):
    page = sending.send(ann.get(REPORT), SCORED | {"more": "", "kind": "unrated"})
    fill_in(page, **{"seat8-player": "Ed", "seat8-score": 99})
    answer(bo, "confirm")
    assert (len(places()), places()["Ed"], Game.objects.get().unrated) == (5, 1, "marked")


def test_a_table_of_any_size(ann, bo):
    names = ["Ann", "Bo", *(add_player(f"Racer {n}", by=None).name for n in range(78))]
    report(ann, seats(*names, place=range(1, 81)), row_count=80)
    assert "Ann came first of 80" in answer(bo, "confirm")


def test_an_unrated_game_that_nobody_can_answer_counts_at_once(ann):
    set_ai(player("Ed"), True, by=None)
    report(ann, seats("Ann", "Di", "Ed", place=[1, 2, 3]))
    assert (state(), Game.objects.get().unrated) == ("finished", "marked")


@pytest.mark.parametrize("names", [FOUR[::-1], ("Cy", "Bo", "Ann"), ("Ed", "Cy", "Bo", "Ann")])
def test_a_second_reporter_is_asked(bo, cy, reported, names):
    rows = seats(*names, *[""] * (4 - len(names)), place=range(1, len(names) + 1))
    assert "Ann has already reported" in report(bo, rows)
    answer(cy, "confirm")
    assert "already entered" in report(bo, rows)
    report(bo, rows, is_another="on")
    assert Match.objects.count() == 2


def test_a_change_into_a_known_game_is_asked_about(bo, reported):
    report(bo, seats("Bo", "Ann", "", "", place=[1, 2]))
    page = bo.get(Match.objects.last().get_absolute_url())
    assert "Ann has already reported" in fill_in(page, **seats(*FOUR, place=[2, 1, 3, 4]))


@pytest.mark.parametrize(("scores", "then"), [([10, 20, 40, 30], 1), ([1, 2, 3, 4], 0)])
def test_a_game_from_another_door_counts_once(ladder, bo, reported, scores, then):
    rows = [{"player": n, "score": s} for n, s in zip(FOUR[::-1], scores, strict=True)]
    api = Api(Client(), create_key("Bot", [ladder], by=None)[1])
    api.post("games/", {"ladder": "placings", "outcome": "finished", "seats": rows})
    assert ("moved on" if then else "already on record") in answer(bo, "confirm")
    assert Game.objects.count() == 1


def test_an_organiser_who_enters_it_too_is_asked(wait, ladder, bo, reported):
    wait(hours=1)
    rows = zip(FOUR, (2, 1, 3, 4), strict=True)
    draft = GameDraft(timezone.now(), [seat_for(name, place=place) for name, place in rows])
    with pytest.raises(LikelyDuplicate) as question:
        submit_game(ladder, draft, by=None, is_another=False)
    assert question.value.matches == [Match.objects.get()]
    answer(bo, "confirm")
    with pytest.raises(LikelyDuplicate) as question:
        submit_game(ladder, draft, by=None, is_another=False)
    assert question.value.games == [Game.objects.get()]


def test_a_merge_and_its_undoing_reach_the_seats(ladder, ann, bo, reported):
    assert list(ladders_of(player("Di"))) == [ladder]
    change = merge_players(player("Di"), player("Ed"), by=None)
    fill_in(ann.get(reported), **{"seat1-score": 50})
    assert str(Match.objects.get()) == "Ann, Bo, Cy, Ed"
    undo(change, by=None)
    change = merge_players(player("Di"), player("Ann"), by=None)
    assert "Ann is in this game twice" in answer(bo, "confirm")
    undo(change, by=None)
    answer(bo, "confirm")
    assert places() == {"Ann": 1, "Bo": 2, "Cy": 3, "Di": 4}


def test_it_waits_while_anybody_can_answer(reported):
    unlink_player(Account.objects.get(username="bo"))
    assert state() == "reported"
    unlink_player(Account.objects.get(username="cy"))
    assert state() == "referred"


def test_a_download_has_it_and_erasure_leaves_no_name(bo, cy, organiser, reported):
    answer(cy, "dispute", objection="Di cheated")
    held = personal_data(Account.objects.get(username="cy"))["player"]["reported_seats"]
    assert [seat["objection"] for seat in held] == ["", "", "Di cheated", ""]
    erase_player(player("Di"), by=None)
    page = ruling_page(organiser)
    assert "Di " not in words(page)
    assert "organisers will decide" in answer(bo, "confirm")
    assert "Recorded: Bo came first of 4" in fill_in(page)


def test_a_report_brings_its_picks_and_its_note_which_erasure_reaches(ann, bo, cy):
    report(ann, SCORED | {"seat1-pick": "Pirates"}, note="Di left early")
    page = Match.objects.get().get_absolute_url()
    assert "Pirates" in words(bo.get(page))
    assert "Di left early" in words(bo.get(page))
    answer(bo, "confirm")
    erase_player(player("Di"), by=None)
    game = Game.objects.get()
    assert (game.lineup[0].pick, game.note) == ("Pirates", "[erased] left early")
    assert "Di left" not in str(Match.objects.get().report.details)


def test_a_members_only_site_hides_a_groups_game(ann, bo, reported):
    answer(bo, "confirm")
    Club.objects.update_or_create(defaults={"members_only": True})
    for address in (reported, REPORT, Game.objects.get().get_absolute_url()):
        assert Client().get(address).url.startswith("/accounts/login/")
    assert Client().get("/api/v1/ladders/placings/picks/").status_code == 401
