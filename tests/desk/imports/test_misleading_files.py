"""Files whose headings or values mislead, each through the command and through the page."""

from shlex import split
from typing import NamedTuple

import pytest
from django.core.management import CommandError

from tests.builders import board, make_ladder, player
from tests.desk.imports.running import SAMPLES, assert_nothing_stored, games, headlines, run_import
from tests.desk.imports.test_page import Visit

pytestmark = pytest.mark.django_db
FILES = SAMPLES / "faults"


class Case(NamedTuple):
    games: str  # "Odile>Pavo" is a win, "=" a draw, and "!" marks a forfeit.
    says: str = ""
    asks: str = ""
    flags: str = ""
    answers: tuple[tuple[str, str], ...] = ()  # The labels or names of fields, with their values.
    preset: str = "duel"


def results(ladder):
    def told(game):
        one, two = ("+".join(str(s) for s in game.lineup if s.side == side) for side in (1, 2))
        text = {"side1": f"{one}>{two}", "side2": f"{two}>{one}", "draw": f"{one}={two}"}
        return text[game.outcome] + "!" * (game.unrated == "forfeit")

    return " ".join(map(told, games(ladder)))


def meanings(**meant):
    return {
        "flags": " ".join(f"--meaning {cell}={meaning}" for cell, meaning in meant.items()),
        "answers": tuple((f"What does “{cell}” mean?", meaning) for cell, meaning in meant.items()),
    }


DATED = {"asks": "no dates", "flags": "--date 2025-03-01", "answers": (("date", "2025-03-01"),)}
PARTIDOS = "Odile>Pavo Runa>Quill Odile>Runa Pavo>Quill Runa>Pavo"
CASES = {
    "shared-win-flags.csv": Case("Odile>Pavo Odile=Pavo Odile=Quill Quill>Pavo", "nobody wins"),
    "polish-windows-1250.csv": Case(
        "Łukasz>Paweł Małgorzata>Łukasz Paweł>Michał Bożena>Małgorzata",
        "read as Windows-1250. Check the spelling of: Łukasz, Paweł",
        "Windows-1250: Łukasz, Paweł",
        "--encoding cp1250",
        (("encoding", "cp1250"),),
    ),
    "run-together-dates.csv": Case(
        "Odile>Pavo Pavo>Quill Quill>Odile",
        asks="Day first: 1 March 2025",
        flags="--date-order dmy",
        answers=(("date_order", "dmy"),),
    ),
    "unplayed.csv": Case(
        "Odile>Pavo Quill=Runa! Pavo>Quill! Odile>Runa! Odile=Quill", "does not say whose"
    ),
    "colour-of-player-1.csv": Case("Odile>Pavo Pavo>Odile Odile>Pavo Odile>Pavo Pavo>Odile"),
    "missing-partner.csv": Case(
        "Odile+Pavo>Quill+Runa Odile+Quill>Pavo+Runa Odile+Runa>Pavo "
        "Pavo+Quill>Odile+Runa Quill+Runa>Odile+Pavo",
        "uneven: 2 against 1",
        preset="teams",
    ),
    "partner-on-next-row.csv": Case("Odile>Pavo Pavo>Odile Pavo>Odile", "Doubles, with the next"),
    "numbers-become-players.xlsx": Case(PARTIDOS, "Sheets passed over: tabla", **DATED),
    "frames-inside-fixture.csv": Case(
        "Odile>Pavo Quill>Runa Sefa>Tibor Pavo>Odile Quill>Runa Sefa>Tibor",
        "“Home points” is not read",
    ),
    "tie-column.csv": Case(
        "Odile=Pavo Quill>Runa Odile>Pavo Runa=Quill Odile>Quill", "“Tie” is not read"
    ),
    "outcome-is-how.csv": Case("Odile>Pavo Quill>Pavo Odile>Quill Odile>Quill Pavo>Odile"),
    "numbers-as-headings.csv": Case(
        "Odile>Pavo Runa>Quill Odile>Quill Runa>Pavo Odile>Runa Pavo>Quill", "“judoka_e”", **DATED
    ),
    "no-headings.csv": Case(
        "Odile>Pavo Quill>Pavo Odile>Quill Odile>Quill Pavo>Odile", "going by its cells"
    ),
    "how-white-fared.csv": Case(
        "Odile>Pavo Quill>Pavo Odile>Quill Quill>Odile Pavo=Odile Quill=Pavo Odile>Pavo",
        asks="What does “abandoned” mean?",
        **meanings(
            **dict.fromkeys(("resigned", "checkmated", "timeout", "abandoned"), "loss"),
            **dict.fromkeys(("agreed", "repetition"), "draw"),
        ),
    ),
    "point-five-draw.csv": Case("Odile>Pavo Quill>Pavo Quill=Odile Odile>Quill Pavo=Odile"),
    "italian-headings.csv": Case(
        "Odile+Pavo>Quill+Runa Pavo+Runa>Odile+Quill",
        asks="Which columns",
        flags="--map game=Partita --map side=Squadra --map player=Giocatore --map result=Esito "
        "--meaning V=win --meaning P=loss",
        answers=(
            *(("Partita", "game"), ("Squadra", "side"), ("Giocatore", "player")),
            *(("Esito", "result"), *meanings(V="win", P="loss")["answers"]),
        ),
        preset="teams",
    ),
    "singles-in-doubles-sheet.csv": Case(
        "Odile+Pavo>Quill+Runa Odile>Pavo Quill>Runa Pavo+Quill>Odile+Runa Odile>Runa",
        preset="teams",
    ),
    "winner-spelt-differently.csv": Case(
        "Odile>Pavo Sølvi>Pavo Sølvi>Odile Pavo>Odile Sølvi>Pavo",
        asks="Did you mean “Sølvi”?",
        flags="--name Soelvi=Sølvi",
        answers=(("Soelvi", "Sølvi"),),
    ),
    "date-partly-unknown.csv": Case(
        "Odile>Pavo Pavo>Quill Odile>Quill Quill>Pavo Odile>Pavo",
        **DATED | {"asks": "date is incomplete"},
    ),
    "wrong-sheet.xlsx": Case(PARTIDOS, "Sheets passed over: rachas", **DATED),
}


@pytest.mark.parametrize("name", CASES)
def test_through_the_command(name):
    case = CASES[name]
    ladder = make_ladder(case.preset)
    if case.asks:
        with pytest.raises(CommandError) as asked:
            run_import(ladder, FILES / name)
        assert case.asks in str(asked.value)
        assert_nothing_stored()
    assert case.says in run_import(ladder, FILES / name, *split(case.flags))
    assert results(ladder) == case.games


@pytest.mark.parametrize("name", CASES)
def test_through_the_page(client, name):
    case = CASES[name]
    visit = Visit(client, case.preset)
    assert case.asks in visit.upload(FILES / name)
    answers = dict(case.answers)
    while answers:
        fields = ((f.name, key) for f in visit.page.context["form"] for key in (f.name, f.label))
        given = {name: answers.pop(key) for name, key in fields if key in answers}
        assert given, f"The page does not ask for {answers}"
        visit.press(**given)
    assert case.says in visit.page.text
    assert "The import is done" in visit.press("import")
    assert results(visit.ladder) == case.games


@pytest.fixture(params=["command", "page"])
def bring(request, client):
    """Imports a file by either door, and returns the ladder."""

    def by_door(name, preset="duel", **answers):
        visit = Visit(client, preset)
        if request.param == "command":
            flags = (f"--{key.replace('_', '-')}={value}" for key, value in answers.items())
            run_import(visit.ladder, FILES / name, *flags)
        else:
            visit.upload(FILES / name)
            visit.press(**answers)
            visit.press("import")
        return visit.ladder

    return by_door


def test_a_rating_of_0_is_none(bring):
    ladder = bring("zero-means-unrated.csv")
    assert {name: row.rating for name, row in board(ladder).items()} == {
        "Odile": 1710,
        "Pavo": 1580,
    }
    assert player("Sefa")


def test_the_colour_says_who_moved_first(bring):
    assert [game.first for game in games(bring("colour-of-player-1.csv"))] == [1, 2, 2, 1, 2]


def days(ladder):
    return [f"{game.played_at:%F}" for game in games(ladder)]


def test_dates_without_separators(bring):
    ladder = bring("run-together-dates.csv", date_order="dmy")
    assert days(ladder) == ["2025-03-01", "2025-03-02", "2025-03-14"]


def test_a_given_date_fills_in_only_what_is_unknown(bring):
    ladder = bring("date-partly-unknown.csv", date="2025-01-31")
    assert days(ladder)[:2] == ["2024-01-31", "2024-11-30"]


def test_a_fixtures_score_is_not_its_frames(bring):
    assert headlines(bring("frames-inside-fixture.csv"))[0] == "Odile beat Pavo"


def test_players_who_tie_are_no_team(client):
    visit, file = Visit(client, "teams"), FILES / "free-for-all-as-team.csv"
    assert "a ladder with placings" in visit.upload(file)
    assert "The import is done" not in visit.press("import", skip_invalid="on")
    with pytest.raises(CommandError, match="a ladder with placings"):
        run_import(visit.ladder, file, "--skip-invalid")
    assert_nothing_stored()


def test_players_who_tie_share_a_place(bring):
    ladder = bring("free-for-all-as-team.csv", "placings")
    places = [[seat.place for seat in game.lineup] for game in games(ladder)]
    assert places == [[1, 2, 2], [2, 1, 2], [2, 2, 1]]
    assert all(len({seat.side for seat in game.lineup}) == 3 for game in games(ladder))
