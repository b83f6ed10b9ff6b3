"""Formats, encodings and limits."""

import csv
import zipfile
from datetime import date, datetime, time
from io import StringIO

import pytest
import xlsxwriter
from django.core.management import CommandError
from django.db import transaction
from hypothesis import given, settings, strategies as st

from desk.imports.readers import limits
from tests.builders import make_ladder
from tests.desk.imports.running import assert_nothing_stored, games, headlines, names, run_import
from tests.ladder.ratings.test_examples import assert_expected, every_example, file_of, ladder_for

pytestmark = pytest.mark.django_db
RESULTS = [["date", "winner", "loser"], ["2025-03-14", "Ann", "Bo"]]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if callable(rows):
                rows(sheet)
            for index, row in enumerate([] if callable(rows) else rows):
                sheet.write_row(index, 0, row)
    return path


def open_document(path, rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Games">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def ods_row(cells, repeats=1):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    blanks = '<table:table-cell table:number-columns-repeated="16000"/>'
    inner = "".join(map(cell.format, cells)) + blanks
    return f'<table:table-row table:number-rows-repeated="{repeats}">{inner}</table:table-row>'


@every_example
@pytest.mark.parametrize(
    ("separator", "encoding", "ending", "dates"),
    [(";", "utf-8-sig", "\r\n", "%d.%m.%Y %H:%M"), ("\t", "utf-16", "\r", "%m/%d/%y %I:%M %p")],
)
def test_an_example_saved_another_way_gives_the_same_ratings(
    sheet, example, separator, encoding, ending, dates
):
    def respelled(name, cell):
        if name.endswith("_at"):
            return datetime.fromisoformat(cell).strftime(dates)
        return cell if name.startswith("player") else cell.upper().replace(".", ",")

    headings, *rows = csv.reader(file_of(example).read_text().splitlines())
    out = StringIO()
    writer = csv.writer(out, delimiter=separator, lineterminator=ending)
    writer.writerows([["Our league"], [], [name.replace("_", " ").title() for name in headings]])
    for row in rows:
        writer.writerows([map(respelled, headings, row), [""] * len(row)])
    ladder = ladder_for(example)
    run_import(ladder, sheet(out.getvalue(), encoding))
    assert_expected(ladder, example)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1252") for name in ("Zoé", "Strauß")),
        *((name, "utf-8") for name in ("В", "🎲🎲", "李", "Åse")),
    ],
)
def test_a_single_name_is_enough_to_tell_the_encoding(sheet, name, encoding):
    plain = "2025-03-14,Ann,Bo\n" * 100
    file = sheet(f"date,winner,loser\n{plain}2025-03-14,{name},Bo\n{plain}", encoding)
    run_import(make_ladder(), file)
    assert name in names()


def test_the_user_can_name_the_encoding(sheet):
    ladder, file = make_ladder(), sheet("date,winner,loser\n2025-03-14,Łucja,Bo", "cp1250")
    for wrong in ("utf-8", "no-such-encoding"):
        with pytest.raises(CommandError, match="Which encoding"):
            run_import(ladder, file, "--encoding", wrong)
    run_import(ladder, file, "--encoding", "cp1250")
    assert "Łucja" in names()


def test_a_workbooks_own_types_merged_cells_and_line_numbers(tmp_path):
    def fill(sheet):
        sheet.write_row("C4", ["Date", "Player 1", "Player 2", "Score", "K"])
        sheet.merge_range("C5:C7", "")
        sheet.write("C5", date(2025, 3, 14))
        sheet.write_row("D5", ["Ann", "Bo", time(6, 3), 1.125])
        sheet.write_row("D6", ["Cy", "Bo", "2-6"])
        sheet.write_row("D7", ["Cy", "Bo", "soon"])

    ladder = make_ladder()
    output = run_import(ladder, workbook(tmp_path / "a.xlsx", Games=fill), "--skip-invalid")
    assert "a.xlsx (Games), line 7: “soon”" in output
    assert [(game.headline, game.k) for game in games(ladder)] == [
        ("Ann beat Bo, 6–3", 1.125),
        ("Bo beat Cy, 6–2", None),
    ]


def test_several_sheets_of_results_are_asked_about(tmp_path):
    later = [RESULTS[0], ["2025-04-01", "Cy", "Di"]]
    table = [["player", "rating"], ["Ann", 1700]]
    ladder = make_ladder()
    file = workbook(tmp_path / "a.xlsx", Table=table, March=RESULTS, April=later)
    with pytest.raises(CommandError, match=r"read\?\n  --sheet March\n  --sheet April"):
        run_import(ladder, file)
    run_import(ladder, file, "--sheet", "March", "--sheet", "April")
    assert headlines(ladder) == ["Ann beat Bo", "Cy beat Di"]
    assert not ladder.starts.exists()


def test_open_document(tmp_path):
    rows = ods_row(RESULTS[0]) + ods_row(RESULTS[1], repeats=2) + ods_row([], repeats=1_000_000)
    ladder = make_ladder()
    run_import(ladder, open_document(tmp_path / "a.ods", rows))
    assert headlines(ladder) == ["Ann beat Bo"] * 2


def test_small_workbooks_that_span_too_much_are_refused(tmp_path):
    far_off = workbook(tmp_path / "a.xlsx", Games=lambda sheet: sheet.write("CZ1000000", "x"))
    repeated = open_document(tmp_path / "a.ods", ods_row(RESULTS[1], repeats=10**9))
    ladder = make_ladder()
    for file, reason in ((far_off, "spans more than"), (repeated, "more than 3,000,000 rows")):
        with pytest.raises(CommandError, match=reason):
            run_import(ladder, file)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (f"<row>{'<c><v>1</v></c>' * 251}</row>", "more than 250 columns"),
        (f'<row r="1000000">{"<c/>" * 30}<c><v>1</v></c></row>', "spans more than"),
        ('<row><c t="n" r = "cz1000000"><v>1</v></c></row>', "spans more than"),
    ],
    ids=["no addresses", "only the row's", "lower case"],
)
def test_a_workbook_is_measured_however_its_cells_are_addressed(tmp_path, rows, reason):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", f"<sheetData>{rows}</sheetData>")
    with pytest.raises(CommandError, match=reason):
        run_import(make_ladder(), tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("part", "reason"), [("content.xml", "more than 250 columns"), ("xl/workbook.bin", "XLSB")]
)
def test_no_other_kind_of_workbook_is_read_unmeasured(tmp_path, part, reason):
    with zipfile.ZipFile(tmp_path / "a", "w") as archive:
        archive.writestr(part, '<table:table-cell number-columns-repeated = "251" value="1"/>')
    with pytest.raises(CommandError, match=reason):
        run_import(make_ladder(), tmp_path / "a")


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ("LARGEST_FILE", "larger than"),
        ("LARGEST_UNPACKED", "unpacks to more than"),
        ("MOST_ROWS", "more than 1 row"),
        ("MOST_COLUMNS", "more than 1 column"),
    ],
)
def test_limits(tmp_path, monkeypatch, limit, reason):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(CommandError, match=reason):
        run_import(make_ladder(), workbook(tmp_path / "a.xlsx", Games=RESULTS))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        ("PK\3\4 and then nothing", "damaged"),
        ('date,winner,loser,note\n2025-03-14,A,B,"oops\n2025-03-14,A,B,\n', "Line 2 has a quot"),
    ],
)
def test_broken_files_are_refused(sheet, text, reason):
    with pytest.raises(CommandError, match=reason):
        run_import(make_ladder(), sheet(text), "--skip-invalid")
    assert_nothing_stored()


HEADINGS = {
    "backgammon": "date,time,p1,p2,result,score 1,score 2,set 1,first,gammon,k,round,event,uuid",
    "teams": "game,date,player,team,result,score,place,first,ai,rated",
    "mafia": "date,mafia,town,maniac,killed by maniac,winner",
    "galaxy": "game,start,end,player,race,fate,population,joined,handover,handover turn",
}
ODD_CELLS = (
    ",1,2,0,-1,1e99,999999999999999999999999,nan,½,1-0,Ann,Bo,Ann (x),\0,yes,winner,town,"
    "2025-03-14,0001-01-01,9999-12-31T23:59-23:00,25:61"
)
CELLS = st.sampled_from(ODD_CELLS.split(",")) | st.text(st.characters(codec="utf-8"), max_size=6)


@pytest.mark.parametrize("preset", HEADINGS)
@settings(max_examples=25)
@given(st.lists(st.lists(CELLS, min_size=14, max_size=14), min_size=1, max_size=12))
def test_any_cells_give_games_or_reasons(sheet, preset, rows):
    out = StringIO()
    csv.writer(out).writerows(row[: HEADINGS[preset].count(",") + 1] for row in rows)
    with transaction.atomic():
        try:
            file = sheet(f"{HEADINGS[preset]}\n{out.getvalue()}")
            said = run_import(make_ladder(preset), file, "--skip-invalid")
        except CommandError as refusal:
            said = str(refusal)
        transaction.set_rollback(True)
    assert said
