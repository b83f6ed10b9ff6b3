import math
from dataclasses import replace

import pytest
from plotly.graph_objects import Figure

from desk.games import submit_game, submit_games
from ladder.actions.naming import seat_for
from tests.builders import (
    add_name,
    board,
    conquest_game,
    day,
    duel,
    mafia_game,
    make_ladder,
    play,
    player,
    seat,
    work,
)
from tests.laureate.web.pages.reading import text_at
from tournaments.actions import create_tournament

pytestmark = pytest.mark.django_db


@pytest.fixture
def ladder():
    ladder = make_ladder("word", established_games=1)
    for number, outcome in enumerate(["side2", "draw", "side1", "side1"]):
        play(ladder, "Åse", "Bo", outcome, at=day(100 * number))
    add_name(player("Åse"), "Holmgang", "alias")
    return ladder


def curve(client, slug, **query):
    return client.get(f"/players/{slug}/graph.json", query).json()["data"][-2]


@pytest.mark.parametrize("address", ["/players/ase/", "/rivalries/ase/bo/"])
def test_plotly_accepts_a_graph(client, ladder, address):
    assert Figure(client.get(f"{address}graph.json?ladder=word").json()).data


def test_a_profile_has_rank_peak_record_rivals_and_other_ladders(client, ladder):
    play(make_ladder("teams"), "Åse", "Cy")
    text = text_at(client, "/players/ase/")
    for part in (
        "also known as Holmgang",
        "Rank 1 of 2",
        "Won–drawn–lost 2–1–1",
        "Bo 2–1–1",
        "Teams 1516",
    ):
        assert part in text
    assert "Peak 1662" in text_at(client, "/players/bo/")
    assert "Åse beat Cy" in text_at(client, "/players/ase/", ladder="teams")


def test_a_profile_pages_through_every_game_once(client):
    submit_games(make_ladder(), [duel("A", f"O{n}", at=day(n)) for n in range(135)], by=None)
    pages = [text_at(client, "/players/a/", page=number) for number in range(1, 15)]
    assert [word for text in pages for word in text.split() if word[0] == "O"] == [
        f"O{n}" for n in reversed(range(135))
    ]


def test_graph_points_carry_their_games_within_the_range(client, ladder):
    games = list(ladder.games.oldest_first().values_list("pk", flat=True))
    assert curve(client, "ase", ladder="word")["customdata"] == games
    assert curve(client, "ase", ladder="word", range="3m")["customdata"] == games[-1:]


def test_a_long_graph_is_thinned_but_keeps_its_peak(client):
    ladder = make_ladder("teams")
    submit_games(
        ladder,
        [
            duel("A", "B", "side1" if n % 7 < 3 or 600 < n < 630 else "side2", at=day(n / 2))
            for n in range(1100)
        ],
        by=None,
    )
    work()
    drawn = curve(client, "a", ladder="teams")["y"]
    assert len(drawn) <= 502
    assert f"Peak {max(drawn):.0f}" in text_at(client, "/players/a/")


def test_tournaments_are_listed_and_marked_as_text(client, ladder):
    tournament = create_tournament(ladder, "<b>Open</b>", day(400).date(), by=None)
    play(ladder, "Åse", "Bo", at=day(400), tournament_id=tournament.pk)
    assert "<b>Open</b>1st · 1 game" in text_at(client, "/players/ase/")
    marks = client.get("/players/ase/graph.json?ladder=word").json()["data"][-1]
    assert marks["text"] == ["&lt;b&gt;Open&lt;/b&gt;"]


def test_brilliancy_is_averaged_over_the_games_that_have_it(client, ladder):
    for share in (70, 80):
        seats = [seat("Åse", side=1, brilliancy=share), seat("Bo", side=2)]
        submit_game(ladder, replace(duel("Åse", "Bo", at=day(500)), seats=seats), by=None)
    assert "Brilliancy, last 2 75%" in text_at(client, "/players/ase/")


def test_a_mafia_profile_has_the_record_by_side_and_role(client):
    ladder = make_ladder("mafia")
    for role, outcome in [("doctor", "town"), ("citizen", "mafia"), ("boss", "omon1")]:
        submit_game(ladder, mafia_game({"A": role, "B": "citizen", "C": "boss"}, outcome), by=None)
    text = text_at(client, "/players/a/")
    assert "Town 2 1–0–1 Mafia 1 0–1–0" in text
    assert "Citizen 1 0–0–1 Doctor 1 1–0–0 Boss 1 0–1–0" in text


def test_a_4x_profile_has_each_races_record(client):
    game = conquest_game({"A": ("winner", 9), "B": ("eliminated", 0)})
    game.seats[0] = seat_for(
        add_name(player("A"), "Vega", "character"), fate="winner", population=9
    )
    submit_game(make_ladder("galaxy"), game, by=None)
    assert "W–S–E Vega 1 1–0–0" in text_at(client, "/players/a/")


def test_a_rivalry_has_the_score_streak_odds_and_meetings(client, ladder):
    text = text_at(client, "/rivalries/ase/bo/")
    for part in (
        "2–1–1",
        "4 games since January 2024",
        "1 draw",
        "2 in a row for Åse",
        "Bo beat Åse",
    ):
        assert part in text
    assert "1–1–2" in text_at(client, "/rivalries/bo/ase/")
    both = client.get("/rivalries/ase/bo/graph.json?ladder=word").json()["data"]
    assert [trace["name"] for trace in both] == ["Åse", "Bo"]


def test_the_odds_for_the_next_game_weigh_both_deviations_as_they_are_now(client, ladder):
    one, other = board(ladder).values()
    g = 1 / math.sqrt(
        1 + 3 * (math.hypot(one.deviation, other.deviation) / 173.7178 / math.pi) ** 2
    )
    chance = 1 / (1 + math.exp(-g * (one.rating - other.rating) / 173.7178))
    assert f"next game {chance:.0%} – {1 - chance:.0%}" in text_at(client, "/rivalries/ase/bo/")


def test_compare_leads_to_the_rivalry_by_any_name(client, ladder):
    assert client.get("/players/bo/compare/", {"other": "holmgang"}).url == "/rivalries/bo/ase/"
    assert "Pick somebody else" in text_at(client, "/players/bo/compare/", other="BO")


@pytest.mark.parametrize("query", ["ase", "ÅSE", "holmg"])
def test_search_finds_aliases_and_ignores_accents(client, ladder, query):
    assert "1 player" in (text := text_at(client, "/players/", q=query))
    assert "Åse" in text


def test_search_suggests_near_matches(client, ladder):
    assert "Did you mean one of these? ÅHolmgang" in text_at(client, "/players/", q="Holmgong")


@pytest.mark.parametrize(
    "address", ["/", "/ladders/duel/", "/players/", "/players/bo/", "/rivalries/bo/script-x/"]
)
def test_a_name_stays_text(client, address):
    ladder = make_ladder()
    for _ in range(2):
        play(ladder, '<script> "x', "Bo")
    page = client.get(address).text
    assert "&lt;script&gt;" in page
    assert "<script> " not in page


@pytest.mark.parametrize("value", ["\x00", "9" * 30, "-1", "²", "%", ""])
def test_odd_queries_never_break_a_page(client, ladder, value):
    names = [
        "q",
        "page",
        "player",
        "ladder",
        "range",
        "after",
        "as_of",
        "other",
        "p1_1",
        "p2_1",
        "k",
    ]
    for address in [
        "/ladders/word/",
        "/ladders/word/games/",
        "/ladders/word/rules/",
        "/players/",
        "/players/ase/",
        "/players/ase/graph.json",
        "/players/ase/compare/",
        "/rivalries/ase/bo/",
    ]:
        for name in names:
            assert client.get(address, {name: value}).status_code in (200, 404)


@pytest.mark.parametrize(
    "address", ["/players/nobody/", "/rivalries/bo/bo/", f"/games/{10**30}/", "/ladders/no/"]
)
def test_a_wrong_address_gets_the_sites_own_page(client, ladder, address):
    response = client.get(address)
    assert (response.status_code, "There is no such page" in response.text) == (404, True)


@pytest.mark.parametrize(
    "address", ["/players/a/graph.json?ladder=duel", "/rivalries/a/b/graph.json?ladder=duel"]
)
def test_a_short_historys_axis_is_labelled_with_its_days(client, address):
    ladder = make_ladder()
    for number, ticks in (
        (0, ["2024-01-01"]),
        (0.1, ["2024-01-01"]),
        (3, ["2024-01-01", "2024-01-04"]),
    ):
        play(ladder, "A", "B", at=day(number))
        axis = client.get(address).json()["layout"]["xaxis"]
        assert [tick[:10] for tick in axis["tickvals"]] == ticks
        assert axis["tickformat"] == "%-d %b %Y"
