"""Small tables as clubs keep them, which a heading or a single word would have misread."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.builders import make_ladder
from tests.desk.imports.running import assert_nothing_stored, games, names, run_import
from tests.desk.imports.test_misleading_files import results
from tests.desk.imports.test_page import Visit

pytestmark = pytest.mark.django_db
DATED = ("--date", "2025-03-01")


@pytest.fixture
def table(sheet):
    return lambda text: sheet(text.replace("|", "\n"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("White,Black,Result|Ann,Bo,Black won by forfeit|Cy,Bo,White lost", "Bo>Ann! Bo>Cy"),
        ("P1,P2,Result|Ann,Bo,3-0|Cy,Bo,Bo wins|Cy,Ann,Cy no show", "Ann>Bo Bo>Cy Ann>Cy!"),
        ("P1,P2,Result|Ann,Bo,Ann|Ann,Drew,Drew|Ann,Bo,draw", "Ann>Bo Drew>Ann Ann=Bo"),
        ("White,Black,Result|Ann,Bo,1.0|Cy,Bo,0.5|Cy,Ann,0.0", "Ann>Bo Cy=Bo Ann>Cy"),
        ("Tie,P1,P2,Score|1,Ann,Bo,5-3|1,Cy,Di,2-5", "Ann>Bo Di>Cy"),
        ("Draw,Winner,Loser|1,Ann,Bo|1,Cy,Di|2,Cy,Ann", "Ann>Bo Cy>Di Cy>Ann"),
        ("Set,P1,P2,Score 1,Score 2|1,Ann,Bo,2,1|3,Cy,Bo,0,2", "Ann>Bo Bo>Cy"),
        ("P1,P2,Score,First|Ann,Bo,5-3,stripes|Cy,Bo,2-5,solids", "Ann>Bo Bo>Cy"),
        ("Opponent,Player,Result|Bo,Ann,W|Cy,Ann,L", "Ann>Bo Cy>Ann"),
        ("Home,,,Away|Ann,5,3,Bo|Cy,2,5,Bo", "Ann>Bo Bo>Cy"),
        ("P1,P2,Score 1,Score 2|Ann,Bo,W,L|Cy,Bo,1,2|Cy,Ann,-,+", "Ann>Bo Bo>Cy Ann>Cy!"),
        ("Winner,Loser,Method|Ann,Bo,KO|Cy,Di,Forfeit", "Ann>Bo Cy>Di!"),
        ("Winner,Loser,Notes|Ann,Bo,tie break|Cy,Bo,draw", "Ann>Bo Cy=Bo"),
        ("Winner,Loser|Ann,Bo|Cancelled,Ann|N.N.,Bo|Ann,Loser of match 3", "Ann>Bo"),
        ("Winner,Loser|Ann (3k),Bo [2]|Bo (unr.),Ann (2 kyu)", "Ann>Bo Bo>Ann"),
        ("P1,P2,Score|Ann,Bo,3-1|Total March,,3-1|Total,Total,3-1", "Ann>Bo"),
        ("Game,Player,Score|1,Ann,7|1,Bo,6|1,Total,13|2,Ann,2|2,Bo,DQ", "Ann>Bo Ann>Bo!"),
        ("Game,Player,Won|1,Ann,✅|1,Bo,❌|2,Ann,✗|2,Bo,✓", "Ann>Bo Bo>Ann"),
        (
            "Winner,Loser,W points,L points|Ann,Bo,1490,1510|Cy,Bo,1480,1505|Cy,Di,1500,1500",
            "Ann>Bo Cy>Bo Cy>Di",
        ),
    ],
)
def test_the_values_decide(table, text, expected):
    ladder = make_ladder()
    run_import(ladder, table(text), *DATED)
    assert results(ladder) == expected


@pytest.mark.parametrize(
    ("text", "asks", "answer", "expected"),
    [
        (
            "Black,White,Result|Ann,Bo,win|Cy,Bo,loss",
            "Whose result",
            "--first-score=2",
            "Ann>Bo Bo>Cy",
        ),
        (
            "Player,Opponent,Colour,Result|Ann,Bo,White,1-0|Ann,Cy,Black,0-1",
            "Whose score",
            "--first-score=white",
            "Ann>Bo Ann>Cy",
        ),
        (
            "P1,P2,Score|Ann,Bo,3-1|Cy,Bo,1-3|Ann,Cy,0-0",
            "“0-0” mean",
            "--meaning=0-0=unplayed",
            "Ann>Bo Bo>Cy",
        ),
        (
            "Player,Opponent,Result|Ann,Bo,Won|Ann,Cy,Lost by time forfeit",
            "“Lost by time forfeit” mean",
            "--meaning=Lost by time forfeit=loss",
            "Ann>Bo Cy>Ann",
        ),
        ("Winner,Loser|Ann,Bo|Draw,Ann", "A draw needs", "--skip-invalid", "Ann>Bo"),
        ("Winner,Loser|Ann,Bo|Ann,Cy (DQ)", "Move the remark", "--skip-invalid", "Ann>Bo"),
    ],
)
def test_a_doubt_is_asked_about(table, text, asks, answer, expected):
    ladder, file = make_ladder(), table(text)
    with pytest.raises(CommandError, match=asks):
        run_import(ladder, file, *DATED)
    assert_nothing_stored()
    run_import(ladder, file, *DATED, answer)
    assert results(ladder) == expected


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("Weight", "2.37 3.86 1.5", [None, None, None]),
        ("Weight", "2 0.75 1.5", [2, 0.75, 1.5]),
        ("K", "2.37 3.86 1.5", [2.37, 3.86, 1.5]),
    ],
)
def test_a_board_games_weight_is_no_k(table, heading, cells, expected):
    rows = "|".join(f"Ann,Bo,{cell}" for cell in cells.split())
    run_import(ladder := make_ladder(), table(f"Winner,Loser,{heading}|{rows}"), *DATED)
    assert [game.k for game in games(ladder)] == expected


def test_the_command_shows_the_spellings_before_it_stores_anything(sheet):
    class Watching(StringIO):
        def write(self, text):
            if "Check the spelling of: Jürgen" in text:
                stored_by_then.append(ladder.games.count())
            return super().write(text)

    ladder, stored_by_then = make_ladder(), []
    file = sheet("Winner,Loser\nJürgen,Bo", "cp1252")
    call_command("import_results", file, *DATED, ladder=ladder.slug, stdout=Watching())
    assert (stored_by_then, ladder.games.count()) == ([0], 1)


def test_partners_under_unknown_headings_are_not_dropped(table):
    file = table("P1,Buddy,P2,Sidekick,Score|Ann,Bo,Cy,Di,10-4|Bo,Cy,Di,Ann,3-10")
    with pytest.raises(CommandError, match="Which columns"):
        run_import(make_ladder("teams"), file, *DATED)


def test_a_score_against_the_winner_is_pointed_out_where_scores_follow_the_sides(table):
    file = table("P1,P2,Score,Winner|Ann,Bo,1-3,Bo|Ann,Cy,0-3,Cy|Cy,Bo,1-3,Cy")
    assert "line 4: The score is 1–3" in run_import(make_ladder(), file, *DATED)


def test_dates_in_further_languages_among_titles_and_notes(table):
    ladder = make_ladder()
    rows = "Round 1|14 février 2025,Ann,Bo,1-0|Round 2|2025年3月1日,Bo,Ann,1-0|Played:,2|Next week"
    run_import(ladder, table(f"Date,P1,P2,Score|{rows}"))
    assert [f"{game.played_at:%F}" for game in games(ladder)] == ["2025-02-14", "2025-03-01"]


def test_answers_to_an_earlier_preview_are_not_taken_for_those_to_the_latest(client, table):
    visit = Visit(client)
    visit.upload(table("Date,P1,P2,Result|2025-03-01,Ann,Bo,mated|2025-03-02,Ann,Bo,agreed"))
    earlier = visit.page.context["upload"].job_id
    visit.press(meaning_0="loss", preview=earlier)
    assert "out of date" in visit.press("import", meaning_1="win", preview=earlier)
    assert "no-store" in visit.page["Cache-Control"]
    assert_nothing_stored()


def test_the_owner_of_a_log_can_be_given_again(client, table):
    visit = Visit(client)
    visit.upload(table("Date,Opponent,Result|2025-03-01,Bo,W"))
    assert 'name="owner"' in visit.press(owner="Anm")
    visit.press(owner="Ann")
    visit.press("import")
    assert names() == ["Ann", "Bo"]
