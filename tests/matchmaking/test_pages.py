from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from desk.erasing import erase_account
from desk.tasks import sweep_matches as sweep
from ladder.actions.corrections import correct_game, void_game
from ladder.models import Game, Ladder, StaleMark
from matchmaking.matches import MOST_UNANSWERED
from matchmaking.models import Match, QueueEntry, Report
from players.enrolment import create_player
from players.models import Account, Club
from tests.builders import assert_fresh, duel, make_account, make_ladder, play, ratings
from tests.laureate.web.members.visitors import signed_in, words
from tests.matchmaking.playing import answer, fill_in, invite, played, ruling_page, send, state
from tests.matchmaking.test_queue import rate

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("wait")]


def test_a_visitor_is_led_to_sign_in_and_a_player_to_two_player_ladders(client, ann):
    make_ladder("mafia")
    assert "Sign in to play" in words(client.get("/play/"))
    page = words(ann.get("/play/"))
    assert "Join the queue" in page
    assert "Mafia" not in page
    assert "Mafia has no queue" in send(ann, "/ladders/mafia/queue/")


def test_an_account_without_a_player_is_sent_to_choose_one(organiser):
    assert "You have no player yet" in send(organiser, "/ladders/word/queue/")


def test_the_waiting_page_shows_the_window_widen_and_then_offers_an_invitation(ann, wait):
    assert "You are not in this queue" in words(ann.get("/ladders/word/queue/"))
    assert "Waited0:00 Window±200" in send(ann, "/ladders/word/queue/")
    pages = []
    for _ in range(4):
        wait(seconds=75)
        pages.append(words(ann.get("/ladders/word/queue/", headers={"HX-Request": "true"})))
    assert "Waited1:15 Window±300" in pages[0]
    assert ["Nobody is in range" in page for page in pages] == [False, False, False, True]
    assert "Send the invitation" in send(ann, "/ladders/word/queue/", leave="to_invite")
    assert not QueueEntry.objects.exists()


def test_a_confirmed_report_is_rated_at_the_time_it_was_played(ladder, ann, bo, paired, wait):
    at = timezone.now() + timedelta(minutes=30)
    wait(hours=2)
    send(bo, paired, outcome="side2", score1=380, score2=431, first=2, played_at=at.isoformat())
    assert "Only Ann can answer" in answer(bo, "confirm")
    assert ratings(ladder) == {}
    assert "1 to answer" in words(ann.get("/play/"))
    assert "Bo beat Ann, 431–380" in words(ann.get("/me/"))

    page = answer(ann, "confirm")
    assert "1500 → 1338? −162" in page
    assert "1 of 10 games" in page
    assert "First meeting" in page
    assert "moved on" in answer(ann, "confirm")
    assert (Game.objects.get().played_at, Game.objects.get().first) == (at, 2)
    assert_fresh()


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        ({"played_at": "2024-01-01T12:00"}, "before it was arranged"),
        ({"played_at": "9999-12-31T23:59"}, "in the future"),
        ({"played_at": "0001-01-01T00:00"}, "too long ago"),
        ({"score1": "1e300"}, "Score must be a number from"),
        ({"score1": "nan"}, "Enter a number"),
        ({"brilliancy2": "101"}, "from 0 to 100"),
        ({"outcome": "\0"}, "valid choice"),
    ],
)
def test_a_bad_report_is_refused_and_stays_typed(ann, paired, data, complaint):
    response = ann.post(paired, {"outcome": "side1", "score2": "377"} | data)
    assert complaint in words(response)
    assert 'value="377"' in response.text
    assert state() == "agreed"


def test_an_old_link_to_report_against_somebody_gone_opens_an_empty_form(ann):
    page = ann.get("/ladders/word/report/?opponent=gone")
    assert page.context["form"]["opponent"].value() is None


def test_a_report_can_be_dated_in_the_minute_of_the_pairing(ann, bo, wait):
    wait(seconds=30)
    for client in (ann, bo):
        client.post("/ladders/word/queue/")
    match = Match.objects.get()
    send(ann, match.get_absolute_url(), outcome="draw", played_at=f"{match.agreed_at:%FT%R}")
    assert Report.objects.get().played_at == match.agreed_at


def test_a_report_confirms_itself_48_hours_after_it_is_seen(ann, bo, paired, wait):
    send(ann, paired, outcome="side1")
    wait(days=3)
    assert "Ann has reported a result" in words(bo.get(f"{paired}news/?stage=agreed"))
    ann.get(paired)
    sweep()
    assert Report.objects.get().seen_at is None
    bo.get(paired)
    wait(hours=47, minutes=59)
    bo.get(paired)
    sweep()
    assert state() == "reported"
    wait(minutes=1)
    sweep()
    assert Game.objects.get().headline == "Ann beat Bo"


def test_a_report_never_seen_goes_to_the_organisers(ann, organiser, paired, wait):
    send(ann, paired, outcome="side1")
    wait(days=7)
    sweep()
    assert not Game.objects.exists()
    assert "did not see this report" in words(organiser.get("/desk/disputes/"))


def test_a_report_on_a_ladder_archived_meanwhile_goes_to_the_organisers(ann, bo, paired, wait):
    send(ann, paired, outcome="side1")
    bo.get("/me/")
    Ladder.objects.update(is_archived=True)
    wait(hours=48)
    sweep()
    assert state() == "referred"


def test_a_changed_report_has_to_be_seen_and_confirmed_anew(ann, bo, paired, wait):
    send(ann, paired, outcome="side2")
    bo.get(paired)
    seen = Report.objects.get().pk
    wait(hours=47)
    fill_in(ann.get(paired), outcome="side1")
    wait(hours=2)
    sweep()
    assert "has changed the report" in answer(bo, "confirm", report=seen)
    assert not Game.objects.exists()


def test_the_second_to_report_is_shown_the_first_report(ann, bo, paired):
    send(ann, paired, outcome="side1")
    page = send(bo, paired, outcome="side2")
    assert "Ann has answered first" in page
    assert "Ann beat Bo" in page


def test_a_loser_cannot_call_off_a_defeat(ann, bo, paired):
    answer(bo, "call_off")
    send(bo, paired, outcome="side2")
    assert state() == "called_off"
    send(ann, paired, outcome="side1")
    assert "Ann has reported a result" in answer(bo, "call_off")
    assert state() == "reported"


@pytest.mark.parametrize(
    ("ruling", "headlines"), [({"outcome": "side2"}, ["Bo beat Ann"]), ({"dismiss": ""}, [])]
)
def test_organisers_rule_on_a_dispute(ann, bo, organiser, paired, wait, ruling, headlines):
    send(ann, paired, outcome="side1")
    answer(bo, "dispute", objection="<b>I won</b>")
    wait(days=9)
    sweep()
    assert "<b>I won</b>" in words(organiser.get("/desk/disputes/"))
    assert "1 dispute to decide" in words(organiser.get("/me/"))
    assert "1 dispute to decide" in words(organiser.get("/desk/"))
    assert "something to decide" in organiser.get("/").text
    url = f"/desk/disputes/{Match.objects.get().pk}/"
    outsider = signed_in(make_account("otto", organises=[make_ladder()]))
    assert "Nothing to decide" in words(outsider.get("/desk/disputes/"))
    assert [client.post(url, ruling).status_code for client in (ann, outsider)] == [403, 403]

    assert "Nothing to decide" in fill_in(ruling_page(organiser), **ruling)
    assert [game.headline for game in Game.objects.all()] == headlines


def test_a_match_is_its_players_own(paired):
    cy = signed_in(make_account("cy", plays_as="Cy"))
    responses = [cy.get(paired), cy.get(f"{paired}news/"), cy.post(f"{paired}answer/")]
    assert {response.status_code for response in responses} == {404}


@pytest.mark.parametrize(("terms", "label"), [({"rated": "on"}, ""), ({}, "Unrated")])
def test_an_invitation_decides_whether_its_game_is_rated(ann, bo, terms, label):
    invite(ann, **terms)
    url = Match.objects.get().get_absolute_url()
    assert "moved on" in send(ann, url, outcome="side1")
    assert "Only Bo can answer" in answer(ann, "accept")
    assert "Ann invites you" in words(bo.get("/me/"))
    answer(bo, "accept")
    send(ann, url, outcome="draw")
    assert "Rematch" in answer(bo, "confirm")
    assert Game.objects.get().unrated_label == label


def test_invitations_are_declined_withdrawn_or_expire(ann, bo, wait):
    invite(ann)
    assert "was declined" in answer(bo, "decline")
    invite(ann)
    answer(ann, "call_off")
    assert "It is now: called off" in answer(bo, "accept")
    invite(ann)
    wait(days=7)
    assert "It is now: expired" in answer(bo, "accept")


def test_repeated_invitations_are_one_and_crossing_ones_agree(ann, bo):
    invite(ann)
    invite(ann)
    invite(bo, "ann")
    assert Match.objects.get().state == "agreed"


def test_a_game_across_the_table_counts_only_once_confirmed(ladder, ann, bo, wait):
    played(ann, once="click")
    played(ann, once="click")
    bo.get(Match.objects.get().get_absolute_url())
    wait(days=7)
    sweep()
    assert (state(), ratings(ladder)) == ("expired", {})
    played(ann)
    answer(bo, "confirm")
    assert round(ratings(ladder)["Ann"]) == 1662


def test_a_game_that_both_players_send_is_reported_once(ann, bo):
    played(ann)
    assert "Ann has already reported a game" in played(bo, "Ann", outcome="side2")
    assert "Ann beat Bo" in answer(bo, "confirm")
    assert Match.objects.count() == Game.objects.count() == 1


@pytest.mark.parametrize(("minutes", "games"), [(5, 1), (60, 2)])
def test_a_reported_game_that_an_organiser_enters_too_counts_once(
    ladder, ann, bo, paired, wait, minutes, games
):
    send(ann, paired, outcome="side1")
    wait(minutes=minutes)
    play(ladder, "Bo", "Ann", "side2", at=timezone.now())
    answer(bo, "confirm", apart_from=Game.objects.get().pk)
    assert (state(), Game.objects.count()) == ("finished", games)


def test_a_withdrawn_report_cannot_be_confirmed(ann, bo):
    played(ann)
    sent = Report.objects.get().pk
    assert "The report was withdrawn" in answer(ann, "withdraw")
    assert "It is now: called off" in answer(bo, "confirm", report=sent)


def test_ai_and_local_games_are_logged_unrated(ann, bo):
    create_player("Robot", is_ai=True)
    create_player("Gran")
    assert "It is on record, and moves no rating" in played(ann, "Robot")
    assert "Local game It is on record" in played(ann, "Gran", "local")
    assert "Gran has no account" in played(ann, "Gran")
    assert "other than yourself" in played(ann, "Ann", "local")
    assert "Waiting for Bo to confirm" in played(ann, "Bo", "local")
    assert [bool(game.unrated_label) for game in Game.objects.all()] == [True, True]


def test_nobody_can_flood_an_opponent(ann, bo):
    for _ in range(MOST_UNANSWERED):
        played(ann, is_another="on")
    assert "unanswered" in played(ann)
    assert "unanswered" in invite(ann)
    assert Match.objects.count() == MOST_UNANSWERED


def test_the_page_after_the_game_follows_the_record(ladder, ann, bo):
    for number in range(9):
        play(ladder, "Ann", "Cy", "draw", at=timezone.now() - timedelta(days=number + 1))
    played(ann)
    answer(bo, "confirm")
    url, game = Match.objects.get().get_absolute_url(), Game.objects.latest("pk")
    page = words(ann.get(url))
    assert "You now have a rank" in page
    assert "New tier: Adept" in page

    correct_game(game, duel("Ann", "Bo", "side2", at=game.played_at), by=None)
    assert "Bo beat Ann" in words(ann.get(url))
    StaleMark.objects.create(ladder=ladder)
    assert ann.get(url)["Refresh"].startswith("1;")
    void_game(game, by=None)
    assert "has been voided" in words(ann.get(url))


def test_a_new_tier_is_announced_only_when_it_changes(ladder, ann, bo, wait):
    Ladder.objects.update(settings=ladder.settings | {"established_games": 0})
    rate(ladder, 45, Ann=1590, Bo=1590)
    announced = []
    for _ in range(3):
        wait(minutes=5)
        played(ann, is_another="on")
        answer(bo, "confirm")
        page = words(ann.get(Match.objects.latest("pk").get_absolute_url()))
        announced.append(page.partition("New tier: ")[2].partition(" ")[0])
    assert announced == ["", "Scholar", ""]  # A starting rating gave the first tier.


def test_my_page_shows_the_next_tier_and_the_nearest_members(ladder, ann, bo):
    Ladder.objects.update(settings=ladder.settings | {"established_games": 0})
    make_account("cy", plays_as="Cy")
    rate(ladder, Ann=1563, Bo=1900, Cy=1400, Guest=1563)
    page = words(ann.get("/me/"))
    assert "37 to Scholar" in page
    assert "37 points to Scholar" in words(ann.get(ladder.get_absolute_url()))
    assert page.index("Challenge Cy") < page.index("Challenge Bo")
    assert "Guest" not in page
    assert "37 points to Scholar. Ahead of 33%" in words(ann.get(ladder.get_absolute_url()))


def test_my_page_shows_no_next_tier_to_a_player_without_a_rating(ladder, ann):
    Ladder.objects.update(settings=ladder.settings | {"established_games": 0})
    play(ladder, "Ann", "Cy", unrated="marked")
    assert "to Scholar" not in words(ann.get("/me/"))
    play(ladder, "Ann", "Cy", "draw")
    assert "100 to Scholar" in words(ann.get("/me/"))


def test_a_dispute_from_the_hour_that_the_clocks_repeat_keeps_its_time(ann, bo, organiser, paired):
    Club.objects.create(time_zone="Europe/Oslo")
    second_time_round = datetime(2023, 10, 29, 1, 30, 12, tzinfo=UTC)
    send(ann, paired, outcome="side1")
    answer(bo, "dispute")
    Match.objects.update(agreed_at=second_time_round - timedelta(minutes=20))
    Report.objects.update(played_at=second_time_round)

    url = f"/desk/disputes/{Match.objects.get().pk}/"
    assert 'value="2023-10-29T02:30"' in organiser.get(url).text
    fill_in(organiser.get(url), outcome="side1", played_at="2023-10-29T02:30")

    assert Game.objects.get().played_at == second_time_round


def test_no_rematch_is_offered_against_somebody_who_has_left(ann, bo, paired):
    send(ann, paired, outcome="side1")
    answer(bo, "confirm")
    assert "Rematch" in words(ann.get(paired))
    erase_account(Account.objects.get(username="bo"))
    assert "Rematch" not in words(ann.get(paired))
