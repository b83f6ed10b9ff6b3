import pytest
from django.core.management import CommandError

from tests.builders import DATA, make_account, make_ladder, ratings, read_csv
from tests.desk.imports.running import games, run_import

pytestmark = pytest.mark.django_db
EXAMPLE = DATA / "examples" / "placings.csv"


def table(headings, *cells):
    rows = (f"1,2024-03-01,{name},{cell}" for name, cell in zip("ABCD", cells, strict=False))
    return "\n".join([headings, *rows])


def places(ladder):
    return [[seat.place for seat in game.lineup] for game in games(ladder)]


def test_the_example_gives_its_ratings_once_and_survives_an_export(client, sheet):
    ladder, copy = make_ladder("placings"), make_ladder("placings", "copy")
    run_import(ladder, EXAMPLE)
    expected = read_csv(EXAMPLE.with_suffix(".expected.csv"))
    assert ratings(ladder) == pytest.approx(
        {row["player"]: float(row["rating"]) for row in expected}, abs=1e-3
    )
    assert "nothing new" in run_import(ladder, EXAMPLE)
    client.force_login(make_account("olga", admin=True))
    exported = sheet(client.get("/ladders/placings/games.csv").getvalue().decode())
    assert "nothing new" in run_import(ladder, exported)
    run_import(copy, exported)
    assert [game.as_draft() for game in games(copy)] == [game.as_draft() for game in games(ladder)]


@pytest.mark.parametrize(
    ("headings", "cells", "expected"),
    [
        ("Game,Date,Player,Place", ["1st", "=2", "T2", "4."], [1, 2, 2, 4]),
        ("Race,Date,Driver,Pos", ["P3", "1", "2nd"], [3, 1, 2]),
        ("Game,Date,Name,Points", ["-3", "12", "7"], [3, 1, 2]),
        ("Game,Date,Player,Team,Score", ["Owls,3", "Cats,5", "owls,3", ",4"], [3, 1, 3, 2]),
        ("Game,Date,Player,Score,Winner", ["9,", "9,x", "3,"], [2, 1, 3]),
        ("Game,Date,Player,Winner", ["C", "C", "C"], [2, 2, 1]),
        ("Game,Date,Player,Result", ["lost", "won", "lost"], [2, 1, 2]),
    ],
)
def test_ways_to_tell_places(sheet, headings, cells, expected):
    run_import(ladder := make_ladder("placings"), sheet(table(headings, *cells)))
    assert places(ladder) == [expected]


@pytest.mark.parametrize(
    ("heading", "cells", "message"),
    [
        ("Place", ["1", "2", "DNF"], "4.*“DNF” is not a place"),
        ("Place", ["1", "", "2"], "3.*B needs a place"),
        ("Result", ["1", "2", "3"], "the place, or the score"),
    ],
)
def test_nothing_is_guessed(sheet, heading, cells, message):
    with pytest.raises(CommandError, match=message):
        run_import(make_ladder("placings"), sheet(table(f"Game,Date,Player,{heading}", *cells)))


@pytest.mark.parametrize(
    ("heading", "before", "after"), [("Place", "123", "132"), ("Score", "953", "956")]
)
def test_a_changed_row_is_offered_as_a_correction(sheet, heading, before, after):
    ladder, headings = make_ladder("placings"), f"Game,Date,Player,{heading}"
    run_import(ladder, sheet(table(headings, *before)))
    changed = sheet(table(headings, *after))
    assert "have changed" in run_import(ladder, changed)
    run_import(ladder, changed, "--changed", "correct")
    assert places(ladder) == [[1, 3, 2]]


def test_a_row_for_each_game_of_two_sides(sheet):
    text = """
        date,home_team,away_team,home_score,away_score,neutral
        2024-03-01,Wales,Peru,1,0,FALSE
        2024-03-02,Wales,Peru,1,2,TRUE
        2024-03-03,Wales,Peru,1,1,FALSE
    """
    run_import(ladder := make_ladder("placings"), sheet(text))
    assert places(ladder) == [[1, 2], [2, 1], [1, 1]]
    assert [(game.first, game.lineup[1].score) for game in games(ladder)] == [
        (1, 0),
        (0, 2),
        (1, 1),
    ]


def test_a_row_for_each_game_of_many(sheet):
    text = """
        Date,Player 1,Score 1,Player 2,Score 2,Player 3,Score 3,Player 4,Score 4
        2024-03-01,A,5,B,9,C,7,D,1
        2024-03-02,A,5,B,5,C,7,,
    """
    run_import(ladder := make_ladder("placings"), sheet(text))
    assert places(ladder) == [[3, 1, 2, 4], [2, 2, 1]]


def test_columns_in_finishing_order(sheet):
    text = """
        Date,Winner,Runner-up,3rd place,4th
        2024-03-01,B,A,D,C
        2024-03-02,C,B,A,
    """
    run_import(ladder := make_ladder("placings"), sheet(text))
    assert places(ladder) == [[1, 2, 3, 4], [1, 2, 3]]
    assert [str(seat) for seat in games(ladder)[0].lineup] == list("BADC")
