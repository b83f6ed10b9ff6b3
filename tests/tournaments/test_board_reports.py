"""Players check in and report their own boards."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from desk.games import submit_round
from ladder.models import Game
from matchmaking.models import Match
from tests.builders import duel, make_account, make_ladder, play, player
from tests.laureate.web.members.visitors import signed_in, words
from tests.matchmaking.playing import answer, fill_in, ruling_page, send, state
from tests.tournaments.builders import make_tournament
from tournaments.round_actions import pair_round, set_boards
from tournaments.rounds import Schedule

pytestmark = pytest.mark.django_db
REPORT = "/tournaments/open/rounds/1/report/"


class Club:
    """Ann plays Bo, and Cy plays Di, who has no account."""

    def __init__(self, *, is_drawn=True, **details):
        self.ladder = make_ladder("word")
        self.ann, self.bo, self.cy = (
            signed_in(make_account(name.lower(), plays_as=name)) for name in ("Ann", "Bo", "Cy")
        )
        self.organiser = signed_in(make_account("olga", organises=[self.ladder]))
        names, details = ["Ann", "Bo", "Cy", "Di"], {"format": "swiss"} | details
        self.open = make_tournament(self.ladder, "Open", names, timezone.localdate(), **details)
        if is_drawn:
            self.seat("Ann Bo", "Cy Di")

    def seat(self, *boards, number=1):
        set_boards(self.open, number, [tuple(map(player, b.split())) for b in boards], by=None)


def report(client, outcome, **typed):
    return fill_in(client.get(REPORT), outcome=outcome, **typed)


def games():
    return [(game.headline, game.round) for game in Game.objects.order_by("pk")]


def test_my_page_shows_the_board_and_a_confirmed_report_settles_it():
    club = Club()
    assert "You play Ann Round 1 · Board 1 · You move second" in words(club.bo.get("/me/"))
    assert club.bo.get("/tournaments/open/play/").url == REPORT
    report(club.bo, "side2", score2=400, score1=350)
    assert games() == []
    assert words(club.ann.get("/me/")).count("Reported: Bo beat Ann, 400–350") == 1
    answer(club.ann, "confirm")
    assert games() == [("Bo beat Ann, 400–350", 1)]
    assert (Game.objects.get().tournament_id, Game.objects.get().first) == (club.open.pk, 1)
    assert "You have no game just now" in words(club.bo.get("/me/"))


def test_an_open_page_learns_of_the_draw():
    club = Club(is_drawn=False)
    showing = {"showing": club.ann.get("/me/").context["version"]}
    assert club.ann.get("/me/boards/", showing).status_code == 204
    club.seat("Ann Bo")
    assert "You play Bo" in words(club.ann.get("/me/boards/", showing))


def test_a_trusted_report_counts_at_once_and_only_once():
    club = Club(trusts_reports=True)
    stale = club.bo.get(REPORT)
    report(club.ann, "side1")
    assert "has its result already: Ann beat Bo" in fill_in(stale, outcome="side2")
    report(club.cy, "forfeit1")
    assert games() == [("Ann beat Bo", 1), ("Cy beat Di", 1)]
    assert Game.objects.latest("pk").unrated == "forfeit"


def test_two_reports_that_agree_are_a_confirmation():
    club = Club()
    first, second = club.ann.get(REPORT), club.bo.get(REPORT)
    fill_in(first, outcome="side1")
    fill_in(second, outcome="side1")
    assert (games(), state()) == ([("Ann beat Bo", 1)], "finished")


def test_a_second_report_that_differs_is_shown_the_first_and_can_dispute_it():
    club = Club()
    first, second = club.ann.get(REPORT), club.bo.get(REPORT)
    fill_in(first, outcome="side1")
    assert "Ann has already reported this board: Ann beat Bo" in fill_in(second, outcome="side2")
    answer(club.bo, "dispute", objection="I won")
    assert club.ann.get(REPORT).status_code == 302  # Or she could wipe out the objection.
    assert "Open (Round 1). Disputed: I won" in words(club.organiser.get("/desk/disputes/"))
    fill_in(ruling_page(club.organiser), outcome="side2")
    assert games() == [("Bo beat Ann", 1)]


@pytest.mark.parametrize("outcome", ["side1", "side2"])
def test_the_organisers_result_closes_a_waiting_report(outcome):
    club = Club()
    report(club.ann, "side1")
    submit_round(club.open, 1, [duel("Ann", "Bo", outcome, timezone.now())], by=None)
    assert "moved on" in answer(club.bo, "confirm")
    assert (len(games()), state()) == (1, "finished")
    assert ("organisers have decided" in words(club.ann.get("/me/"))) == (outcome == "side2")


def test_a_game_entered_without_its_tournament_is_not_counted_again_unasked():
    club = Club(trusts_reports=True)
    play(club.ladder, "Ann", "Bo", at=timezone.now())
    assert "may be a game that is already on record" in report(club.ann, "side1")
    assert len(games()) == 1


def test_a_report_whose_board_is_reseated_goes_to_the_organisers():
    club = Club()
    report(club.ann, "side1")
    stale = club.cy.get(REPORT)
    club.seat("Ann Cy", "Bo Di")
    assert "seated anew" in fill_in(stale, outcome="side1")
    assert "organisers will decide" in answer(club.bo, "confirm")
    assert (games(), state()) == ([], "referred")
    assert "You play Cy" in words(club.ann.get("/me/"))
    fill_in(ruling_page(club.organiser))
    assert games() == [("Ann beat Bo", None)]


def test_a_report_follows_its_players_to_another_round():
    club = Club()
    report(club.ann, "side1")
    club.seat("Ann Cy", "Bo Di")
    club.seat("Bo Ann", number=2)
    answer(club.bo, "confirm")
    assert games() == [("Ann beat Bo", 2)]


def test_a_report_that_nobody_can_confirm_goes_to_the_organisers():
    club = Club()
    assert "organisers will decide" in report(club.cy, "side1")
    assert "Cy beat Di" in words(club.organiser.get("/tournaments/open/run/"))
    fill_in(ruling_page(club.organiser))
    assert games() == [("Cy beat Di", 1)]


def test_a_no_show_goes_to_the_organisers_and_can_be_replaced_if_the_opponent_comes():
    club = Club()
    assert "Select a valid choice" in report(club.ann, "forfeit2")
    assert "Bo did not come" in report(club.ann, "forfeit1")
    assert state() == "referred"
    report(club.ann, "draw")
    assert (Match.objects.get().state, games()) == ("reported", [])
    report(club.ann, "forfeit1")
    fill_in(ruling_page(club.organiser))
    assert (Game.objects.get().unrated, games()) == ("forfeit", [("Ann beat Bo", 1)])


def test_silence_confirms_no_board():
    club = Club()
    report(club.ann, "side1")
    club.bo.get("/me/")
    with time_machine.travel(timezone.now() + timedelta(days=8)):
        club.bo.get("/me/")
    assert (games(), state()) == ([], "referred")


def test_a_report_from_the_ladders_page_is_the_boards_report():
    club = Club()
    stale = club.bo.get(REPORT)
    send(club.ann, "/ladders/word/report/", opponent="Bo", kind="rated", outcome="side1")
    assert "You play Ann" not in words(club.bo.get("/me/"))
    fill_in(stale, outcome="side1")
    assert games() == [("Ann beat Bo", 1)]


def test_those_who_have_not_checked_in_are_left_out_of_the_draw():
    club = Club(is_drawn=False)
    organiser, address = club.organiser, "/tournaments/open/check-ins/"
    assert "Nobody has checked in" in send(organiser, address, leave_out="")
    assert "You are checked in" in send(club.ann, "/tournaments/open/check-in/")
    send(club.bo, "/tournaments/open/check-in/")
    send(club.bo, "/tournaments/open/check-in/", undo="")
    assert "Checked in: 2 of 4" in send(organiser, address, **{"in": "di"})
    assert "That player no longer exists." in send(organiser, address, **{"in": "gone"})
    assert "Left out: Bo, Cy." in send(organiser, address, leave_out="")
    pair_round(club.open, 1, by=None)
    (board,) = Schedule(club.open).waiting_boards(1)
    assert {str(board.first), str(board.second)} == {"Ann", "Di"}
    assert "until its draw" in send(club.cy, "/tournaments/open/check-in/")
