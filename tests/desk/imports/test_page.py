from datetime import timedelta

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from desk import tasks
from desk.imports.models import Upload, UploadPart
from desk.imports.readers import limits, sheets
from desk.imports.upload_files import uploads_folder
from players.enrolment import create_player
from tests.builders import DATA, board, make_account, make_ladder, play, player, work
from tests.desk.imports.running import SAMPLES, assert_nothing_stored, headlines, names, run_import

pytestmark = pytest.mark.django_db


class Visit:
    """An organiser on the import pages, who sends forms as they stand but for some changes."""

    def __init__(self, client, preset="duel"):
        self.client, self.ladder = client, make_ladder(preset)
        client.force_login(make_account("olga", organises=[self.ladder]))

    def upload(self, path):
        return self.send(file=SimpleUploadedFile(path.name, path.read_bytes()))

    def send(self, **data):
        self.page = self.client.post(reverse("import", args=[self.ladder.slug]), data, follow=True)
        return self.page.text

    def press(self, button="update", **changes):
        data = {field.name: field.value() for field in self.page.context["form"] if field.value()}
        url = self.page.request["PATH_INFO"]
        self.page = self.client.post(url, data | changes | {button: ""}, follow=True)
        return self.page.text

    def reload(self):
        self.page = self.client.get(self.page.request["PATH_INFO"], follow=True)
        return self.page.text


def assert_no_upload():
    assert not Upload.objects.exists()
    assert not UploadPart.objects.exists()
    assert not list(uploads_folder().iterdir())


@pytest.mark.parametrize(
    ("name", "preset", "answers", "flags"),
    [
        ("padded-german.csv", "duel", {}, ""),
        ("winner-column.csv", "duel", {"skip_invalid": "on"}, "--skip-invalid"),
        ("word-sheet.csv", "word", {}, ""),
        ("doubles.csv", "teams", {}, ""),
        ("sets.csv", "duel", {}, ""),
        ("knockout.csv", "duel", {}, ""),
        ("mafia-windows-1251.csv", "mafia", {}, ""),
        ("backgammon-workbook.xlsx", "backgammon", {}, ""),
        ("ambiguous-dates.csv", "duel", {"date_order": "mdy"}, "--date-order mdy"),
        ("no-dates.csv", "teams", {"date": "2025-06-01"}, "--date 2025-06-01"),
    ],
)
def test_the_page_gives_what_the_command_gives(client, name, preset, answers, flags):
    visit = Visit(client, preset)
    visit.upload(SAMPLES / name)
    if answers:
        assert "The import is done" not in visit.press("import")
        visit.press(**answers)
    assert_nothing_stored()
    assert "The import is done" in visit.press("import")
    assert_no_upload()
    other = make_ladder(preset, slug="other")
    run_import(other, SAMPLES / name, *flags.split())
    assert headlines(visit.ladder) == headlines(other) != []


@pytest.mark.parametrize("preset", ["word", "backgammon", "mafia", "galaxy"])
def test_the_previewed_leaderboard_is_the_one_that_results(client, sheet, preset):
    visit = Visit(client, preset)
    headings, *lines = (DATA / "examples" / f"{preset}.csv").read_text().splitlines(True)
    date = headings.split(",").index("played_at")
    earlier = [line for line in lines if line.split(",")[date][9] in "135"]
    run_import(visit.ladder, sheet("".join([headings, *earlier])))
    run_import(visit.ladder, sheet("player,rating\nLars,1000\nNewcomer,1200"))
    visit.upload(DATA / "examples" / f"{preset}.csv")
    leaders = visit.page.context["shown"].leaders
    visit.press("import")
    work()
    rows = [row for row in board(visit.ladder).values() if not row.is_idle][:20]
    assert [(each["rank"], each["name"], each["rating"], each["games"]) for each in leaders] == [
        (row.rank, str(row.player), visit.ladder.show(row.rating), row.games) for row in rows
    ]


def test_a_correction_shows_in_the_previewed_leaderboard(client):
    visit = Visit(client)
    visit.send(cells="date\twinner\tloser\n2025-03-14\tAnn\tBo")
    visit.press("import")
    assert "have changed" in visit.send(cells="date\twinner\tloser\n2025-03-14\tBo\tAnn")
    visit.press(changed="correct")
    assert [(row["name"], row["games"]) for row in visit.page.context["shown"].leaders] == [
        ("Bo", 1),
        ("Ann", 1),
    ]
    visit.press("import")
    assert headlines(visit.ladder) == ["Bo beat Ann"]


def test_columns_are_mapped_on_the_page_and_remembered(client):
    visit = Visit(client)
    assert "Which columns" in visit.send(cells="Fecha\tUno\tOtro\n2025-03-14\t<b>Ann</b>\tBo")
    text = visit.press(column_0="played_at", column_1="loser", column_2="winner")
    assert "Bo beat &lt;b&gt;Ann" in text
    visit.press("import")
    assert "Di beat Cy" in visit.send(cells="Fecha\tUno\tOtro\n2025-03-15\tCy\tDi")


def test_a_new_name_can_be_given_to_the_player_it_resembles(client):
    visit = Visit(client)
    play(visit.ladder, "Sindre K", "Tuva")
    cells = "date,winner,loser\n2025-03-14,Sindri K,Margarethe\n2025-03-15,Margarete,Tuva"
    assert "Same as Sindre K" in visit.send(cells=cells)
    visit.press("import", person_0="Sindre K", person_1="Margarethe")
    assert names() == ["Margarethe", "Sindre K", "Tuva"]
    assert player("Sindri K") == player("Sindre K")


def test_a_name_that_fits_two_players_is_asked_about(client):
    visit = Visit(client)
    for town in ("Oslo", "Lisboa"):
        create_player("Ann", qualifier=town)
    visit.send(cells="date,winner,loser\n2025-03-14,Ann,Bo")
    assert "fits more than one player" in visit.press("import")
    visit.press("import", person_0="Ann (Lisboa)")
    assert headlines(visit.ladder) == ["Ann (Lisboa) beat Bo"]


def test_a_large_file_goes_through_the_worker(client, monkeypatch):
    monkeypatch.setattr(sheets, "QUICK_BYTES", 10)
    visit = Visit(client)
    assert "<progress" in visit.upload(SAMPLES / "sets.csv")
    work()
    assert "This would add 3 games" in visit.reload()
    assert "<progress" in visit.press("import")
    work()
    assert "Imported 3 games" in visit.reload()
    assert_no_upload()


def test_an_import_is_undone_from_the_change_log(client):
    visit = Visit(client)
    visit.upload(SAMPLES / "knockout.csv")
    visit.press("import")
    change = visit.page.context["change"]
    assert "Imported a file with 4 games" in client.get(change.get_absolute_url()).text
    page = client.post(change.get_absolute_url(), follow=True)
    assert (
        "Took back an import of 4 games" in client.post(page.request["PATH_INFO"], follow=True).text
    )
    assert_nothing_stored()


def test_cancelled_and_abandoned_uploads_are_deleted(client):
    visit = Visit(client)
    visit.upload(SAMPLES / "sets.csv")
    visit.press("cancel")
    assert_no_upload()
    visit.upload(SAMPLES / "sets.csv")
    tasks.sweep()
    assert Upload.objects.get().parts.exists()
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        tasks.sweep()
    assert_no_upload()
    assert "has been imported or deleted" in visit.reload()


def test_refusals_come_back_on_the_form_with_what_was_pasted(client, monkeypatch):
    visit = Visit(client)
    assert "Choose a file or paste" in visit.send()
    assert "a," * 300 in visit.send(cells="a," * 300)
    assert "more than 250 columns" in visit.page.text
    monkeypatch.setattr(limits, "LARGEST_FILE", 10)
    assert "The file is larger than" in visit.upload(SAMPLES / "sets.csv")
    assert_no_upload()


def test_only_the_ladders_organisers_import_and_each_sees_only_their_own_file(client):
    visit = Visit(client)
    visit.upload(SAMPLES / "sets.csv")
    address = Upload.objects.get().get_absolute_url()
    client.force_login(make_account("other", organises=[visit.ladder]))
    assert "Gero" not in client.get(address, follow=True).text
    client.force_login(make_account("member"))
    assert client.get(address).status_code == 403
    assert client.get(reverse("import", args=["duel"])).status_code == 403


def test_the_file_of_a_failed_import_is_deleted(client, monkeypatch):
    visit = Visit(client)
    visit.upload(SAMPLES / "knockout.csv")
    monkeypatch.setattr("desk.games.store_hidden_games", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        visit.press("import")
    tasks.sweep()
    assert_nothing_stored()
    assert_no_upload()


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_in_a_browser_the_enter_key_answers_a_question_but_never_imports(page, sign_in):
    ladder = make_ladder("teams")
    sign_in(page, make_account("olga", organises=[ladder]))
    page.goto(reverse("import", args=[ladder.slug]))
    page.get_by_label("A file").set_input_files(SAMPLES / "no-dates.csv")
    page.get_by_role("button", name="Preview").click()
    for day in ("1", "2"):
        page.get_by_label("Date of the games").fill(f"2025-06-0{day}")
        page.get_by_label("Date of the games").press("Enter")
        page.get_by_text(f"Played on {day} June 2025").wait_for()
    assert_nothing_stored()
    page.get_by_role("button", name="Import").click()
    page.get_by_text("Imported 2 games, 4 new players.").wait_for()


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_in_a_browser_a_paste_may_be_longer_than_a_forms_text(page, sign_in, settings, monkeypatch):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100_000
    monkeypatch.setattr(sheets, "QUICK_BYTES", 10**6)
    ladder = make_ladder()
    sign_in(page, make_account("olga", organises=[ladder]))
    page.goto(reverse("import", args=[ladder.slug]))
    rows = f"2025-03-14\tÅse\tBo\t2-5\t{'x' * 60_000}\n" * 10
    page.get_by_label("Or cells").fill(f"Date\tAway\tHome\tScore\tStory\n{rows}")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("radio", name="Away").check()
    page.get_by_role("radio", name="Away").press("Enter")
    page.get_by_role("button", name="Import").click()
    page.get_by_text("Imported 10 games").wait_for()
    assert set(headlines(ladder)) == {"Bo beat Åse, 5–2"}
