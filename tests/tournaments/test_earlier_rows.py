"""What the migrations make of rows that version 1.0.0 stored."""

from importlib import import_module

from django.apps import apps

from tests.builders import day, make_ladder, play, player
from tests.tournaments.builders import make_tournament
from tournaments.round_actions import set_boards

migration = import_module("tournaments.migrations.0004_earlier_excusals_and_absences")


def test_byes_that_no_pairing_could_have_given_become_excusals(db):
    cup = make_tournament(make_ladder(), entrants="ABCDE", format="swiss")
    set_boards(cup, 1, [(player("A"), player("B"))], [], by=None)
    for name, number, points in [("C", 1, 1), ("D", 1, 0.5), ("E", 1, 0), ("A", 2, 1)]:
        cup.byes.create(player=player(name), round=number, points=points)
    migration.mark_excusals(apps, None)
    assert {bye.player.name for bye in cup.byes.filter(is_excused=True)} == {"D", "E", "A"}


def test_a_ladder_is_replayed_from_the_first_game_to_which_neither_came(db):
    ladder = make_ladder()
    play(ladder, "A", "B", "draw", at=day(0))
    for number in (2, 1):
        play(ladder, "A", "B", "draw", at=day(number), unrated="forfeit")
    migration.recount_absences(apps, None)
    assert ladder.stale_marks.get().since == day(1)
