import math
import subprocess
import sys
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from plotly.graph_objects import Figure

from core.models import Job
from ladder.accuracy import report
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.models import StartingRating
from players.enrolment import create_player
from tests.builders import day, make_ladder, play, work
from tests.ladder.accuracy.leagues import simulate, winner_first

pytestmark = pytest.mark.django_db


def visit(client, ladder):
    return client.get(f"/ladders/{ladder.slug}/accuracy/")


def test_the_figures_are_those_worked_out_by_hand(client):
    ladder = make_ladder("teams")
    starts = [StartingRating(player=create_player(name), rating=1900) for name in "ACEG"]
    set_starting_ratings(ladder, starts, by=None)
    play(ladder, "A", "B")
    play(ladder, "D", "C", "side2")
    upset = play(ladder, "F", "E")
    play(ladder, "G", "H", "draw")
    play(ladder, "B", "A", at=day(1), unrated="marked")

    response = visit(client, ladder)
    found, chance = response.context["report"], 10 / 11
    assert found["games"] == 4
    assert found["ratings"] == pytest.approx(
        {
            "favourite_won": 2 / 3,
            "log_loss": -(2.5 * math.log(chance) + 1.5 * math.log(1 - chance)) / 4,
            "brier": (2 * (1 - chance) ** 2 + chance**2 + (chance - 0.5) ** 2) / 4,
        }
    )
    assert found["coin"] == pytest.approx(
        {"favourite_won": 0.5, "log_loss": math.log(2), "brier": 0.1875}
    )
    assert found["bands"] == [
        pytest.approx(
            {"lowest": 0.9, "highest": 0.95, "games": 4, "expected": chance, "scored": 0.625}
        )
    ]
    assert response.context["upsets"] == [(upset, pytest.approx(1 - chance))]
    assert "F beat E" in response.text
    assert Figure(response.context["calibration"]).data[1].y == (0.625,)


def test_a_game_is_predicted_without_its_own_result(client):
    ladder = make_ladder()
    play(ladder, "Ann", "Bo")
    assert visit(client, ladder).context["report"]["ratings"]["log_loss"] == math.log(2)


@pytest.mark.parametrize(("preset", "assumed"), [("duel", 0.5), ("duel", 0.7), ("mafia", 0.5)])
def test_the_advantage_is_measured_whatever_the_ladder_assumes(client, preset, assumed):
    settings = {"first_win_rate": assumed} if preset == "duel" else {}
    ladder = simulate(make_ladder(preset, **settings), 4000, win_rate=0.62, spread=150)
    found = visit(client, ladder).context["report"]["advantage"]
    assert found["win_rate"] == pytest.approx(0.62, abs=0.025)
    assert found["margin"] == pytest.approx(0.016, abs=0.003)


@pytest.mark.parametrize(("first", "reason"), [(0, "who moved first"), (1, "listed the winner")])
def test_listing_the_winner_first_changes_no_figure(client, first, reason):
    honest = visit(client, simulate(make_ladder(slug="honest"), 300)).context["report"]
    response = visit(client, simulate(make_ladder(), 300, listing=winner_first(first)))
    listed = response.context["report"]
    assert listed["ratings"] == pytest.approx(honest["ratings"])
    assert listed["bands"] == [pytest.approx(band) for band in honest["bands"]]
    assert listed["advantage"] is None
    assert reason in response.text


def test_a_long_ladder_is_measured_by_the_worker_once_for_each_change(client, monkeypatch):
    monkeypatch.setattr(report, "MOST_GAMES_IN_A_REQUEST", 10)
    ladder = simulate(make_ladder(), 20)
    for _ in range(2):
        assert visit(client, ladder)["Refresh"]
    assert Job.objects.count() == 1
    work()

    for games in range(20, 24):
        with time_machine.travel(timezone.now() + timedelta(minutes=games)):
            assert f"{games} rated games" in visit(client, ladder).text
            assert not Job.objects.filter(state=Job.State.WAITING).exists()
            play(ladder, "Ann", "Bo")
            assert "New ones are on their way" in visit(client, ladder).text
            work()
    assert Job.objects.count() == 2


@pytest.mark.parametrize(
    ("preset", "words"),
    [("duel", "No rated games yet"), ("mafia", "No rated games yet"), ("galaxy", "no chance")],
)
def test_a_ladder_without_predictions_says_why(client, preset, words):
    assert words in visit(client, make_ladder(preset)).text


@pytest.mark.processes
def test_the_pages_load_no_heavy_library():
    script = (
        "import sys, django; django.setup(); import laureate.web.pages.accuracy;"
        "print({'numba', 'scipy', 'plotly'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
