"""Players, tournaments and the queue."""

import pytest

from ladder.models import Game
from tests.builders import assert_fresh
from tests.laureate.api.conftest import as_listed, game
from tournaments.models import Tournament
from tournaments.round_actions import pair_round

OPEN = {"ladder": "word", "name": "Spring Open", "starts_on": "2024-01-01"}


def test_a_player_is_made_given_names_and_renamed(api):
    assert api.post("players/", {"name": "Anna"})["slug"] == "anna"
    assert api.refusal("POST", "players/", {"name": "anna"}) == "qualifier"
    api.post("players/anna/names/", {"name": "Nan", "kind": "alias"})
    named = api.post("players/anna/names/", {"name": "Orcs", "kind": "character"})
    assert [name["kind"] for name in named["names"]] == ["main", "alias", "character"]

    path = f"games/{api.record('orcs')['id']}/"
    assert api.get(path)["seats"][0]["character"] == "Orcs"
    api.delete(f"players/anna/names/{named['names'][2]['id']}/")
    renamed = api.patch("players/anna/", {"name": "Åse", "qualifier": "Oslo"})

    seat = api.get(path)["seats"][0]
    assert (renamed["slug"], seat["player"]["name"]) == ("ase-oslo", "Åse (Oslo)")
    assert seat["character"] is None
    assert (
        api.refusal("DELETE", f"players/bob/names/{named['names'][1]['id']}/", status=404) is None
    )


def test_calling_a_player_an_ai_unrates_their_games(api):
    api.record()
    assert api.patch("players/bob/", {"is_ai": True})["is_ai"]
    assert api.everything("ladders/word/leaderboard/") == []


def test_a_tournament_is_run_from_entries_to_its_table(api):
    path = f"tournaments/{api.post('tournaments/', OPEN | {'k': 1.5})['slug']}/"
    entries = {"players": ["Anna", "Bob", "Cleo"], "create_players": True}
    assert len(api.post(f"{path}entries/", entries, 200)["entered"]) == 3
    played = api.record(tournament="spring-open", round=1)
    api.record("Dan", "Eve")
    assert api.everything("games/", tournament="spring-open") == [as_listed(played)]
    api.delete(f"{path}entries/cleo/")

    api.patch(path, {"k": 2, "name": "Easter Open"})

    table = api.everything(f"{path}table/", limit=1)
    assert [(row["place"], row["points"]) for row in table] == [(1, 1), (2, 0)]
    assert table[0]["rating_change"] == pytest.approx(2 * 162.212, abs=1e-3)
    assert [t["name"] for t in api.everything("tournaments/", ladder="word")] == ["Easter Open"]
    assert api.everything("tournaments/", since="2024-01-02") == []
    assert api.refusal("DELETE", path) is None
    assert_fresh()


def test_a_tournament_is_changed_whole_or_not_at_all(api):
    api.post("tournaments/", OPEN)
    path = "tournaments/spring-open/"
    assert api.refusal("PATCH", path, {"k": 2, "ends_on": "2023-01-01"}) == "ends_on"
    assert api.get(path)["k"] == 1
    api.delete(path)
    assert api.everything("tournaments/") == []


def test_a_returning_tournaments_name_means_the_edition_of_that_day(api):
    api.post("tournaments/", OPEN)
    later = api.post("tournaments/", OPEN | {"starts_on": "2025-01-01"})
    assert (
        api.record(tournament="SPRING OPEN", played_at="2025-01-03")["tournament"] == later["slug"]
    )
    assert api.refusal("POST", "games/", game(tournament="Spring Open")) == "tournament"


def test_the_boards_of_a_round_are_listed_until_they_are_played(api):
    api.post("tournaments/", OPEN | {"format": "swiss"})
    entries = {"players": list("ABCD"), "create_players": True}
    api.post("tournaments/spring-open/entries/", entries, 200)
    pair_round(Tournament.objects.get(), 1, by=None)

    one, other = api.everything("tournaments/spring-open/boards/", round=1)
    api.record(one["first"]["id"], one["second"]["id"], tournament="spring-open", round=1)

    assert api.everything("tournaments/spring-open/boards/", unplayed=True) == [other]


def join(api, name):
    return api.post("ladders/word/queue/", {"player": name, "create_players": True}, 200)


def test_two_players_are_paired_and_their_result_counts_once(api):
    waiting = join(api, "Anna")
    assert (waiting["status"], waiting["opponent"]) == ("waiting", None)
    assert join(api, "Anna") == waiting
    assert join(api, "Bob")["opponent"]["name"] == "Anna"
    paired = join(api, "Anna")
    assert (paired["status"], paired["opponent"]["slug"]) == ("paired", "bob")

    path = f"pairings/{paired['pairing']}/result/"
    result = {"outcome": "side1", "seats": [{"player": "Bob"}, {"player": "Anna"}]}
    api.post("players/", {"name": "Cleo"})
    strangers = result | {"seats": [{"player": "Bob"}, {"player": "Cleo"}]}
    assert api.refusal("POST", path, strangers) == "seats"
    assert api.post(path, result)["seats"][0]["rating_after"] > 1500
    assert api.refusal("POST", path, result, 409) is None
    assert join(api, "Anna")["status"] == "waiting"


def test_a_pairing_recorded_as_a_plain_game_takes_no_second_result(api):
    join(api, "Anna")
    path = f"pairings/{join(api, 'Bob')['pairing']}/result/"
    api.record()
    api.refusal("POST", path, {"outcome": "side1", "seats": game()["seats"]}, 409)
    assert Game.objects.count() == 1


def test_a_player_who_has_left_the_queue_is_not_paired(api):
    join(api, "Anna")
    api.delete("ladders/word/queue/anna/")
    assert join(api, "Bob")["status"] == "waiting"
    assert api.refusal("POST", "ladders/mafia/queue/", {"player": "Bob"}) == "ladder"


def test_a_tournament_is_split_and_joined_again(api):
    api.post("tournaments/", OPEN)
    for number in (1, 2):
        played = {"round": number, "played_at": f"2024-01-0{number}T12:00:00Z"}
        api.record(tournament="spring-open", **played)
    new = api.post("tournaments/spring-open/split/", {"from_round": 2, "name": "Plate"})
    assert (new["slug"], new["starts_on"]) == ("plate", "2024-01-02")
    joined = api.post("tournaments/plate/join/", {"other": "spring-open"}, status=200)
    assert (joined["slug"], joined["ends_on"]) == ("spring-open", "2024-01-02")
    assert Tournament.objects.get().games.count() == 2
