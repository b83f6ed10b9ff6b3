import pytest


def scored(*scores, **more):
    return [{"player": n, "score": score, **more} for n, score in zip("ABCD", scores, strict=False)]


def places(game):
    return [seat["place"] for seat in game["seats"]]


def test_a_reply_has_sides_and_places(api):
    game = api.record(ladder="placings", seats=scored(5, 9, 5), outcome=None)
    assert ([seat["side"] for seat in game["seats"]], places(game)) == ([1, 2, 3], [2, 1, 2])
    assert (game["outcome"], game["first"]) == ("finished", None)
    assert api.get(f"games/{game['id']}/receipt/")["working"]["columns"] == ["A", "B", "C"]


def test_new_scores_do_not_leave_places_behind(api):
    path = f"games/{api.record(ladder='placings', seats=scored(9, 5, 1), outcome=None)['id']}/"
    assert places(api.patch(path, {"seats": scored(9, 6, 1)})) == [1, 2, 3]
    [error] = api.call(400, "PATCH", path, {"seats": scored(9, 6, 7)})["errors"]
    assert error["field"] == "seats"
    assert places(api.patch(path, {"seats": scored(9, 6, 7, place=None)})) == [1, 3, 2]
    kept = scored(1, 6, 7)
    kept[0]["place"] = 1
    assert places(api.patch(path, {"seats": kept})) == [1, 3, 2]


def test_an_outcome_replaces_the_places_of_two_sides(api):
    game = api.record(ladder="placings", seats=scored(None, None), outcome="side1")
    assert places(api.patch(f"games/{game['id']}/", {"outcome": "side2"})) == [2, 1]


def test_odds_compare_each_pair_of_sides(api):
    api.record(ladder="placings", seats=scored(9, 7, 5, 3), outcome=None)
    query = "player=A&player=B&player=C&player=D&side=1&side=3&side=2&side=3"
    odds = api.get(f"ladders/placings/odds/?{query}")
    above = odds["chances_above"]
    assert (odds["sides"], odds["chances"], above[0][0]) == (["A", "C", "B & D"], [], None)
    assert above[0][1] == pytest.approx(1 - above[1][0])
    assert above[0][1] > 0.5
