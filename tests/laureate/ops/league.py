"""A game server's view of a running site: it posts results, and remembers what was accepted."""

import copy
import random
import uuid
from datetime import timedelta

import requests

from ladder.replay.scheduling import MOST_SEATS_IN_A_REQUEST
from tests.builders import day
from tests.laureate.ops.servers import wait_until

LADDERS = ("east", "west")
PLAYERS = [f"Player {number}" for number in range(20)]


class League:
    def __init__(self, site):
        self.site, self.random = site, random.Random(1)
        self.accepted = {slug: [] for slug in LADDERS}
        for slug in LADDERS:
            site.command("create_ladder", slug, "--preset=duel", f"--title={slug}")
        options = [f"--ladder={slug}" for slug in LADDERS]
        self.key = site.command("create_api_key", "server", *options).strip()

    def fill(self):
        """With so many games that a result from before them all is left to a worker."""
        for slug in LADDERS:
            for _ in range(2):
                games = [self.game(day(0)) for _ in range(MOST_SEATS_IN_A_REQUEST // 4 + 10)]
                body = {"ladder": slug, "create_players": True, "games": games}
                reply = self._send("/api/v1/games/batch/", body, uuid.uuid4())
                self.accepted[slug] += [game["id"] for game in reply.json()["results"]]
            self.wait_until_rated(slug)

    def enrol(self):
        for name in PLAYERS:
            self._send("/api/v1/players/", {"name": name}, uuid.uuid4())

    def moved_to(self, site, **accepted):
        """The same game server with the same key, posting to a restored site."""
        moved = copy.copy(self)
        moved.site, moved.accepted = site, copy.deepcopy(self.accepted | accepted)
        return moved

    def game(self, played_at):
        one, other = self.random.sample(PLAYERS, 2)
        seats = [{"player": one, "side": 1}, {"player": other, "side": 2}]
        return {"played_at": played_at.isoformat(), "outcome": "side1", "seats": seats}

    def _send(self, path, body, identity):
        headers = {"Authorization": f"Bearer {self.key}", "Idempotency-Key": str(identity)}
        reply = self.site.request("POST", path, json=body, headers=headers)
        reply.raise_for_status()
        return reply

    def result(self, slug, *, late=False):
        """A function that posts one and the same result, however often it is called."""
        number = len(self.accepted[slug])
        played_at = day(0) + timedelta(minutes=-number if late else number)
        body, identity = {"ladder": slug, **self.game(played_at)}, uuid.uuid4()

        def post():
            game = self._send("/api/v1/games/", body, identity).json()
            self.accepted[slug].append(game["id"])
            return game

        return post

    def post(self, slug, *, late=False):
        return self.result(slug, late=late)()

    def insist(self, post):
        def accepted():
            try:
                return post()
            except requests.RequestException:
                return None

        return wait_until(accepted, "the result is accepted")

    def board(self, slug):
        """Without the deviations, which grow by the second."""
        rows = self.site.get(f"/api/v1/ladders/{slug}/leaderboard/?idle=true").json()["results"]
        assert len(rows) >= len(PLAYERS)
        return {row["player"]["name"]: (row["rating"], row["games"]) for row in rows}

    def wait_until_rated(self, slug):
        wait_until(lambda: slug not in self.health()["ladders"], f"{slug} is rated")

    def health(self):
        return self.site.get("/health/").json()

    def assert_whole(self):
        """Unaided, the site comes to hold each accepted result once, and rates them rightly."""
        wait_until(self.site.answers, "the site answers")
        for slug in LADDERS:
            self.wait_until_rated(slug)
            stored = self.site.query(
                "SELECT g.id FROM ladder_game g JOIN ladder_ladder l ON l.id = g.ladder_id"
                f" WHERE l.slug = '{slug}' ORDER BY g.id"
            )
            assert stored == sorted(self.accepted[slug])
            assert sum(games for _, games in self.board(slug).values()) == 2 * len(stored)
        self.site.command("recalculate", "--check")
