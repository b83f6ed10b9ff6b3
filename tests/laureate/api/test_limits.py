"""Limits, and the one shape of every failure."""

from datetime import timedelta
from unittest.mock import Mock

import pytest
import time_machine
from django.db import OperationalError

from laureate.api.limits import LARGEST_BODY
from tests.builders import day
from tests.laureate.api.conftest import game


def test_a_caller_past_the_rate_is_told_how_long_to_wait(api, public, settings):
    settings.API_PUBLIC_RATE, settings.API_KEY_RATE = 2, 3
    with time_machine.travel(day(0) + timedelta(seconds=15), tick=False) as clock:
        for caller, rate in ((public, 2), (api, 3)):
            statuses = [caller.send("GET", "ladders/").status_code for _ in range(rate + 1)]
            assert statuses == [200] * rate + [429]
        forged = public.send("GET", "ladders/", headers={"X-Forwarded-For": "192.0.2.1"})
        assert forged["Retry-After"] == "45"
        assert forged.json()["errors"][0]["code"] == "too_many_requests"

        clock.shift(timedelta(seconds=45))
        assert public.send("GET", "ladders/").status_code == 200


def test_a_rate_of_0_lifts_the_limit(public, settings):
    settings.API_PUBLIC_RATE = 0
    assert public.send("GET", "ladders/").status_code == 200


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b" " * (LARGEST_BODY + 1), 413),
        (b"{", 400),
        (b"null", 400),
        (b"[]", 400),
        (b'"text"', 400),
        (b"\xff\xfe", 400),
        (b'{"k": NaN}', 400),
        (b'{"k": ' + b"9" * 5000 + b"}", 400),
        (b"[" * 100_000, 400),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_body_that_is_no_game_at_all_is_refused(api, body, status):
    assert api.refusal("POST", "games/", body, status) is None


def test_a_body_has_to_be_json_of_a_known_length(api, client):
    key = {"Authorization": f"Bearer {api.secret}"}
    form = client.post("/api/v1/games/", {"ladder": "word"}, headers=key)
    assert (form.status_code, form.json()["errors"][0]["code"]) == (415, "not_json")
    assert (
        api.refusal("POST", "games/", None, 411, headers={"Transfer-Encoding": "chunked"}) is None
    )


def test_every_faulty_field_is_named_at_once(api):
    errors = api.call(400, "POST", "games/", {"k": -1, "seats": [{}, {"player": "A"}]})["errors"]
    assert {error["field"] for error in errors} == {"k", "ladder", "seats[0].player"}


@pytest.mark.parametrize(
    ("path", "status", "field"),
    [
        ("games/?ladr=word", 400, "ladr"),
        ("games/?ladder=chess", 404, "ladder"),
        ("games/?ladder=word&ladder=mafia", 400, "ladder"),
        ("games/?player=%00", 400, "player"),
        ("games/?player=nobody", 404, "player"),
        ("games/?limit=501", 400, "limit"),
        ("games/?cursor=x", 400, "cursor"),
        ("games/?since=yesterday", 400, "since"),
        ("games/" + "9" * 30 + "/", 404, None),
        ("imports/" + "9" * 30 + "/games/", 404, None),
        ("players/nobody/", 404, None),
        ("nowhere/", 404, None),
        ("games/batch/", 405, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_faulty_address_is_refused_in_the_same_shape(public, word, path, status, field):
    assert public.refusal("GET", path, status=status) == field


def test_an_address_with_too_many_parameters_is_refused_in_the_same_shape(public, settings):
    path = "games/?" + "a=1&" * (settings.DATA_UPLOAD_MAX_NUMBER_FIELDS + 1)
    assert public.refusal("GET", path) is None


@pytest.mark.parametrize("number", ["9" * 19, "-" + "9" * 19, "0"])
def test_any_cursor_of_the_right_form_leads_somewhere(api, number):
    api.record(played_at=day(0).isoformat())
    for path, numbers in [
        ("players/?", 1),
        ("games/?", 2),
        ("games/?player=anna&", 2),
        ("rivalries/anna/bob/games/?", 2),
        ("players/anna/history/?ladder=word&", 2),
        ("ladders/word/leaderboard/?", 3),
    ]:
        assert api.get(f"{path}cursor={'_'.join([number] * numbers)}")["next"] is None


def test_a_write_without_its_final_slash_is_not_turned_into_a_read(api):
    assert "slash" in api.call(404, "POST", "games", game())["errors"][0]["message"]


@pytest.mark.parametrize("where", ["laureate.api.callers.key_for", "players.models.Club.current"])
@pytest.mark.parametrize(
    ("error", "status", "wait"), [(OperationalError, 503, "5"), (KeyError, 500, None)]
)
def test_the_sites_own_failures_have_the_same_shape(api, monkeypatch, where, error, status, wait):
    monkeypatch.setattr(where, Mock(side_effect=error))
    api.client.raise_request_exception = False
    assert api.refusal("GET", "ladders/", status=status) is None
    assert api.send("GET", "ladders/").get("Retry-After") == wait


def test_other_sites_may_read_but_not_write(api, public, client):
    origin = {"Origin": "https://club.example"}
    assert api.send("GET", "games/", headers=origin)["Access-Control-Allow-Origin"] == "*"
    asking = origin | {"Access-Control-Request-Method": "POST"}
    allowed = public.send("OPTIONS", "games/", headers=asking)
    assert allowed["Access-Control-Allow-Methods"] == "GET"
    assert "Authorization" not in allowed["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Credentials" not in allowed
    assert public.send("POST", "games/", game(), headers=origin).status_code == 401
    assert "Access-Control-Allow-Origin" not in client.get("/", headers=origin)
