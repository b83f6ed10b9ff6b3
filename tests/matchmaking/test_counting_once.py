"""A played game is stored once, and no report is lost, whichever doors it comes through."""

from collections import Counter
from io import StringIO
from random import Random

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from desk.admission import set_active, unlink_player
from desk.erasing import erase_account
from desk.tasks import sweep_matches as sweep
from ladder.actions.corrections import void_game
from ladder.actions.undoing import undo
from ladder.models import Change, Game
from matchmaking.models import Match, Report
from players.models import Account
from tests.builders import day, make_account, make_ladder, play
from tests.laureate.api.conftest import Api, key_for_every_ladder
from tests.laureate.web.members.visitors import words
from tests.laureate.web.results.sending import form_of
from tests.matchmaking.playing import (
    answer,
    enter,
    fill_in,
    invite,
    played,
    ruling_page,
    send,
    state,
)
from tests.tournaments.builders import formset, make_tournament
from tournaments.round_actions import pair_round

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("wait")]
ASKED = "This is another game"


def headlines():
    return [game.headline for game in Game.objects.counted().order_by("pk")]


def test_a_game_sent_beside_its_pairing_goes_to_the_pairing(ann, bo, paired):
    assert "had arranged" in played(bo, "Ann", score1=431, score2=380, first=1)
    assert "Bo moved first" in words(ann.get(paired))
    answer(ann, "confirm")
    assert (headlines(), Match.objects.get().state) == (["Bo beat Ann, 431–380"], "finished")


@pytest.mark.parametrize("differing", [{"kind": "unrated"}, {"played_at": f"{day(99):%FT%R}"}])
def test_a_game_that_does_not_fit_the_pairing_is_asked_about(ann, paired, differing):
    assert "a game without a result: Pairing" in played(ann, **differing)
    played(ann, is_another="on", **differing)
    assert [match.state for match in Match.objects.order_by("pk")] == ["agreed", "reported"]


@pytest.mark.parametrize("reply", ["", "dispute", "confirm"])
def test_a_game_sent_again_is_asked_about(ann, bo, wait, reply):
    played(ann)
    answer(bo, reply)
    wait(hours=1)
    assert [ASKED in played(ann), ASKED in played(bo, "Ann")] == [True, True]
    assert Match.objects.count() == 1
    played(ann, is_another="on")
    assert Match.objects.count() == 2


def test_a_game_with_other_scores_an_hour_later_needs_no_question(ann, bo, wait):
    played(ann, score1=400, score2=300)
    answer(bo, "confirm")
    wait(hours=1)
    assert "Waiting for Bo" in played(ann, score1=410, score2=300)


@pytest.mark.parametrize("reply", ["", "dispute"])
def test_the_entry_form_asks_about_an_open_report(ann, bo, organiser, paired, reply):
    send(ann, paired, outcome="side1")
    answer(bo, reply)
    assert "Ann has already reported a game: Ann beat Bo" in enter(organiser, "Bo", "Ann")
    enter(organiser, "Bo", "Ann", is_another="on")
    answer(bo, "confirm")
    assert headlines() == ["Bo beat Ann", "Ann beat Bo"]


@pytest.mark.parametrize("differing", [{"outcome": "side2"}, {"unrated": "marked"}])
def test_a_different_game_leaves_the_report_open(ladder, ann, bo, paired, wait, differing):
    send(ann, paired, outcome="side1")
    game = play(ladder, "Ann", "Bo", at=timezone.now(), **differing)
    assert "already on record" in answer(bo, "confirm")
    wait(hours=48)
    sweep()
    assert (state(), Game.objects.count()) == ("referred", 1)
    void_game(game, by=None)
    answer(bo, "confirm")
    assert headlines() == ["Ann beat Bo"]


def test_another_game_is_said_only_of_the_games_that_were_shown(ladder, ann, bo):
    played(ann)
    shown, _later = (play(ladder, "Bo", "Ann", at=timezone.now()) for _ in range(2))
    answer(bo, "confirm", apart_from=shown.pk)
    assert state() == "reported"


@pytest.mark.parametrize(("scores", "after"), [((431, 388), "finished"), ((388, 431), "reported")])
def test_a_board_entered_beside_its_report(ladder, ann, bo, organiser, wait, scores, after):
    cup = make_tournament(ladder, "Cup", ["Ann", "Bo"], day(100).date(), format="swiss")
    pair_round(cup, 1, by=None)
    played(ann)
    wait(hours=1)
    row = {"player1": "Ann", "player2": "Bo", "score1": scores[0], "score2": scores[1], "board": 1}
    address, shown = form_of(organiser.get("/tournaments/cup/rounds/1/enter/"))
    organiser.post(address, shown | formset(row))
    answer(bo, "confirm")
    assert (state(), Game.objects.get().round) == (after, 1)


def test_an_import_closes_the_same_report_until_it_is_undone(ann, bo, paired, tmp_path):
    send(ann, paired, outcome="side1")
    (sheet := tmp_path / "sheet.csv").write_text(
        f"date,player1,player2,result\n{day(100)},Bo,Ann,0-1"
    )
    call_command("import_results", sheet, ladder="word", stdout=StringIO())
    assert state() == "finished"
    undo(Change.objects.get(action="import.published"), by=None)
    assert state() == "referred"
    answer(bo, "confirm")
    assert headlines() == ["Ann beat Bo"]


def test_a_withdrawn_report_leaves_the_game_to_be_reported(ann, bo, paired):
    send(ann, paired, outcome="side1")
    first = Report.objects.get().pk
    fill_in(ann.get(paired), outcome="draw")
    assert "changed the report since" in answer(ann, "withdraw", report=first)
    assert "Ann has reported a result" in answer(bo, "withdraw")
    assert "Time to play" in answer(ann, "withdraw")
    assert "Waiting for Bo" in send(ann, paired, outcome="side2")


def suspend(account):
    set_active(account, False, by=make_account("root", admin=True))


@pytest.mark.parametrize("remove", [suspend, unlink_player, erase_account])
@pytest.mark.parametrize("stage", ["played", "reported", "disputed"])
def test_a_loser_takes_no_result_away_with_them(ann, bo, organiser, paired, wait, remove, stage):
    if stage != "played":
        send(ann, paired, outcome="side1")
        answer(bo, "dispute" if stage == "disputed" else "")
    remove(Account.objects.get(username="bo"))
    if stage == "played":
        send(ann, paired, outcome="side1")
        wait(days=7)
        sweep()
    fill_in(ruling_page(organiser))
    assert [line.startswith("Ann beat") for line in headlines()] == [True]


@pytest.mark.parametrize("button", ["", "to_invite"])
def test_leaving_just_after_being_paired_shows_the_pairing(ann, paired, button):
    page = send(ann, "/ladders/word/queue/", leave=button)
    assert ("paired just before you left" in page, "Time to play" in page) == (True, True)
    assert "My page 1 to answer" in page


def test_a_bot_can_leave_without_calling_off_a_pairing(paired):
    api = Api(Client(), key_for_every_ladder())
    api.refusal("DELETE", "ladders/word/queue/ann/?keep_pairing=true", status=409)
    api.delete("ladders/word/queue/ann/")
    assert state() == "agreed"


@pytest.mark.parametrize(
    ("address", "typed"), [("/players/bo/challenge/", {}), ("/play/invite/", {"opponent": "Bo"})]
)
@pytest.mark.parametrize(("terms", "kind"), [({"rated": "on"}, "rated"), ({}, "unrated")])
def test_already_played_keeps_what_was_chosen(ann, bo, address, typed, terms, kind):
    chosen = {"ladder": make_ladder("duel").pk, "played": ""} | typed | terms
    address, values = form_of(ann.post(address, chosen, follow=True))
    assert (address, values["kind"], values["opponent"]) == ("/ladders/duel/report/", kind, "Bo")
    assert not Match.objects.exists()


def test_a_win_with_the_lower_score_is_asked_about(ann, bo):
    slip = {"outcome": "side1", "score1": 300, "score2": 400}
    assert "does not go with the scores" in played(ann, **slip)
    invite(ann)
    answer(bo, "accept")
    url = Match.objects.get().get_absolute_url()
    assert "Keep this result all the same" in send(ann, url, **slip)
    assert "Ann beat Bo, 300–400" in send(ann, url, despite_scores="on", **slip)


class Evening:
    """Ann and Bo play games that scores tell apart, and everybody answers questions truly."""

    def __init__(self, random, ladder, clients, organiser, wait):
        self.random, self.ladder, self.organiser, self.wait = random, ladder, organiser, wait
        self.clients = dict(zip(("Ann", "Bo"), clients, strict=True))
        self.api = Api(Client(), key_for_every_ladder())
        self.games = {}  # The winner, by the winning score.
        self.told = set()  # Those that were reported or entered, and not taken back.

    def play(self):
        self.wait(minutes=self.random.choice([1, 30]))
        self.games[400 + len(self.games)] = self.random.choice(["Ann", "Bo"])

    def queue(self):
        for client in self.clients.values():
            client.post("/ladders/word/queue/")

    def any_game(self):
        score, winner = self.random.choice(list(self.games.items()))
        return score, winner, "Bo" if winner == "Ann" else "Ann"

    def known(self):
        reports = [match.report.as_draft() for match in Match.objects.open() if match.open_report]
        return self.stored() + Counter(map(self.score_of, reports))

    def stored(self):
        return Counter(self.score_of(game.as_draft()) for game in Game.objects.counted())

    def score_of(self, draft):
        return max(seat.score for seat in draft.seats)

    def report(self):
        score, winner, loser = self.any_game()
        typed = {"opponent": loser, "score1": score, "score2": 0}
        if ASKED in played(self.clients[winner], **typed) and score not in self.known():
            played(self.clients[winner], is_another="on", **typed)
        self.told.add(score)

    def enter(self):
        score, winner, loser = self.any_game()
        typed = {"seat1-score": score, "seat2-score": 0}
        if own := Game.objects.filter(match=None, seats__score=score).first():
            # Two entries that no player has a part in are told apart by their times.
            typed |= {
                "played_at_day": f"{own.played_at:%F}",
                "played_at_time": f"{own.played_at:%R}",
            }
        if ASKED in enter(self.organiser, winner, loser, **typed) and score not in self.known():
            enter(self.organiser, winner, loser, is_another="on", **typed)
        self.told.add(score)

    def post(self):
        """A bot cannot be asked, and so is trusted not to send a stored game."""
        score, winner, loser = self.any_game()
        if score not in self.stored():
            seats = [{"player": winner, "score": score}, {"player": loser, "score": 0}]
            self.api.post("games/", {"ladder": "word", "seats": seats})
            self.told.add(score)

    def reply(self):
        matches = [match for match in Match.objects.open().order_by("pk") if match.open_report]
        if not matches:
            return
        match = self.random.choice(matches)
        action = self.random.choice(["confirm", "dispute", "withdraw", "rule"])
        reporter, score = match.report.reporter, self.score_of(match.report.as_draft())
        # Whoever answers sees only the games that the page shows.
        is_shown = score in [self.score_of(game.as_draft()) for game in match.counted_lookalikes]
        typed = {"apart_from": "" if is_shown else match.lookalikes_key}
        if action == "rule":
            fill_in(self.organiser.get(f"/desk/disputes/{match.pk}/"), **typed)
            return
        who = reporter if action == "withdraw" else match.opponent_of(reporter)
        typed |= {"action": action, "report": match.report.pk}
        self.clients[who.name].post(f"/matches/{match.pk}/answer/", typed)
        if action == "withdraw" and match.state == "reported":
            self.told.discard(score)


@pytest.mark.parametrize("seed", range(8))
def test_no_order_of_steps_doubles_or_loses_a_game(ladder, ann, bo, organiser, wait, seed):
    random = Random(seed)
    evening = Evening(random, ladder, (ann, bo), organiser, wait)
    steps = ["play", "play", "queue", "report", "report", "enter", "post", "reply", "reply"]
    for step in ["play", *random.choices(steps, k=30)]:
        getattr(evening, step)()
        assert set(evening.stored().values()) <= {1}, step
        assert evening.told <= set(evening.known()), step
    assert evening.stored()
