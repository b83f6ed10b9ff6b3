"""What the organiser's pages do with rounds, by API."""

from ladder.actions.keys import create_key
from tests.builders import make_ladder
from tests.laureate.api.conftest import Api
from tests.laureate.web.members.visitors import words
from tests.tournaments.builders import make_tournament

ROUNDS = "tournaments/open/rounds/"


def pairs(reply):
    return [(board["first"]["name"], board["second"]["name"]) for board in reply["boards"]]


def test_a_swiss_is_paired_round_by_round(api, swiss):
    api.post(f"{ROUNDS}1/byes/", {"byes": [{"player": "Ann", "points": 0.5}]})
    paired = api.post(ROUNDS)
    assert [(bye["player"]["name"], bye["points"]) for bye in paired["byes"]] == [("Ann", 0.5)]
    assert api.get(ROUNDS) == {
        "next_round": None,
        "results": [{"round": 1, "name": "Round 1", "games": 0, "unplayed": 2, "undecided": 0}],
    }
    api.refusal("POST", ROUNDS)
    for pair in pairs(paired):
        api.record(*pair, tournament="open")
    api.refusal("POST", ROUNDS, {"round": 1}, 409)
    api.refusal("POST", ROUNDS, {"seeding": "random"})
    assert api.post(ROUNDS, {"round": 2})["round"] == 2
    api.refusal("DELETE", f"{ROUNDS}1/", status=409)
    api.delete(f"{ROUNDS}2/")
    assert api.get(ROUNDS)["next_round"] == 2


def test_a_round_is_paired_by_hand(api, swiss):
    boards = [{"first": "Eve", "second": "Ann"}]
    api.call(200, "PUT", f"{ROUNDS}1/", {"boards": boards, "byes": [{"player": "Bob"}]})
    assert pairs(api.get(f"{ROUNDS}1/")) == [("Eve", "Ann")]
    unknown = {"boards": [{"first": "Eve", "second": "Nobody"}]}
    assert api.refusal("PUT", f"{ROUNDS}1/", unknown) == "boards[0].second"
    api.refusal("PUT", f"{ROUNDS}1/", {"boards": boards * 2})
    api.refusal("GET", f"{ROUNDS}{10**30}/")


def test_only_a_key_of_its_ladder_pairs_a_tournament(client, swiss):
    stranger = Api(client, create_key("Other", [make_ladder("duel")], by=None)[1])
    for method, path, body in [
        ("POST", ROUNDS, None),
        ("PUT", f"{ROUNDS}1/", {"boards": []}),
        ("PATCH", f"{ROUNDS}1/", {"length": 2}),
        ("DELETE", f"{ROUNDS}1/", None),
        ("POST", f"{ROUNDS}1/byes/", {"byes": [{"player": "Ann"}]}),
        ("PUT", "tournaments/open/bracket/", None),
    ]:
        stranger.refusal(method, path, body, 403)


def test_a_round_robin_is_paired_and_printed_all_at_once(api, client, ladder):
    make_tournament(ladder, "Open", ["Ann", "Bob", "Cy", "Di"], format="round_robin")
    assert "No pairings yet" in client.get("/tournaments/open/sheets/").text
    met = pairs(api.post(ROUNDS, {"to_end": True}))
    assert len(set(map(frozenset, met))) == 6
    printed = words(client.get("/tournaments/open/sheets/"))
    assert all(f"{one} {other}" in printed for one, other in met)
    assert "Round 3" in printed
    assert "/tournaments/open/sheets/" in client.get("/tournaments/open/").text
