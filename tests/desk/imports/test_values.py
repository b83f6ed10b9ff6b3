"""What a table's cells decide, whatever its headings say."""

from datetime import date
from shlex import split

import pytest
import xlsxwriter
from django.core.management import CommandError
from hypothesis import given, strategies as st

from desk.erasing import erase_player
from desk.imports.cells.dates import Dates
from desk.imports.models import ColumnChoices
from players.enrolment import create_player
from tests.builders import board, make_account, make_ladder, player
from tests.desk.imports.running import (
    SAMPLES,
    assert_nothing_stored,
    games,
    headlines,
    names,
    run_import,
)
from tests.desk.imports.test_files import RESULTS, ods_row, open_document, workbook
from tests.desk.imports.test_layouts import DAY, dated
from tests.desk.imports.test_misleading_files import FILES, results
from tests.desk.imports.test_page import Visit

pytestmark = pytest.mark.django_db


def table(text):
    """Rows are parted by bars, and get a date."""
    return dated(*f"Date,{text}".split("|"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Everybody won, or nobody did.
        ("Spiel,Spieler,Gewonnen|1,Al,1|1,Bo,0|2,Al,1|2,Bo,1|3,Al,0|3,Cy,0", "Al>Bo Al=Bo Al=Cy"),
        ("Vinner,Kamp,Spiller|ja,1,Al|ja,1,Bo|nei,2,Al|ja,2,Bo", "Al=Bo Bo>Al"),
        ("Game,Player,Winner|1,Al,Sim|1,Sim,Sim", "Sim>Al"),
        # Games that were not played.
        ("Weiß,Schwarz,Ergebnis|Al,Bo,0:0|Al,Cy,1:0", "Al=Bo! Al>Cy"),
        ("P1,P2,Score 1,Score 2|Al,Bo,0,0|Al,Cy,0.5,0.5", "Al=Bo! Al=Cy"),
        ("Home,Away,Result|Al,Bo,1-0|Al,Cy,0-0|Bo,Cy,0-1|Cy,Al,1-0", "Al>Bo Al=Cy Cy>Bo Cy>Al"),
        ("P1,P2,Score 1,Score 2|Al,Bo,2,1|Al,Cy,0,-1|Bo,Cy,DQ,0", "Al>Bo Al>Cy! Cy>Bo!"),
        ("P1,P2,Score|Al,Bo,2-1|Al,Cy,0--1|Bo,Cy,-1-0", "Al>Bo Al>Cy! Cy>Bo!"),
        ("P1,P2,Score 1,Score 2|Al,Bo,1,-1|Al,Cy,-1,1", "Al>Bo Cy>Al"),
        ("Game,Player,Score|1,Al,-1|1,Bo,0", "Bo>Al!"),
        ("Sieger,Verlierer,Bemerkung|Al,Bo,Bo nicht angetreten|Al,Bo,Time forfeit", "Al>Bo! Al>Bo"),
        ("Winner,Loser,Score|Al,Bo,DQ|Al,Bo,3-0|Al,Bo,Bo did not show", "Al>Bo! Al>Bo Al>Bo!"),
        # The colour says who White is.
        (
            "Spiller 1,Spiller 2,Farge spiller 2,Vinner|Al,Bo,hvit,hvit|Al,Bo,svart,hvit",
            "Bo>Al Al>Bo",
        ),
        # Clubs are not their players.
        ("Sieger,Verlierer,Heim,Gast,Tore Heim,Tore Gast|Al,Bo,TSV,Post,1,2", "Al>Bo"),
        ("Thuis,Uit,Verliezer,Winnaar|Zwaan,Molen,Al,Bo", "Bo>Al"),
        # Headings that mean something else.
        (
            "Set ID,Winner,Loser,Draw,Weight|123,Al,Bo,Main,73 kg|124,Al,Bo,Plate,81 kg",
            "Al>Bo Al>Bo",
        ),
        ("Neutral,P1,P2,Score,Forfeit|Cy,Al,Bo,0-2,buys the drinks", "Bo>Al"),
        (
            "Ausgang,Weiß,Schwarz,Sieger|Matt,Al,Bo,Bo|Zeit,Al,Bo,Al|Matt,Al,Bo,Al|remis,Al,Bo,",
            "Bo>Al Al>Bo Al>Bo Al=Bo",
        ),
        ("P1,P2,Score,Outcome|Al,Bo,1-3,overtime|Al,Bo,2-0,regulation", "Bo>Al Al>Bo"),
        # Headings that say nothing.
        (
            "stół,gracz_x,pts_x,gracz_y,pts_y|1,Al,3,Bo,1|2,Bo,0,Cy,2|1,Cy,2,Al,2",
            "Al>Bo Cy>Bo Cy=Al",
        ),
        ("Wynik,Gospodarz,Gość|3:1,Al,Bo|0:2,Bo,Cy|1:1,Cy,Al", "Al>Bo Cy>Bo Cy=Al"),
        # Halves.
        ('P1,P2,Result|Al,Bo,",5"|Al,Bo,"1,0"', "Al=Bo Al>Bo"),
        ("P1,P2,Result|Al,Bo,.5-.5|Al,Bo,0-1", "Al=Bo Bo>Al"),
        # Names that make no player.
        ("P1,P2,Winner|Ann (1516),Bo,Ann|Bo,Ann [1530],Bo|Bo,TBD,|???,Bo,Bo", "Ann>Bo Bo>Ann"),
        ("Winner,Loser|Al,Bo|〃,Cy|Di,-//-", "Al>Bo Al>Cy Di>Cy"),
        ("Winner,Loser|ann lee,BO|Ann Lee,Bo|Ann Lee,Cy", "Ann Lee>Bo Ann Lee>Bo Ann Lee>Cy"),
    ],
)
def test_the_cells_decide(sheet, text, expected):
    run_import(ladder := make_ladder(), sheet(table(text)))
    assert results(ladder) == expected


@pytest.mark.parametrize(
    ("text", "expected", "said"),
    [
        (f"Dato,Vinnere,Tapere\n{DAY},Al /,Cy og\n,Bo,Di", "Al+Bo>Cy+Di", ""),
        (f"Team B,Team A,Winner,Date\nCy +,Al &,Team A,{DAY}\nDi,Bo,,", "Al+Bo>Cy+Di", ""),
        (table("Sieger,Verlierer|Al & Bo,Cy"), "Al+Bo>Cy", "2 against 1"),
        (table("Game,Player,Team,Won|1,Al,a,1|1,Bo,b,0|1,Cy,b,0"), "Al>Bo+Cy", "1 against 2"),
        (table("T1P1,T1P2,T2P1,T2P2,Score|Al,Al,Bo,Bo,3-1"), "Al>Bo", ""),
        (
            table("Rot vorne,Rot hinten,Blau vorne,Blau hinten,Sieger|Al,Al,Bo,Cy,Rot"),
            "Al>Bo+Cy",
            "1 against 2",
        ),
        (
            table('Winner,Loser|"Lee, Al & Moe, Bo","Orr, Cy & Poe, Di"'),
            "Lee, Al+Moe, Bo>Orr, Cy+Poe, Di",
            "--turn-names",
        ),
    ],
)
def test_partners(sheet, text, expected, said):
    assert said in run_import(ladder := make_ladder("teams"), sheet(text))
    assert results(ladder) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Al;Bo;3;1;14.03.2025\nBo;Cy;0;2;15.03.2025\nCy;Al;2;2;16.03.2025",
        f"{DAY},1,2,Al,Bo,1-0\n{DAY},1,3,Bo,Cy,0-1\n{DAY},2,1,Cy,Al,½-½",
    ],
)
def test_tables_without_headings(sheet, text):
    run_import(ladder := make_ladder(), sheet(text))
    assert results(ladder) == "Al>Bo Cy>Bo Cy=Al"


@pytest.mark.parametrize(
    ("preset", "text", "asked"),
    [
        ("duel", "Name,W,L|Al,4,0|Bo,2,2", "Which columns"),
        ("duel", "Przegrany,Zwycięzca,Wynik|Al,Bo,3:1|Bo,Cy,3:0|Cy,Al,3:2", "Which columns"),
        ("duel", "Uno,Otro,Quién|Al,Bo,Bo|Bo,Cy,Bo|Cy,Al,Al", "Which columns"),
        ("duel", "Blancs,Noirs,Résultat|Al,Bo,gagné|Bo,Cy,perdu|Cy,Al,nulle", "“nulle” mean"),
        ("duel", "Player,Opponent,Result|Al,Bo,V|Bo,Cy,S|Cy,Al,S", "“S” mean"),
        ("duel", "Player,Opponent,Result|Al,Bo,G|Bo,Cy,P|Cy,Al,E", "“G” mean"),
        ("duel", "P1,P2,Result|Al,Bo,1-0|Al,Cy,0-0|Bo,Cy,0-1|Cy,Al,1-0", "“0-0” mean"),
        ("duel", "Winner,Loser,Result|Al,Bo,3-1|Al,Bo,3-0|Al,Bo,annulé", "“annulé” mean"),
        ("duel", "P1,P2,Winner,Outcome|Al,Bo,Al,mating|Al,Bo,,agreement", "“agreement” mean"),
        ("duel", "P1,P2,Winner|Robert,Al,Bobby|Cy,Robert,Bobby|Al,Cy,Al", '--name "Bobby=Robert"'),
        (
            "duel",
            "Winner,Loser,Rated" + "|Al,Bo,yes|Al,Bo,maybe" * 3,
            "3 rows fail on the column “Rated”",
        ),
        ("teams", "Game,Player,Place|1,Al,1|1,Bo,2|1,Cy,2|1,Di,2", "placings"),
        ("teams", "Spieler,Spiel,Ergebnis|Al,1,W|Bo,1,L|Cy,1,L", "placings"),
        ("placings", "Game,Player,Result|1,Al,vinto|1,Bo,perso", "“vinto” mean"),
        ("mafia", "Mafia,Citizens,Winner|Al,Bo & Cy,villageois", "“villageois” mean"),
        ("galaxy", "Player,Fate|Al,winner|Bo,vassal", "“vassal” mean"),
    ],
)
def test_what_the_cells_cannot_decide_is_asked(sheet, preset, text, asked):
    with pytest.raises(CommandError) as refusal:
        run_import(make_ladder(preset), sheet(table(text)))
    assert asked in str(refusal.value)
    assert_nothing_stored()


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        ("P1,P2,Score|Al,Bo,0--1", "--meaning=-1=score", "Al>Bo"),
        ("White,Black,Result|Al,Bo,0-0|Al,Bo,1-0", "--meaning 0-0=draw", "Al=Bo Al>Bo"),
        (
            "Game,Player,Result|1,Al,assente|1,Bo,vinto",
            "--meaning assente=lost-by-forfeit --meaning vinto=win",
            "Bo>Al!",
        ),
        (
            "P1,P2,Winner|Rob,Al,Bobby|Al,Cy,nul",
            "--name Bobby=Rob --meaning nul=draw",
            "Rob>Al Al=Cy",
        ),
        ("Loser,P1,P2|Juergen,Al,Jürgen", "--name Juergen=Jürgen", "Al>Jürgen"),
        (
            "Home,Away,Player,Rival,Result|Inn,Arms,Al,Bo,W",
            "--map player=Player --map opponent=Rival",
            "Al>Bo",
        ),
        ("Winner,Loser|4,7", "--map winner=Winner --map loser=Loser", "4>7"),
        (
            'Winner,Loser|"Finch, Harold",Bo|Bo,Harold Finch',
            "--turn-names",
            "Harold Finch>Bo Bo>Harold Finch",
        ),
        (
            'Winner,Loser|"Finch, Harold",Bo',
            "--name 'Finch, Harold=Harold Finch'",
            "Harold Finch>Bo",
        ),
    ],
)
def test_the_users_word_wins(sheet, text, flags, expected):
    run_import(ladder := make_ladder(), sheet(table(text)), *split(flags))
    assert results(ladder) == expected


def test_skipping_is_neither_offered_nor_done_where_it_would_skew_the_ladder(client):
    visit, file = Visit(client), FILES / "how-white-fared.csv"
    assert "Skip the bad rows" not in visit.upload(file)
    with pytest.raises(CommandError, match="skewed") as refusal:
        run_import(visit.ladder, file, "--skip-invalid")
    assert "--skip-invalid" not in str(refusal.value)
    assert_nothing_stored()


def test_a_meaning_is_remembered_for_its_ladder_and_can_be_changed(client, sheet):
    visit, text = Visit(client), table("White,Black,Result|Al,Bo,Resigned")
    run_import(visit.ladder, sheet(text), "--meaning", "resigned=win")
    assert "Al beat Bo" in visit.send(cells=text.replace(DAY, "2025-03-15"))
    assert "Bo beat Al" in visit.press("import", meaning_0="loss")
    visit.press("import")
    assert "Resigned=loss" in run_import(visit.ladder, sheet(text), "--changed", "correct")
    assert results(visit.ladder) == "Bo>Al Bo>Al"
    for ladder, flags in ((make_ladder(slug="other"), []), (visit.ladder, ["--meaning=resigned="])):
        with pytest.raises(CommandError, match="What does “Resigned” mean"):
            run_import(ladder, sheet(text), *flags)
    with pytest.raises(CommandError, match="cannot mean “lose”"):
        run_import(visit.ladder, sheet(text), "--meaning", "resigned=lose")


def test_a_remembered_letter_yields_to_codes_that_explain_themselves(sheet):
    ladder = make_ladder()
    ColumnChoices.objects.create(ladder=ladder, meanings={"d": "loss"})
    run_import(ladder, sheet(table("P1,P2,Result|Al,Bo,W|Al,Bo,D|Al,Bo,L")))
    assert results(ladder) == "Al>Bo Al=Bo Bo>Al"


def test_an_erased_players_name_leaves_the_remembered_meanings(sheet):
    ladder, file = make_ladder(), sheet(table("P1,P2,Result|Al,Zelda,agreed"))
    run_import(ladder, file, "--meaning", "agreed=draw", "--meaning", "Zelda left=win")
    erase_player(player("Zelda"), by=None)
    assert ColumnChoices.objects.get().meanings == {"agreed": "draw"}


def test_a_winners_other_spelling_is_known_the_next_time(sheet):
    ladder = make_ladder()
    run_import(ladder, FILES / "winner-spelt-differently.csv", "--name", "Soelvi=Sølvi")
    run_import(ladder, sheet("Date,P1,P2,Winner\n2025-04-01,Al,Sølvi,Soelvi"))
    assert headlines(ladder)[-1] == "Sølvi beat Al"


def test_the_page_offers_surnames_last(client):
    visit = Visit(client)
    assert "Same as Harold Finch" in visit.send(cells=table('Winner,Loser|"Finch, Harold",Bo'))
    visit.press(turn_names="on")
    visit.press("import")
    assert names() == ["Bo", "Harold Finch"]


def test_an_export_brings_back_names_that_look_like_ratings_or_placeholders(client, sheet):
    for name, qualifier in (("Ann", "1987"), ("Ann", "1990"), ("TBD", "")):
        create_player(name, qualifier=qualifier)
    ladder, copy = make_ladder(), make_ladder(slug="copy")
    run_import(ladder, sheet(table("Winner,Loser|Ann (1987),Ann (1990)|TBD (tbd),Ann (1990)")))
    client.force_login(make_account("olga", admin=True))
    run_import(copy, sheet(client.get("/ladders/duel/games.csv").getvalue().decode()))
    assert [game.as_draft() for game in games(copy)] == [game.as_draft() for game in games(ladder)]
    assert len(names()) == 3


@pytest.mark.parametrize("text", ["DWZ;Name\n0;Al\n1600;Bo", "Navn,Rating\nAl,unr\nBo,1600\nCy,"])
def test_unrated_players_start_at_the_ladders_own_rating(sheet, text):
    assert "Al has no rating" in run_import(ladder := make_ladder(), sheet(text))
    assert list(board(ladder)) == ["Bo"]


@given(
    st.lists(st.dates(date(2000, 1, 1), date(2025, 12, 31)), max_size=4),
    st.sampled_from([("%d%m%y", "dmy"), ("%m%d%y", "mdy"), ("%d%m%Y", "dmy")]),
    st.sampled_from(["", "0"]),
)
def test_dates_without_separators_are_never_day_numbers(days, way, dropped):
    days = [*days, date(2025, 11, 14)]
    cells = [day.strftime(way[0]).removeprefix(dropped) for day in days]
    dates = Dates(lambda: cells, way[1], date(2026, 1, 1))
    assert [dates.read(cell).date() for cell in cells] == days


def test_a_given_date_completes_any_partial_one(sheet):
    text = "Winner;Loser;Datum\nAl;Bo;2020-05\nAl;Bo;2021\nAl;Bo;2023.??.??\nAl;Bo;??.11.2024"
    run_import(ladder := make_ladder(), sheet(text), "--date", "2025-01-31")
    days = [f"{game.played_at:%F}" for game in games(ladder)]
    assert days == ["2020-05-31", "2021-01-31", "2023-01-31", "2024-11-30"]


@pytest.mark.parametrize(
    ("encoding", "players"),
    [
        ("cp1250", "Jiří Tomáš Zdeněk"),
        ("cp1250", "Győző Lőrinc Árpád"),
        ("iso8859_2", "Łukasz Staś Bożena"),
        ("koi8_r", "Иван Мария Сергей"),
        ("cp866", "Иван Мария Сергей"),
        ("cp1253", "Γιώργος Μαρία Νίκος"),
        ("cp1254", "Çağrı Işıl Şule"),
        ("cp1255", "דוד משה שרה"),
        ("cp1257", "Jānis Līga Mārtiņš"),
        ("cp932", "田中 佐藤 たかはし"),
        ("gb18030", "王伟 李娜 张敏"),
        ("cp850", "Jörg Müller Zoé"),
        ("mac_roman", "Jörg Müller Zoé"),
    ],
)
def test_the_right_spelling_is_among_those_offered(sheet, encoding, players):
    one, two, three = players.split()
    file = sheet(table(f"Winner,Loser|{one},{two}|{two},{three}"), encoding)
    with pytest.raises(CommandError, match=f"Which spelling(?s:.*): {two}, {one}, {three}"):
        run_import(make_ladder(), file)


def test_hidden_sheets_are_named_and_can_be_read(tmp_path):
    def hidden(sheet):
        sheet.write_row(0, 0, RESULTS[0])
        sheet.write_row(1, 0, [DAY, "Cy", "Di"])
        sheet.hide()

    ladder, file = make_ladder(), workbook(tmp_path / "a.xlsx", Games=RESULTS, Old=hidden)
    assert "Sheets passed over: Old (hidden)." in run_import(ladder, file)
    run_import(ladder, file, "--sheet", "Old")
    assert results(ladder) == "Ann>Bo Cy>Di"


@pytest.mark.parametrize("other", [[["Quién", "Nota"], ["Al", "a"]], [["Name", "Elo"], ["Al", 1]]])
def test_the_sheet_is_asked_for_before_its_columns(tmp_path, other):
    file = workbook(tmp_path / "a.xlsx", Tabla=other, Partidos=[["Uno", "Otro"], ["Al", "Bo"]])
    with pytest.raises(CommandError, match="--sheet Partidos"):
        run_import(make_ladder(), file)


def test_day_numbers_in_a_workbook_that_counts_from_1904(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"date_1904": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, RESULTS[0])
        sheet.write_row(1, 0, [44268, "Ann", "Bo"])
    run_import(ladder := make_ladder(), tmp_path / "a.xlsx")
    assert f"{games(ladder)[0].played_at:%F}" == DAY


def test_day_numbers_in_an_old_workbook_that_counts_from_1904():
    run_import(ladder := make_ladder(), SAMPLES / "faults" / "from-1904.xls")
    assert f"{games(ladder)[0].played_at:%F}" == DAY


def test_merged_cells_and_durations_in_an_open_document(tmp_path):
    cell = '<table:table-cell office:value-type="string">'
    spanning = cell.replace(">", ' table:number-rows-spanned="2">')
    duration = '<table:table-cell office:value-type="time" office:time-value="PT25H23M00S">'
    first = ods_row(["Cup", "2", "25:23:00", DAY, "Al", "Bo"]).replace(cell, spanning, 2)
    covered = "<table:covered-table-cell/>" * 2
    second = ods_row(["6-1", DAY, "Al", "Cy"]).replace(cell, covered + cell, 1)
    headings = ods_row(["Tournament", "K", "Score", "Date", "P1", "P2"])
    rows = ods_row([], repeats=2) + headings + first.replace(cell, duration, 1) + second
    run_import(ladder := make_ladder(), open_document(tmp_path / "a.ods", rows))
    assert [(game.headline, game.effective_k, game.tournament.name) for game in games(ladder)] == [
        ("Al beat Bo, 25–23", 2, "Cup"),
        ("Al beat Cy, 6–1", 2, "Cup"),
    ]
