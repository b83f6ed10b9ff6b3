from datetime import timedelta
from itertools import count

import pytest
from django.utils import timezone

from announcing.news.games import find_news
from desk.games import submit_correction, submit_game
from desk.honours.refreshing import forget_honours, refresh_honours
from desk.merging import merge_players
from ladder.actions.corrections import void_game
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.models import StartingRating
from ladder.ratings.receipts import receipt_of
from ladder.replay.scheduling import recalculate
from tests.builders import (
    day,
    duel,
    find_or_create_name,
    mafia_game,
    make_account,
    make_ladder,
    placings_game,
    play,
    player,
    work,
)
from tests.desk.imports.running import run_import
from tests.tournaments.builders import finish_round, make_tournament
from tournaments.round_actions import pair_round

pytestmark = pytest.mark.django_db
TIERS = [["Bronze", 0], ["Silver", 1500], ["Gold", 1900]]
STARTS = {"Ada": 2001, "Bo": 2000, "Cy": 1499, "Di": 1490, "Ed": 1400}
MINUTES = count()


def lately():
    return timezone.now() - timedelta(days=1) + timedelta(minutes=next(MINUTES))


def seeded(preset="duel", deviation=60, **settings):
    ladder = make_ladder(preset, tiers=TIERS, established_games=10, **settings)
    starts = [
        StartingRating(
            player=find_or_create_name(name).player, rating=at, deviation=deviation, games=20
        )
        for name, at in STARTS.items()
    ]
    set_starting_ratings(ladder, starts, by=None)
    return ladder


@pytest.fixture
def ladder():
    return seeded()


@pytest.fixture
def news(client):
    """Sweeps, and gives the feed's news since the last call."""
    cursor = 0

    def news():
        nonlocal cursor
        find_news()
        refresh_honours()
        feed = client.get("/api/v1/changes/", {"after": cursor}).json()
        cursor = feed["cursor"]
        news.entries = [each for each in feed["results"] if each["action"].startswith("news.")]
        return [
            (each["action"].removeprefix("news."), *sorted(one["name"] for one in each["players"]))
            for each in news.entries
        ]

    return news


@pytest.mark.parametrize("established_games", [0, 1])
def test_a_newcomers_first_tier_is_told_as_the_end_screen_shows_it(established_games, news, client):
    ladder = make_ladder(tiers=TIERS, established_games=established_games)
    game = play(ladder, "Ada", "Bo", "draw", at=lately())
    seat = client.get(f"/api/v1/games/{game.pk}/").json()["seats"][0]
    assert (seat["tier_before"], seat["tier_after"]) == (None, "Silver")
    assert [each for each in news() if each[0] == "tier"] == [("tier", "Ada"), ("tier", "Bo")]


def test_a_higher_tier_is_told_once(ladder, news):
    game = play(ladder, "Cy", "Di", at=lately())
    play(ladder, "Cy", "Ed", at=lately())
    assert news() == [("tier", "Cy")]
    assert (news.entries[0]["tier"], news.entries[0]["game"]["id"]) == ("Silver", game.pk)
    assert news() == []
    for _ in range(2):
        play(ladder, "Ed", "Cy", at=lately())
    assert news() == []
    for _ in range(3):
        play(ladder, "Cy", "Di", at=lately())
    assert news() == []


def test_a_new_number_one(ladder, news):
    play(ladder, "Bo", "Ada", at=lately())
    assert news() == [("number_one", "Bo")]
    play(ladder, "Bo", "Ada", at=lately())
    assert news() == []


def test_an_upset_hands_first_place_to_somebody_who_did_not_play(client, ladder, news):
    play(ladder, "Ed", "Ada", at=lately())
    assert news() == [("upset", "Ed"), ("number_one", "Bo")]
    assert news.entries[0]["chance"] == pytest.approx(0.035, abs=0.005)
    client.force_login(make_account("root", admin=True))
    assert "Won with a chance of 3%: Ed" in client.get("/changes/").text


def test_an_upset_among_several_is_told_once(news):
    submit_game(seeded("placings"), placings_game("Ed", "Ada", "Bo", at=lately()), by=None)
    assert news() == [("upset", "Ed")]


def test_an_upset_takes_the_length_of_a_match_into_account(news):
    ladder = seeded("backgammon", usual_length=7)
    play(ladder, "Ed", "Bo", at=lately(), length=1)
    assert news() == []
    play(ladder, "Ed", "Bo", at=lately(), length=11)
    assert news() == [("upset", "Ed")]


def test_an_upset_has_the_chance_that_its_game_shows(news):
    ladder = seeded(first_win_rate=0.7)
    game = play(ladder, "Bo", "Ed", "side2", at=lately(), first=2)
    assert news() == [("upset", "Ed")]
    assert news.entries[0]["chance"] == round(receipt_of(game).chances[1], 4)


@pytest.mark.parametrize(("outcome", "told"), [("town", []), ("mafia", [("upset", "Ed")])])
def test_the_mafia_can_cause_an_upset(news, outcome, told):
    roles = {"Cy": "maniac", "Ada": "citizen", "Bo": "commissar", "Ed": "mafioso"}
    submit_game(seeded("mafia", deviation=None), mafia_game(roles, outcome, at=lately()), by=None)
    assert [each for each in news() if each[0] == "upset"] == told


def test_a_newcomers_win_is_no_upset(ladder, news):
    play(ladder, "New", "Bo", at=lately())
    assert news() == []


def test_old_games_late_entries_corrections_and_replays_are_no_news(ladder, news):
    play(ladder, "Ed", "Ada", at=day(0))
    earlier, game = lately(), play(ladder, "Bo", "Ed", at=lately())
    assert news() == []
    play(ladder, "Ed", "Bo", at=earlier)
    assert news() == []
    submit_correction(game, duel("Cy", "Ada", at=game.played_at), by=None)
    recalculate(ladder)
    assert news() == []
    void_game(play(ladder, "Di", "Bo", at=lately()), by=None)
    assert news() == []


def test_an_import_is_no_news_even_beside_a_new_game(ladder, news, tmp_path):
    news()
    rows = [f"{lately():%Y-%m-%d %H:%M},{name},Ada,1-0,Cup" for name in ("Cy", "Bo")]
    (sheet := tmp_path / "games.csv").write_text(
        "\n".join(["date,player1,player2,result,tournament", *rows])
    )
    run_import(ladder, sheet)
    play(ladder, "Cy", "Ed", at=lately())
    assert news() == []


def test_a_ladder_that_is_being_rated_holds_up_no_other(ladder, news, monkeypatch):
    other = seeded("word")
    play(other, "Bo", "Ada", at=lately())
    monkeypatch.setattr("ladder.replay.scheduling._is_short", lambda ladder: False)
    play(ladder, "Cy", "Di", at=lately())
    assert news() == [("number_one", "Bo")]
    assert news() == []
    work()
    assert news() == [("tier", "Cy")]


def hold(ladder, starts_on):
    tournament = make_tournament(ladder, "Open", ["Ada", "Bo"], starts_on, format="swiss", rounds=1)
    pair_round(tournament, 1, by=None)
    return tournament


def test_a_round_and_then_its_champion(client, ladder, news):
    tournament = hold(ladder, timezone.localdate())
    paired = client.get("/api/v1/changes/").json()["results"][-1]
    assert (paired["action"], paired["round"]) == ("tournament.paired", 1)
    assert news() == []
    winner, loser = (str(side[0]) for side in tournament.boards.get().sides)
    [game] = finish_round(tournament, 1)
    assert news() == [("champion", winner)]
    assert news.entries[0]["tournament"] == "open"

    draft = game.as_draft()
    draft.outcome = "side2"
    submit_correction(game, draft, by=None)
    assert news() == [("champion_changed", loser)]
    merge_players(player(loser), player("Ed"), by=None)
    assert news() == []
    forget_honours()
    assert news() == []


def test_an_old_tournaments_champion_is_no_news(ladder, news):
    tournament = hold(ladder, day(0).date())
    news()
    finish_round(tournament, 1)
    assert news() == []
