"""One reply says what the leaderboards and rivalries said before a game, and say after it."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from core.locks import snapshot_after
from core.refusals import Refusal
from ladder.actions.keys import create_key
from ladder.actions.seasons import add_season
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.models import StartingRating
from ladder.replay import scheduling
from laureate.api.resources.end_screens import end_screen
from players.enrolment import create_player
from tests.builders import make_ladder, play
from tests.laureate.api.conftest import Api

NAMES = ["Anna", "Bob", "Cleo", "Dan", "Eve", "Finn", "Gus"]
TIERS = [["Low", 0], ["Middle", 1500], ["High", 1600]]
SEATS = {"word": 2, "teams": 4, "placings": 3}


def days_ago(days):
    return (timezone.now() - timedelta(days=days)).isoformat()


def board(api, slug, **query):
    rows = api.get(f"ladders/{slug}/leaderboard/", idle="true", **query)["results"]
    return {row["player"]["id"]: row for row in rows}


def random_game(rng, preset, day):
    players = rng.sample([*NAMES, "Robot"], SEATS[preset])
    seats = [
        {
            "player": name,
            "score": rng.randrange(3),
            "side": 1 + (n if preset == "placings" else n % 2),
        }
        for n, name in enumerate(players)
    ]
    return {
        "ladder": preset,
        "seats": seats,
        "played_at": days_ago(day),
        "rated": rng.random() > 0.1,
    }


@pytest.mark.parametrize(
    ("preset", "ranked_by"), [("word", "rating"), ("teams", "gain"), ("placings", "points")]
)
def test_the_reply_agrees_with_the_leaderboards_and_rivalries(client, db, preset, ranked_by):
    ladder = make_ladder(preset, established_games=2, idle_days=12, tiers=TIERS)
    for name in NAMES:
        create_player(name)
    create_player("Robot", is_ai=True)
    seeded = StartingRating(player=create_player("Absent"), rating=1520, games=9)
    set_starting_ratings(ladder, [seeded], by=None)
    today = timezone.localdate()
    add_season(
        ladder, first_day=today - timedelta(80), last_day=today, ranked_by=ranked_by, by=None
    )
    api, rng, seen = Api(client, create_key("Bot", [ladder], by=None)[1]), random.Random(3), set()

    before, season_before = board(api, preset), {}
    for day in sorted(rng.sample(range(1, 120), 20), reverse=True):
        reply = api.post("games/", random_game(rng, preset, day))
        after, season_after = board(api, preset), board(api, preset, season="current")
        assert reply["is_latest"]
        for seat in reply["seats"]:
            pk = seat["player"]["id"]
            for moment, rows in (("before", before), ("after", after)):
                for figure in ("rank", "tier"):
                    assert seat[f"{figure}_{moment}"] == rows.get(pk, {}).get(figure)
            if season := seat["season"]:
                assert season["score_after"] == season_after[pk]["score"]
                if pk in season_before:
                    assert season["change"] == season["score_after"] - season_before[pk]["score"]
            assert bool(season) == bool(reply["rated"] and reply["season"])
            for own in seat["rivalries"]:
                whole = api.get(f"rivalries/{pk}/{own.pop('opponent')}/", ladder=preset)
                assert own == {name: whole[name] for name in own}
            seen |= {name for name, value in seat.items() if value}
        before, season_before = after, season_after
    assert {"rank_before", "tier_before", "season", "rivalries", "games_needed"} <= seen


def test_the_points_to_the_next_tier_follow_the_rating_as_it_is_shown(client, db):
    ladder = make_ladder("word", established_games=1, tiers=TIERS)
    winner, loser = Api(client, create_key("Bot", [ladder], by=None)[1]).record()["seats"]
    assert (winner["tier_after"], winner["next_tier"], winner["points_to_next_tier"]) == (
        "High",
        None,
        None,
    )
    assert (loser["tier_before"], loser["tier_after"], loser["next_tier"]) == (
        None,
        "Low",
        "Middle",
    )
    assert loser["points_to_next_tier"] == 1500 - 1338


def test_a_game_keeps_its_screen_but_for_ranks_once_a_player_plays_on(api):
    first = api.record(played_at=days_ago(3))
    assert api.get(f"games/{first['id']}/") == first

    api.record("Bob", "Anna", played_at=days_ago(1))
    for seat in first["seats"]:
        seat |= {"rank_before": None, "rank_after": None}
    assert api.get(f"games/{first['id']}/") == first | {"is_latest": False}

    late = api.record(played_at=days_ago(2))
    assert (late["is_latest"], late["seats"][0]["rank_after"]) == (False, None)
    assert late["seats"][0]["rivalries"][0]["streak"] == 2


def test_a_result_that_arrives_after_other_peoples_still_has_ranks(api):
    api.record("Cleo", "Dan", outcome="draw")
    reply = api.record(played_at=days_ago(1))
    assert [seat["rank_after"] for seat in reply["seats"]] == [1, 4]


def test_a_pending_game_has_an_empty_screen_until_it_is_rated(api, word, monkeypatch):
    monkeypatch.setattr(scheduling, "MOST_SEATS_IN_A_REQUEST", 1)
    monkeypatch.setattr(scheduling, "enqueue", lambda *args: None)
    reply = api.record()
    seat = reply["seats"][0]
    assert (reply["pending"], seat["rank_after"], seat["rivalries"]) == (True, None, [])

    scheduling.catch_up(word.pk)
    assert api.get(f"games/{reply['id']}/")["seats"][0]["rank_after"] == 1


def test_a_pairings_result_fills_the_screen_and_a_batch_does_not(api):
    for name in ("Anna", "Bob"):
        entry = api.post("ladders/word/queue/", {"player": name, "create_players": True}, 200)
    result = {"outcome": "side2", "seats": [{"player": "Anna"}, {"player": "Bob"}]}
    reply = api.post(f"pairings/{entry['pairing']}/result/", result)
    assert [seat["rank_after"] for seat in reply["seats"]] == [2, 1]

    [batched] = api.post("games/batch/", {"ladder": "word", "games": [result]})["results"]
    assert "rank_after" not in batched["seats"][0]


@pytest.mark.django_db(transaction=True)
def test_the_next_writer_neither_waits_for_a_reply_nor_shows_in_it():
    ladder = make_ladder()

    def play_again():
        with closing(connection):
            play(ladder, "Bo", "Ann")

    with snapshot_after(lambda: play(ladder, "Ann", "Bo")) as game:
        with ThreadPoolExecutor() as pool:
            pool.submit(play_again).result()
        assert end_screen(game)["is_latest"]
    assert not end_screen(game)["is_latest"]


@pytest.mark.django_db(transaction=True)
def test_a_refused_game_keeps_no_other_writer_waiting():
    ladder = make_ladder()
    with pytest.raises(Refusal), snapshot_after(lambda: play(ladder, "Ann", "Ann")):
        pass

    def play_another():
        with closing(connection):
            play(ladder, "Ann", "Bo")

    with ThreadPoolExecutor() as pool:
        pool.submit(play_another).result()
    assert ladder.games.count() == 1
