"""The same league before and after monthly seasons are laid over it."""

from datetime import timedelta

from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.utils import timezone

from benchmarks import pages, replays
from benchmarks.leagues import YEARS
from benchmarks.timing import median_of
from ladder.actions.seasons import add_season
from ladder.models import Ladder
from ladder.replay.scheduling import catch_up


def lay_over(slug: str) -> int:
    """They end today, so the one that new games fall in is full."""
    ladder, tomorrow = Ladder.objects.get(slug=slug), timezone.localdate() + timedelta(days=1)
    first_day = tomorrow.replace(year=tomorrow.year - YEARS, day=min(tomorrow.day, 28))
    add_season(ladder, first_day=first_day, repeat=1, by=None)
    catch_up(ladder.pk)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")
    return ladder.seasons.count()


def work(slug: str) -> dict[str, float]:
    return replays.recalculation(slug) | {"game": median_of(pages.RUNS, pages.recorders()["API"])}


def tables(slug: str) -> dict[str, float]:
    past = Ladder.objects.get(slug=slug).seasons.all()[30].slug
    addresses = {name: f"/ladders/{slug}/?season={name}" for name in ("all", "current")}
    addresses |= {"past": f"/ladders/{slug}/?season={past}"}
    return pages.in_turns({name: (WSGIHandler(), address) for name, address in addresses.items()})
