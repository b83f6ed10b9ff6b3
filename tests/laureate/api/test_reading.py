import random
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from desk.games import submit_games
from ladder.actions.corrections import swap_games, void_game
from ladder.actions.players import rename_player
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.models import Game, StartingRating
from ladder.replay import storage
from tests.builders import board, day, duel, find_or_create_name, make_ladder, play, player
from tests.laureate.api.conftest import names

CAST = ["Anna", "Bob", "Cleo", "Dan", "Eve"]


def play_many(ladder, count, seed=1):
    """Games on few days, so that many share a time."""
    rng = random.Random(seed)
    drafts = [
        duel(*rng.sample(CAST, 2), rng.choice(["side1", "side2", "draw"]), day(rng.randrange(6)))
        for _ in range(count)
    ]
    return submit_games(ladder, drafts, by=None)


@pytest.fixture
def league(word, monkeypatch):
    monkeypatch.setattr(storage, "CHUNK_ENTRIES", 4)
    games = play_many(word, 60)
    play_many(make_ladder("duel"), 20, seed=2)
    swap_games(*word.games.filter(played_at=day(2))[:2], by=None)
    void_game(games[7], by=None)
    return word


def ids(games):
    return [game["id"] for game in games]


def ids_of(games):
    return list(games.newest_first().values_list("pk", flat=True))


def test_a_ladder_shows_its_rules(public, word):
    assert [ladder["slug"] for ladder in public.everything("ladders/")] == ["word"]
    assert public.get("ladders/word/")["system"] == "glicko2"
    rules = public.get("ladders/word/rules/")
    assert rules["outcomes"] == ["side1", "side2", "draw"]
    assert {s["name"]: s["value"] for s in rules["settings"]}["tau"] == 0.5
    assert rules["tiers"][-1] == {"name": "Laureate", "floor": 2300}


def test_the_leaderboard_is_the_pages_own(public, league):
    rows = public.everything("ladders/word/leaderboard/", limit=2)
    assert [(r["rank"], r["player"]["name"], r["rating"], r["tier"]) for r in rows] == [
        (row.rank, name, row.rating, row.tier.name) for name, row in board(league).items()
    ]
    assert names(public.everything("ladders/word/leaderboard/", offset=3, limit=1)) == names(
        rows[3:]
    )


def test_a_leaderboard_as_of_a_date_takes_in_that_whole_day(public, word):
    play(word, "Anna", "Bob", at=day(0))
    play(word, "Cleo", "Anna", at=day(1))
    path = "ladders/word/leaderboard/"
    assert names(public.everything(path, as_of="2024-01-01")) == ["Anna", "Bob"]
    assert public.everything(path, as_of="2024-01-01T11:00:00Z") == []
    assert public.everything(path, as_of="0001-01-01") == []
    assert len(public.everything(path, as_of="9999-12-31")) == 3


def test_a_leaderboard_can_centre_on_one_player(public, league):
    order = list(board(league))
    page = public.get("ladders/word/leaderboard/", around=order[2], limit=3)
    assert names(page["results"]) == order[1:4]
    assert names(public.get(page["next"])["results"]) == order[4:]


def test_an_idle_player_is_listed_only_on_request(public, word):
    play(word, "Anna", "Bob", at=day(0))
    play(word, "Cleo", "Dan", at=day(400))
    path = "ladders/word/leaderboard/"
    assert public.refusal("GET", path, status=404, around="anna") == "around"
    assert names(public.everything(path, idle=True)) == ["Cleo", "Dan", "Anna", "Bob"]


def test_a_newcomer_at_the_top_does_not_shift_the_next_page_even_among_ties(public, word):
    for number in range(3):
        play(word, f"Winner {number}", f"Loser {number}")
    first = public.get("ladders/word/leaderboard/", limit=2)
    play(word, "Star", "Flop", k=2)
    rest = names(public.everything(first["next"]))
    assert rest == ["Winner 2", "Loser 0", "Loser 1", "Loser 2", "Flop"]


@pytest.mark.parametrize("limit", [1, 7, 500])
def test_paging_gives_every_game_once_in_rating_order(public, league, limit):
    counted, anna, bob = Game.objects.counted(), player("Anna"), player("Bob")
    span = {"since": day(1).date(), "until": day(3).date()}
    within = counted.filter(played_at__range=(day(1), day(3)))
    for path, query, expected in [
        ("games/", {}, counted),
        ("games/", {"ladder": "word", "status": "any"}, league.games.all()),
        ("games/", {"player": "Anna"}, counted.played_by(anna)),
        ("games/", {"player": "anna", "status": "any"}, Game.objects.played_by(anna)),
        ("games/", {"player": "anna"} | span, within.played_by(anna)),
        ("rivalries/anna/bob/games/", {}, counted.played_by(anna).played_by(bob)),
        ("rivalries/anna/bob/games/", span, within.played_by(anna).played_by(bob)),
    ]:
        assert ids(public.everything(path, limit=limit, **query)) == ids_of(expected) != []

    history = public.everything("players/anna/history/", ladder="word", limit=limit, **span)
    assert [entry["game"] for entry in history] == ids_of(
        within.filter(ladder=league).played_by(anna)
    )


def test_paging_goes_on_when_the_last_game_seen_is_voided(public, league):
    expected = ids_of(league.games.counted().played_by(player("Anna")))
    page = public.get("games/", ladder="word", player="anna", limit=2)
    void_game(Game.objects.get(pk=expected[1]), by=None)
    play(league, "Anna", "Bob", at=day(9))
    assert ids(public.everything(page["next"])) == expected[2:]


def test_history_ends_at_the_players_rating(public, league):
    [latest] = public.get("players/anna/history/", ladder="word", limit=1)["results"]
    assert latest["rating"] == board(league)["Anna"].rating


def test_a_player_is_found_by_any_name_or_former_slug(public, league):
    rename_player(player("Anna"), "Åse", by=None)
    for query in ({"name": "ANNA"}, {"search": "ase"}, {"id": player("Åse").pk}):
        assert [found["slug"] for found in public.everything("players/", **query)] == ["ase"]
    assert public.everything("players/", is_ai=True) == []
    assert len(public.everything("players/", limit=2)) == len(CAST)

    profile = public.get("players/anna/")
    assert [name["name"] for name in profile["names"]] == ["Anna", "Åse"]
    assert [rating["ladder"] for rating in profile["ratings"]] == ["word", "duel"]


def test_a_rivalry_is_seen_from_its_first_player(public, word):
    for number, outcome in enumerate(["draw", "side1", "side2", "side2"]):
        play(word, "Anna", "Bob", outcome, day(number))
    play(make_ladder("duel"), "Anna", "Bob")

    def record(path, **query):
        reply = public.get(path, **query)
        return [reply[name] for name in ("wins", "draws", "losses", "streak")]

    assert record("rivalries/anna/bob/", ladder="word") == [1, 1, 2, -2]
    assert record("rivalries/bob/anna/") == [2, 1, 2, 2]
    assert public.refusal("GET", "rivalries/anna/anna/", status=404) is None
    [rival] = public.get("players/anna/rivals/")["results"]
    assert (rival["opponent"]["name"], rival["games"]) == ("Bob", 5)


def test_a_receipt_shows_the_working_and_the_odds_foretell_it(api):
    api.record(ladder="backgammon", played_at=timezone.now().isoformat())
    odds = api.get("ladders/backgammon/odds/", player=["Bob", "anna"], first=1, k=2)
    played = api.record("Bob", "Anna", ladder="backgammon", gammon=True, k=2)

    receipt = api.get(f"games/{played['id']}/receipt/")

    [foretold] = [r for r in odds["results"] if r["gammon"] and r["outcome"] == "side1"]
    assert receipt["headline"] == foretold["headline"] == "Bob gammoned Anna"
    assert receipt["working"]["chances"] == pytest.approx(odds["chances"], abs=1e-4)
    assert "gammon" in [factor["key"] for factor in receipt["working"]["factors"]]
    for seats in (foretold["seats"], receipt["working"]["seats"]):
        assert [seat["rating_after"] for seat in seats] == pytest.approx(
            [seat["rating_after"] for seat in played["seats"]], abs=0.01
        )


def test_mafia_has_odds_and_records_by_role(api):
    roles = {"Anna": "boss", "Bob": "citizen", "Cleo": "doctor", "Dan": "maniac"}
    seats = [{"player": name, "role": role} for name, role in roles.items()]
    played = api.record(ladder="mafia", outcome="town", seats=seats)

    odds = api.get("ladders/mafia/odds/", player=list(roles), role=list(roles.values()))
    assert odds["chances"][0] > 0.5
    assert [result["outcome"] for result in odds["results"]] == ["town", "mafia", "omon1"]
    assert api.refusal("GET", "ladders/mafia/odds/", player=list(roles), role="boss") == "role"
    assert len(api.get("ladders/galaxy/odds/", player=list(roles))["results"]) == 4

    working = api.get(f"games/{played['id']}/receipt/")["working"]
    assert {s["player"]["name"]: s["rating_after"] for s in working["seats"]} == {
        s["player"]["name"]: s["rating_after"] for s in played["seats"]
    }
    by_role = api.get("players/anna/records/", ladder="mafia")["results"][1]
    assert by_role["rows"] == [{"name": "Boss", "games": 1, "wins": 0, "draws": 0, "losses": 1}]


@pytest.mark.parametrize(
    "path", ["ladders/word/leaderboard/", "players/anna/", "rivalries/anna/bob/", "games/"]
)
def test_an_etag_holds_while_deviations_age_and_until_anything_changes(public, word, path):
    play(word, "Anna", "Bob", at=day(0))
    with time_machine.travel(day(1), tick=False) as clock:
        known = {
            "If-None-Match": public.send("GET", path)["ETag"],
            "Origin": "https://club.example",
        }
        clock.shift(timedelta(minutes=5))
        unchanged = public.send("GET", path, headers=known)
        assert (unchanged.status_code, unchanged["Access-Control-Allow-Origin"]) == (304, "*")

        rename_player(player("Anna"), "Annie", by=None)
        assert public.send("GET", path, headers=known).status_code == 200


def test_an_etag_changes_with_a_deviation_alone(public, word):
    anna, tags = find_or_create_name("Anna").player, set()
    with time_machine.travel(day(1), tick=False):
        for deviation in (100, 200):
            start = StartingRating(player=anna, rating=1600, deviation=deviation)
            set_starting_ratings(word, [start], by=None)
            tags.add(public.send("GET", "players/anna/")["ETag"])
    assert len(tags) == 2


@pytest.mark.parametrize(
    "path",
    [
        "ladders/word/leaderboard/",
        "players/anna/",
        "players/anna/history/?ladder=word&limit=5",
        "players/anna/rivals/",
        "rivalries/anna/bob/",
        "rivalries/anna/bob/games/",
        "games/",
        "games/?player=anna",
        "changes/",
    ],
)
def test_a_read_takes_no_more_queries_as_the_ladder_grows_and_never_writes(client, word, path):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert client.get(f"/api/v1/{path}").status_code == 200
        assert all(query["sql"].startswith(("SELECT", "(SELECT")) for query in captured)
        return len(captured)

    play_many(word, 25)
    few = queries()
    play_many(word, 200)
    assert queries() == few
