"""Entering, correcting and reading a game with places."""

from tests.builders import assert_fresh
from tests.laureate.web.results.sending import form_of, seats, send

TABLE = ("+ Ann", "+ Bo", "+ Cy", "+ Di")


def enter(client, typed):
    return send(client.get("/ladders/placings/enter/"), typed)


def edit(client, ladder, typed):
    return send(client.get(f"/games/{ladder.games.get().pk}/edit/"), typed)


def places(ladder):
    return [seat.place for seat in ladder.games.latest("pk").lineup]


def test_the_table_stays_seated(client, organise):
    ladder = organise("placings", lower_score_wins=True)
    page = enter(client, seats(*TABLE, score=[72, 68, 80, 72]))
    assert "Bo came first of 4" in page.text
    send(page, seats(place=[1, 2, 3, 4]))
    assert (ladder.games.count(), places(ladder)) == (2, [1, 2, 3, 4])


def test_a_missing_place_is_marked_and_nothing_is_lost(client, organise):
    ladder = organise("placings")
    page = enter(client, seats(*TABLE, place=[1, 2, "", 3]))
    assert "Cy needs a place" in page.text
    send(page, {"seat3-place": 3})
    assert places(ladder) == [1, 2, 3, 3]


def test_other_places_behind_the_same_winner_are_another_game(client, organise):
    ladder = organise("placings")
    page = send(enter(client, seats(*TABLE, place=[1, 2, 3, 4])), seats(place=[1, 3, 2, 4]))
    assert "This is another game" in send(page, seats(place=[1, 3, 2, 4])).text
    assert ladder.games.count() == 2


def test_places_follow_a_corrected_score(client, organise):
    ladder = organise("placings")
    enter(client, seats(*TABLE, score=[40, 30, 20, 10]))
    assert "Nothing has changed" in edit(client, ladder, {}).text
    assert "Di: place" in edit(client, ladder, {"seat4-score": 25}).text
    assert places(ladder) == [1, 2, 4, 3]
    assert_fresh()


def test_typed_places_are_not_left_behind_unasked(client, organise):
    ladder = organise("placings")
    enter(client, seats(*TABLE, score=[40, 40, 20, 10], place=[2, 1, 3, 4]))
    edit(client, ladder, {"seat4-score": 11})
    page = edit(client, ladder, {"seat4-score": 50})
    assert "suggest other places" in page.text
    assert "Keep these places" in page.text
    assert ladder.games.get().version == 2
    send(page, {"despite_scores": "on"})
    assert (ladder.games.get().version, places(ladder)) == (3, [2, 1, 3, 4])


def test_teams_stay_seated_and_can_be_parted(client, organise):
    ladder = organise("placings")
    page = enter(client, seats(*TABLE, team=[1, 2, 1, 2], place=[2, 1]) | {"has_teams": "on"})
    assert "Bo &amp; Di beat Ann &amp; Cy" in page.text
    assert form_of(page)[1]["seat3-team"] == "1"
    edit(client, ladder, seats(place=[1, 2, 3, 4]) | {"has_teams": ""})
    assert ladder.games.get().headline == "Ann came first of 4"


def test_a_race_of_200(client, organise):
    ladder = organise("placings")
    typed = seats(*(f"+ Runner {n}" for n in range(200)), place=range(200, 0, -1))
    enter(client, typed | {"row_count": 200})
    page = client.get(ladder.games.get().get_absolute_url()).text
    working = page[page.index("receipt sides") :]
    assert working.index("Runner 199<") < working.index("Runner 0<")


def test_pages_tell_places_and_what_scores_can_cost(client, organise):
    ladder = organise("placings", points_per_score=15)
    enter(client, seats(*TABLE, score=[10, 30, 20, 10]))
    assert "can cost points" in client.get(ladder.games.get().get_absolute_url()).text
    assert "Cy (2nd) beat Ann (3rd)" in client.get("/rivalries/ann/cy/").text
    assert "Both came 3rd" in client.get("/rivalries/ann/di/").text
    rules = client.get("/ladders/placings/rules/?p1_1=Ann&p1_2=Bo&p1_3=Di").text
    for words in ("Laureate’s own", "narrow win can cost", "above Bo", "50%"):
        assert words in rules
