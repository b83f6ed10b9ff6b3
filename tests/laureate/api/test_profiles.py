"""A player's resource, and a leaderboard of friends."""

from datetime import timedelta

from django.utils import timezone

from tests.laureate.api.conftest import names


def test_a_players_resource_has_what_the_profile_shows(api, client):
    today = timezone.localdate()
    season = {"name": "Now", "first_day": str(today - timedelta(9)), "last_day": str(today)}
    api.post("ladders/word/seasons/", season | {"min_games": 1})
    api.post("tournaments/", {"ladder": "word", "name": "Cup", "starts_on": str(today)})
    for brilliancy in (60, 71):
        seats = [{"player": "Anna", "brilliancy": brilliancy, "pick": "Red"}, {"player": "Bob"}]
        api.record(seats=seats, tournament="cup")

    [word] = api.get("players/anna/")["ratings"]

    assert (word["average_brilliancy"], word["brilliancies"]) == (65.5, [60, 71])
    assert "66%" in client.get("/players/anna/").text
    assert (word["rank"], word["ranked_count"]) == (1, 2)
    assert [(each["season"]["name"], each["place"]) for each in word["seasons"]] == [("Now", 1)]
    assert [(each["opponent"]["name"], each["wins"]) for each in word["rivals"]] == [("Bob", 2)]
    assert [(each["slug"], each["games"]) for each in word["tournaments"]] == [("cup", 2)]
    assert word["picks"] == api.get("players/anna/picks/", ladder="word")["results"] != []
    assert word["since"] == api.get("games/")["results"][-1]["played_at"]


def test_a_leaderboard_of_friends_keeps_their_ranks_and_pages(api):
    api.post("players/", {"name": "Zoe", "external_id": "z"})
    api.post("players/", {"name": "Newcomer"})
    for pair in (("Anna", "Bob"), ("Anna", "Cleo"), ("Bob", {"external_id": "z"})):
        api.record(*pair)
    everyone = api.get("ladders/word/leaderboard/")["results"]
    friends = ["external_id:z", "bob", "Bob", "newcomer", "cleo"]

    rows = api.everything("ladders/word/leaderboard/", player=friends, limit=2)

    assert names(everyone)[0] == "Anna"
    assert [(row["rank"], row["player"]) for row in rows] == [
        (row["rank"], row["player"]) for row in everyone[1:]
    ]
    assert api.get("ladders/word/leaderboard/", player=friends)["count"] == 3
    path = "ladders/word/leaderboard/"
    assert api.refusal("GET", path, status=404, player=["bob", "external_id:y"]) == "player[1]"
    assert api.refusal("GET", path, player="bob", around="bob") == "around"
