import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import escape

from desk.games import submit_game, submit_games
from ladder.kinds.drafts import GameDraft
from tests.builders import conquest_game, day, duel, mafia_game, make_ladder, play, seat
from tests.tournaments.builders import finish_round, make_tournament
from tournaments.crosstables import crosstable_of
from tournaments.round_actions import pair_round
from tournaments.tables import Table


def cells(crosstable):
    return {
        str(row.player): [[(m.points, m.opponent_number) for m in marks] for marks in line]
        for row, line in crosstable.lines
    }


def test_the_page_has_the_table_its_rules_and_each_rounds_games(client, swiss):
    for number in (1, 2):
        pair_round(swiss, number, by=None)
        finish_round(swiss, number)
    pair_round(swiss, 3, by=None)
    page = client.get("/tournaments/open/").text
    for words in ("Round 3 of 3", "Round 3: to be played", "Buchholz", "Crosstable", "+162"):
        assert words in page
    assert "/tournaments/open/table.xlsx" in page
    assert "Run the tournament" not in page
    first = client.get("/tournaments/open/?round=1").text
    assert "<h3>Round 1" in first
    assert "<h3>Round 2" not in first


def test_a_swiss_crosstable_has_a_column_for_each_round(swiss):
    pair_round(swiss, 1, by=None)
    finish_round(swiss, 1)
    assert cells(crosstable_of(Table(swiss))) == {
        "Ann": [[(1, 5)]],
        "Di": [[(1, 4)]],
        "Eve": [[(1, 0)]],
        "Bob": [[(0, 2)]],
        "Cy": [[(0, 1)]],
    }


def test_without_rounds_a_crosstable_has_a_column_for_each_opponent_until_it_is_too_full(ladder):
    cup = make_tournament(ladder)
    for outcome in ("side1", "draw"):
        play(ladder, "Ann", "Bob", outcome, tournament_id=cup.pk)
    assert cells(crosstable_of(Table(cup))) == {
        "Ann": [[], [(1, 2), (0.5, 2)]],
        "Bob": [[(0, 1), (0.5, 1)], []],
    }
    submit_games(ladder, [duel("Ann", "Bob", tournament_id=cup.pk) for _ in range(3)], by=None)
    assert crosstable_of(Table(cup)) is None


def test_the_sheet_shows_the_points_before_its_round(client, swiss):
    for number in (1, 2):
        pair_round(swiss, number, by=None)
        finish_round(swiss, number)

    def points(number):
        boards = client.get(f"/tournaments/open/rounds/{number}/sheet/").context["sheet"]["boards"]
        return [board[1:] for board in boards]

    assert points(1) == [(0, 0), (0, 0)]
    assert sorted(map(sorted, points(2))) == [[0, 1], [1, 1]]


@pytest.mark.parametrize("preset", ["mafia", "galaxy", "teams"])
def test_every_system_has_its_page(client, db, preset):
    cup = make_tournament(make_ladder(preset), "Open")
    drafts = {
        "mafia": lambda: mafia_game({"Ann": "citizen", "Bob": "boss"}),
        "galaxy": lambda: conquest_game({"Ann": ("winner", 9), "Bob": ("survivor", 1)}),
        "teams": lambda: GameDraft(
            day(0),
            [seat("Ann", side=1, score=6), seat("Bob", side=2, score=2), seat("Cy", side=2)],
            "side1",
        ),
    }
    draft = drafts[preset]()
    draft.tournament_id = cup.pk
    game = submit_game(cup.ladder, draft, by=None)
    page = client.get("/tournaments/open/")
    assert str(page.context["rows"][0].player) == "Ann"
    assert escape(game.headline) in page.text
    assert "Crosstable" not in page.text


def test_a_long_tournament_is_paged_and_takes_no_more_queries(client, ladder):
    def queries(slug, players):
        cup = make_tournament(ladder, slug)
        drafts = [duel(f"P{n}", f"P{n + 1}", tournament_id=cup.pk) for n in range(players - 1)]
        submit_games(ladder, drafts, by=None)
        with CaptureQueriesContext(connection) as captured:
            page = client.get(f"/tournaments/{slug}/")
        return len(captured), page

    few, _page = queries("short", 30)
    many, page = queries("long", 120)
    assert many == few
    assert (len(page.context["rows"]), len(page.context["page"])) == (100, 50)
    assert len(client.get("/tournaments/long/table/?page=2").context["rows"]) == 20


def test_the_list_is_searched_without_case_or_accents_and_by_ladder(client, ladder):
    make_tournament(ladder, "Осенний кубок")
    make_tournament(make_ladder("duel"), "Åland <b>Cup</b>")

    def found(**query):
        return [str(found) for found in client.get("/tournaments/", query).context["page"]]

    assert found(q="ОСЕННИЙ") == found(ladder="word") == ["Осенний кубок"]
    assert found(q="aland") == ["Åland <b>Cup</b>"]
    assert "<b>Cup" not in client.get("/tournaments/").text
    assert "No tournament fits" in client.get("/tournaments/?q=zzz").text


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("?q=%00&ladder=%00&page=x", 200),
        (f"open/?round={'9' * 30}&page=-1", 200),
        ("open/?round=7", 200),
        (f"open/rounds/{'9' * 30}/sheet/", 404),
        ("open/rounds/1/sheet/", 404),
        ("nothing/", 404),
    ],
)
def test_odd_addresses_are_harmless(client, swiss, path, status):
    assert client.get(f"/tournaments/{path}").status_code == status
