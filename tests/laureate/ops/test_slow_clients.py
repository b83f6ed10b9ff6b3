"""Clients that stop sending or reading, and more downloads than there is room for."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event
from types import SimpleNamespace

import pytest
from django.core.handlers.wsgi import WSGIHandler

from laureate.ops import gateway
from laureate.ops.gateway import Gateway
from tests.builders import make_ladder, play

UNFINISHED = {
    "download": "GET /ladders/east/games.csv HTTP/1.1\r\nHost: localhost\r\n\r\n",
    "script": "GET /static/vendor/plotly/plotly-basic.min.js HTTP/1.1\r\nHost: localhost\r\n\r\n",
    "upload": (
        f"POST /accounts/login/ HTTP/1.1\r\nHost: localhost\r\nCookie: csrftoken={'a' * 32}\r\n"
        "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 99\r\n\r\nlogin="
    ),
}


@pytest.mark.processes
@pytest.mark.parametrize("kind", UNFINISHED)
def test_stalled_clients_keep_nobody_waiting(league, kind):
    with ExitStack() as stack:
        for _ in range(30):
            stalled = stack.enter_context(socket.socket())
            stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            stalled.connect(("127.0.0.1", league.site.port))
            stalled.sendall(UNFINISHED[kind].encode())
        league.post("east")
        sheet = league.site.get("/ladders/east/games.csv")
    assert len(sheet.text.splitlines()) == 1 + len(league.accepted["east"])
    assert sheet.headers["Content-Encoding"] == "gzip"
    assert int(sheet.headers["Content-Length"]) == sheet.raw.tell()


class Client:
    """Stands in for Granian's protocol, with its reader and its writer."""

    def __init__(self, path, pieces=(), *, length=None, reads=True):
        length = length or sum(map(len, pieces))
        self.scope = SimpleNamespace(
            method="POST" if length else "GET",
            path=path,
            query_string="",
            scheme="http",
            client="127.0.0.1:1",
            server="127.0.0.1:2",
            http_version="1.1",
            authority=None,
            headers={"host": "testserver", "content-length": str(length)},
        )
        self.pieces, self.unsent, self.reads = list(pieces), length, reads
        self.status, self.is_cut_off = None, False
        self.has_stalled, self.has_left = asyncio.Event(), asyncio.Event()

    async def visit(self, site):
        await site(self.scope, self)
        return self.status

    async def stall(self):
        self.has_stalled.set()
        await self.has_left.wait()
        raise gateway.RSGIProtocolClosed

    def watch(self):
        return self.has_left.wait()

    def reader(self):
        return self

    async def read(self):
        piece = self.pieces.pop(0) if self.pieces else await self.stall()
        self.unsent -= len(piece)
        return piece, not self.unsent

    def write_bytes(self, status, headers, body):
        self.status = status

    def writer(self, status, headers):
        async def write_bytes(piece):
            if not self.reads:
                await self.stall()

        self.status = status
        return SimpleNamespace(write_bytes=write_bytes, abort=self.cut_off)

    def cut_off(self):
        self.is_cut_off = True


@pytest.fixture
def run():
    """On a loop of its own, since Playwright may have one running in this thread."""
    with ThreadPoolExecutor(1) as thread:
        yield lambda work: thread.submit(asyncio.run, asyncio.wait_for(work, 60)).result()


@pytest.fixture
def site(transactional_db):
    play(make_ladder(), "Ann", "Bo")
    return Gateway(WSGIHandler(), threads=1)


async def statuses_during_and_after(site, stalled, *make_others):
    visit = asyncio.create_task(stalled.visit(site))
    await stalled.has_stalled.wait()
    during = [await make().visit(site) for make in make_others]
    stalled.has_left.set()
    await visit
    return during, [await make().visit(site) for make in make_others]


def test_unread_downloads_take_only_their_share_of_the_disk(site, run, monkeypatch):
    monkeypatch.setattr(gateway, "ROOM_ON_DISK", 100)
    stalled = Client("/ladders/duel/games.csv", reads=False)
    others = (lambda: Client("/ladders/duel/games.xlsx"), lambda: Client("/ladders/duel/"))
    assert run(statuses_during_and_after(site, stalled, *others)) == ([503, 200], [200, 200])


def test_an_unread_download_that_fills_the_room_is_soon_dropped(site, run, monkeypatch):
    monkeypatch.setattr(gateway, "ROOM_ON_DISK", 100)
    monkeypatch.setattr(gateway, "SECONDS_OF_SILENCE_WHEN_FULL", 0.01)
    stalled = Client("/ladders/duel/games.csv", reads=False)
    run(stalled.visit(site))
    assert stalled.is_cut_off
    assert run(Client("/ladders/duel/games.csv").visit(site)) == 200


def test_unfinished_uploads_do_too_and_small_forms_still_pass(site, run, monkeypatch):
    monkeypatch.setattr(gateway, "ROOM_ON_DISK", 300_000)
    stalled = Client("/api/v1/games/", [b" " * 250_000], length=300_000)
    others = [
        lambda size=size: Client("/api/v1/games/", [b" " * size]) for size in (99, 99_000, 999_000)
    ]
    during, after = run(statuses_during_and_after(site, stalled, *others))
    assert (during, after) == ([401, 503, 413], [401, 401, 413])


def test_a_silent_client_is_dropped(site, run, monkeypatch):
    monkeypatch.setattr(gateway, "SECONDS_OF_SILENCE", 0.01)
    reader, sender = Client("/ladders/duel/games.csv", reads=False), Client("/", length=9)
    run(reader.visit(site))
    assert reader.is_cut_off
    assert run(sender.visit(site)) is None


def test_a_long_download_holds_up_no_page_and_others_wait_only_so_long(site, run, monkeypatch):
    monkeypatch.setattr(gateway, "SECONDS_IN_THE_QUEUE", 0.01)
    django, may_finish = site.application, Event()

    def application(environ, start_response):
        if environ["PATH_INFO"].endswith(".pgn"):
            may_finish.wait(60)
        return django(environ, start_response)

    async def visits():
        long = asyncio.create_task(Client("/ladders/duel/games.pgn").visit(site))
        during = [await Client(path).visit(site) for path in ("/", "/ladders/duel/games.csv")]
        may_finish.set()
        return *during, await long, await Client("/ladders/duel/games.csv").visit(site)

    site.application = application
    assert run(visits()) == (200, 503, 200, 200)


@pytest.mark.parametrize(
    ("waiting", "answered"), [([b"{}"], "/ladders/duel/"), ([], "/health/live/")]
)
def test_waiting_writes_hold_up_no_page_and_waiting_pages_no_liveness(site, run, waiting, answered):
    django, may_finish = site.application, Event()

    def application(environ, start_response):
        if environ["PATH_INFO"].startswith("/api/"):
            may_finish.wait(60)
        return django(environ, start_response)

    async def visits():
        site = Gateway(application, threads=2)
        held = asyncio.gather(*(Client("/api/v1/games/", waiting).visit(site) for _ in range(3)))
        await asyncio.sleep(0)  # They ask for their threads first.
        try:
            return await asyncio.wait_for(Client(answered).visit(site), 20)
        finally:
            may_finish.set()
            await held

    assert run(visits()) == 200
