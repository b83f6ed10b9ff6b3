"""With real threads, an answer that is held up, and a Discord that may not take it at first."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import pytest

from core.locks import write_lock
from ladder.models import Game
from laureate.discord import replies, views
from matchmaking.models import Match
from players.models import Club
from tests.laureate.discord.users import EPHEMERAL, deliver

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("application")]
WEBHOOK = "/webhooks/900/interaction-token"
ORIGINAL = f"{WEBHOOK}/messages/@original"


@pytest.fixture
def slowly(monkeypatch, discord):
    """Within it no answer is ready. When it ends, each has gone to Discord."""
    monkeypatch.setattr(views, "SECONDS_BEFORE_DEFERRING", 60)
    monkeypatch.setattr(replies, "SECONDS_BETWEEN_TRIES", (0, 0, 0))

    @contextmanager
    def slowly():
        gate = Event()
        with monkeypatch.context() as patch, ThreadPoolExecutor(4, initializer=gate.wait) as pool:
            patch.setattr(views, "SECONDS_BEFORE_DEFERRING", 0)
            patch.setattr(views, "answerers", pool)
            try:
                yield
            finally:
                gate.set()

    return slowly


def sent(discord):
    return [(each.method, each.path, each.body["flags"] & EPHEMERAL) for each in discord.requests]


def test_a_report_that_waits_for_another_writer_is_deferred_and_then_posted(
    ann, bo, discord, monkeypatch
):
    monkeypatch.setattr(views, "SECONDS_BEFORE_DEFERRING", 0.2)
    with ThreadPoolExecutor() as pool, ThreadPoolExecutor() as web, write_lock():
        monkeypatch.setattr(views, "answerers", pool)
        answer = web.submit(ann.run, "report", opponent="Bo", result="won").result()
        assert (answer.type, answer.is_private, Match.objects.count()) == (5, True, 0)
    assert sent(discord) == [("PATCH", ORIGINAL, 0), ("POST", WEBHOOK, 0)]
    [post] = discord.posts.values()
    assert post["content"].startswith("**Ann beat Bo**")
    assert post["components"]


def test_a_late_private_answer_never_reaches_the_channel(ann, discord, slowly):
    Club(members_only=True).save()
    with slowly():
        assert ann.run("top").is_private
    assert sent(discord) == [("PATCH", ORIGINAL, 0)]


def test_a_late_press_edits_its_message_and_a_late_refusal_does_not(ann, bo, discord, slowly):
    reported = ann.run("report", opponent="Bo", result="won")
    for user, button in [(ann, "Confirm"), (bo, "Dispute"), (bo, "Confirm")]:
        with slowly():
            assert user.press(reported, button).type == 6
    assert sent(discord) == [*[("POST", WEBHOOK, EPHEMERAL)] * 2, ("PATCH", ORIGINAL, 0)]
    assert Game.objects.count() == 1


def test_copies_that_arrive_together_act_once(ann, bo, discord, slowly):
    with slowly():
        payload = ann.run("report", opponent="Bo", result="won").payload
        deliver(payload), deliver(payload)
    assert (Match.objects.count(), len(discord.posts)) == (1, 1)


def test_a_late_answer_is_tried_again(ann, discord, slowly):
    discord.refuse(404, 10015)
    discord.rate_limit(0.01)
    discord.refuse(503)
    with slowly():
        ann.run("queue")
    assert sent(discord) == [("PATCH", ORIGINAL, 0)] * 4


def test_a_late_answer_that_is_refused_is_logged_without_its_token(ann, discord, slowly, caplog):
    discord.refuse(401, 50027)
    with slowly():
        ann.run("queue")
        assert ann.choices("rank", player="a") == []
    assert len(discord.requests) == 1
    assert "401" in caplog.text
    assert "interaction-token" not in caplog.text


def test_a_fault_is_answered_too(ann, monkeypatch, slowly, caplog):
    monkeypatch.setattr(views, "answer", lambda interaction: 1 / 0)
    assert ann.run("top").text.startswith("Something went wrong")
    assert "ZeroDivisionError" in caplog.text
