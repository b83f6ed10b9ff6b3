from collections import Counter
from itertools import chain, combinations

import pytest
from django.utils import timezone
from hypothesis import given, settings, strategies as st

from core.refusals import Refusal
from desk.games import submit_game
from desk.merging import merge_players
from tests.builders import find_or_create_name, make_ladder, placings_game, player
from tests.tournaments.builders import make_tournament, standings
from tests.tournaments.leagues import shown, submit
from tournaments.round_actions import pair_round
from tournaments.rounds import Schedule
from tournaments.seating import plan_tables, table_sizes


@pytest.fixture
def ladder(db):
    return make_ladder("placings", "word")


def night(ladder, names, **details):
    details = {"format": "tables"} | details
    return make_tournament(ladder, "Cup", names, timezone.localdate(), **details)


def repeats(tables):
    meetings = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    return meetings.total() - len(meetings)


def tables_of(tournament, number):
    boards = Schedule(tournament).waiting_boards(number)
    return [[str(side[0]) for side in board.sides] for board in boards]


@pytest.mark.parametrize(
    ("players", "size", "rounds"),
    [(16, 4, 5), (9, 3, 4), (15, 3, 7), (20, 4, 5), (25, 5, 6), (32, 4, 8), (200, 4, 8)],
)
def test_nobody_meets_twice_where_that_is_known_to_be_possible(players, size, rounds):
    assert repeats(chain(*plan_tables(range(players), size, rounds))) == 0


@pytest.mark.parametrize(
    ("players", "size", "sizes"),
    [(14, 4, [4, 4, 3, 3]), (5, 4, [4]), (3, 4, [3]), (19, 10, [10, 9]), (23, 10, [10, 10])],
)
def test_an_uneven_field_has_tables_one_short_or_else_rests(players, size, sizes):
    assert table_sizes(players, size) == sizes


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(2, 40), st.integers(2, 10), st.integers(1, 3))
def test_everyone_sits_once_a_round_and_rests_in_turn(players, size, rounds):
    plan = plan_tables(range(players), size, rounds)
    for tables in plan:
        assert list(map(len, tables)) == table_sizes(players, size)
        assert len(set(chain(*tables))) == sum(map(len, tables))
    games = Counter(chain(*chain(*plan)))
    turns = [games[each] for each in range(players)]
    assert max(turns) - min(turns) <= 1


def test_sixteen_meet_once_each_when_seated_round_by_round(ladder, api):
    night(ladder, "ABCDEFGHIJKLMNOP", rounds=5)
    seen = []
    for number in range(1, 6):
        for board in api.post("tournaments/cup/rounds/")["boards"]:
            seen.append(names := [side[0]["name"] for side in board["sides"]])
            seats = [{"player": name, "place": n} for n, name in enumerate(names, 1)]
            game = api.post("games/", {"ladder": "word", "tournament": "cup", "seats": seats})
            assert game["round"] == number
    assert (len(seen), repeats(seen)) == (20, 0)
    assert api.get("tournaments/cup/table/")["is_finished"]


def test_the_form_is_filled_in_from_one_table_after_another(ladder, organiser):
    tournament = night(ladder, "ABCDEFG")
    page = organiser.post("/tournaments/cup/rounds/1/pair/", follow=True)
    for table in tables_of(tournament, 1):
        values = shown(page)
        seats = range(1, len(table) + 1)
        assert [values[f"seat{n}-player"] for n in seats] == table
        places = {f"seat{n}-place": n for n in seats}
        page = organiser.post("/ladders/word/enter/", values | places, follow=True)
    assert "Round 1 is complete" in page.text
    assert "Round 1, table 2" in organiser.get("/tournaments/cup/rounds/1/sheet/").text


def test_a_table_with_an_absentee_is_still_that_table(ladder):
    tournament = night(ladder, "ABCDEFGH", rounds=2)
    pair_round(tournament, 1, to_end=True, by=None)
    first, second = tables_of(tournament, 1)
    game = submit_game(ladder, placings_game(*first[1:], tournament_id=tournament.pk), by=None)
    assert game.round == 1
    assert tables_of(tournament, 1) == [second]


def test_places_score_what_the_organiser_chose_and_ties_share(ladder, organiser):
    tournament = night(ladder, "")
    game = placings_game(*"ABCD", tournament_id=tournament.pk)
    game.seats[2].place = 2
    submit_game(ladder, game, by=None)
    edit = "/tournaments/cup/edit/"
    assert "is not a number" in submit(organiser, edit, place_points="5, x").text
    assert "Start with first place" in submit(organiser, edit, place_points="1 2").text
    submit(organiser, edit, place_points="5, 3, 2")
    tournament.refresh_from_db()
    assert standings(tournament) == [(1, "A", 5), (2, "B", 2.5), (2, "C", 2.5), (4, "D", 0)]


def test_mafia_seats_ten_and_the_rest_sit_out_in_turn(db, client):
    tournament = night(make_ladder("mafia"), "ABCDEFGHIJKL", rounds=6)
    pair_round(tournament, 1, to_end=True, by=None)
    assert sorted(map(str, tournament.byes.values_list("player__name", flat=True))) == [
        *"ABCDEFGHIJKL"
    ]
    assert "Resting:" in client.get("/tournaments/cup/").text
    assert "Round 6, table 1" in client.get("/tournaments/cup/sheets/").text


def test_merging_moves_a_seat_but_never_empties_one(ladder):
    tournament = night(ladder, "ABCD")
    pair_round(tournament, 1, by=None)
    [table] = tables_of(tournament, 1)
    with pytest.raises(Refusal, match="seated together"):
        merge_players(player(table[0]), player(table[3]), by=None)
    merge_players(player(table[3]), find_or_create_name("Z").player, by=None)
    assert tables_of(tournament, 1) == [[*table[:3], "Z"]]
