"""Importing a sheet again, whatever has happened to it or to the site meanwhile."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError
from django.db import transaction
from hypothesis import given, settings, strategies as st

from desk.erasing import erase_player
from desk.imports.models import SheetCopy
from desk.imports.planning.digests import Digests
from desk.merging import merge_players
from ladder.actions.corrections import correct_game, void_game
from ladder.actions.players import rename_player
from ladder.actions.undoing import undo
from ladder.models import Change
from players.enrolment import create_player
from players.models import Club, Name
from tests.builders import assert_fresh, make_ladder, play, player, ratings
from tests.desk.imports.running import assert_nothing_stored, games, headlines, names, run_import

pytestmark = pytest.mark.django_db

SHEET = """\
date,player1,player2,result,tournament
2025-03-14,Ann,Bo,1-0,Cup
2025-03-14,Ann,Bo,1-0,Cup
2025-03-15,Bo,Cy,0-1,
"""
LONGER = SHEET + "2025-03-14,Ann,Bo,1-0,Cup\n2025-03-16,Cy,Ann,0-1,\n"
AMENDED = SHEET.replace("Cy,0-1", "Cy,1-0")


@pytest.fixture
def ladder(sheet):
    ladder = make_ladder()
    run_import(ladder, sheet(SHEET))
    return ladder


def latest_import():
    return Change.objects.filter(action="import.published").latest("pk")


def test_the_same_file_adds_nothing_and_a_longer_one_its_new_rows(ladder, sheet):
    changes = Change.objects.count()
    assert "nothing new" in run_import(ladder, sheet(SHEET))
    assert Change.objects.count() == changes
    assert "Imported 2 games. 3 games are on the ladder already" in run_import(
        ladder, sheet(LONGER)
    )
    assert (ladder.games.count(), ladder.tournaments.count()) == (5, 1)


def test_two_versions_in_one_command_overlap_once(sheet):
    ladder = make_ladder()
    run_import(ladder, sheet(SHEET), sheet(LONGER))
    assert ladder.games.count() == 5


def test_one_bad_file_stops_them_all(sheet):
    with pytest.raises(CommandError):
        run_import(make_ladder(), sheet(SHEET), sheet(SHEET + "soon,Ann,Bo,1-0,"))
    assert_nothing_stored()


def test_edited_and_voided_games_do_not_come_back(ladder, sheet):
    first, _, last = games(ladder)
    void_game(first, by=None)
    moved = replace(last.as_draft(), played_at=datetime(2025, 4, 1, tzinfo=UTC), outcome="draw")
    correct_game(last, moved, by=None)
    assert "nothing new" in run_import(ladder, sheet(SHEET))
    assert headlines(ladder) == ["Ann beat Bo", "Bo drew with Cy"]


def test_a_changed_result_is_offered_as_a_correction(ladder, sheet):
    game = games(ladder)[-1]
    assert f"line 4: Bo beat Cy (game {game.pk})" in run_import(ladder, sheet(AMENDED))
    assert headlines(ladder)[2:] == ["Cy beat Bo"]
    run_import(ladder, sheet(AMENDED), "--changed", "correct")
    assert headlines(ladder)[2:] == ["Bo beat Cy"]
    assert "changed" not in run_import(ladder, sheet(AMENDED))
    assert_fresh()

    undo(latest_import(), by=None)
    assert headlines(ladder)[2:] == ["Cy beat Bo"]
    run_import(ladder, sheet(AMENDED), "--changed", "add")
    assert headlines(ladder)[2:] == ["Cy beat Bo", "Bo beat Cy"]


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda: rename_player(player("Ann"), "Anna", by=None),
        lambda: merge_players(player("Ann"), create_player("Di"), by=None),
        lambda: create_player("Ann", qualifier="Oslo"),
        lambda: erase_player(player("Ann"), by=None),
        lambda: Club.objects.create(time_zone="America/Sao_Paulo"),
    ],
)
def test_rows_are_known_whatever_has_become_of_their_players(ladder, sheet, meanwhile):
    meanwhile()
    before = names()
    assert "nothing new" in run_import(ladder, sheet(SHEET))
    assert names() == before


def test_an_erased_player_stays_anonymous_in_new_rows(ladder, sheet):
    erased = player("Ann")
    erase_player(erased, by=None)
    run_import(ladder, sheet("date,p1,p2,result,race1\n2025-04-01,Ann,Cy,1-0,Ann’s horde"))
    assert erased.seats.count() == 3
    assert not Name.objects.filter(search__regex=r"\bann\b").exists()
    assert all(b"Ann" not in bytes(copy.rows) for copy in SheetCopy.objects.all())


def test_a_game_typed_on_the_site_is_not_doubled(sheet):
    ladder = make_ladder()
    typed = play(ladder, "Bo", "Ann", "side2", at=datetime(2025, 3, 14, 21, 5, tzinfo=UTC))
    assert f"line 2: Ann beat Bo (game {typed.pk})" in run_import(ladder, sheet(SHEET))
    assert ladder.games.count() == 3
    correct_game(typed, replace(typed.as_draft(), outcome="draw"), by=None)
    assert "nothing new" in run_import(ladder, sheet(SHEET))


@pytest.mark.parametrize("times_left_out", [0, 1, 2])
def test_a_lookalike_can_be_added_all_the_same(sheet, times_left_out):
    ladder = make_ladder()
    play(ladder, "Ann", "Bo", at=datetime(2025, 3, 14, 21, 5, tzinfo=UTC))
    for _time in range(times_left_out):
        run_import(ladder, sheet(SHEET))
    for _time in range(2):
        run_import(ladder, sheet(SHEET), "--add-lookalikes", "--void-missing")
        assert len(games(ladder)) == 4


def test_rematches_in_separate_files_are_told_apart_by_their_times(sheet):
    ladder = make_ladder()
    for clock in ("10:00", "19:00"):
        run_import(ladder, sheet(f"date,winner,loser\n2025-03-14 {clock},Ann,Bo"))
    assert ladder.games.count() == 2


def test_a_file_without_dates_is_known_again_under_another_date(sheet):
    ladder = make_ladder()
    run_import(ladder, sheet("winner,loser\nAnn,Bo\n"), "--date", "2025-03-14")
    run_import(ladder, sheet("winner,loser\nAnn,Bo\nAnn,Bo\n"), "--date", "2025-03-21")
    assert [game.played_at.day for game in games(ladder)] == [14, 21]


def test_a_long_game_that_has_ended_in_the_sheet_is_finished_on_the_site(sheet):
    ladder, headings = make_ladder("galaxy"), "game,started_at,played_at,player,fate,population\n"
    run_import(ladder, sheet(headings + "1,2025-01-01,,Ann,,\n1,2025-01-01,,Bo,,"))
    assert headlines(ladder) == ["2 races at play"]
    ended = "1,2025-01-01,2025-03-01,Ann,winner,5\n1,2025-01-01,2025-03-01,Bo,eliminated,0"
    run_import(ladder, sheet(headings + ended), "--changed", "correct")
    assert headlines(ladder) == ["Ann won among 2 races"]


def test_an_undone_import_leaves_nothing_and_can_be_made_again(ladder, sheet):
    before = ratings(ladder)
    undo(latest_import(), by=None)
    assert_nothing_stored()
    assert ratings(ladder) == {}
    run_import(ladder, sheet(SHEET))
    assert ratings(ladder) == before


def test_undoing_keeps_the_players_who_have_played_since(ladder):
    play(ladder, "Ann", "Di")
    undo(latest_import(), by=None)
    assert names() == ["Ann", "Di"]
    assert_fresh()


rows = st.tuples(st.integers(1, 3), st.permutations("ABC"), st.sampled_from(["1-0", "0-1", "draw"]))


@settings(max_examples=15)
@given(st.lists(rows, min_size=1, max_size=8), st.data())
def test_a_sheet_imported_as_it_grows_equals_one_imported_whole(sheet, rows, data):
    lines = [f"2025-03-0{day},{one},{two},{result}\n" for day, (one, two, _), result in rows]
    lengths = sorted(data.draw(st.lists(st.integers(1, len(lines)), max_size=3)))
    with transaction.atomic():
        whole, growing = make_ladder(slug="whole"), make_ladder(slug="growing")
        run_import(whole, sheet("date,p1,p2,result\n" + "".join(lines)))
        for length in [*lengths, len(lines)]:
            run_import(growing, sheet("date,p1,p2,result\n" + "".join(lines[:length])))
        assert headlines(growing) == headlines(whole)
        transaction.set_rollback(True)


def test_what_is_stored_of_a_row_stays_as_it_is_or_every_sheet_would_come_in_again(ladder):
    rows = Digests.unpacked(SheetCopy.objects.get().rows)
    assert rows.key("played_at", "players", "result", "first", "tournament")[0] == (
        17933443289236831403
    )


def test_a_4x_game_ends_on_the_day_that_it_started_and_is_imported_once(sheet):
    ladder = make_ladder("galaxy")
    path = sheet("""
        Game,Started at,Played at,Player,Fate,Population
        1,2024-06-01 10:30,2024-06-01,Ann,winner,900
        1,2024-06-01 10:30,2024-06-01,Bo,,
    """)
    run_import(ladder, path)
    game = ladder.games.with_seats().get()
    assert game.played_at == game.started_at
    assert [seat.fate for seat in game.lineup] == ["winner", "eliminated"]
    assert "nothing new to import" in run_import(ladder, path)
