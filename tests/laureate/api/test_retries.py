from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
import time_machine
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.utils import timezone

from desk.erasing import erase_player
from ladder.models import Game
from laureate.api.models import StoredReply
from tests.builders import board, day, player
from tests.laureate.api.conftest import Api, game, key_for_every_ladder, names

ONCE = {"Idempotency-Key": "anna-beats-bob"}


def at_once(secret, bodies, **options):
    start = Barrier(len(bodies))

    def post(body):
        try:
            start.wait()
            return Api(Client(), secret).send("POST", "games/", body, **options)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(bodies)) as pool:
        return list(pool.map(post, bodies))


@pytest.mark.django_db(transaction=True)
def test_twenty_results_posted_at_once_for_one_new_player_all_count(api, word):
    replies = at_once(api.secret, [game("Anna", f"Rival {n}") for n in range(20)])

    assert [reply.status_code for reply in replies] == [201] * 20
    assert board(word)["Anna"].wins == 20
    call_command("recalculate", check=True)


@pytest.mark.django_db(transaction=True)
def test_five_retries_at_once_give_one_game_and_the_same_reply(api):
    replies = at_once(api.secret, [game()] * 5, headers=ONCE)

    assert Game.objects.count() == 1
    assert {(reply.status_code, reply.content) for reply in replies} == {(201, replies[0].content)}
    assert sum("Idempotent-Replay" in reply for reply in replies) == 4


def test_a_retry_gets_the_first_reply_though_ratings_have_moved_since(api):
    first = api.post("games/", game(), headers=ONCE)
    api.record(played_at=day(0).isoformat())
    assert api.post("games/", dict(reversed(game().items())), headers=ONCE) == first
    assert api.get(f"games/{first['id']}/") != first


def test_the_same_key_with_another_request_is_refused(api):
    path = f"games/{api.post('games/', game(), headers=ONCE)['id']}/"
    for request in [("POST", "games/", game(outcome="draw")), ("DELETE", path, None)]:
        assert api.refusal(*request, status=409, headers=ONCE) == "Idempotency-Key"
    too_long = {"Idempotency-Key": "x" * 256}
    assert api.refusal("POST", "games/", game(), headers=too_long) == "Idempotency-Key"


def test_a_refused_write_does_not_use_up_its_key(api):
    api.refusal("POST", "games/", game(create_players=False), headers=ONCE)
    assert api.post("games/", game(), headers=ONCE)["outcome"] == "side1"


def test_each_api_key_has_idempotency_keys_of_its_own(api, client):
    for caller in (api, Api(client, key_for_every_ladder())):
        caller.post("games/", game(), headers=ONCE)
    assert Game.objects.count() == 2


def test_stored_replies_expire(api):
    api.post("games/", game(), headers=ONCE)
    with time_machine.travel(timezone.now() + timedelta(days=7, minutes=1)):
        api.post("games/", game(), headers=ONCE)
    assert (Game.objects.count(), StoredReply.objects.count()) == (2, 1)


def test_stored_replies_hold_no_names(api):
    seats = [{"player": "Anna", "character": "Annaians"}, {"player": "Bob"}]
    opening = game(ladder="galaxy", outcome=None, seats=seats)
    path = f"games/{api.post('games/', opening, headers=ONCE)['id']}/"
    api.post("tournaments/", {"ladder": "word", "name": "Open", "starts_on": "2024-01-01"})
    for number, request in enumerate(
        [
            ("POST", "players/", {"name": "Anna", "qualifier": "Annaheim"}),
            ("POST", "players/bob/names/", {"name": "Annabel", "kind": "alias"}),
            (
                "POST",
                f"{path}handover/",
                {"player": "Annaians", "to": "Anna (Annaheim)", "turn": 20},
            ),
            ("POST", "tournaments/open/entries/", {"players": ["Annaians (anna)"]}),
            ("POST", "ladders/word/queue/", {"player": "Annaians"}),
            ("POST", "ladders/word/queue/", {"player": "Bob"}),
            ("PATCH", "players/anna/", {"name": "Johanna"}),
        ]
    ):
        first, again = (
            api.send(*request, headers={"Idempotency-Key": f"anna{number}"}) for _ in "12"
        )
        assert b"Anna" in first.content
        assert first.status_code < 300
        assert (again.status_code, again.content) == (first.status_code, first.content)

    assert "anna" not in str(list(StoredReply.objects.values())).lower()
    assert names(api.post("games/", opening, headers=ONCE)["seats"]) == ["Johanna", "Bob"]


def test_a_stored_reply_keeps_no_name_in_what_a_team_is_called(api):
    cup = {"ladder": "teams", "name": "Cup", "starts_on": "2024-01-01", "team_size": 2}
    api.post("tournaments/", cup)
    pair = {"players": ["Anna", "Bob"], "create_players": True}
    assert api.post("tournaments/cup/teams/", pair, headers=ONCE)["name"] == "Anna & Bob"
    assert "anna" not in StoredReply.objects.get().body.lower()

    erase_player(player("Anna"), by=None)
    retried = api.post("tournaments/cup/teams/", pair, headers=ONCE)
    assert retried["name"].endswith(" & Bob")
    assert "anna" not in str(retried).lower()


def test_an_erased_players_names_are_in_no_reply_old_or_new(api):
    seats = [{"player": "Anna", "character": "Annaians"}, {"player": "Bob"}]
    recorded = api.post("games/", game(seats=seats), headers=ONCE)
    erase_player(player("Anna"), by=None)

    retried = api.post("games/", game(seats=seats), headers=ONCE)
    path = f"games/{recorded['id']}/"
    corrected = api.patch(
        path, {"seats": [{"player": s["player"]["id"]} for s in retried["seats"]], "k": 2}
    )

    reads = [api.get(read) for read in (f"{path}receipt/", "changes/", "players/")]
    assert "anna" not in str([retried, corrected, reads]).lower()
    assert retried["seats"][0]["rating_after"] == recorded["seats"][0]["rating_after"]
