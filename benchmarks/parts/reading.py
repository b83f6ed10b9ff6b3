"""The three busiest pages over HTTP, on the small league, against the baseline; many ladders."""

import json
import statistics
from collections.abc import Callable
from functools import partial
from http.client import HTTPConnection
from typing import NamedTuple

from benchmarks.clients import BROWSER, keep_busy, request
from benchmarks.serving import Server, connect, get, post_game
from benchmarks.sites import Run, Site
from benchmarks.table import faster, show
from benchmarks.timing import seconds

PAGES = {
    "Leaderboard": "/ladders/duel/",
    "Profile": "/players/player-0/",
    "Rivalry": "/rivalries/player-0/player-1/",
}
SPELLS, SPELL_SECONDS = 3, 1
RUNS = 101
GAME = {
    "ladder": "duel",
    "outcome": "side1",
    "seats": [{"player": "Player 0", "side": 1}, {"player": "Player 1", "side": 2}],
}
# Runs in the baseline too, so it names only what both have.
SIGN_IN = """
import json
from django.test import Client
from benchmarks.visiting import as_bot
from players.models import Account, Player
account, browser = Account.objects.create(username="member"), Client()
Player.objects.filter(slug="player-7").update(account=account)
browser.force_login(account)
print(json.dumps([{"Cookie": "sessionid=" + browser.cookies["sessionid"].value}, as_bot()]))
"""


class Contender(NamedTuple):
    port: int
    connection: HTTPConnection
    member: dict[str, str]
    bot: dict[str, str]

    @classmethod
    def of(cls, site: Site, server: Server) -> "Contender":
        member, bot = json.loads(site.manage("shell", "--command", SIGN_IN).splitlines()[-1])
        return cls(server.port, connect(server.port), member, bot)

    def rate(self, address: str) -> float:
        return keep_busy(self.port, [request(address, BROWSER)], SPELL_SECONDS).rate

    def as_member(self, address: str) -> float:
        return seconds(partial(get, self.connection, address, BROWSER | self.member))

    def after_a_game(self, address: str) -> float:
        post_game(self.connection, GAME, self.bot)
        return seconds(partial(get, self.connection, address, BROWSER))

    def as_member_after_a_game(self, address: str) -> float:
        post_game(self.connection, GAME, self.bot)
        return self.as_member(address)


def report(run: Run) -> None:
    _over_http(run.small, run.baseline.small)
    site = run.new_site()
    few, many = (site("pages", "queries_with", ladders) for ladders in (3, 300))
    for name, count in many.items():
        show(
            f"{name}: 300 ladders ÷ 3",
            f"{count} and {few[name]} queries",
            count / few[name],
            most=1,
        )


def _over_http(site: Site, earlier: Site) -> None:
    with site.up() as server, earlier.up() as earlier_server:
        both = Contender.of(site, server), Contender.of(earlier, earlier_server)

        def medians(
            runs: int, measure: Callable[[Contender, str], float], page: str
        ) -> list[float]:
            """The two take turns, so that a slow moment of the machine's hits both alike."""
            rounds = [[measure(each, PAGES[page]) for each in both] for _ in range(runs)]
            return [statistics.median(own) for own in zip(*rounds, strict=True)]

        for page in PAGES:
            ours, theirs = medians(SPELLS, Contender.rate, page)
            rates = f"{ours:,.0f} and {theirs:,.0f} a second"
            show(f"{page}, 8 visitors: ours ÷ baseline", rates, ours / theirs, least=10)
        for case, measure in (
            ("a member", Contender.as_member),
            ("after a game", Contender.after_a_game),
            ("a member after a game", Contender.as_member_after_a_game),
        ):
            for page in PAGES:
                faster(f"{page}, {case}", *medians(RUNS, measure, page), least=2)
