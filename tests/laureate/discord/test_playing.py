import re
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from ladder.models import Change, Game, Ladder
from matchmaking.models import Match, QueueEntry, Report
from players.models import Club, Player
from tests.builders import assert_fresh, board, make_ladder, play
from tests.laureate.discord.users import User, deliver
from tests.laureate.web.members.visitors import signed_in

pytestmark = pytest.mark.usefixtures("same_thread")
UPDATE = 7


@pytest.fixture
def reported(ann, bo):
    return ann.run("report", opponent="Bo", result="won", my_score=11, their_score=7.5)


def state():
    return Match.objects.latest("pk").state


def test_a_report_counts_once_the_opponent_confirms(ladder, bo, reported):
    assert reported.text.startswith("**Ann beat Bo, 11–7.5**")
    assert (reported.is_private, Game.objects.count()) == (False, 0)
    answer = bo.press(reported, "Confirm")
    assert (answer.type, answer.buttons) == (UPDATE, {})
    assert f"Ann {board(ladder)['Ann'].shown_score} (+" in answer.text
    assert Change.objects.get(action="game.recorded").account == bo.account
    assert bo.press(reported, "Confirm").text == answer.text
    assert Game.objects.count() == 1
    assert_fresh()


def test_the_game_is_the_one_that_the_page_would_store(ann, bo, reported):
    bo.press(reported, "Confirm")
    typed = {"opponent": "Bo", "kind": "rated", "outcome": "side1", "score1": 11, "score2": 7.5}
    signed_in(ann.account).post("/ladders/duel/report/", typed | {"is_another": "on"})
    confirmation = {"action": "confirm", "report": Report.objects.latest("pk").pk}
    signed_in(bo.account).post(f"/matches/{Match.objects.latest('pk').pk}/answer/", confirmation)
    by_discord, by_page = (game.as_draft() for game in Game.objects.order_by("pk"))
    by_page.played_at = by_discord.played_at
    assert by_discord == by_page


@pytest.mark.parametrize("button", ["Confirm", "Dispute"])
def test_only_the_opponent_can_answer(ann, reported, button):
    answers = [user.press(reported, button) for user in (ann, User("Cy"), User())]
    assert [answer.text.split(".")[0] for answer in answers] == [
        "Only Bo can answer your report",
        "Only the players of this game can answer",
        "Link your Discord account to your account on the site first",
    ]
    assert all(answer.is_private for answer in answers)
    assert state() == "reported"


def test_a_dispute_goes_to_the_organisers_and_not_to_the_channel(bo, reported):
    answer = bo.fill_in(bo.press(reported, "Dispute"), "I won that")
    assert (state(), Report.objects.get().objection) == ("referred", "I won that")
    assert "The organisers will decide." in answer.text
    assert "I won that" not in answer.text
    assert (answer.type, answer.buttons) == (UPDATE, {})


def test_only_the_reporter_can_withdraw(ann, bo, reported):
    assert bo.press(reported, "Withdraw").is_private
    assert "Called off" in ann.press(reported, "Withdraw").text
    assert bo.press(reported, "Confirm").buttons == {}
    assert not Game.objects.exists()


def test_an_old_button_shows_a_changed_report_and_does_not_confirm_it(ann, bo):
    for user in (ann, bo):
        user.run("queue")
    first = ann.run("report", opponent="Bo", result="lost")
    ann.press(first, "Withdraw")
    ann.run("report", opponent="Bo", result="won")
    shown = bo.press(first, "Confirm")
    assert shown.text.startswith("**Ann beat Bo**")
    assert not Game.objects.exists()
    bo.press(shown, "Confirm")
    assert Game.objects.get().match == Match.objects.get(origin="queue")


def test_a_report_that_has_expired_cannot_be_confirmed(bo, reported):
    with time_machine.travel(timezone.now() + timedelta(days=30)):
        assert "Expired" in bo.press(reported, "Confirm").text
    assert not Game.objects.exists()


def test_a_repeated_interaction_acts_once(ann, reported):
    ann.press(reported, "Withdraw")
    assert deliver(reported.payload).text == "That has been dealt with already."
    assert Match.objects.count() == 1


def test_a_refused_interaction_stays_refused(ann):
    refused = ann.run("report", opponent="Cy", result="won")
    User("Cy")
    deliver(refused.payload)
    assert not Match.objects.exists()


def test_a_rematch_is_asked_about_and_a_double_click_reports_it_once(ann, bo, reported):
    bo.press(reported, "Confirm")
    question = ann.run("report", opponent="Bo", result="won")
    assert "already on record: Ann beat Bo, 11–7.5" in question.text
    answers = [ann.press(question, "This is another game") for _click in range(2)]
    assert [answer.is_private for answer in (question, *answers)] == [True, False, True]
    assert Match.objects.count() == 2


def test_a_result_against_its_scores_is_asked_about(ann, bo):
    scores = {"my_score": -1.2345678901234567e-100, "their_score": 999999999999.1234}
    question = ann.run("report", opponent="Bo", result="won", **scores)
    assert not Match.objects.exists()
    ann.press(question, "Keep this result all the same")
    assert Report.objects.get().details["score2"] == scores["their_score"]


def test_confirming_asks_about_a_game_that_an_organiser_has_entered(ladder, bo, reported):
    entered = play(ladder, "Ann", "Cy", at=timezone.now())
    Match.objects.get().lookalikes.add(entered)
    question = bo.press(reported, "Confirm")
    assert (question.is_private, Game.objects.count()) == (True, 1)
    bo.press(question, "This is another game")
    assert Game.objects.count() == 2


def test_on_a_members_only_site_the_opponent_confirms_in_private(ann, bo, reported):
    Club(members_only=True).save()
    assert ann.press(reported, "Withdraw").is_private
    assert ann.run("report", opponent="Bo", result="won").is_private
    question = bo.run("report", opponent="Ann", result="lost")
    assert "A rated game is already reported: Ann beat Bo" in question.text
    assert bo.press(question, "Confirm").type == UPDATE
    assert Game.objects.count() == 1


def test_a_report_takes_its_ladders_own_facts(ann, bo):
    make_ladder("duel", "nard", gammons=True, usual_length=5)
    report = {"opponent": "Bo", "result": "won", "ladder": "nard"}
    single = ann.run("report", **report, gammon=True, first_to=1, rated=False)
    assert "Ann gammoned Bo" in single.text
    assert "Unrated" in single.text
    ann.press(single, "Withdraw")
    assert "Ann beat Bo (first to 5)" in ann.run("report", **report).text


def test_teams_that_the_queue_made_report_and_confirm(ann, bo):
    make_ladder("teams")
    users = {"Ann": ann, "Bo": bo, "Cy": User("Cy"), "Di": User("Di")}
    for user in users.values():
        user.run("queue", ladder="teams")
    (loser, _), (winner, partner) = (
        [each.name for each in team] for team in Match.objects.get().teams
    )
    told = {"opponent": loser, "result": "won", "my_score": 10, "their_score": 4}
    assert (
        users[winner].run("report", **told, rated=False).text == "A game from the queue is rated."
    )
    reported = users[winner].run("report", **told)
    assert "another side has to confirm" in users[partner].press(reported, "Confirm").text
    users[loser].press(reported, "Confirm")
    assert re.fullmatch(
        f"{winner} & {partner} beat {loser} & .*, 10–4", Game.objects.get().headline
    )


def test_the_ladder_is_asked_for_unless_a_game_is_arranged(ann, bo):
    word = make_ladder("word")
    assert ann.run("report", opponent="Bo", result="won").text.startswith("Choose a ladder: ")
    for user in (ann, bo):
        user.run("queue", ladder="word")
    ann.run("report", opponent="Bo", result="won")
    assert Report.objects.get().match.ladder == word


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({"opponent": "Ann"}, "somebody other than yourself"),
        ({"opponent": "Cy"}, "Cy has no account here"),
        ({"gammon": True}, "ammon"),
        ({"result": "drew", "first_to": 3}, "cannot be drawn"),
        ({"ladder": "placings"}, "<https://club.example/ladders/placings/report/>"),
        ({"ladder": "mafia"}, "its organisers enter such games"),
    ],
)
def test_what_the_page_refuses_is_refused(ladder, ann, bo, options, refusal):
    play(ladder, "Cy", "Di")
    make_ladder("placings"), make_ladder("mafia")
    answer = ann.run("report", **{"opponent": "Bo", "result": "won"} | options)
    assert refusal in answer.text
    assert (answer.is_private, answer.buttons, Match.objects.count()) == (True, {}, 0)


def test_a_member_needs_a_player_and_an_open_ladder(ann, bo):
    Player.objects.filter(account=bo.account).update(account=None)
    assert "You need a player of your own" in bo.run("queue").text
    Ladder.objects.update(is_archived=True)
    assert "archived" in ann.run("queue", ladder="duel").text
    assert not QueueEntry.objects.exists()


def test_the_queue_keeps_a_player_who_has_no_page_open(ann, bo):
    waiting = ann.run("queue")
    assert waiting.is_private
    assert "for 15 more minutes" in waiting.text
    with time_machine.travel(timezone.now() + timedelta(minutes=10)):
        assert "Time to play: Ann – Bo" in bo.run("queue").text
        assert "Time to play" in ann.press(waiting, "Check again").text
        assert "Time to play" in ann.press(waiting, "Leave the queue").text


def test_the_queue_can_be_left_and_runs_out(ann, bo):
    assert "not in the queue" in ann.press(ann.run("queue"), "Leave the queue").text
    waiting = bo.run("queue", minutes=5)
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        assert "not in the queue" in bo.press(waiting, "Check again").text
    assert not Match.objects.exists()
