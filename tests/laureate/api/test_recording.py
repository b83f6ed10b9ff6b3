from datetime import UTC, datetime
from itertools import groupby

import pytest

from ladder.models import Change, Game, Ladder
from ladder.replay import scheduling
from players.enrolment import create_player
from players.models import Club, Player
from tests.builders import DATA, assert_fresh, day, player, read_csv, work
from tests.laureate.api.conftest import as_listed, game, names


def test_the_reply_carries_the_rating_changes(api):
    seats = [{"player": "Anna", "side": 1, "score": 431}, {"player": "Bob", "side": 2}]
    reply = api.record(seats=seats)

    anna, bob = reply["seats"]
    assert (anna["rating_before"], anna["score"], anna["result"]) == (1500, 431, "win")
    assert anna["rating_after"] == pytest.approx(1662.2120, abs=1e-4)
    assert bob["rating_after"] == pytest.approx(3000 - 1662.2120, abs=1e-4)
    assert api.get(f"games/{reply['id']}/") == reply
    assert Change.objects.get(game=reply["id"]).api_key.name == "Bot"


def as_sent(rows):
    """A game of an example file, under the file's own field names."""
    first = rows[0]
    body = {name: first.get(name) or None for name in ("played_at", "started_at", "outcome")}
    body |= {
        "tournament": first["tournament"] or None,
        "k": float(first["k"]) if first["k"] else None,
    }
    if "result" in first:
        return body | {
            "outcome": {"1-0": "side1", "0-1": "side2"}.get(first["result"], "draw"),
            "first": int(first["first"]) if first.get("first") else None,
            "gammon": first.get("gammon") == "yes",
            "rated": first["rated"] == "yes",
            "seats": [{"player": first["player1"]}, {"player": first["player2"]}],
        }
    of_seats = ("player", "role", "killed_by_maniac", "character", "fate", "population")
    return body | {"seats": [{name: row[name] for name in of_seats if name in row} for row in rows]}


@pytest.mark.parametrize("preset", ["word", "backgammon", "mafia", "galaxy"])
def test_an_example_file_sent_as_a_batch_gives_its_expected_ratings(api, preset):
    rows = read_csv(DATA / "examples" / f"{preset}.csv")
    games = [as_sent(list(g)) for _, g in groupby(rows, lambda row: row.get("game") or id(row))]

    reply = api.post("games/batch/", {"ladder": preset, "create_players": True, "games": games})

    assert len(reply["results"]) == len(games)
    board = api.everything(f"ladders/{preset}/leaderboard/", idle=True)
    expected = read_csv(DATA / "examples" / f"{preset}.expected.csv")
    assert {row["player"]["name"]: row["rating"] for row in board} == pytest.approx(
        {row["player"]: float(row["rating"]) for row in expected}, abs=1e-3
    )


@pytest.mark.parametrize(
    ("fields", "rating"),
    [
        ({}, 1736.3641),
        ({"first": 2}, 1746.6691),
        ({"gammon": True}, 1844.9456),
        ({"rated": False}, 1500),
        ({"unrated_reason": "forfeit"}, 1500),
        ({"k": 0}, 1500),
    ],
)
def test_side_1_moved_first_unless_the_game_says_otherwise(api, fields, rating):
    reply = api.record(ladder="backgammon", **fields)
    assert reply["seats"][0]["rating_after"] == pytest.approx(rating, abs=1e-4)
    assert reply["rated"] == (rating != 1500)


def test_null_says_that_the_first_mover_is_unknown(api):
    reply = api.record(ladder="backgammon", first=None)
    assert reply["first"] is None
    assert 1736.4 < reply["seats"][0]["rating_after"] < 1746.6


@pytest.mark.parametrize(("score", "outcome"), [(1, "side1"), (2, "draw"), (3, "side2")])
def test_an_outcome_left_out_follows_from_both_scores(api, score, outcome):
    seats = [{"player": "Anna", "score": 2}, {"player": "Bob", "score": score}]
    assert api.record(outcome=None, seats=seats)["outcome"] == outcome
    assert api.record(outcome="side2", seats=seats)["outcome"] == "side2"


@pytest.mark.parametrize("scores", [[None] * 4, [5, None, None, None], [5, 1, None, None]])
def test_an_outcome_is_never_guessed(api, scores):
    seats = [
        {"player": name, "side": side, "score": score}
        for name, side, score in zip("ABCD", [1, 1, 2, 2], scores, strict=True)
    ]
    body = game(ladder="teams", outcome=None, seats=seats)
    assert api.refusal("POST", "games/", body) == "outcome"


def test_digits_in_quotes_are_a_name_and_a_number_is_an_id(api):
    anna = create_player("Anna")
    assert names(api.record(anna.pk, str(anna.pk))["seats"]) == ["Anna", str(anna.pk)]


def test_a_name_that_fits_two_players_is_not_guessed(api):
    create_player("Anna", qualifier="Oslo")
    create_player("Anna", qualifier="Bergen")
    assert api.refusal("POST", "games/", game()) == "seats[0].player"
    assert names(api.record("anna (oslo)")["seats"])[0] == "Anna (Oslo)"


def test_a_time_without_an_offset_is_the_clubs(api):
    Club.objects.create(time_zone="Europe/Oslo")
    assert api.record(played_at="2024-07-01 12:00")["played_at"] == "2024-07-01T10:00:00Z"
    assert api.record(played_at="2024-07-01")["played_at"] == "2024-06-30T22:00:00Z"
    played_at = datetime.fromisoformat(api.record()["played_at"])
    assert abs(datetime.now(UTC) - played_at).total_seconds() < 60


def seats_with(**fields):
    return {"seats": [{"player": "Anna", "side": 1}, {"player": "Bob", "side": 2} | fields]}


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"ladder": "chess"}, "ladder"),
        ({"gamon": True}, "gamon"),
        ({"gammon": True}, "gammon"),
        ({"outcome": "town"}, "outcome"),
        ({"k": 11}, "k"),
        ({"k": True}, "k"),
        ({"k": "NaN"}, "k"),
        ({"k": 10**400}, "k"),
        ({"rated": 0}, "rated"),
        ({"rated": True, "unrated_reason": "local"}, "unrated_reason"),
        ({"played_at": "2999-01-01"}, "played_at"),
        ({"played_at": "0001-01-01T00:00:00+12:00"}, "played_at"),
        ({"played_at": "9999-12-31T23:59:59-12:00"}, "played_at"),
        ({"played_at": 1700000000}, "played_at"),
        ({"tournament": "Sprng Open"}, "tournament"),
        ({"external_id": "a\0"}, "external_id"),
        ({"external_id": 7}, "external_id"),
        ({"create_players": False}, "seats[0].player"),
        ({"seats": []}, "seats"),
        ({"seats": [{"player": "Anna"}, None]}, "seats[1]"),
        ({"\ud800": 1}, "?"),
        (seats_with(scor=1), "seats[1].scor"),
        (seats_with(side=1), "seats"),
        (seats_with(player="ANNA"), "seats[1].player"),
        (seats_with(player="B" * 81), "seats[1].player"),
        (seats_with(player="\ud800"), "seats[1].player"),
        (seats_with(player=10**30), "seats[1].player"),
        (seats_with(player=999_999), "seats[1].player"),
        (seats_with(player=True), "seats[1].player"),
        (seats_with(role="boss"), "seats[1].role"),
        (seats_with(character="\u200b"), "seats[1].character"),
    ],
    ids=lambda value: ascii(value)[:50],
)
def test_a_refusal_names_the_field_and_leaves_no_new_player(api, fields, field):
    assert api.refusal("POST", "games/", game(**fields)) == field
    assert not Player.objects.exists()
    assert not Game.objects.exists()


def test_the_callers_own_id_finds_a_game_and_is_unique_on_its_ladder(api):
    reply = api.record(external_id="table/7")
    api.record(external_id="table/7", ladder="teams")

    assert api.refusal("POST", "games/", game(external_id="table/7"), 409) == "external_id"
    assert api.everything("games/", ladder="word", external_id="table/7") == [as_listed(reply)]
    api.delete(f"games/{reply['id']}/")
    assert len(api.everything("games/", external_id="table/7")) == 2


@pytest.mark.parametrize(
    ("last", "field"),
    [
        (seats_with(player="Anna"), "games[1].seats[1].player"),
        (seats_with(player=999_999), "games[1].seats[1].player"),
        (seats_with(scor=1), "games[1].seats[1].scor"),
        (seats_with() | {"external_id": "a"}, "games[1].external_id"),
    ],
)
def test_a_batch_is_all_or_nothing(api, last, field):
    games = [seats_with() | {"outcome": "draw", "external_id": "a"}, last | {"outcome": "draw"}]
    body = {"ladder": "word", "create_players": True, "games": games}
    assert api.refusal("POST", "games/batch/", body) == field
    assert not Player.objects.exists()


@pytest.mark.parametrize(("games", "seats"), [(1001, 2), (51, 200)])
def test_a_batch_past_its_limits_is_refused(api, games, seats):
    body = {"ladder": "teams", "games": [{"seats": [{"player": "A"}] * seats}] * games}
    assert api.refusal("POST", "games/batch/", body) == "games"


def test_ratings_are_null_until_a_long_replay_has_run(api, monkeypatch):
    api.record(played_at=day(1).isoformat())
    monkeypatch.setattr(scheduling, "MOST_SEATS_IN_A_REQUEST", 2)

    reply = api.record(played_at=day(0).isoformat())

    assert reply["pending"]
    assert [(s["rating_before"], s["rating_after"]) for s in reply["seats"]] == [(None, None)] * 2
    assert api.get("ladders/word/leaderboard/")["pending"]
    assert len(api.everything("games/", player="anna")) == 2
    work()
    assert api.get(f"games/{reply['id']}/")["seats"][0]["rating_before"] == 1500


def test_a_correction_changes_only_what_it_sends(api):
    first = api.record(played_at=day(0).isoformat(), external_id="a", **seats_with(score=300))
    second = api.record(played_at=day(1).isoformat())

    reply = api.patch(f"games/{first['id']}/", {"outcome": "side2", "reason": "Wrong way round"})

    assert (reply["external_id"], reply["seats"][1]["score"], reply["version"]) == ("a", 300, 2)
    assert reply["played_at"] == first["played_at"]
    assert api.get(f"games/{second['id']}/")["seats"][0]["rating_before"] < 1500
    assert Change.objects.get(action="game.corrected").reason == "Wrong way round"
    assert_fresh()


def test_new_scores_that_go_against_the_outcome_ask_for_it(api):
    path = f"games/{api.record()['id']}/"
    seats = [{"player": "Anna", "score": 1}, {"player": "Bob", "score": 2}]
    assert api.refusal("PATCH", path, {"seats": seats}) == "outcome"
    assert api.patch(path, {"seats": seats, "outcome": "side2"})["seats"][1]["result"] == "win"


def test_a_write_to_an_outdated_version_is_refused(api):
    path = f"games/{api.record()['id']}/"
    api.patch(path, {"k": 2, "version": 1})
    assert api.refusal("PATCH", path, {"k": 3, "version": 1}, 409) == "version"
    assert api.refusal("DELETE", path, status=409, version=1) == "version"


def test_a_void_game_counts_nowhere_until_it_is_restored(api):
    reply = api.record()
    path = f"games/{reply['id']}/"

    api.delete(path, reason="A test")
    api.delete(path)

    assert api.get(path)["is_void"]
    assert api.everything("ladders/word/leaderboard/") == api.everything("games/") == []
    assert api.post(f"{path}restore/", status=200)["seats"] == reply["seats"]


def test_a_4x_game_is_opened_handed_over_and_finished(api):
    seats = [{"player": name, "character": f"{name}ians"} for name in ("Anna", "Bob", "Cleo")]
    opened = api.record(ladder="galaxy", outcome=None, seats=seats, started_at="2024-01-01")
    path = f"games/{opened['id']}/"
    assert api.everything("games/", status="in_progress", player="bob") == [as_listed(opened)]

    handover = {"player": "Bobians", "to": "Dan", "turn": 9, "create_players": True}
    api.post(f"{path}handover/", handover, 200)
    api.post(f"{path}handover/", handover | {"player": "Cleo", "to": "Eve", "turn": 15}, 200)
    fates = {"Anna": "winner", "Dan": "survivor", "Cleo": "eliminated"}
    seats = [{"player": name, "fate": fate, "population": 5} for name, fate in fates.items()]
    finished = api.patch(path, {"seats": seats})

    anna, dan, cleo = finished["seats"]
    assert (finished["outcome"], anna["character"]) == ("finished", "Annaians")
    assert finished["played_at"] > finished["started_at"] == opened["started_at"]
    assert anna["rating_after"] > anna["rating_before"]
    assert names([dan["handover"], cleo["handover"]]) == ["Bob", "Eve"]
    assert_fresh()


def test_an_archived_ladder_takes_no_games(api):
    Ladder.objects.update(is_archived=True)
    assert api.refusal("POST", "games/", game()) == "ladder"


def test_a_game_with_an_ai_is_unrated_and_labelled(api):
    api.post("players/", {"name": "Robo", "is_ai": True})
    reply = api.record("Anna", player("Robo").pk)
    assert (reply["rated"], reply["seats"][1]["player"]["is_ai"]) == (False, True)


def test_a_pairings_result_has_only_the_fields_of_a_two_player_game(api):
    fields = api.get("schema/")["components"]["schemas"]["PairingResultRequest"]["properties"]

    assert "gammon" in fields
    assert "started_at" not in fields
