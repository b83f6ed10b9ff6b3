"""The many ways in which a table can say who played and who won."""

import pytest
from django.core.management import CommandError

from core.refusals import Refusal
from desk.imports.cells.values import field_reader
from ladder.kinds.fields import Field
from tests.builders import make_ladder, play
from tests.desk.imports.running import assert_nothing_stored, games, headlines, names, run_import

pytestmark = pytest.mark.django_db
DAY = "2025-03-14"


def dated(headings, *rows, mark=","):
    return "\n".join([headings, *(f"{DAY}{mark}{row}" for row in rows)])


@pytest.mark.parametrize(
    ("headings", "row", "expected"),
    [
        ("Dato,Hjemmelag,Bortelag,Resultat", "Ann,Bo,1 - 3", "Bo beat Ann, 3–1"),
        ("Dato,Hvit,Svart,Resultat", "Ann,Bo,½-½", "Ann drew with Bo"),
        ("Dato,Vinner,Taper", "Ann,Bo", "Ann beat Bo"),
        (
            "Datum,Thuisploeg,Uitploeg,Doelpunten thuis,Doelpunten uit",
            "Ann,Bo,0,2",
            "Bo beat Ann, 2–0",
        ),
        ("Datum,Speler A,Speler B,Winnaar", "Ann,Bo,gelijkspel", "Ann drew with Bo"),
        ("Data,Mandante,Visitante,Placar", "Ann,Bo,2 x 1", "Ann beat Bo, 2–1"),
        ("Data,Time A,Gols A,Gols B,Time B", "Ann,2,2,Bo", "Ann drew with Bo, 2–2"),
        ("Data,Jogador,Adversário,Resultado", "Ann,Bo,Derrota", "Bo beat Ann"),
        ("Дата,Белые,Чёрные,Результат", "Ann,Bo,0:1", "Bo beat Ann"),
        ("Дата,Игрок 1,Игрок 2,Очки игрока 1,Очки игрока 2", "Ann,Bo,5,3", "Ann beat Bo, 5–3"),
        ("Datum,Heimmannschaft,Gastmannschaft,Ergebnis", "Ann,Bo,2:1 (0:1)", "Ann beat Bo, 2–1"),
        ("Datum,Heim,Gast,ToreHeim,ToreGast", "Ann,Bo,1,4", "Bo beat Ann, 4–1"),
        ("Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR", "Ann,Bo,1,0,H", "Ann beat Bo, 1–0"),
        ("Date,Black,White,Winner", "Ann,Bo,white", "Bo beat Ann"),
        ("date,white_id,black_id,winner,white_rating", "Ann,Bo,black,1500", "Bo beat Ann"),
        ("Date,Red,Blue,Winner", "Ann,Bo,Blue wins", "Bo beat Ann"),
        ("Date,P1,P2,Winner", "Ann,Bo,Player 2", "Bo beat Ann"),
        ("Date,P1,P2,Winner", "Ann,Bo,2", "Bo beat Ann"),
        ("Date,Player,Score,Score,Player", "Ann,3,11,Bo", "Bo beat Ann, 11–3"),
        ("Date,Winner,Score,Loser,Score", "Ann,11,Bo,3", "Ann beat Bo, 11–3"),
        ("Date,Name,Score,Opponent,Opponent score", "Ann,300,Bo,412", "Bo beat Ann, 412–300"),
        ("Date,Player 1,Player 2,Winner,Score", "Ann,Bo,Bo,3-1", "Bo beat Ann, 3–1"),
        ("Date,Player 1,Player 2,Score 1,Score 2,Winner", "Ann,Bo,1,1,Bo", "Bo beat Ann, 1–1"),
        ("Date,A,B,Set 1 A,Set 1 B,Set 2 A,Set 2 B", "Ann,Bo,4,6,3,6", "Bo beat Ann, 2–0"),
        ("Date,P1,P2,Game 1,Game 2,Game 3", "Ann,Bo,11-5,9-11,11-2", "Ann beat Bo, 2–1"),
        ("Date,P1,P2,Score", 'Ann,Bo,"6-7(4), 6-0, [8-10]"', "Bo beat Ann, 2–1"),
        ("Date,Player 1,,Player 2,Score", "Ann,lost to,Bo,3-1", "Bo beat Ann, 3–1"),
        ("Date,Player,,Opponent,Result", "Ann,lost to,Bo,3-1", "Bo beat Ann, 3–1"),
        ("Datum,Spieler 1,,Spieler 2", "Ann,schlägt,Bo", "Ann beat Bo"),
        ("Date,Winner,Loser,Draw", "Ann,Bo,TRUE", "Ann drew with Bo"),
        ("Date,P1,P2,Score 1,Score 2", 'Ann,Bo,"1,200",950', "Ann beat Bo, 1200–950"),
        ("Date,P1,P2,Score 1,Score 2", 'Ann,Bo,"2,5",-3', "Ann beat Bo, 2.5–−3"),
        ("Date,Winner,Loser,W1,L1,W2,L2,Wsets,Lsets", "Ann,Bo,6,1,6,2,2,0", "Ann beat Bo, 2–0"),
        ("Date,Wteam,Wscore,Lteam,Lscore", "Ann,81,Bo,64", "Ann beat Bo, 81–64"),
        ("Date,Winner,Loser,Score", "Ann,Bo,6-4 3-6", "Ann beat Bo, 1–1"),
        ("Date,Your name,Opponent’s name,Result", "Ann,Bo,L 1-3", "Bo beat Ann, 3–1"),
        ("Date,Player,Player.1,Score,Score.1", "Ann,Bo,6 (5),7", "Bo beat Ann, 7–6"),
        ("Data,Rodata,Mandante,Visitante,Placar", "1,Ann,Bo,0x1", "Bo beat Ann, 1–0"),
        ("Date,Away,Points,Home,Points", "Ann,107,Bo,119", "Bo beat Ann, 119–107"),
        ("Date,Opponent,Score,Player,Score", "Ann,1,Bo,3", "Bo beat Ann, 3–1"),
        ("Date,Loser,Score,Winner,Score", "Ann,1,Bo,3", "Bo beat Ann, 3–1"),
        ("Date,Player,Opponent,Winner", "Ann,Bo,Bo", "Bo beat Ann"),
        ("Date,Player,Opponent,Winner,Loser", "Ann,Bo,Bo,Ann", "Bo beat Ann"),
        ("Timestamp,What is your name?,Who did you play?,Who won?", "Ann,Bo,I did", "Ann beat Bo"),
        ("Date,Challenger,Defender,Winner", "Ann,Bo,Defender", "Bo beat Ann"),
        ("Date,Challenger,Opponent,Score", "Ann,Bo,1-3", "Bo beat Ann, 3–1"),
        ("Date,P1,P2,Loser", "Ann,Bo,Ann", "Bo beat Ann"),
        ("Date,P1,P2,Player 2 won", "Ann,Bo,TRUE", "Bo beat Ann"),
        ("Date,Black,White,Result", "Ann,Bo,B+3.5", "Ann beat Bo"),
        ("Date,Winner,Loser,Wsets,Lsets,Comment", "Ann,Bo,1,1,Retired", "Ann beat Bo"),
        ("Date,Winner,Loser,Wsets,Lsets,Comment", "Ann,Bo,0,0,Walkover", "Ann beat Bo, 0–0"),
        ("Date,Winner,Loser,Wscore,Lscore,Tie", "Ann,Bo,0,0,False", "Ann beat Bo, 0–0"),
        ("Date,Match,Result", "Ann vs. Bo,0-1", "Bo beat Ann"),
        ("Datum,Begegnung,Ergebnis", "Ann-Kathrin - Bo,3:1", "Ann-Kathrin beat Bo, 3–1"),
        ("Date,Player,Opponent,Wins,Losses", "Ann,Bo,1,3", "Bo beat Ann, 3–1"),
        ("Date,Player,Opponent,Games won,Games lost", "Ann,Bo,1,3", "Bo beat Ann, 3–1"),
        ("Date,Home,Away,Home sets won,Away sets won", "Ann,Bo,1,3", "Bo beat Ann, 3–1"),
        ("Date,P1,P2,Score", "Ann,Bo,7-6(5) 3-6 (8-10)", "Bo beat Ann, 2–1"),
        ("Date,P1,P2,Score", "Ann,Bo,6-3 6-7 (8-10)", "Ann drew with Bo, 1–1"),
        ("Date,,Winner", "Ann v Bo,Bo", "Bo beat Ann"),
        (
            "Date,Winner first name,Winner surname,Loser first name,Loser surname",
            "Ann,Lee,Ann,Moe",
            "Ann Lee beat Ann Moe",
        ),
        ("Date,Winner,Loser", "WO,FF", "WO beat FF"),
        ("Date (UTC),Winner,Loser", "'=1+1,Bo", "=1+1 beat Bo"),
    ],
)
def test_two_players(sheet, headings, row, expected):
    ladder = make_ladder("duel")
    run_import(ladder, sheet(dated(headings, row)))
    assert headlines(ladder) == [expected]


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("Date,Team A,Team B,Result", "Ann & Bo,Cy / Di,1-0"),
        ("Date,Winners,Losers", '"Ann, Bo","Cy, Di"'),
        ("Datum,Sieger,Verlierer", "Ann und Bo,Cy und Di"),
        ("Date,Winner 1,Winner 2,Loser 1,Loser 2", "Ann,Bo,Cy,Di"),
        ("Date,Player 1,Player 2,Player 3,Player 4,Winner", "Ann,Bo,Cy,Di,Team 1"),
        ("Date,A1,A2,B1,B2,Winner", "Ann,Bo,Cy,Di,Bo & Ann"),
        ("Date,Player 1A,Player 1B,Player 2A,Player 2B,Result", "Ann,Bo,Cy,Di,1-0"),
        ("Date,Player 1A,Player 2A,Player 1B,Player 2B,Result", "Ann,Bo,Cy,Di,1-0"),
        ("Date,Player,Partner,Opponent 1,Opponent 2,Result", "Ann,Bo,Cy,Di,Won"),
        ("Date,Player 1,Player 2,Opponent 1,Opponent 2,Result", "Ann,Bo,Cy,Di,Won"),
        ("date,w1,w2,l1,l2", "Ann,Bo,Cy,Di"),
        ("Date,Red attack,Red defence,Blue attack,Blue defence,Winner", "Ann,Bo,Cy,Di,red"),
        (",Team A,,Team B,,\nDate,Player 1,Player 2,Player 1,Player 2,Result", "Ann,Bo,Cy,Di,1-0"),
    ],
)
def test_doubles(sheet, headings, row):
    ladder = make_ladder("teams")
    run_import(ladder, sheet(dated(headings, row)))
    assert headlines(ladder) == ["Ann & Bo beat Cy & Di"]


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("Team,Result", ["Red,win", "Red,win", "Blue,loss", "Blue,loss"]),
        ("Team,Winner", ["Owls,Owls", "Owls,Owls", "Cats,Owls", "Cats,Owls"]),
        ("Side,Result", ["2,side2", "2,side2", "1,side2", "1,side2"]),
        ("Result", ["W", "W", "L", "L"]),
        ("Won", ["1", "1", "0", "0"]),
        ("Team,Winner", ["a,x", "a,x", "b,", "b,"]),
        ("Place", ["1", "1", "2", "2"]),
    ],
)
def test_a_row_for_each_player(sheet, column, cells):
    ladder = make_ladder("teams")
    rows = [f"7,{name},{cell}" for name, cell in zip(["Ann", "Bo", "Cy", "Di"], cells, strict=True)]
    run_import(ladder, sheet(dated(f"Date,Match,Player,{column}", *rows)))
    assert headlines(ladder) == ["Ann & Bo beat Cy & Di"]


def test_a_games_rows_need_not_be_together_and_its_number_may_return(sheet):
    ladder = make_ladder("duel")
    text = """
        Date,Game,Player,Points
        2025-03-14,1,Ann,3
        2025-03-14,2,Ann,1
        2025-03-14,1,Bo,2
        2025-03-14,2,Cy,4
        2025-03-15,2,Bo,1
        ,,Cy,0
    """
    run_import(ladder, sheet(text))
    assert headlines(ladder) == ["Ann beat Bo, 3–2", "Cy beat Ann, 4–1", "Bo beat Cy, 1–0"]


def test_games_listed_from_both_sides_count_once(sheet):
    ladder = make_ladder("duel")
    rows = ["Ann,Bo,W,white", "Ann,Bo,L,black", "Bo,Ann,L,black", "Bo,Ann,W,white", "Cy,Bo,W,"]
    run_import(ladder, sheet(dated("Date,Player,Opponent,Result,Colour", *rows)))
    assert [(game.headline, game.first) for game in games(ladder)] == [
        ("Ann beat Bo", 1),
        ("Bo beat Ann", 2),
        ("Cy beat Bo", 0),
    ]


@pytest.mark.parametrize(
    ("cells", "outcomes"),
    [
        ("W D L", "side1 draw side2"),
        ("V E D", "side1 draw side2"),
        ("G U V", "side1 draw side2"),
        ("В Н П", "side1 draw side2"),
        ("1 X 2", "side1 draw side2"),
        ("1 0.5 0", "side1 draw side2"),
        ("1 0", "side1 side2"),
        ("1 2", "side1 side2"),
    ],
)
def test_codes_are_read_by_the_company_they_keep(sheet, cells, outcomes):
    ladder = make_ladder("duel")
    run_import(ladder, sheet(dated("Date,P1,P2,Result", *(f"Ann,Bo,{c}" for c in cells.split()))))
    assert [game.outcome for game in games(ladder)] == outcomes.split()


def test_codes_with_two_meanings_are_asked_about(sheet):
    ladder = make_ladder("duel")
    file = sheet(dated("Date,P1,P2,Result", "Ann,Bo,2", "Ann,Bo,1", "Ann,Bo,0"))
    with pytest.raises(CommandError, match=r"(?s)--codes 1/0/2.*--codes 2/1/0"):
        run_import(ladder, file)
    run_import(ladder, file, "--codes", "2/1/0")
    assert [game.outcome for game in games(ladder)] == ["side1", "draw", "side2"]


@pytest.mark.parametrize(
    "text",
    [
        dated("Date,Mafia,Sheriff,Citizens,Winner", 'Ann,Bo,"Cy, Di",Town'),
        dated("Дата,Мафия,Шериф,Мирный 1,Мирный 2,Результат", "Ann,Bo,Cy,Di,Победа мирных"),
        dated("Date,P1,P2,P3,P4,Mafia,Sheriff,Result", "Ann,Bo,Cy,Di,Ann,Bo,The town won"),
        dated(
            "Date,Player 1,Role 1,Player 2,Role 2,Player 3,Role 3,Player 4,Role 4,Outcome",
            "Ann,mafia,Bo,cop,Cy,civilian,Di,civilian,town",
        ),
        dated(
            "Dato,Spiller,Rolle,Resultat",
            *("Ann,mafia,tap", "Bo,detektiv,seier", "Cy,borger,seier", "Di,borger,seier"),
        ),
    ],
)
def test_mafia(sheet, text):
    ladder = make_ladder("mafia")
    run_import(ladder, sheet(text))
    [game] = games(ladder)
    assert game.outcome == "town"
    roles = {str(seat): seat.role for seat in game.seats.all()}
    assert roles == {"Ann": "mafioso", "Bo": "commissar", "Cy": "citizen", "Di": "citizen"}


@pytest.mark.parametrize(
    "text",
    [
        dated("Date,Winners,Survivors,Eliminated", "Ann (9 000),Bo (120),Cy & Di"),
        dated("Date,Winner,Population,Survivor,Population,Dead", "Ann,9000,Bo,120,Cy + Di"),
        dated(
            "Дата,Раса,Итог,Население",
            *("Ann,победа,9.000", "Bo,варвар,120", "Cy,уничтожен,", "Di,уничтожен,0"),
        ),
    ],
)
def test_conquest(sheet, text):
    ladder = make_ladder("galaxy")
    run_import(ladder, sheet(text))
    [game] = games(ladder)
    assert [(str(seat), seat.fate, seat.population or 0) for seat in game.seats.all()] == [
        ("Ann", "winner", 9000),
        ("Bo", "survivor", 120),
        ("Cy", "eliminated", 0),
        ("Di", "eliminated", 0),
    ]


def test_who_moved_first(sheet):
    ladder = make_ladder("backgammon")
    rows = ["Ann,Bo,1-0,1,", "Ann,Bo,1-0,Bo,", "Ann,Bo,1-0,,", "Ann,Bo,1-0,1,TRUE"]
    run_import(ladder, sheet(dated("date,player1,player2,result,first,neutral", *rows)))
    assert [game.first for game in games(ladder)] == [1, 2, 0, 0]


def test_titles_comments_totals_and_postponed_games_are_reported(sheet):
    ladder = make_ladder("duel")
    text = """
        Winter league;;;;
        Exported;2025-03-20;;;

        Home;Away;Date;Home score;Away score
        Week 1;;;;
        Ann;Bo;2025-03-14;2;1
        # checked by Cy
        Ann;Cy;2025-03-15;postponed;
        Total;;;2;1
        Bo;Cy;2999-01-01;NA;NA
    """
    output = run_import(ladder, sheet(text))
    assert headlines(ladder) == ["Ann beat Bo, 2–1"]
    assert all(f"line {line}:" in output for line in (5, 7, 8, 9, 10))


def test_unknown_headings_are_mapped_once_and_remembered(sheet):
    ladder = make_ladder("duel")
    file = sheet(dated("Fecha,Uno,Otro,Marcador", "Ann,Bo,2-1"))
    with pytest.raises(CommandError, match="--map FIELD=COLUMN"):
        run_import(ladder, file)
    mapping = ["played_at=Fecha", "player1=uno", "player2=3", "score=Marcador"]
    run_import(ladder, file, *(f"--map={pair}" for pair in mapping))
    run_import(ladder, sheet(dated("Fecha,Otro,Uno,Marcador", "Ann,Cy,5-0")))
    assert headlines(ladder) == ["Ann beat Bo, 2–1", "Cy beat Ann, 5–0"]


def test_a_table_without_headings_keeps_its_first_row(sheet):
    ladder = make_ladder("duel")
    file = sheet(f"{DAY},Ann,Bo\n{DAY},Cy,Di")
    run_import(ladder, file, "--map=played_at=1", "--map=winner=2", "--map=loser=3")
    assert names() == ["Ann", "Bo", "Cy", "Di"]


def test_a_column_can_be_left_out(sheet):
    ladder = make_ladder("duel")
    file = sheet(dated("Date,Winner,Loser,K", "Ann,Bo,2"))
    run_import(ladder, file, "--map=ignore=K")
    assert games(ladder)[0].k is None


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (f"{DAY},Ann,,1-0", "name is missing"),
        (f"{DAY},Ann,ann,1-0", "twice"),
        (f"{DAY},Ann,Bo,", "result is missing"),
        (f"{DAY},Ann,Bo,RET", "does not say who won"),
        (f"{DAY},Ann,Bo,soon", "“soon” is not a result"),
        (f"{DAY},Ann,#REF!,1-0", "spreadsheet’s error"),
        (f"{DAY},Ann,B\0o,1-0", "control characters"),
        (f"{DAY},Ann,{'o' * 81},1-0", "longer than the 80"),
        (f"{DAY},Ann,Bo,1,0", "more cells than"),
        ("2025-02-30,Ann,Bo,1-0", "is not a date"),
        ("0001-01-01,Ann,Bo,1-0", "Check the year"),
        ("9999-12-31,Ann,Bo,1-0", "in the future"),
        (",Ann,Bo,1-0", "date is missing"),
    ],
)
def test_a_bad_row_is_named_with_its_reason(sheet, row, reason):
    file = sheet(f"date,p1,p2,result\n{DAY},Cy,Di,1-0\n{row}\n")
    with pytest.raises(CommandError, match=f"line 3: .*{reason}"):
        run_import(make_ladder("duel"), file)
    assert_nothing_stored()


def test_a_slip_in_one_line_does_not_quietly_split_its_game(sheet):
    rows = [f"1,{DAY},Ann,mafia", f"1,{DAY},Bo,citizen", "1,2025-03-15,Cy,citizen"]
    file = sheet("game,date,player,role,result\n" + "".join(f"{row},town\n" for row in rows))
    assert "line 4: “2025-03-15” differs" in run_import(
        make_ladder("mafia"), file, "--skip-invalid"
    )
    assert_nothing_stored()


@pytest.mark.parametrize(
    ("headings", "row", "side", "expected"),
    [
        ("Date,Away,Home,Score", "Ann,Bo,2-5", "2", "Bo beat Ann, 5–2"),
        ("Date,Away,Home,Score", "Ann,Bo,2-5", "1", "Ann beat Bo, 5–2"),
        ("Date,Black,White,Result", "Ann,Bo,1-0", "2", "Ann beat Bo"),
        ("Date,Opponent,Player,Set 1,Set 2", "Ann,Bo,6-1,6-2", "2", "Ann beat Bo, 2–0"),
    ],
)
def test_whose_score_is_first_is_asked_when_side_2_is_on_the_left(
    sheet, headings, row, side, expected
):
    ladder, path = make_ladder(), sheet(dated(headings, row))
    with pytest.raises(CommandError, match=r"(?s)Whose score comes first.*--first-score 2"):
        run_import(ladder, path)
    run_import(ladder, path, "--first-score", side)
    assert headlines(ladder) == [expected]


def test_the_score_does_not_decide_a_game_that_someone_retired_from(sheet):
    with pytest.raises(CommandError, match="line 2: The row does not say who won"):
        run_import(make_ladder(), sheet(dated("Date,P1,P2,Score,Notes", "Ann,Bo,6-3,Ann retired")))


def test_a_draw_under_winner_and_loser_is_pointed_out(sheet):
    ladder = make_ladder()
    said = run_import(ladder, sheet(dated("Date,Winner,Loser,Score", "Ann,Bo,0-0")))
    assert "line 2: The scores are level" in said
    assert headlines(ladder) == ["Ann drew with Bo, 0–0"]


def test_points_so_far_are_not_a_chess_games_score(sheet):
    ladder, rows = make_ladder(), ["Ann,3,½-½,2,Bo", "Cy,1,1-0,2½,Di"]
    run_import(ladder, sheet(dated("Date,White,Pts.,Result,Pts.,Black", *rows)))
    assert headlines(ladder) == ["Ann drew with Bo", "Cy beat Di"]


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("Date,P1,P2,P3,P4,Winner", "Ann,Bo,Cy,Di,Cy"),
        ("Date,P1,Score 1,P2,Score 2,P3,Score 3,P4,Score 4", "Ann,3,Bo,10,Cy,7,Di,2"),
        ("Date,Winner,Loser,,Date,Winner,Loser", f"Ann,Bo,,{DAY},Cy,Di"),
    ],
)
def test_four_who_play_for_themselves_are_not_taken_for_two_pairs(sheet, headings, row):
    with pytest.raises(CommandError, match="Which columns"):
        run_import(make_ladder("teams"), sheet(dated(headings, row)))


@pytest.mark.parametrize(
    "text",
    [
        "Name;Vorname;DWZ\nMüller;Ann;1600\nMüller;Bo;1500",
        "First name,Name,Rating\nAnn,Ann Müller,1600\nBo,Bo Müller,1500",
    ],
)
def test_first_names_and_surnames_are_joined(sheet, text):
    run_import(make_ladder(), sheet(text))
    assert names() == ["Ann Müller", "Bo Müller"]


def test_headings_that_come_again_in_another_order_are_followed(tmp_path):
    tables = [
        dated("Date,Winner,Loser", "Ann,Bo"),
        dated("Date,Loser,Winner", "Cy,Di"),
        dated("Date,Winner,Loser", "Ed,Fi"),
    ]
    (file := tmp_path / "two.csv").write_text("\n".join(tables))
    run_import(ladder := make_ladder(), file)
    assert headlines(ladder) == ["Ann beat Bo", "Di beat Cy", "Ed beat Fi"]


def test_a_one_letter_name_is_not_like_every_name_that_holds_it(tmp_path):
    play(ladder := make_ladder(), "Q", "Sindre K")
    (file := tmp_path / "new.csv").write_text(dated("Date,Winner,Loser", "Qatar,Sindri K"))
    told = run_import(ladder, file, "--dry-run")
    assert "Sindri K: like Sindre K" in told
    assert "Qatar: like" not in told


def test_a_new_field_is_read_from_its_declaration_alone():
    suit = Field("suit", "Suit", str, choices={"hearts": "Hearts", "no_trumps": "No trumps"})
    assert field_reader(suit, [], None)("No trumps") == "no_trumps"
    with pytest.raises(Refusal, match="is not a value of “Suit”"):
        field_reader(suit, [], None)("Cups")
    assert field_reader(Field("table", "Table", int, choices={1: "One"}), [], None)("1") == 1
    with pytest.raises(Refusal, match="not a whole number"):
        field_reader(Field("moves", "Moves", int, 0, 100), [], None)("0.5")
