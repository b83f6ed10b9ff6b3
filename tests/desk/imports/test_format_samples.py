"""A file of each format gives the same through the page and through the command."""

import json
from collections import Counter
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from tests.desk.imports.running import assert_nothing_stored, games, headlines, names, run_import
from tests.desk.imports.test_formats import FORMATS, points, undo_the_import
from tests.desk.imports.test_page import Visit
from tournaments.models import Bye, Tournament
from tournaments.tables import Table

pytestmark = pytest.mark.django_db

REAL = Path(__file__).absolute().parents[4] / "shared" / "formats"
DATE = {"date": "2025-03-14"}
real = pytest.mark.skipif(not REAL.exists(), reason="other programs' files are not here")


@pytest.fixture(params=["command", "page"])
def bring(request, client):
    """Imports by one door, which must ask for the answers. Again by command, it adds nothing."""

    def by_door(*paths, preset="duel", **answers):
        visit = Visit(client, preset)
        flags = [f"--{flag}={value}" for flag, value in answers.items()]
        if request.param == "page":
            page = visit.send(file=[SimpleUploadedFile(p.name, p.read_bytes()) for p in paths])
            assert ("One question first" in page) == bool(answers)
            visit.press(**answers)
            assert "The import is done" in visit.press("import")
        else:
            for flag in answers:
                with pytest.raises(CommandError, match=f"--{flag}"):
                    run_import(visit.ladder, *paths)
            run_import(visit.ladder, *paths, *flags)
        assert "nothing new" in run_import(visit.ladder, *paths, *flags)
        return visit.ladder

    yield by_door
    undo_the_import()
    assert_nothing_stored()


def winners(ladder):
    lines = headlines(ladder)
    return Counter(line.split(" beat ")[0] if " beat " in line else "draw" for line in lines)


@pytest.mark.parametrize(
    ("name", "answers", "expected"),
    [
        ("one-line-export.json", {}, {"Odile": 2, "Pavo": 2, "Quill": 2}),
        ("round-robin-table.csv", DATE, {"Odile": 2, "Pavo": 1, "Quill": 1, "Runa": 1, "draw": 1}),
        ("swiss-cross-table.csv", DATE, {"Odile": 2, "Pavo": 2, "Quill": 2, "Runa": 1, "draw": 2}),
        ("own-log-without-name.csv", {"owner": "Odile"}, {"Odile": 3, "Quill": 1, "draw": 1}),
    ],
)
def test_games_between_two(bring, name, answers, expected):
    assert winners(bring(FORMATS / name, **answers)) == expected


def test_byes_score(bring):
    bring(FORMATS / "byes.csv")
    assert points() == {"Cy": 2, "Ann": 1.5, "Bo": 1, "Eve": 1, "Di": 0.5}


def seats(ladder):
    return [[(s.player.name, s.place, s.score) for s in g.seats.all()] for g in games(ladder)]


def test_a_column_for_each_player(bring):
    played = seats(bring(FORMATS / "column-per-player.csv", preset="placings"))
    assert list(map(len, played)) == [4] * 5
    firsts = Counter(name for game in played for name, place, _score in game if place == 1)
    assert firsts == {"Odile": 2, "Pavo": 1, "Quill": 1, "Runa": 1}


def test_bg_stats(bring):
    ladder = bring(FORMATS / "bg-stats.json", preset="placings", game="Harbours")
    assert seats(ladder) == [
        [("Odile", 1, 10), ("Pavo", 2, 7), ("Quill", 2, 7)],
        [("Pavo", 1, None), ("Quill", 2, None), ("Runa", 2, None)],
        [("Odile", 2, 9), ("Runa", 1, 12)],
    ]
    said = run_import(ladder, FORMATS / "bg-stats.json", "--game=Harbours")
    assert "co-operative" in said
    assert "ignored" in said


@real
def test_a_real_pgn(bring):
    outcomes = Counter(game.outcome for game in games(bring(REAL / "32games.pgn")))
    assert outcomes == {"side1": 22, "side2": 9, "draw": 1}
    assert not Tournament.objects.exists()


@real
def test_a_real_trf(bring):
    found = winners(bring(path := REAL / "2020_06.trf"))
    assert (found.total(), found["draw"], Bye.objects.count()) == (56, 7, 6)
    lines = [line for line in path.read_text().splitlines() if line.startswith("001")]
    assert points() == {line[14:47].strip(): float(line[80:84]) for line in lines}


@real
@pytest.mark.parametrize(
    ("name", "answers", "players", "count"),
    [("hoodriver.tou", {}, 20, 200), ("a.t", DATE, 26, 295)],
)
def test_real_scrabble_files(bring, name, answers, players, count):
    ladder = bring(REAL / name, preset="word", **answers)
    assert ladder.games.filter(unrated="").count() == count
    assert not ladder.games.filter(seats__score=None).exists()
    assert len(points(Tournament.objects.giving_titles().get().name)) == players


@real
def test_real_files_from_challonge(bring):
    ladder = bring(*(paths := sorted(REAL.glob("challonge/*"))))
    assert (len(names()), ladder.games.filter(unrated="").count()) == (14, 26)
    people = [each["participant"] for each in json.loads(paths[1].read_bytes())]
    places = {str(row.player): row.place for row in Table(Tournament.objects.get())}
    assert places == {each["name"]: each["final_rank"] for each in people}
