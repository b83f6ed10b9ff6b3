"""The example leagues, real results, and a sample of each kind of file that clubs keep."""

from datetime import date
from pathlib import Path

import pytest
from django.core.management import CommandError

from ladder.ratings.rivalries import rivalry_between
from tests.builders import assert_fresh, board, make_ladder, player, read_csv
from tests.desk.imports.running import (
    SAMPLES,
    assert_nothing_stored,
    games,
    headlines,
    names,
    run_import,
)
from tests.ladder.ratings.test_examples import assert_expected, every_example, file_of, ladder_for

pytestmark = pytest.mark.django_db
FOOTBALL = Path(__file__).absolute().parents[4] / "shared" / "data" / "football.csv"


@every_example
def test_example_gives_its_expected_ratings(example):
    ladder = ladder_for(example)
    run_import(ladder, file_of(example))
    assert_expected(ladder, example)
    assert_fresh()


@pytest.mark.skipif(not FOOTBALL.exists(), reason="the football results are not here")
def test_a_century_and_a_half_of_football():
    ladder = make_ladder("duel")
    run_import(ladder, FOOTBALL)
    rows, expected = board(ladder), read_csv(FOOTBALL.with_suffix(".expected.csv"))
    assert ladder.games.count() == 49_520
    assert {name: (row.rating, row.games) for name, row in rows.items()} == {
        line["player"]: (pytest.approx(float(line["rating"]), abs=0.001), int(line["games"]))
        for line in expected
    }
    record = rivalry_between(player("England"), player("Scotland"))
    assert (record.wins, record.draws, record.losses) == (49, 27, 42)


def test_padding_rulers_and_repeated_headings_are_passed_over():
    ladder = make_ladder("duel")
    assert "5 games, 3 new players" in run_import(ladder, SAMPLES / "padded-german.csv")
    assert headlines(ladder) == [
        "Jörg beat Wiebke, 10–4",
        "Wiebke beat Jörg, 10–8",
        "Uli beat Jörg, 10–6",
        "Wiebke beat Uli, 10–9",
        "Jörg beat Wiebke, 10–7",
    ]


def test_a_winner_who_did_not_play_stops_the_import_unless_skipped():
    ladder = make_ladder("duel")
    with pytest.raises(CommandError, match=r"line 5: .*“Sindri K”.*Did you mean “Sindre K”"):
        run_import(ladder, SAMPLES / "winner-column.csv")
    assert_nothing_stored()
    run_import(ladder, SAMPLES / "winner-column.csv", "--skip-invalid")
    assert headlines(ladder) == [
        *["Tuva beat Sindre K"] * 2,
        "Brønn beat Tuva",
        "Sindre K beat Brønn",
    ]


def test_byes_are_reported_and_make_no_player():
    ladder = make_ladder("word")
    output = run_import(ladder, SAMPLES / "word-sheet.csv")
    assert "line 3: Maud · Bye" in output
    assert "line 5: Percy · Bye" in output
    assert names() == ["Maud", "Odile", "Percy"]
    assert [(f"{g.played_at:%F %T}", g.headline, g.first) for g in games(ladder)] == [
        ("2025-03-15 09:45:00", "Odile beat Percy, 455–371", 0),
        ("2025-03-15 11:05:00", "Maud drew with Odile, 402–402", 0),
        ("2025-03-15 13:20:11", "Percy beat Maud, 489–310", 0),
    ]


def test_doubles_with_a_weight():
    ladder = make_ladder("teams")
    run_import(ladder, SAMPLES / "doubles.csv")
    assert [(game.headline, game.effective_k) for game in games(ladder)] == [
        ("Maïté & Peio beat Léon & Zoé, 2–1", 1),
        ("Maïté & Léon beat Peio & Zoé, 2–0", 0.5),
        ("Zoé & Maïté beat Léon & Peio, 2–1", 1),
    ]


def test_sets_decide_the_winner():
    ladder = make_ladder("duel")
    run_import(ladder, SAMPLES / "sets.csv")
    assert headlines(ladder) == [
        "Gero beat Hanne, 2–0",
        "Gero beat Ilka, 2–1",
        "Hanne beat Ilka, 2–1",
    ]


def test_a_knockout_is_rated_in_the_order_of_its_rounds():
    ladder = make_ladder("duel")
    run_import(ladder, SAMPLES / "knockout.csv")
    assert [(tournament.name, tournament.starts_on) for tournament in ladder.tournaments.all()] == [
        ("Quay Cup", date(2025, 7, 7))
    ]
    assert [(game.headline, game.unrated, game.round) for game in games(ladder)] == [
        ("Sam Orr beat Kit Dale", "forfeit", 1),
        ("Ivo Marsh beat Teo Lind, 2–0", "", 2),
        ("Noor Vale beat Sam Orr", "", 2),
        ("Noor Vale beat Ivo Marsh, 2–1", "", 3),
    ]


def test_russian_mafia_in_windows_1251():
    ladder = make_ladder("mafia")
    run_import(ladder, SAMPLES / "mafia-windows-1251.csv")
    assert [(game.outcome, game.effective_k) for game in games(ladder)] == [
        ("town", 1.5),
        ("omon2", 1.5),
    ]
    assert len(names()) == 8
    assert games(ladder)[0].seats.get(player=player("Ёжик")).role == "mafioso"


def test_the_sheet_with_the_results_is_found_in_a_workbook():
    ladder = make_ladder("backgammon")
    run_import(ladder, SAMPLES / "backgammon-workbook.xlsx")
    assert headlines(ladder) == ["João beat Inês", "Inês gammoned João", "Inês beat 1984"]
    assert {game.first for game in games(ladder)} == {0}


@pytest.mark.parametrize(("order", "first"), [("dmy", date(2025, 4, 3)), ("mdy", date(2025, 1, 5))])
def test_ambiguous_dates_are_asked_about(order, first):
    ladder = make_ladder("duel")
    with pytest.raises(CommandError, match=r"(?s)day or the month.*--date-order dmy.*mdy"):
        run_import(ladder, SAMPLES / "ambiguous-dates.csv")
    assert_nothing_stored()
    run_import(ladder, SAMPLES / "ambiguous-dates.csv", "--date-order", order)
    assert games(ladder)[0].played_at.date() == first


def test_a_file_without_dates_needs_one():
    ladder = make_ladder("teams")
    with pytest.raises(CommandError, match=r"(?s)no dates.*--date"):
        run_import(ladder, SAMPLES / "no-dates.csv")
    assert_nothing_stored()
    run_import(ladder, SAMPLES / "no-dates.csv", "--date", "2025-06-01")
    assert headlines(ladder) == ["ada & bex beat cy & dov, 10–6", "bex & dov beat ada & cy, 10–8"]
