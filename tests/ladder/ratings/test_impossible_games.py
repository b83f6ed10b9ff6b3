from dataclasses import replace
from datetime import timedelta
from math import inf, nan

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from core.refusals import Refusal
from desk.games import submit_game
from ladder.actions.naming import seat_for
from ladder.actions.settings import change_settings
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.models import Game, Ladder, StartingRating
from players.enrolment import create_player
from tests.builders import (
    add_name,
    conquest_game,
    day,
    duel,
    mafia_game,
    make_ladder,
    play,
    player,
    seat,
)

pytestmark = pytest.mark.django_db

TABLE = {"A": "citizen", "B": "doctor", "C": "citizen", "D": "boss"}
LOSER = {"B": ("eliminated", 0)}


def with_seats(*seats):
    return replace(duel("A", "B"), seats=list(seats))


def under(kind):
    seat("A")
    return with_seats(seat("A", side=1), seat_for(add_name(player("A"), "Mask", kind), side=2))


IMPOSSIBLE = [
    ("duel", lambda: duel("A", "a"), "A is in this game twice"),
    ("duel", lambda: under("alias"), "A and Mask are the same player"),
    ("teams", lambda: under("character"), "A and Mask are the same player"),
    ("teams", lambda: with_seats(seat("A", side=1), seat("B", side=1)), "Side 2 has no player"),
    (
        "duel",
        lambda: with_seats(seat("A", side=1), seat("B", side=2), seat("C", side=2)),
        "exactly two",
    ),
    ("duel", lambda: duel("A", "B", "town"), "outcome must be one of"),
    ("duel", lambda: duel("A", "B", ""), "Give the result"),
    ("duel", lambda: duel("A", "B", at=timezone.now() + timedelta(minutes=6)), "in the future"),
    ("duel", lambda: duel("A", "B", at=day(0).replace(year=24)), "too long ago"),
    ("duel", lambda: duel("A", "B", k=nan), "K must be from 0 to 10"),
    ("duel", lambda: duel("A", "B", k=10.5), "K must be from 0 to 10"),
    (
        "duel",
        lambda: with_seats(seat("A", side=1, score=inf), seat("B", side=2)),
        "A: Score must be a number",
    ),
    ("word", lambda: with_seats(seat("A", side=1, brilliancy=nan), seat("B", side=2)), "0 to 100"),
    ("word", lambda: duel("A", "B", gammon=True), "no “gammon”"),
    ("backgammon", lambda: duel("A", "B", "draw", gammon=True), "cannot be a gammon"),
    ("mafia", lambda: mafia_game({"A": "citizen", "B": "maniac"}), "mafia has no player"),
    ("mafia", lambda: mafia_game(TABLE | {"A": "judge"}), "A: Role must be one of"),
    ("mafia", lambda: mafia_game(TABLE, "omon2"), "needs 2 a side"),
    ("mafia", lambda: mafia_game(TABLE, killed=["B"]), "has no maniac"),
    ("galaxy", lambda: conquest_game({"A": ("survivor", 5)} | LOSER), "needs a winner"),
    ("galaxy", lambda: conquest_game({"A": ("eliminated", 0)} | LOSER), "needs a winner"),
    ("galaxy", lambda: conquest_game({"A": ("winner", 0)} | LOSER), "must have population"),
    (
        "galaxy",
        lambda: conquest_game({"A": ("winner", 5), "B": ("survivor", -1)}),
        "B: Population must be a number from 0",
    ),
    (
        "galaxy",
        lambda: conquest_game({"A": ("winner", 5)} | LOSER, started_at=day(1)),
        "before it starts",
    ),
]


@pytest.mark.parametrize(
    ("preset", "game", "reason"), IMPOSSIBLE, ids=[case[2] for case in IMPOSSIBLE]
)
def test_an_impossible_game_is_refused_with_its_reason(preset, game, reason):
    with pytest.raises(Refusal, match=reason):
        submit_game(make_ladder(preset), game(), by=None)
    assert not Game.objects.exists()


def test_a_clock_may_run_a_little_ahead():
    assert play(make_ladder(), "A", "B", at=timezone.now() + timedelta(minutes=4)).pk


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("tau=0", "from 0.05 to 3"),
        ("tau=nan", "must be a number"),
        ("decimals=1.5", "whole number"),
        ("gammons=perhaps", "true or false"),
        ("min_deviation=400", "cannot be above"),
        ("min_rating=1600", "from 1600"),
        ("tiers=Low:0,High:0", "start at the same rating"),
        ("colour=red", "no setting called colour"),
        ("tau", "NAME=VALUE"),
    ],
)
def test_a_setting_out_of_range_is_refused(setting, reason):
    with pytest.raises(CommandError, match=reason):
        call_command("create_ladder", "chess", "--preset", "duel", "--set", setting)
    assert not Ladder.objects.exists()


@pytest.mark.parametrize(
    "start", [{"rating": 399}, {"rating": nan}, {"rating": 1500, "deviation": 501}]
)
def test_a_starting_rating_outside_the_limits_is_refused(start):
    with pytest.raises(Refusal, match="Ann: A starting"):
        set_starting_ratings(
            make_ladder("backgammon"),
            [StartingRating(player=create_player("Ann"), **start)],
            by=None,
        )


def test_limits_cannot_be_narrowed_past_a_starting_rating():
    ladder = make_ladder()
    set_starting_ratings(ladder, [StartingRating(player=create_player("Ann"), rating=900)], by=None)
    with pytest.raises(Refusal, match="Ann: A starting rating"):
        change_settings(ladder, {"min_rating": 1000}, by=None)
