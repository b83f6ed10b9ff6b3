"""Which tournament a row belongs to, and in what order tournaments are rated."""

from datetime import date

import pytest
from django.urls import reverse

from ladder.actions.undoing import undo
from tests.builders import make_ladder, ratings
from tests.desk.imports.running import SAMPLES, run_import
from tests.desk.imports.test_page import Visit
from tests.tournaments.builders import make_tournament
from tournaments.models import Bye, Tournament

pytestmark = pytest.mark.django_db

HEADINGS = "Date,Tournament,Round,Winner,Loser\n"
SUMMER = [("Club Championship 2025", 3), ("Tuesday Blitz", 2), ("Tuesday Blitz", 2)]


def events(ladder):
    return [(each.name, each.games.count()) for each in ladder.tournaments.order_by("starts_on")]


@pytest.fixture(params=["command", "page"])
def through_a_door(request, client):
    def send(name):
        visit, path = Visit(client), SAMPLES / "faults" / name
        if request.param == "page":
            visit.upload(path)
            visit.press("import")
        else:
            run_import(visit.ladder, path)
        return visit.ladder

    return send


def test_two_events_of_one_day_are_rated_one_after_the_other(through_a_door):
    rated = ratings(through_a_door("two-events.csv"))
    assert {name: round(r) for name, r in rated.items()} == {"Cy": 1635, "Bo": 1547, "Ann": 1413}


def test_rounds_that_go_on_continue_an_event_and_those_that_start_again_begin_one(through_a_door):
    assert events(through_a_door("summer-break.csv")) == SUMMER


@pytest.mark.parametrize("grows", [True, False])
def test_it_is_the_same_when_the_rows_come_a_day_at_a_time(sheet, grows):
    ladder, lines = make_ladder(), (SAMPLES / "faults/summer-break.csv").read_text().splitlines()
    for start, end in ((1, 2), (2, 3), (3, 4), (4, 6), (6, 8)):
        run_import(ladder, sheet(HEADINGS + "\n".join(lines[1 if grows else start : end])))
    assert events(ladder) == SUMMER


@pytest.mark.parametrize(
    ("rows", "sizes"),
    [
        ("01-06,1,A,B 01-13,2,A,C 01-20,1,C,D", [3]),  # A postponed game.
        ("01-06,1,A,B 01-13,1,A,C 01-20,2,A,B", [3]),  # A round of several weeks.
        ("01-06,1,A,B 01-06,2,A,C 01-13,1,D,E 01-13,2,D,F", [2, 2]),  # Another crowd.
        ("01-06,SF,A,B 01-06,Final,A,C 01-13,SF,A,C 01-13,Final,A,B", [2, 2]),
        ("01-06,1,A,B 12-30,2,A,C", [1, 1]),
    ],
)
def test_what_counts_as_starting_again(sheet, rows, sizes):
    lines = [f"2024-{row[:5]},Cup{row[5:]}" for row in rows.split()]
    run_import(ladder := make_ladder(), sheet(HEADINGS + "\n".join(lines)))
    assert [size for _name, size in events(ladder)] == sizes


def test_an_export_keeps_two_weekly_events_of_one_name_apart(client, sheet):
    ladder, copy = make_ladder(), make_ladder(slug="copy")
    for day in (4, 11):
        make_tournament(ladder, "Blitz", starts_on=date(2025, 11, day))
    run_import(ladder, sheet(HEADINGS + "2025-11-04,Blitz,,Ann,Bo\n2025-11-11,Blitz,,Bo,Ann"))
    export = client.get(reverse("export_games", args=[ladder.slug, "csv"]))
    run_import(copy, sheet(export.getvalue().decode()))
    assert events(copy) == events(ladder) == [("Blitz", 1), ("Blitz", 1)]


def test_a_new_division_joins_its_own_holding_of_an_event(file):
    def pgn(day, sections):
        tags = '[Event "Open"]\n[Section "{}"]\n[Date "{}"]\n[Round "{}"]\n'
        rest = '[White "Ann {0}"]\n[Black "Bo {0}"]\n[Result "1-0"]\n\n1-0\n\n'
        games = (tags.format(s, day, n) + rest.format(s) for s in sections for n in (1, 2))
        return file(f"{day}.pgn", "".join(games))

    run_import(ladder := make_ladder(), pgn("2025.03.01", "AB"))
    run_import(ladder, pgn("2025.03.08", "CAB"))
    parts = Tournament.objects.exclude(parent=None)
    assert parts.count() == 5
    assert all(part.starts_on == part.parent.starts_on == part.parent.ends_on for part in parts)


@pytest.mark.parametrize("other_rows", ["", "2025-03-02,,,Ann,Bo\n"])
def test_a_bye_scores_though_its_file_has_no_game_of_its_tournament(sheet, other_rows):
    run_import(ladder := make_ladder(), sheet(HEADINGS + "2025-03-01,Cup,1,Ann,Bo"))
    late = sheet(HEADINGS + "2025-03-01,Cup,1,Cy,BYE\n" + other_rows)
    run_import(ladder, late, "--leave-out", "Cup")
    assert not Bye.objects.exists()
    assert "1 bye" in run_import(ladder, late, "--dry-run")
    for _again in range(2):
        run_import(ladder, late)
        assert list(Bye.objects.values_list("player__name", "round", "points")) == [("Cy", 1, 1)]
    undo(ladder.changes.latest("pk"), by=None)
    assert not Bye.objects.exists()
    assert events(ladder) == [("Cup", 1)]
