"""Webhooks on a real site. LAUREATE_CHAOS_GAMES=1000 makes the first test a long one."""

import os
import random
import signal
from contextlib import suppress
from itertools import groupby

import pytest
from standardwebhooks import Webhook

from tests.announcing.receiver import Listener
from tests.laureate.ops.league import League
from tests.laureate.ops.servers import wait_until
from tests.laureate.ops.site import descendants

pytestmark = pytest.mark.processes
GAMES = int(os.environ.get("LAUREATE_CHAOS_GAMES", 40))
GAMES_BETWEEN_BLOWS = 20


@pytest.fixture
def listener():
    yield (listener := Listener())
    listener.stop()


def test_killing_the_worker_and_the_receiver_loses_nothing(new_site, listener):
    league, dice = League(site := new_site()), random.Random(21)
    secret = site.command("add_webhook", listener.url, "--ladder=east").strip()

    def kill_worker(handler=None):
        for pid in descendants(worker.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def hang_up(handler):
        handler.connection.close()

    with site.running("--only=web"), site.running("--only=worker") as worker:
        league.enrol()
        for _ in range(GAMES // GAMES_BETWEEN_BLOWS):
            blows = [kill_worker, dice.choice([hang_up, 500])]
            listener.answers += dice.sample(blows + [204] * 10, 12)
            outage, kill = (dice.randrange(GAMES_BETWEEN_BLOWS) for _ in range(2))
            for number in range(GAMES_BETWEEN_BLOWS):
                if number == outage:
                    listener.stop()
                league.post("east", late=dice.random() < 0.1)
                if number == outage:
                    listener.start()
                if number == kill and dice.random() < 0.5:
                    kill_worker()
            wait_until(lambda: not listener.answers, "every blow has fallen")
        wait_until(lambda: league.accepted["east"][-1] in listener.games, "the last one arrives")

    once_each = [list(tries) for _id, tries in groupby(listener.requests, lambda each: each.id)]
    entries = [tries[-1].entry for tries in once_each]
    games = [entry["game"] for entry in entries if entry["action"] == "game.recorded"]
    assert [game["id"] for game in games] == league.accepted["east"]
    assert all(seat["rating_after"] for game in games for seat in game["seats"])
    assert len(listener.requests) > len(once_each)
    print(f"{len(games)} games in {len(listener.requests)} requests")
    assert Webhook(secret).verify(listener.requests[-1].body, listener.requests[-1].headers)
    assert secret not in site.log
    assert "private-path" not in site.log


@pytest.mark.parametrize("new_site", ["embedded"], indirect=True)
def test_a_copy_is_silent_and_an_export_holds_no_secret(new_site, listener, tmp_path):
    site = new_site(LAUREATE_SECRET_KEY="old")
    site.command("create_ladder", "east", "--preset=duel")
    secret = site.command("add_webhook", listener.url).strip()
    site.command("create_ladder", "west", "--preset=word")
    site.command("backup", backup := tmp_path / "backup")
    site.command("export_site", export := tmp_path / "export")
    assert secret not in export.read_text()
    assert "private-path" not in export.read_text()

    for command, file, key in [("restore", backup, "new"), ("import_site", export, "old")]:
        copy = new_site(LAUREATE_SECRET_KEY=key)
        assert "1 webhook is stopped" in copy.command(command, file)
        assert copy.query("SELECT secret FROM announcing_receiver") == [secret]
        [latest] = copy.query("SELECT max(id) FROM ladder_change")
        assert copy.query("SELECT cursor FROM announcing_receiver") == [latest]
