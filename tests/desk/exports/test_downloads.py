import csv
import io
import zipfile
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from django.db import OperationalError
from hypothesis import example, given, strategies as st
from python_calamine import CalamineWorkbook

from desk.exports import game_blocks, games
from desk.exports.local_times import local_times_in_order
from desk.exports.writers import Export, csv_pieces, write_workbook
from desk.games import submit_game
from desk.imports.cells.values import read_text
from ladder.actions.corrections import void_game
from laureate.web.downloads import views
from players.models import Club
from tests.builders import day, mafia_game, make_account, make_ladder, play, ratings
from tests.tournaments.builders import make_tournament

pytestmark = pytest.mark.django_db

FORMATS = ["csv", "xlsx"]


def cells_of(workbook):
    opened = CalamineWorkbook.from_filelike(io.BytesIO(workbook))
    return opened.get_sheet_by_index(0, load_merged_cells=False).to_python()


def download(client, address):
    content = client.get(address).getvalue()
    if ".csv" in address:
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    columns, *rows = cells_of(content)
    return [dict(zip(columns, row, strict=True)) for row in rows]


@pytest.mark.parametrize("format", FORMATS)
def test_a_leaderboard_is_unrounded_and_adds_idle_players_on_request(client, format):
    ladder = make_ladder()
    play(ladder, "Old", "Timer", at=day(-500))
    play(ladder, "Åse", "Дмитрий")
    address = f"/ladders/duel/leaderboard.{format}"
    assert [row["player"] for row in download(client, address)] == ["Åse", "Дмитрий"]
    everyone = {row["player"]: float(row["rating"]) for row in download(client, f"{address}?all")}
    assert everyone == pytest.approx(ratings(ladder), abs=1e-9)
    disposition = client.head(address)["Content-Disposition"]
    assert disposition == f'attachment; filename="duel-leaderboard.{format}"'


@pytest.mark.parametrize("format", FORMATS)
def test_games_come_in_rating_order_and_the_clubs_time_without_void_ones(client, format):
    Club.objects.create(time_zone="Europe/Oslo")
    ladder = make_ladder()
    play(ladder, "Ann", "Bo", at=datetime(2024, 7, 1, 22, 30, 0, 5, UTC))
    play(ladder, "Cy", "Di", at=day(0), unrated="local")
    void_game(play(ladder, "Ed", "Flo"), by=None)
    rows = download(client, f"/ladders/duel/games.{format}")
    assert [(row["played_at"], row["player1"], row["rated"], row["unrated"]) for row in rows] == [
        ("2024-01-01 13:00:00+01:00", "Cy", "no", "local"),
        ("2024-07-02 00:30:00.000005+02:00", "Ann", "yes", ""),
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_a_tournament_table_has_places_points_and_rating_changes(client, format):
    ladder = make_ladder("teams")
    tournament = make_tournament(ladder)
    play(ladder, "Ann", "Bo", "side2", tournament_id=tournament.pk)
    rows = download(client, f"/tournaments/{tournament.slug}/table.{format}")
    figures = ("place", "points", "rating_change")
    assert {row["player"]: [float(row[name]) for name in figures] for row in rows} == {
        "Bo": [1, 1, 16],
        "Ann": [2, 0, -16],
    }


def test_a_formula_stays_text(client):
    play(make_ladder(), "=1+1", "'@home")
    [row] = download(client, "/ladders/duel/games.csv")
    assert (row["player1"], row["player2"]) == ("'=1+1", "''@home")
    workbook = zipfile.ZipFile(io.BytesIO(client.get("/ladders/duel/games.xlsx").getvalue()))
    assert b"<t>=1+1</t>" in workbook.read("xl/worksheets/sheet1.xml")


@given(st.text(st.characters(exclude_categories=["C"]), min_size=1))
@example("<r>&</r>")
@example("{=1+1}")
@example("_x0041_")
@example("https://example.com/")
@example("'=1")
@example("None")
@example("'?")
@example("#REF!")
def test_any_text_comes_back_as_itself(text):
    file = io.BytesIO()
    write_workbook(Export("Games", ["player"], [[text]]), file)
    written = "".join(csv_pieces(Export("Games", ["player"], [[text]])))
    for _, [cell] in (cells_of(file.getvalue()), csv.reader(io.StringIO(written))):
        assert read_text(cell) == text


def test_long_lists_are_for_organisers_and_the_longest_only_as_csv(client, monkeypatch):
    monkeypatch.setattr(views, "MOST_ROWS_FOR_ANYONE", {"csv": 3, "xlsx": 3})
    monkeypatch.setattr(views, "MOST_ROWS_IN_A_WORKBOOK", 5)
    ladder, roles = make_ladder("mafia"), {"Ann": "citizen", "Bo": "doctor", "Cy": "boss"}
    submit_game(ladder, mafia_game(roles), by=None)
    assert len(download(client, "/ladders/mafia/games.xlsx")) == 3

    submit_game(ladder, mafia_game(roles), by=None)
    assert client.get("/ladders/mafia/games.csv").url.startswith("/accounts/login/")
    client.force_login(make_account("member"))
    assert client.get("/ladders/mafia/games.csv").status_code == 403
    client.force_login(make_account("olga", organises=[ladder]))
    assert len(download(client, "/ladders/mafia/games.csv")) == 6
    assert "Download as CSV" in client.get("/ladders/mafia/games.xlsx").text


def test_other_formats_are_not_found(client):
    make_ladder()
    assert client.get("/ladders/duel/games.pdf").status_code == 404


@pytest.mark.parametrize("zone", ["UTC", "Europe/Oslo", "Australia/Lord_Howe", "Africa/Monrovia"])
@given(st.lists(st.integers(0, 400 * 24), min_size=1), st.sampled_from([1971, 2024]))
def test_times_are_written_as_isoformat_writes_them(zone, hours, year):
    start = datetime(year, 1, 1, 0, 0, 7)  # noqa: DTZ001  # As NumPy takes it.
    moments = [start + timedelta(hours=hour, microseconds=hour % 2) for hour in sorted(hours)]
    expected = [m.replace(tzinfo=UTC).astimezone(ZoneInfo(zone)).isoformat(" ") for m in moments]
    assert local_times_in_order(np.array(moments, "datetime64[us]"), ZoneInfo(zone)) == expected


def test_games_at_one_time_keep_their_order_and_digits_from_block_to_block(client, monkeypatch):
    monkeypatch.setattr(game_blocks, "DUELS_AT_ONCE", 2)
    ladder, ks = make_ladder(), [0.1 + 0.2, 1 / 3, 2.0, None, 1e-7]
    for number, k in enumerate(ks):
        game = play(ladder, f'Ann, "{number}"', "Bo", at=day(number // 4))
        ladder.games.filter(pk=game.pk).update(k=k)
    assert [(row["player1"], row["k"]) for row in download(client, "/ladders/duel/games.csv")] == [
        (f'Ann, "{number}"', "" if k is None else repr(k)) for number, k in enumerate(ks)
    ]


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_download_states_its_length_so_that_a_broken_one_shows(client, encoding):
    play(make_ladder(), "Ann", "Bo")
    reply = client.get("/ladders/duel/games.pgn", headers={"Accept-Encoding": encoding})
    assert reply.get("Content-Encoding", "identity") == encoding
    assert int(reply["Content-Length"]) == len(reply.getvalue())


def test_a_download_that_fails_on_the_way_is_an_error_and_not_a_short_file(client, monkeypatch):
    def fail(*arguments):
        raise OperationalError

    play(make_ladder(), "Ann", "Bo")
    monkeypatch.setattr(games, "byes_in", fail)  # They come after all the games.
    client.raise_request_exception = False
    assert client.get("/ladders/duel/games.csv").status_code == 503
