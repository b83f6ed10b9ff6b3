"""Latecomers, void games, undone pairings, and when a tournament is finished."""

from itertools import combinations

import pytest
from django.utils import timezone

from ladder.actions.corrections import void_game
from ladder.models import Game
from tests.builders import duel, find_or_create_name, play, player
from tests.laureate.web.results.sending import send
from tests.tournaments.builders import boards, finish_round, make_tournament, rows
from tournaments.actions import edit_tournament, enter
from tournaments.placing import board_awaiting
from tournaments.round_actions import give_byes, pair_round, unpair_round
from tournaments.rounds import Schedule


def league(ladder, size, **details):
    names = [f"P{number}" for number in range(size)]
    today = timezone.localdate()
    return make_tournament(ladder, "Open", names, today, format="round_robin", **details)


def play_on(tournament):
    while round := Schedule(tournament).open_round:
        finish_round(tournament, round.number)


def is_finished(client):
    told = client.get("/api/v1/tournaments/open/table/").json()["is_finished"]
    assert ("<dd>Finished</dd>" in client.get("/tournaments/open/").text) == told
    assert bool(client.get("/tournaments/").context["finished"]) == told
    return told


@pytest.mark.parametrize("late", [1, 2])
@pytest.mark.parametrize("size", range(4, 10))
def test_latecomers_fit_into_a_round_robin_that_is_paired_ahead(organiser, ladder, size, late):
    cup = league(ladder, size)
    pair_round(cup, 1, by=None, to_end=True)
    finish_round(cup, 1)
    at_the_tables = boards(cup, 2)
    for number in range(late):
        organiser.post("/tournaments/open/run/", {"player": f"+ Late {number}"})
    assert boards(cup, 2)[: len(at_the_tables)] == at_the_tables
    play_on(cup)

    met = [sorted(seat.player_id for seat in game.lineup) for game in Game.objects.with_seats()]
    assert sorted(map(tuple, met)) == list(combinations(Schedule(cup).playing, 2))
    assert len(Schedule(cup).rounds) <= size + late + 2
    assert all(row.points == row.won for row in rows(cup).values())
    assert is_finished(organiser)


def test_a_sixth_player_takes_the_rests_of_five(organiser, ladder):
    cup = league(ladder, 5)
    pair_round(cup, 1, by=None, to_end=True)
    finish_round(cup, 1)
    page = organiser.post("/tournaments/open/run/", {"player": "+ Fay"}, follow=True)
    assert "The pairings have changed from round 2 on" in page.text
    assert [round.boards for round in Schedule(cup).rounds] == [2, 3, 3, 3, 3, 1]
    assert "Paired rounds 2 to 6 of Open" in organiser.get("/changes/").text


def test_a_rest_that_was_stored_with_a_point_scores_nothing(organiser, ladder):
    cup = league(ladder, 3)
    pair_round(cup, 1, by=None)
    cup.byes.update(points=1)
    finish_round(cup, 1)
    assert sum(row.points for row in rows(cup).values()) == 1
    assert [bye.points for bye in Schedule(cup).byes(1)] == [0]
    for page in ("enter", "pairings"):
        assert "Bye, 1 point" not in organiser.get(f"/tournaments/open/rounds/1/{page}/").text


def test_voiding_a_cheats_games_holds_nothing_up(organiser, swiss):
    for number in (1, 2):
        pair_round(swiss, number, by=None)
        finish_round(swiss, number)
    for game in Game.objects.played_by(player("Ann")):
        void_game(game, by=None)
    assert Schedule(swiss).open_round is None
    assert board_awaiting(swiss.ladder, duel("Ann", "Cy", at=timezone.now())) is None
    organiser.post("/tournaments/open/rounds/3/pair/")
    assert finish_round(swiss, 3)
    assert is_finished(organiser)


def test_a_voided_board_takes_another_result(organiser, api, swiss):
    pair_round(swiss, 1, by=None)
    for game in finish_round(swiss, 1):
        void_game(game, by=None)
    screen = organiser.get("/tournaments/open/rounds/1/enter/")
    assert "This board’s game is void" in screen.text
    assert "1 result is saved" in send(screen, {"row-0-result": "draw"}).text
    assert api.record("Bob", "Di", tournament="open")["round"] == 1


def test_a_round_that_is_paired_again_waits_despite_its_void_games(swiss):
    pair_round(swiss, 1, by=None)
    for game in finish_round(swiss, 1):
        void_game(game, by=None)
    unpair_round(swiss, 1, by=None)
    pair_round(swiss, 1, by=None)
    assert len(Schedule(swiss).round(1).waiting) == 2


@pytest.mark.parametrize("points", ["1", "0.5", "0"])
def test_undoing_a_pairing_keeps_who_was_excused(organiser, swiss, points):
    enter(swiss, [find_or_create_name("Fay").player], by=None)
    by_hand = "/tournaments/open/rounds/1/pairings/"
    send(organiser.get(by_hand), {"row-0-first": "Ann", "row-0-bye": points})
    give_byes(swiss, 2, [(player("Bob"), 0.5)], by=None)
    pair_round(swiss, 1, by=None)
    assert "are saved" in send(organiser.get(by_hand)).text
    assert swiss.byes.count() == 3
    organiser.post("/tournaments/open/rounds/1/unpair/")
    kept = list(swiss.byes.values_list("player__name", "points"))
    assert kept == [("Ann", float(points)), ("Bob", 0.5)]


def test_a_swiss_is_finished_by_its_rounds_and_not_by_its_date(organiser, ladder):
    cup = make_tournament(ladder, "Open", "ABCD", format="swiss", rounds=2)
    for number in (1, 2):
        assert not is_finished(organiser)
        pair_round(cup, number, by=None)
        finish_round(cup, number)
    assert is_finished(organiser)


@pytest.mark.parametrize(("rounds", "finished"), [(None, True), (3, True), (4, True), (6, False)])
def test_a_round_robin_is_finished_once_everyone_has_met(organiser, ladder, rounds, finished):
    cup = league(ladder, 4, rounds=rounds)
    for number in (1, 2, 3):
        assert not is_finished(organiser)
        pair_round(cup, number, by=None)
        finish_round(cup, number)
    assert is_finished(organiser) == finished


def test_results_without_a_plan_are_finished_by_the_calendar(organiser, ladder):
    cup = make_tournament(ladder, "Open")
    play(ladder, "Ann", "Bob", tournament_id=cup.pk)
    assert is_finished(organiser)
    edit_tournament(cup, ends_on=timezone.localdate(), by=None)
    assert not is_finished(organiser)
