"""Telling an edited sheet from another one, and what follows an edit beyond its games."""

import pytest

from desk.honours.models import FinalPlace
from desk.honours.refreshing import refresh_honours
from ladder.actions.undoing import undo
from ladder.models import Change
from tests.builders import make_ladder
from tests.desk.imports.running import games, run_import
from tests.desk.imports.test_edited_sheets import EVERY_OFFER, SPRING, latest_import
from tests.desk.imports.test_page import Visit
from tournaments.joining import join_tournaments, split_tournament
from tournaments.models import Bye

pytestmark = pytest.mark.django_db

HEADINGS = "Date,Winner,Loser,Tournament,Round\n"
CUP = f"""\
{HEADINGS}\
2025-03-01,Ann,Ben,Cup,1
2025-03-01,Cy,bye,Cup,1
2025-03-01,Cy,Ann,Cup,2
2025-03-01,Ben,bye,Cup,2
2025-03-01,Ben,Cy,Cup,3
2025-03-01,Ann,Di,Cup,3
"""


def weeks(*days):
    pairs = ("Ann,Ben", "Cy,Di", "Ann,Cy")
    return "Date,Winner,Loser\n" + "".join(f"2025-03-{d:02},{p}\n" for d in days for p in pairs)


def byes():
    return sorted((str(bye.tournament), bye.round, str(bye.player)) for bye in Bye.objects.all())


def champions():
    refresh_honours(wait=True)
    winners = FinalPlace.objects.filter(place=1)
    return sorted((str(place.tournament), str(place.player)) for place in winners)


def test_a_sheet_of_the_last_few_weeks_has_not_lost_the_weeks_before(sheet):
    run_import(ladder := make_ladder(), sheet(weeks(1, 2, 3)))
    for first in range(2, 7):
        said = run_import(ladder, sheet(weeks(first, first + 1, first + 2)), *EVERY_OFFER)
        assert "Imported 3 games." in said
    said = run_import(ladder, sheet(weeks(6, 7, 8)), "--earlier", "edited")
    assert "15 rows have left the sheet" in said


def test_the_next_rounds_file_is_no_correction_of_the_last(sheet):
    ladder = make_ladder()
    run_import(ladder, sheet(HEADINGS + "2025-03-01,Ann,Ben,Cup,1\n2025-03-01,Cy,Di,Cup,1"))
    second = sheet(HEADINGS + "2025-03-01,Ben,Ann,Cup,2\n2025-03-01,Di,Cy,Cup,2")
    assert "Imported 2 games." in run_import(ladder, second, *EVERY_OFFER)


def test_a_row_in_another_round_can_be_added_as_another_game(sheet):
    run_import(ladder := make_ladder(), sheet(text := HEADINGS + "2025-03-01,Ann,Ben,Cup,1"))
    run_import(ladder, sheet(text.replace("Cup,1", "Cup,2")), "--changed", "add")
    assert [game.round for game in games(ladder)] == [1, 2]


def test_a_sheet_said_to_be_separate_can_repeat_a_game_of_the_day(sheet):
    run_import(ladder := make_ladder(), sheet(weeks(1)))
    late = sheet("Date,Winner,Loser\n2025-03-01,Ann,Ben\n2025-03-01,Di,Cy")
    said = run_import(ladder, late, "--earlier", "separate", "--dry-run")
    assert "look like games already on the ladder" in said
    assert "Imported 2 games" in run_import(ladder, late, "--earlier=separate", "--add-lookalikes")


def test_a_long_evening_under_the_wrong_date_is_corrected(sheet):
    text = "Date,Winner,Loser\n" + "".join(f"2025-03-01,Ann,Guest {n}\n" for n in range(10))
    run_import(ladder := make_ladder(), sheet(text))
    said = run_import(ladder, sheet(text.replace("03-01", "01-03")), *EVERY_OFFER)
    assert "Imported 10 corrections." in said


def test_a_stale_preview_voids_nothing_that_it_did_not_show(client, sheet):
    visit = Visit(client)
    run_import(visit.ladder, sheet(SPRING))
    visit.upload(sheet(SPRING.replace("2025-03-08,Cy,Ann\n", "")))
    run_import(visit.ladder, sheet(SPRING + "2025-03-20,Di,Ben"))
    page = visit.press("import", void_missing="on")
    assert "more than the preview showed" in page
    assert "Di beat Ben" in page
    assert len(games(visit.ladder)) == 5
    assert "Imported 2 voided games." in visit.press("import")


def test_a_bye_leaves_with_its_row_and_the_title_follows(sheet):
    run_import(ladder := make_ladder(), sheet(CUP.replace("Ann,Di", "Di,Ann")))
    before, titles = byes(), champions()
    edited = sheet(CUP.replace("Ann,Di", "Di,Ann").replace("2025-03-01,Ben,bye,Cup,2\n", ""))
    assert "The bye of Ben in round 2 of Cup" in run_import(ladder, edited)
    assert byes() == before
    assert "Imported 1 deleted bye." in run_import(ladder, edited, "--void-missing")
    assert (byes(), champions()) == ([("Cup", 1, "Cy")], [("Cup", "Cy")])
    undo(latest_import(), by=None)
    assert (byes(), champions()) == (before, titles)
    assert titles != [("Cup", "Cy")]


def test_titles_follow_a_correction_and_its_undo(sheet):
    run_import(ladder := make_ladder(), sheet(CUP.replace("Cy,Ann", "Ann,Cy")))
    assert champions() == [("Cup", "Ann")]
    run_import(ladder, sheet(CUP.replace("Ben,Cy", "Cy,Ben")), *EVERY_OFFER)
    assert champions() == [("Cup", "Cy")]
    undo(latest_import(), by=None)
    assert champions() == [("Cup", "Ann")]


def test_byes_go_with_a_tournament_that_was_renamed_in_the_sheet(sheet):
    run_import(ladder := make_ladder(), sheet(CUP))
    before, renamed = byes(), sheet(CUP.replace("Cup", "Open"))
    assert "left the sheet" not in run_import(ladder, renamed)
    run_import(ladder, renamed, "--changed", "correct")
    assert byes() == [("Open", 1, "Cy"), ("Open", 2, "Ben")]
    assert ladder.tournaments.get().name == "Open"
    undo(latest_import(), by=None)
    assert byes() == before


def test_a_tournament_that_was_split_stays_so_and_takes_the_new_rows(sheet):
    run_import(ladder := make_ladder(), sheet(CUP))
    late = split_tournament(ladder.tournaments.get(), "Late", from_round=2, by=None)
    before = byes()
    said = run_import(ladder, sheet(CUP + "2025-03-01,Di,Cy,Cup,4"), *EVERY_OFFER)
    assert "Imported 1 game. " in said
    assert [game.round for game in late.games.oldest_first()] == [1, 2, 2, 3]
    assert byes() == before


def test_titles_come_back_when_a_join_is_undone(sheet):
    run_import(ladder := make_ladder(), sheet(CUP + "2025-03-08,Di,Cy,Open,1"))
    before = champions()
    join_tournaments(*ladder.tournaments.all(), by=None)
    assert champions() != before
    undo(Change.objects.get(action="tournament.joined"), by=None)
    assert champions() == before
