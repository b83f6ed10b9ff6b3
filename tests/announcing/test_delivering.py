import logging
import ssl
from datetime import timedelta
from threading import Event

import pytest
import trustme
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.http import http_date
from standardwebhooks import Webhook

from announcing import outbox
from announcing.models import Delivery, Receiver
from announcing.outbox import send_now, start_sending
from announcing.tasks import tidy
from announcing.transports import TRANSPORTS
from announcing.webhooks import resume_webhook
from desk.erasing import erase_player
from ladder.actions.corrections import void_game
from ladder.actions.keys import create_key
from ladder.actions.undoing import undo
from ladder.models import Change
from matchmaking.matches import invite
from tests.announcing.conftest import connect
from tests.builders import day, make_account, make_ladder, play, player, work
from tests.desk.imports.running import run_import
from tests.laureate.ops.servers import wait_until


def seconds_until_retry():
    return round((Receiver.objects.get().retry_at - timezone.now()).total_seconds())


@pytest.fixture
def clock(time_machine):
    time_machine.move_to(timezone.now().replace(microsecond=0), tick=False)
    return time_machine


def test_deliveries_are_the_feeds_entries_in_order_and_signed(client, ladder, listener):
    play(ladder, "Ada", "Bo")
    start = client.get("/api/v1/changes/").json()["latest"]
    secret = connect(listener.url, "--ladder=word").printed.removesuffix("\n")
    play(make_ladder("duel"), "Ada", "Bo")
    void_game(play(ladder, "Åse", "Bo", at=day(1)), by=None)
    create_key("Private", [ladder], by=None)
    send_now()

    feed = client.get("/api/v1/changes/", {"after": start, "ladder": "word"})
    verified = [Webhook(secret).verify(each.body, each.headers) for each in listener.requests]
    assert verified == feed.json()["results"]
    assert listener.actions == ["game.recorded", "game.voided"]
    assert listener.requests[0].body in feed.content


def test_steps_of_matches_go_only_to_those_who_chose_them(ladder, listen):
    usual, keen = listen(), listen()
    ada = make_account("ada", plays_as="Ada")
    make_account("bo", plays_as="Bo")
    connect(usual.url)
    connect(keen.url, "--events", "matches")
    invite(ladder, player("Ada"), player("Bo"), rated=True, by=ada)
    send_now()
    assert (usual.actions, keen.actions) == ([], ["match.invited"])


def test_a_write_pays_nothing_for_a_webhook(ladder, webhook):
    with CaptureQueriesContext(connection) as queries:
        play(ladder, "Ada", "Bo")
    assert not [query for query in queries if "announcing" in query["sql"]]


def test_a_game_waits_for_its_ratings(ladder, webhook, listener, monkeypatch):
    monkeypatch.setattr("ladder.replay.scheduling._is_short", lambda ladder: False)
    play(ladder, "Ada", "Bo")
    send_now()
    assert listener.requests == []
    work()
    send_now()
    [entry] = [request.entry for request in listener.requests]
    assert not entry["pending"]
    assert entry["game"]["seats"][0]["rating_after"] > entry["game"]["seats"][0]["rating_before"]


def test_retries_wait_ever_longer_and_keep_their_id_and_order(ladder, webhook, listener, clock):
    first, second = (play(ladder, "Ada", "Bo", at=day(n)).pk for n in range(2))
    listener.answers, waits = [500, 404, 503], []
    for _ in range(3):
        send_now()
        send_now()
        waits.append(seconds_until_retry())
        clock.shift(waits[-1])
    send_now()
    assert waits == [1, 2, 4]
    assert listener.games == [first] * 4 + [second]
    assert len({request.id for request in listener.requests}) == 2
    assert Receiver.objects.get().failures == 0


@pytest.mark.parametrize(
    ("asked", "wait"),
    [("90", 90), ("date", 600), ("9" * 400, 86_400), ("-5", 1), ("nan", 1), ("soon", 1)],
    ids=lambda value: str(value)[:6],
)
def test_retry_after_is_obeyed(ladder, webhook, listener, clock, asked, wait):
    play(ladder, "Ada", "Bo")
    asked = http_date(timezone.now().timestamp() + 600) if asked == "date" else asked
    listener.answers = [(429, {"Retry-After": asked})]
    send_now()
    assert seconds_until_retry() == wait


def test_after_days_it_stops_tells_the_organiser_and_has_lost_nothing(
    client, ladder, webhook, listener, clock, monkeypatch
):
    monkeypatch.setattr("announcing.queueing.QUEUED_AT_A_TIME", 2)
    games = [play(ladder, "Ada", "Bo", at=day(n)).pk for n in range(3)]
    listener.stop()
    for _ in range(13):
        assert not Receiver.objects.get().stopped
        send_now()
        clock.shift(timedelta(hours=6))
    client.force_login(organiser := make_account("olga", organises=[ladder]))
    assert "1 webhook has stopped" in client.get("/desk/").text
    assert 'class="dot"' in client.get("/").text

    games.append(play(ladder, "Ada", "Bo", at=day(5)).pk)
    listener.start()
    resume_webhook(webhook, by=organiser)
    send_now()
    assert listener.games == games


def test_days_for_which_the_site_was_off_do_not_stop_it(ladder, webhook, listener, clock):
    play(ladder, "Ada", "Bo")
    listener.usual_answer = 500
    send_now()
    clock.shift(timedelta(days=7))
    send_now()
    assert (len(listener.requests), Receiver.objects.get().stopped) == (2, "")


def test_gone_stops_it_at_once(ladder, webhook, listener):
    play(ladder, "Ada", "Bo")
    listener.answers = [410]
    send_now()
    assert Receiver.objects.get().stopped == "gone"


def test_a_redirect_is_not_followed(ladder, webhook, listener, listen):
    elsewhere = listen()
    play(ladder, "Ada", "Bo")
    listener.answers = [(307, {"Location": elsewhere.url})]
    send_now()
    assert (elsewhere.requests, Delivery.objects.get().problem) == ([], "redirected")


def test_an_answer_that_trickles_is_cut_off(ladder, webhook, listener, monkeypatch):
    def trickle(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
        while not listener.has_stopped.wait(0.01):
            try:
                handler.wfile.write(b"z")
            except OSError:
                return

    monkeypatch.setattr("announcing.http.SECONDS_TO_ANSWER", 0.5)
    play(ladder, "Ada", "Bo")
    listener.answers = [trickle]
    send_now()
    assert Delivery.objects.get().problem == "timed_out"


def test_https_checks_the_certificate_against_the_name(ladder, listen, network, monkeypatch):
    authority = trustme.CA()
    server, trusting = map(ssl.SSLContext, (ssl.PROTOCOL_TLS_SERVER, ssl.PROTOCOL_TLS_CLIENT))
    authority.issue_cert("right.example").configure_cert(server)
    authority.configure_trust(trusting)
    monkeypatch.setattr("announcing.http._certificates", lambda: trusting)
    listener = listen(tls=server)
    for host in ("right.example", "wrong.example"):
        network.hosts[host] = ["127.0.0.1"]
        connect(f"https://{host}:{listener.port}/hook?token=1", "--events", "results")
    play(ladder, "Ada", "Bo")
    send_now()
    [request] = listener.requests
    assert request.headers["Host"] == f"right.example:{listener.port}"
    assert request.path == "/hook?token=1"


@pytest.mark.django_db(transaction=True)
def test_a_stalled_receiver_holds_up_no_write_and_no_other(ladder, webhook, listener, listen):
    other, released = listen(), Event()
    connect(other.url, "--events", "results")
    listener.answers = [lambda handler: released.wait()]
    games = [play(ladder, "Ada", "Bo").pk]
    try:
        start_sending()
        wait_until(lambda: listener.requests, "the first is stalled")
        games.append(play(ladder, "Ada", "Bo", at=day(1)).pk)
        wait_until(lambda: start_sending() or other.games == games, "the other has both")
        assert listener.games == games[:1]
    finally:
        released.set()
        for thread in outbox._threads.values():
            thread.join()


def test_a_fault_of_ours_is_retried_and_logs_no_secret(
    ladder, webhook, listener, clock, monkeypatch, caplog
):
    caplog.set_level(logging.DEBUG)
    play(ladder, "Ada", "Bo")
    with monkeypatch.context() as patch:
        patch.setattr(type(TRANSPORTS["webhook"]), "compose", lambda *arguments: 1 / 0)
        send_now()
    clock.shift(1)
    send_now()
    assert len(listener.requests) == 1
    assert "ZeroDivisionError" in caplog.text
    assert "private-path" not in caplog.text
    assert webhook.secret not in caplog.text


def test_an_import_and_its_undo_are_one_message_each(ladder, listener, tmp_path):
    sheet = tmp_path / "games.csv"
    rows = [f"2024-01-0{n},Ada,Bo{n},{400 + n},300,Open" for n in range(1, 8)]

    def upload(*options):
        sheet.write_text("\n".join(["date,player1,player2,score1,score2,tournament", *rows]))
        run_import(ladder, sheet, *options)

    connect(listener.url, "--ladder=word")
    upload()
    rows[2] = rows[2].replace("403", "203")
    upload("--changed=correct")
    undo(Change.objects.filter(action="import.published").latest("pk"), by=None)
    work()
    send_now()
    assert listener.actions == ["import.published", "import.published", "import.undone"]
    edited = ladder.games.oldest_first()[2].pk
    assert [each.entry["games"] for each in listener.requests] == [[], [edited], [edited]]


def test_an_erased_name_is_in_no_queued_message(ladder, webhook, listener, clock):
    play(ladder, "Zelda", "Bo")
    listener.answers = [500]
    send_now()
    erase_player(player("Zelda"), by=None)
    clock.shift(1)
    send_now()
    assert [b"zelda" in each.body.lower() for each in listener.requests] == [True, False]


def test_old_deliveries_are_forgotten_unless_they_wait(ladder, webhook, listener, clock):
    for number in range(2):
        play(ladder, "Ada", "Bo", at=day(number))
    listener.answers = [200, 500]
    send_now()
    clock.shift(timedelta(days=8))
    tidy()
    assert Delivery.objects.get().state == "waiting"
