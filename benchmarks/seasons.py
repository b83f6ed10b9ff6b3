"""The same league before and after monthly seasons are laid over it."""

import subprocess
import sys
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from benchmarks import pages, replays
from benchmarks.leagues import YEARS
from benchmarks.timing import best_of, median_of
from desk.tasks import sweep_honours
from ladder.actions.seasons import add_season
from ladder.models import Ladder
from ladder.replay.scheduling import catch_up

PAGE, API = "/ladders/duel/?season=", "/api/v1/ladders/duel/leaderboard/?season="


def lay_over() -> None:
    """They end today, so the one that new games fall in is full."""
    ladder, tomorrow = Ladder.objects.get(slug="duel"), timezone.localdate() + timedelta(days=1)
    first_day = tomorrow.replace(year=tomorrow.year - YEARS, day=min(tomorrow.day, 28))
    add_season(ladder, first_day=first_day, repeat=1, by=None)
    catch_up(ladder.pk)
    sweep_honours()
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


def recalculations() -> dict[str, float]:
    """The command's time runs from its start to its exit, and so includes compiling."""
    command = [sys.executable, "manage.py", "recalculate", "duel"]
    waited = best_of(replays.RUNS, lambda: subprocess.check_output(command))
    return replays.recalculation("duel") | {"command": waited}


def new_game() -> float:
    return median_of(pages.RUNS, pages.recorders()["API"])


def past_season() -> str:
    return Ladder.objects.get(slug="duel").seasons.all()[30].slug


def tables() -> dict[str, tuple[float, float]]:
    """For each way to read a season's table, its time and that of the all-time table."""
    past = past_season()
    addresses = [door + season for door in (PAGE, API) for season in ("all", "current", past)]
    times = pages.in_turns({address: address for address in addresses})
    fresh = pages.after_a_game({season: PAGE + season for season in ("current", "all")})
    return {
        "This season's page": (times[PAGE + "current"], times[PAGE + "all"]),
        "This season's page after a new game": (fresh["current"], fresh["all"]),
        "A past season's page": (times[PAGE + past], times[PAGE + "all"]),
        "This season by API": (times[API + "current"], times[API + "all"]),
    }
