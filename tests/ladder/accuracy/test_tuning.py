import io
import json
import re
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from ladder.actions.settings import change_settings
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.models import Change, Game, StartingRating
from players.enrolment import create_player
from tests.builders import assert_fresh, day, make_account, make_ladder, play, player, work
from tests.ladder.accuracy.leagues import simulate, winner_first

pytestmark = pytest.mark.django_db

FOOTBALL = Path(__file__).absolute().parents[4] / "shared" / "data" / "football.csv"


def printed(ladder, *options):
    out = io.StringIO()
    call_command("tune", ladder.slug, *options, stdout=out)
    ladder.refresh_from_db()
    return out.getvalue()


def tuned(ladder, *options):
    return json.loads(printed(ladder, "--format", "json", *options))


@pytest.mark.parametrize(
    ("preset", "setting", "truth"),
    [
        ("duel", "first_win_rate", 0.65),
        ("teams", "first_win_rate", 0.65),
        ("mafia", "town_win_rate", 0.35),
    ],
)
def test_tuning_recovers_a_known_advantage(preset, setting, truth):
    ladder = simulate(make_ladder(preset), 5000, win_rate=truth, spread=150)
    result = tuned(ladder)
    assert result["recommended"]
    assert result["tuned"]["settings"][setting] == pytest.approx(truth, abs=0.025)
    assert result["tuned"]["log_loss"] < result["current"]["log_loss"]
    assert (result["fitted_games"], result["held_back_games"]) == (4000, 1000)
    assert ladder.settings[setting] == 0.5


@pytest.mark.skipif(not FOOTBALL.exists(), reason="the football results are not here")
def test_tuning_improves_the_predictions_of_international_football():
    ladder = make_ladder()
    call_command("import_results", FOOTBALL, ladder=ladder.slug, stdout=io.StringIO())
    result = tuned(ladder)
    assert result["current"]["log_loss"] == pytest.approx(0.564, abs=0.0005)
    assert result["tuned"]["log_loss"] <= 0.546
    assert result["recommended"]


@pytest.mark.parametrize("seed", range(4))
def test_nothing_is_recommended_or_applied_when_the_settings_are_right(seed):
    ladder = simulate(make_ladder(first_win_rate=0.6), 4000, win_rate=0.6, seed=seed)
    before = ladder.settings
    result = tuned(ladder, "--apply")
    assert not result["recommended"]
    assert result["verdict"].startswith("Keep the current settings.")
    assert ladder.settings == before


@pytest.mark.parametrize("first", [0, 1, 2])
def test_listing_the_winner_first_is_no_advantage(first):
    ladder = simulate(make_ladder(), 1000, listing=winner_first(first))
    result = tuned(ladder, "--apply")
    assert result["advantage_obstacle"] == ("listing" if first else "unknown")
    assert ladder.settings["first_win_rate"] == 0.5


def test_one_sheet_with_winners_first_among_honest_results_is_no_advantage():
    def listing(game):
        if day(-60) < game.played_at < day(-30):
            winner_first(1)(game)

    assert "winners seem to be listed first" in printed(
        simulate(make_ladder(), 1000, listing=listing)
    )


def test_the_search_never_sees_the_held_back_games():
    ladder = simulate(make_ladder(), 1000, win_rate=0.7)
    honest = tuned(ladder)
    newest = Game.objects.newest_first().values("pk")[:200]
    Game.objects.filter(pk__in=newest).update(first=2)
    altered = tuned(ladder)
    assert altered["tuned"]["settings"] == honest["tuned"]["settings"]
    assert (honest["recommended"], altered["recommended"]) == (True, False)


@pytest.mark.parametrize("games", [0, 1, 499])
@pytest.mark.parametrize("preset", ["duel", "mafia"])
def test_too_few_games_are_said_to_be_too_few(preset, games):
    ladder = simulate(make_ladder(preset), games, win_rate=0.8)
    verb = "is" if games == 1 else "are"
    assert printed(ladder, "--apply") == (
        f"Too few games to tune: {games} {verb} rated, and it takes 500.\n"
    )
    result = tuned(ladder)
    assert result["tuned"] == result["current"]


def test_unrated_games_are_neither_fitted_nor_judged():
    ladder = simulate(make_ladder(), 500)
    play(ladder, "Ann", "Bo", unrated="marked")
    result = tuned(ladder)
    assert (result["fitted_games"], result["held_back_games"]) == (400, 100)


def test_applying_logs_the_change_and_gives_the_promised_loss():
    ladder = simulate(make_ladder(periods_per_day=0), 2000, win_rate=0.7, spread=60)
    starts = [
        StartingRating(player=player("Player 1"), rating=1600, deviation=50),
        StartingRating(player=create_player("Yet to play"), rating=1600, deviation=300),
    ]
    set_starting_ratings(ladder, starts, by=None)
    result = tuned(ladder, "--apply")
    assert result["applied"]
    assert ladder.settings["start_deviation"] >= 300
    assert Change.objects.last().details["after"].items() <= result["tuned"]["settings"].items()
    assert tuned(ladder)["current"] == result["tuned"]
    assert_fresh()


def test_a_many_sided_ladder_cannot_be_tuned():
    with pytest.raises(CommandError, match="no chance"):
        printed(make_ladder("galaxy"))


@pytest.fixture
def searched(client):
    """A ladder, and the address that previews what its organiser's search found."""
    ladder = simulate(make_ladder("teams"), 1000, win_rate=0.75)
    client.force_login(make_account("olga", organises=[ladder]))
    job = client.post("/ladders/teams/tuning/").url
    assert client.post("/ladders/teams/tuning/").url == job
    work()
    page = client.get(job, follow=True).text
    assert "The tuned settings are recommended" in page
    return ladder, re.search(r'action="(/ladders/teams/tuning/.+?)"', page)[1]


def test_an_organiser_searches_previews_and_applies(client, searched):
    ladder, address = searched
    preview = client.post(address).url
    work()
    ladder.refresh_from_db()
    assert ladder.settings["first_win_rate"] == 0.5
    client.post(preview)
    work()
    ladder.refresh_from_db()
    assert ladder.settings["first_win_rate"] > 0.7
    assert "now has the tuned settings" in client.get("/ladders/teams/tuning/").text


def test_a_search_is_not_applied_over_later_settings(client, searched):
    ladder, address = searched
    change_settings(ladder, {"factor": 5}, by=None)
    page = client.post(address, follow=True).text
    assert "Tune again" in page
    assert address not in page


def test_only_its_organisers_tune_a_ladder(client, searched):
    _, address = searched
    client.force_login(make_account("other", organises=[make_ladder()]))
    assert client.post("/ladders/teams/tuning/").status_code == 403
    assert client.post(address).status_code == 403
    assert client.post(address.replace("teams", "duel")).status_code == 404
