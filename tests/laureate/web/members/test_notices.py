"""Notices, through a real mail server and a stand-in for Discord."""

import socket
from datetime import timedelta
from email import message_from_bytes, policy
from urllib.parse import urlsplit

import pytest
from aiosmtpd.controller import Controller
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.test import Client
from django.utils import timezone

from announcing.models import Delivery, Receiver, ToldPairings
from announcing.notices.kinds import KINDS
from announcing.outbox import send_now
from announcing.reading import run_readers
from announcing.webhooks import add_webhook, stop_webhook
from desk.erasing import erase_account
from desk.games import submit_round
from desk.merging import merge_players
from desk.reports import rule_on
from ladder.actions.players import rename_player
from matchmaking.models import Match
from matchmaking.rulings import dismiss
from players.models import Account, Club
from tests.builders import duel, find_or_create_name, make_account, make_ladder, player
from tests.laureate.web.members.visitors import signed_in, words
from tests.matchmaking.playing import answer, invite, played
from tests.tournaments.builders import finish_round, make_tournament
from tournaments.brackets.actions import draw_bracket
from tournaments.round_actions import pair_round, set_boards, unpair_round
from tournaments.teams.actions import enter_team

pytestmark = pytest.mark.django_db

SITE = "https://ladder.example.org"


class MailServer:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.mails, self.refusals, self.controller = [], {}, None

    def start(self):
        self.controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost")
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
        self.controller = None

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        mail = message_from_bytes(envelope.content, policy=policy.default)
        self.mails.append(mail)
        self.raw, self.text = envelope.content, mail.get_content()
        return "250 OK"

    def sweep(self):
        """Runs the outbox, and gives what arrived: the subjects without the site's name."""
        self.mails.clear()
        send_now()
        return sorted((m["To"].split("@")[0], m["Subject"].split("] ")[1]) for m in self.mails)


@pytest.fixture
def post(with_mail, settings):
    server = MailServer()
    settings.PUBLIC_URL = SITE
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    server.start()
    yield server
    server.stop()


def member(name, **rights):
    account = make_account(name.lower(), plays_as=name, **rights)
    address = f"{account.username}@example.org"
    EmailAddress.objects.create(user=account, email=address, verified=True, primary=True)
    return signed_in(account)


def link_discord(name):
    SocialAccount.objects.create(user=player(name).account, provider="discord", uid="42")


def choose(client, channel):
    return words(client.post("/me/notices/", {"channel": channel}, follow=True))


@pytest.fixture
def ladder():
    return make_ladder("word")


@pytest.fixture
def ann(ladder):
    return member("Ann")


@pytest.fixture
def bo(ladder):
    return member("Bo")


@pytest.fixture
def later(time_machine):
    return lambda **span: time_machine.move_to(timezone.now() + timedelta(**span))


INVITED = [("bo", "Ann invites you to a game")]


def test_each_step_is_told_once_to_whoever_it_concerns(post, ann, bo):
    invite(ann)
    assert post.sweep() == INVITED
    assert f"{SITE}/matches/{Match.objects.get().pk}/" in post.text
    answer(bo, "decline")
    assert post.sweep() == []

    played(ann)
    assert post.sweep() == [("bo", "Ann has reported a result")]
    assert "Ann beat Bo" in post.text
    answer(bo, "dispute", objection="I won")
    dismiss(Match.objects.latest("pk"), None)
    assert post.sweep() == [(who, "An organiser has ruled on your game") for who in ("ann", "bo")]
    assert "does not count" in post.text

    for client in (ann, bo):
        client.post("/ladders/word/queue/")
    assert post.sweep() == [(who, "The queue has found you a game") for who in ("ann", "bo")]
    assert "Ann – Bo" in post.text
    assert post.sweep() == []


def test_a_ruling_gives_its_result_unless_it_has_been_read(post, ann, bo):
    played(ann)
    answer(bo, "dispute", objection="I won")
    match = Match.objects.get()
    match.report.outcome = "side2"
    rule_on(match.report, by=make_account("root", admin=True))
    ann.get(match.get_absolute_url())
    assert post.sweep() == [("bo", "An organiser has ruled on your game")]
    assert "Bo beat Ann" in post.text


def test_a_mail_server_that_is_down_loses_no_notice(post, ann, bo, later):
    cy = member("Cy")
    post.stop()
    invite(ann)
    played(cy)
    for _day in range(4):
        assert post.sweep() == []
        later(days=1)
    rename_player(player("Ann"), "Åse <b>", by=None)
    Account.objects.filter(username="bo").update(language="de")
    post.start()
    post.sweep()
    first, second = post.mails
    assert ("Åse <b>" in first.get_content(), "Cy" in second["Subject"]) == (True, True)
    assert first["Content-Language"] == "de"
    assert post.sweep() == []


@pytest.mark.parametrize(
    ("refusal", "is_kept"),
    [
        ("451 4.7.1 Greylisted", True),
        ("530 Authentication required", True),
        ("550 5.7.1 Not from there", True),
        ("550 relay not permitted", True),
        ("550 5.1.1 No such user", False),
    ],
)
def test_only_a_wrong_address_is_given_up(post, ann, bo, later, caplog, refusal, is_kept):
    post.refusals["bo@example.org"] = refusal
    invite(ann)
    played(member("Cy"), "Ann")
    assert post.sweep() == [("ann", "Cy has reported a result")]
    assert "example.org" not in caplog.text
    post.refusals.clear()
    later(minutes=1)
    assert post.sweep() == INVITED * is_kept
    assert ("Check your address" in words(bo.get("/me/notices/"))) != is_kept


def test_a_notice_that_cannot_be_worded_waits_and_holds_up_no_other(
    post, ann, bo, later, monkeypatch
):
    invite(ann)
    played(member("Cy"))
    run_readers()
    with monkeypatch.context() as patch:
        patch.setitem(KINDS, "challenge", lambda *arguments: 1 / 0)
        assert post.sweep() == [("bo", "Cy has reported a result")]
    assert post.sweep() == []
    later(minutes=11)
    assert post.sweep() == INVITED


MEANWHILE = {
    "declined": lambda bo: answer(bo, "decline"),
    "ran out": lambda bo: Match.objects.update(due_at=timezone.now()),
    "turned off": lambda bo: choose(bo, "none"),
    "address unconfirmed": lambda bo: EmailAddress.objects.update(verified=False),
    "suspended": lambda bo: Account.objects.update(is_active=False),
    "erased": lambda bo: erase_account(player("Bo").account),
    "challenger erased": lambda bo: erase_account(player("Ann").account),
}


@pytest.mark.parametrize("change", MEANWHILE)
def test_a_notice_that_has_become_moot_is_dropped(post, ann, bo, later, change):
    post.stop()
    invite(ann)
    post.sweep()
    assert Delivery.objects.waiting().count() == 1
    MEANWHILE[change](bo)
    post.start()
    later(minutes=1)
    assert post.sweep() == []
    assert not Delivery.objects.exists()


def test_an_address_that_was_only_typed_gets_nothing(post, ann, bo):
    EmailAddress.objects.update(verified=False)
    invite(ann)
    assert post.sweep() == []
    assert "until you confirm an address" in words(bo.get("/me/notices/"))


def test_one_click_stops_mail_and_a_scanner_does_not(post, ann, bo):
    Club.objects.update(members_only=True)
    invite(ann)
    post.sweep()
    link = post.mails[0]["List-Unsubscribe"].strip("<> ")
    assert f"<{link}>".encode() in post.raw  # Folding has not broken it.
    assert link in post.text
    path, stranger = urlsplit(link).path, Client(enforce_csrf_checks=True)
    assert "Stop these e-mails" in words(stranger.get(path))
    assert stranger.post(path[:-2] + "/").status_code == 404
    assert player("Bo").account.notice_channel == ""

    one_click = dict([post.mails[0]["List-Unsubscribe-Post"].split("=")])
    assert one_click == {"List-Unsubscribe": "One-Click"}
    assert stranger.post(path, one_click).status_code == 200
    assert "Waiting for Bo" in played(member("Cy"))
    assert post.sweep() == []
    assert bo.get("/me/data.json").json()["account"]["notice_channel"] == "none"


def test_a_waiting_notice_follows_a_member_to_discord(post, discord, settings, ann, bo):
    settings.DISCORD_PUBLIC_KEY = "00" * 32
    link_discord("Bo")
    post.stop()
    played(ann)
    post.sweep()
    choose(bo, "discord")
    post.start()
    assert post.sweep() == []
    [(user, message)] = discord.direct_messages
    assert (user, "Ann beat Bo" in message["content"]) == ("42", True)
    buttons = message["components"][0]["components"]
    assert [button["label"] for button in buttons] == ["Confirm", "Dispute"]


def test_discord_is_tried_again_unless_the_member_takes_no_messages(discord, ann, bo, later):
    link_discord("Bo")
    discord.refuse(401)
    discord.rate_limit(600)
    invite(ann)
    for minutes, sent in [(1, 0), (9, 0), (2, 0), (0, 1)]:
        send_now()
        assert len(discord.direct_messages) == sent
        later(minutes=minutes)
    discord.refuse(403, 50007)
    played(member("Cy"))
    send_now()
    assert not Delivery.objects.waiting().exists()
    assert "allow direct messages" in words(bo.get("/me/notices/"))


def test_a_site_with_no_way_out_offers_and_queues_nothing(ann, bo):
    page = ann.get("/me/").text
    assert ("/me/notices/" in page, "/me/sign-in/" in page) == (False, False)
    assert "valid choice" in choose(ann, "mail")
    invite(ann)
    send_now()
    assert not Delivery.objects.exists()


def test_discord_is_not_offered_to_a_member_who_could_not_link_it(discord, ann, bo):
    link_discord("Bo")
    assert ["/me/notices/" in each.get("/me/").text for each in (ann, bo)] == [False, True]
    assert "valid choice" in choose(ann, "discord")


def tournament_of_four(ladder, **details):
    names = ["Ann", "Bo", "Cy", "Di"]
    return make_tournament(ladder, "Open", names, timezone.localdate(), **details)


def paired(*names):
    return [(name, "You have been paired: Open") for name in names]


def test_each_round_is_told_and_a_change_only_to_those_it_moves(post, ladder, ann, bo):
    swiss = tournament_of_four(ladder, format="swiss", rounds=3)
    pair_round(swiss, 1, by=None)
    unpair_round(swiss, 1, by=None)
    assert post.sweep() == []
    boards = [[player("Ann"), player("Cy")], [player("Bo"), player("Di")]]
    set_boards(swiss, 1, boards, by=None)
    assert post.sweep() == paired("ann", "bo")
    assert "Round 1, board 2: Bo – Di" in post.text
    set_boards(swiss, 1, boards[::-1], by=None)
    assert post.sweep() == []
    finish_round(swiss, 1)
    pair_round(swiss, 2, by=None)
    assert post.sweep() == paired("ann", "bo")
    assert "Round 1" not in post.text

    erase_account(player("Bo").account)
    assert (Receiver.objects.count(), ToldPairings.objects.count()) == (1, 1)


def test_a_round_robin_is_one_notice(post, ladder, ann):
    league = tournament_of_four(ladder, format="round_robin")
    pair_round(league, 1, by=None, to_end=True)
    assert post.sweep() == paired("ann")
    assert post.text.count("Ann") == 3
    finish_round(league, 1)
    assert post.sweep() == []


def test_a_bracket_tells_a_winner_once_their_next_opponent_is_known(post, ladder, ann, bo):
    cup = tournament_of_four(ladder, format="knockout")
    draw_bracket(cup, by=None)
    assert post.sweep() == paired("ann", "bo")
    for board, told in zip(cup.boards.filter(round=1), [[], paired("ann", "bo")], strict=True):
        winner, loser = sorted(map(str, (board.first, board.second)))
        submit_round(cup, 1, [duel(winner, loser, at=timezone.now())], by=None)
        assert post.sweep() == told


def test_merging_an_opponent_repeats_no_notice(post, ladder, ann):
    cup = make_tournament(ladder, "Open", ["Ann", "Cy"], timezone.localdate(), format="knockout")
    draw_bracket(cup, by=None)
    assert post.sweep() == paired("ann")
    merge_players(player("Cy"), find_or_create_name("Cyril").player, by=None)
    assert post.sweep() == []


def test_every_member_of_a_fixed_team_is_told(post):
    doubles = make_ladder("teams")
    member("Bo")
    cup = make_tournament(doubles, "Open", (), timezone.localdate(), format="knockout", team_size=2)
    for names in (["Ann", "Bo"], ["Cy", "Di"]):
        enter_team(cup, [find_or_create_name(name).player for name in names], by=None)
    draw_bracket(cup, by=None)
    assert post.sweep() == paired("bo")
    assert "Cy & Di" in post.text


@pytest.mark.parametrize(
    ("why", "told"), [("failing", ["olga"]), ("barred", ["root"]), ("by_hand", [])]
)
def test_a_stopped_webhook_is_told_to_whoever_can_mend_it(post, ladder, why, told):
    member("Root", admin=True)
    member("Olga", organises=[ladder])
    webhook = add_webhook("http://127.0.0.1:8159/secret", ladder, by=None)
    Receiver.objects.update(owner=player("Olga").account)
    stop_webhook(webhook, why, by=None)
    assert post.sweep() == [(who, f"The webhook to {webhook.host} has stopped") for who in told]
    assert not any("secret" in mail.get_content() for mail in post.mails)
