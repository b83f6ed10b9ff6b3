import json

import pytest

from ladder.actions.keys import create_key
from ladder.models import Ladder
from laureate.api import request_counts
from laureate.api.resources.replies import GameSerializer, SeatSerializer
from tests.builders import make_ladder


class Api:
    """Calls the API as a program would, and checks each reply's status."""

    def __init__(self, client, secret=None):
        self.client, self.secret = client, secret

    def send(self, method, path, body=None, *, headers=None, **query):
        headers = ({"Authorization": f"Bearer {self.secret}"} if self.secret else {}) | (
            headers or {}
        )
        return self.client.generic(
            method,
            path if path.startswith("http") else f"/api/v1/{path}",
            body if isinstance(body, bytes) else "" if body is None else json.dumps(body),
            "application/json",
            headers=headers,
            query_params=query,
        )

    def call(self, status, /, *args, **options):
        response = self.send(*args, **options)
        assert response.status_code == status, response.content
        return response.json() if response.content else None

    def get(self, path, **query):
        return self.call(200, "GET", path, **query)

    def post(self, path, body=None, status=201, **options):
        return self.call(status, "POST", path, body, **options)

    def patch(self, path, body):
        return self.call(200, "PATCH", path, body)

    def delete(self, path, **query):
        return self.call(204, "DELETE", path, **query)

    def refusal(self, method, path, body=None, status=400, **options):
        """The field that the one error names."""
        [error] = self.call(status, method, path, body, **options)["errors"]
        assert error.keys() == {"code", "field", "message"}
        return error["field"]

    def everything(self, path, **query):
        page = self.get(path, **query)
        results = page["results"]
        while page["next"]:
            page = self.get(page["next"])
            results += page["results"]
        return results

    def record(self, *players, **fields):
        return self.post("games/", game(*players, **fields))


def game(one="Anna", other="Bob", **fields):
    seats = [{"player": one, "side": 1}, {"player": other, "side": 2}]
    return {"ladder": "word", "outcome": "side1", "create_players": True, "seats": seats} | fields


def key_for_every_ladder():
    return create_key("Bot", list(Ladder.objects.all()), by=None)[1]


def as_listed(reply):
    """A game's own reply, without the end screen that lists and the feed leave out."""
    seats = [{name: seat[name] for name in SeatSerializer().fields} for seat in reply["seats"]]
    return {name: reply[name] for name in GameSerializer().fields} | {"seats": seats}


def names(rows):
    return [row["player"]["name"] for row in rows]


@pytest.fixture(autouse=True)
def fresh_rate_limits(monkeypatch):
    monkeypatch.setattr(request_counts, "on_this_machine", request_counts.MachineCounts())


@pytest.fixture
def word(db):
    return make_ladder("word", established_games=0)


@pytest.fixture
def api(client, word):
    for preset in ("backgammon", "mafia", "teams", "galaxy", "placings"):
        make_ladder(preset)
    return Api(client, key_for_every_ladder())


@pytest.fixture
def public(client, db):
    return Api(client)
