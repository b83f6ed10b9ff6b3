"""Sheets that are no list of games: cross-tables, and a column for each player."""

import pytest

from tests.builders import make_ladder
from tests.desk.imports.running import games, headlines, run_import
from tests.desk.imports.test_formats import DATED, points, refusal, text_of
from tests.desk.imports.test_page import Visit

pytestmark = pytest.mark.django_db

US_CHESS = """
-----------------------------------------------
 Pair | Player Name   |Total|Round|Round|Round|
 Num  | USCF ID / Rtg | Pts |  1  |  2  |  3  |
-----------------------------------------------
    1 | Odile Vance   |3.0  |W   2|X   3|B    |
   ON | 101 / R: 1794 |N:2  |W    |     |     |
-----------------------------------------------
    2 | Pavo          |1.0  |L   1|H    |D   3|
   MI | 102 / R: 1553 |     |B    |     |B    |
-----------------------------------------------
    3 | Quill         |0.5  |U    |F   1|D   2|
      | 103 / R: 1384 |     |     |     |W    |
"""
VEGA = """Cup
 Cross Table at round 3

 ID NAME          Rtg  T  Fed  Pts |   1     2     3
----------------------------------------------------
  1 Odile Vance   2100 FM NOR  3.0 | +W2   +F3   +PAB
  2 Pavo                  SWE  1.0 | -B1   =HPB  =B3
  3 Quill            0         0.5 |  --   -F1   =W2
"""
GO = """; EV[Cup]
; KM[6.5]
1 Odile Vance 3d NO Oslo 3 2+/b0 3+!w 0+ |10000001
2 Pavo 1d SE Sto 1 1-/w0 0= 3=/w2 |10000002
3 Quill 12k NL Ams 1 0- 1-!b 2=/b2 |10000003
"""
FRENCH = "Pl;Nom;R 1;R 2;R 3\n1;Odile Vance;+ 2B;> 3N;EXE\n2;Pavo;- 1N;=;= 3N\n3;Quill;;< 1B;= 2B"
SPANISH = "No;Nombre;1;2;3\n1;Odile Vance;2b1;3n+;-1\n2;Pavo;1n0;-½;3n½\n3;Quill;-0;1b-;2b½"


@pytest.mark.parametrize("text", [US_CHESS, VEGA, GO, FRENCH, SPANISH], ids=range(5))
def test_each_programs_swiss_table_gives_the_same_tournament(file, text):
    run_import(ladder := make_ladder(), file("Cup.txt", text), *DATED)
    rated = [game for game in games(ladder) if not game.unrated]
    assert [(game.headline, game.seats.get(side=game.first).player.name) for game in rated] == [
        ("Odile Vance beat Pavo", "Odile Vance"),
        ("Quill drew with Pavo", "Quill"),
    ]
    assert points("Cup") == {"Odile Vance": 3, "Pavo": 1, "Quill": 0.5}


def test_entries_of_one_name_are_two_players_if_they_play_in_the_same_round(file):
    text = "No,Name,R1\n1,Odile,3w1\n2,Odile,4w0\n3,Pavo,1b0\n4,Quill,2b1\n"
    run_import(ladder := make_ladder(), file("x.csv", text), *DATED)
    assert headlines(ladder) == ["Odile (#1) beat Pavo", "Quill beat Odile (#2)"]


def test_a_player_who_enters_again_stays_one(file):
    text = "No,Name,R1,R2\n1,Odile,3w0,\n2,Odile,,3b1\n3,Pavo,1b1,2w0\n"
    said = run_import(ladder := make_ladder(), file("x.csv", text), *DATED)
    assert headlines(ladder) == ["Pavo beat Odile", "Odile beat Pavo"]
    assert "line 3: “Odile” is in line 2 too" in said


@pytest.mark.parametrize("cells", ["2+ 1-", "2w+ 1b-", "+2 -1", "w2+ b1-"])
def test_a_plus_is_a_rated_win_where_wins_have_no_other_mark(file, cells):
    text = "No,Name,R1\n1,Odile,{}\n2,Pavo,{}\n".format(*cells.split())
    run_import(ladder := make_ladder(), file("x.csv", text), *DATED)
    assert [(game.headline, game.unrated) for game in games(ladder)] == [("Odile beat Pavo", "")]


def grid(cells):
    rows = zip(("Odile", "Pavo", "Quill"), cells.split("|"), strict=True)
    return "Name,1,2,3\n" + "\n".join(map(",".join, rows))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (",W 3-1,L 0/3|L 1-3,,|,,", ["Odile beat Pavo, 3–1", "Quill beat Odile, 3–0"]),
        (",6-3 4-6 7-5,|3-6 6-4 5-7,,|,,", ["Odile beat Pavo, 2–1"]),
        (",1-0,½-½|0-1,,0-0|½-½,0-0,", ["Odile beat Pavo", "Odile drew with Quill", "forfeit"]),
        ("x,1,1K|0,x,0|0K,0,x", ["Odile beat Pavo", "forfeit", "forfeit"]),
        (",Pavo,Odile|Pavo,,|Odile,,", ["Pavo beat Odile", "Odile beat Quill"]),
        (",1-1,0-0|1-1,,|0-0,,", ["Odile drew with Pavo, 1–1", "Odile drew with Quill, 0–0"]),
    ],
)
def test_a_grids_cells_are_read_as_a_result_column_is(file, cells, expected):
    run_import(ladder := make_ladder(), file("x.csv", grid(cells)), *DATED)
    assert [game.unrated or game.headline for game in games(ladder)] == expected


def test_a_grid_without_draws_asks_what_0_0_is(client, file):
    visit = Visit(client)
    visit.upload(path := file("x.csv", grid(",3-1,0-0|1-3,,|0-0,,")))
    assert "What does “0-0” mean?" in visit.press(date=DATED[1])
    run_import(visit.ladder, path, *DATED, "--meaning", "0-0=unplayed")
    assert headlines(visit.ladder) == ["Odile beat Pavo, 3–1"]


def test_a_score_that_stands_in_both_cells_is_not_taken_for_two_games(file):
    path, ladder = file("x.csv", grid(",3-1,0-3|3-1,,|0-3,,")), make_ladder()
    assert "--grid once" in refusal(ladder, path, *DATED)
    run_import(ladder, path, *DATED, "--grid=once")
    assert headlines(ladder) == ["Odile beat Pavo, 3–1", "Quill beat Odile, 3–0"]


def test_a_box_is_named_by_its_corner(file):
    box = "{0},{1},{2},{3}\n{1},,3-1,\n{2},1-3,,\n{3},,,\n".format
    text = box("Top", "Odile", "Pavo", "Quill") + box("Second", "Runa", "Sefa", "Tibor")
    run_import(make_ladder(), file("May.csv", text), *DATED)
    assert points("May, Second") == {"Runa": 1, "Sefa": 0}


def test_a_grid_that_is_too_wide_is_refused_and_not_cut(file):
    numbers = range(1, 260)
    rows = [[f"P{row}", *("x" if row == column else "" for column in numbers)] for row in numbers]
    text = "\n".join(map(",".join, [["Name", *map(str, numbers)], *rows]))
    assert "more than 250 columns" in refusal(make_ladder(), file("x.csv", text), *DATED)


@pytest.mark.parametrize(
    "rows",
    [
        "Cup\nRk.;SNo;;Name;Rtg;1.Rd;2.Rd;Pts.\n1;3;GM;Odile;2400;2w1;3b+;2\n2;1;;Pavo;1500;1b0;-1;1\n3;2;;Quill;1400;-½;1w-;0,5",
        "#,Name,R1,R2\n7,Odile,W 9,X 8\n9,Pavo,L 7,B---\n8,Quill,H---,F 7",
        "Name,1,2\nOdile,2:W,3:+\nPavo,1:L,0:W\nQuill,0:D,1:-",
        "No,Name,Round 1,,,Round 2,,\n1,Odile,2,w,1,3,b,+\n2,Pavo,1,b,0,,,bye\n3,Quill,,,½,1,w,-",
    ],
)
def test_swiss_tables_in_each_notation(file, rows):
    run_import(ladder := make_ladder(), file("Cup.csv", rows), *DATED)
    found = [(game.headline, game.unrated) for game in games(ladder)]
    assert found == [("Odile beat Pavo", ""), ("Odile beat Quill", "forfeit")]
    assert points("Cup") == {"Odile": 2, "Pavo": 1, "Quill": 0.5}


@pytest.mark.parametrize(
    ("cells", "flags", "expected"),
    [
        (
            "x,1 ½,+|0 ½,x,|-,,x",
            [],
            ["Odile beat Pavo", "Odile drew with Pavo", "Odile beat Quill"],
        ),
        (",3-1,|1-3,,0:2|,2:0,", [], ["Odile beat Pavo, 3–1", "Quill beat Pavo, 2–0"]),
        (",3-1,|2-0,,|,,", [], ["Odile beat Pavo, 3–1", "Pavo beat Odile, 2–0"]),
        (",3,1|2,,|3,,", ["--grid=scores"], ["Odile beat Pavo, 3–2", "Quill beat Odile, 3–1"]),
        (
            ",2,|1,,|,,",
            ["--grid=points"],
            ["Odile beat Pavo", "Pavo beat Odile", "Odile beat Pavo"],
        ),
    ],
)
def test_grids_with_each_kind_of_cell(file, cells, flags, expected):
    path = file("x.csv", grid(cells))
    ladder = make_ladder()
    if flags:
        assert "--grid scores" in refusal(ladder, path, *DATED)
    run_import(ladder, path, *DATED, *flags)
    assert headlines(ladder) == expected


@pytest.mark.parametrize(
    "rows",
    [
        "Quill,Pavo,Odile,Name|1,1,x,Odile|½,x,0,Pavo|x,½,0,Quill",
        "No,Name,1,2,3,Pts|2,Odile,1,*,1,2|3,Pavo,½,0,*,.5|1,Quill,*,0,½,.5",
        ",OD,Pav.,Q|Odile,,1,1|Pavo,,,½|Quill,,,",
    ],
)
def test_a_grids_columns_are_matched_to_its_rows(file, rows):
    run_import(ladder := make_ladder(), file("x.csv", rows.replace("|", "\n")), *DATED)
    assert headlines(ladder) == ["Odile beat Pavo", "Odile beat Quill", "Pavo drew with Quill"]


def test_grids_below_each_other_are_divisions(file):
    table = text_of("round-robin-table.csv")
    other = table.replace("Odile", "Sefa").replace("Pavo", "Tibor")
    run_import(make_ladder(), file("Boxes.csv", f"Top\n{table}\nBottom\n{other}"), *DATED)
    assert points("Boxes, Top")["Odile"] == points("Boxes, Bottom")["Sefa"] == 2.5


def test_a_column_for_each_player(file):
    more = text_of("column-per-player.csv").rstrip() + "\n2025-03-29,,5,-5,\nTotal,46,25,-27,-44\n"
    run_import(ladder := make_ladder("placings"), file("x.csv", more))
    firsts = [(game.seats.get(place=1).player.name, game.seats.count()) for game in games(ladder)]
    assert firsts == [
        ("Odile", 4),
        ("Pavo", 4),
        ("Runa", 4),
        ("Odile", 4),
        ("Quill", 4),
        ("Pavo", 2),
    ]


def places(ladder):
    return [[seat.place for seat in game.lineup] for game in games(ladder)]


def test_a_winner_column_checks_the_scores_and_breaks_their_ties(file):
    text = "Ann,Bo,Cy,Winner\n10,10,8,Bo\n3,9,8,Ann\n7,5,6,Ann\n"
    ladder, path = make_ladder("placings"), file("x.csv", text)
    assert "line 3: The player who is named as the winner" in refusal(ladder, path, *DATED)
    run_import(ladder, path, *DATED, "--skip-invalid")
    assert places(ladder) == [[2, 1, 3], [1, 3, 2]]


def test_sums_and_empty_rows_under_the_players_are_no_games(file):
    text = "Ann,Bo,Cy\n10,7,8\n0,0,0\n3,9,DNP\n13,16,8\n"
    run_import(ladder := make_ladder("placings"), file("x.csv", text), *DATED)
    assert places(ladder) == [[1, 3, 2], [2, 1]]


def test_a_row_that_groups_the_headings_is_passed(file):
    text = "When,Scores,,\nDate,Ann,Bo,Cy\n2025-03-14,10,7,8\n"
    run_import(ladder := make_ladder("placings"), file("x.csv", text))
    assert places(ladder) == [[1, 3, 2]]


@pytest.mark.parametrize("above", [[], ["Ann,Bo,5,5,5"]])
def test_rows_of_a_list_that_happen_to_make_a_grid_stay_games(file, above):
    rows = [*above, "Bo,Cy,1,2,3", "Cy,Di,0,1,1", "Di,Ann,0,0,1", "Eve,Bo,0,0,0"]
    text = "\n".join(["Winner,Loser,Board,Breaks,Fouls", *rows])
    run_import(ladder := make_ladder(), file("x.csv", text), *DATED)
    assert headlines(ladder) == [" beat ".join(row.split(",")[:2]) for row in rows]
