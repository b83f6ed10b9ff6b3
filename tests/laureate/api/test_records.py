"""Records by pick, partner and place, in the API and on the pages."""

import random
from collections import Counter

import pytest

from desk.merging import merge_players
from ladder.actions.undoing import undo
from ladder.models import Change
from tests.builders import assert_fresh, day, player
from tests.laureate.web.pages.reading import text_at


def duel(picks, outcome="side1", at=0, **details):
    seats = [{"player": name, "pick": pick} for name, pick in picks.items()]
    return {"seats": seats, "outcome": outcome, "played_at": day(at).isoformat(), **details}


def record(api, ladder, game):
    return api.post("games/", {"ladder": ladder, "create_players": True, **game})


def rows(api, path, **query):
    return {
        row.get("name") or row["partner"]["name"]: (row["wins"], row["draws"], row["losses"])
        for row in api.get(path, **query)["results"]
    }


def test_records_by_pick_follow_corrections_voids_and_merges(api, client):
    record(api, "word", duel({"Ann": "ryu", "Bo": "Ken"}))
    record(api, "word", duel({"Ann": "Ryu", "Cy": "Ryu"}, "draw", 1))
    record(api, "word", duel({"Ann": "Zangief", "Cy": None}, at=2, rated=False))
    last = record(api, "word", duel({"Ann": "Kne", "Bo": "Ryu"}, at=3))
    assert [seat["pick"] for seat in last["seats"]] == ["Kne", "Ryu"]
    assert rows(api, "ladders/word/picks/") == {
        "Ryu": (1, 2, 1),
        "Ken": (0, 0, 1),
        "Kne": (1, 0, 0),
    }

    api.patch(f"games/{last['id']}/", duel({"Ann": "Ken", "Bo": "Ryu"}, at=3))
    assert rows(api, "ladders/word/picks/") == {"Ryu": (1, 2, 1), "Ken": (1, 0, 1)}
    assert rows(api, "ladders/word/picks/", limit=1) == {"Ryu": (1, 2, 1)}
    assert "Ryu 4 1–2–1" in text_at(client, "/ladders/word/")
    undo(Change.objects.latest("pk"), by=None)
    assert "Kne" in rows(api, "players/ann/picks/", ladder="word")

    api.delete(f"games/{last['id']}/")
    merge_players(player("Cy"), player("Bo"), by=None)
    assert rows(api, "players/bo/picks/", ladder="word") == {"Ryu": (0, 1, 0), "Ken": (0, 0, 1)}
    assert "Ken 1 0–0–1" in text_at(client, "/players/bo/")
    assert_fresh()


def test_totals_equal_a_count_of_the_games_after_any_changes(api):
    rng, won = random.Random(1), {}
    for _ in range(40):
        names, picks = rng.sample("ABCDE", 2), rng.choices(["Ryu", "Ken", "Guile"], k=2)
        game = duel(dict(zip(names, picks, strict=True)), at=rng.randrange(200))
        if won and rng.random() < 0.25:
            api.delete(f"games/{won.popitem()[0]}/")
        won[record(api, "word", game)["id"]] = picks[0]
    found = rows(api, "ladders/word/picks/")
    assert {name: wins for name, (wins, _, _) in found.items()} == Counter(won.values())
    assert_fresh()


@pytest.mark.parametrize("pick", ["x" * 61, "two\nlines"])
def test_a_pick_is_one_short_line(api, pick):
    game = {"ladder": "word", "create_players": True, **duel({"Ann": "Ryu", "Bo": pick})}
    assert api.refusal("POST", "games/", game) == "seats[1].pick"


def test_a_profile_has_the_record_with_each_partner(api, client):
    for at, (names, outcome) in enumerate([("ABCD", "side1"), ("CDAB", "side1"), ("ACBD", "draw")]):
        seats = [{"player": name, "side": 1 + n // 2} for n, name in enumerate(names)]
        record(api, "teams", {"seats": seats, "outcome": outcome, "played_at": day(at).isoformat()})
    assert rows(api, "players/a/partners/", ladder="teams") == {"B": (1, 0, 1), "C": (0, 1, 0)}
    assert "B 2 1–0–1" in text_at(client, "/players/a/")
    assert api.get("players/a/places/", ladder="teams") == {"average": None, "results": []}
