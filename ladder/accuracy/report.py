"""The figures of the accuracy page. A long ladder's are worked out by a worker, and kept."""

from dataclasses import asdict
from datetime import timedelta
from functools import lru_cache
from math import comb
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext as _

from core.arrays import Floats, Ints
from core.jobs import job_called, start_job
from core.models import Job
from ladder.accuracy.advantage import measure_advantage, obstacle
from ladder.models import Ladder
from ladder.ratings.backtests import has_winner, read_backtest

Accuracy = dict[str, Any]  # JSON, since a job keeps it.

MOST_GAMES_IN_A_REQUEST = 5000
MOST_PAIRS_IN_A_REQUEST = 20_000
GAMES_PER_SECOND_OF_REST = 20_000
BANDS = 10
UPSETS = 10


def measure(ladder: Ladder, *, compiled: bool | None = None) -> Accuracy:
    backtest = read_backtest(ladder)
    chances, scores = backtest.chances(ladder.formula, compiled=compiled), backtest.scores
    unmeasurable = obstacle(backtest)
    return {
        "games": len(backtest),
        "ratings": asdict(backtest.marks(chances)),
        "coin": asdict(backtest.marks(np.full(len(scores), 0.5))),
        "pairs": len(scores),
        "bands": _bands(chances, scores),
        "advantage": None if unmeasurable else asdict(measure_advantage(backtest, chances)),
        "obstacle": unmeasurable,
        "upsets": _upsets(backtest.game_ids, chances, scores),
    }


def _bands(chances: Floats, scores: Floats) -> list[dict[str, float]]:
    """Pairs of sides by their favourite's chance, whichever was listed first."""
    expected = np.maximum(chances, 1 - chances)
    scored = 0.5 + np.sign(chances - 0.5) * (scores - 0.5)
    bands = ((expected - 0.5) * 2 * BANDS).astype(int)
    return [
        {
            "lowest": 0.5 + band / BANDS / 2,
            "highest": 0.5 + (band + 1) / BANDS / 2,
            "games": int(np.count_nonzero(bands == band)),
            "expected": float(expected[bands == band].mean()),
            "scored": float(scored[bands == band].mean()),
        }
        for band in np.unique(bands).tolist()
    ]


def _upsets(game_ids: Ints, chances: Floats, scores: Floats) -> list[tuple[int, float]]:
    """Game ids with the winner's chance, the least likely first."""
    winners = np.where(scores == 1, chances, 1 - chances)
    upsets = np.flatnonzero(has_winner(scores) & (winners < 0.5))
    upsets = upsets[np.argsort(winners[upsets], kind="stable")]
    _games, greatest_of_each = np.unique(game_ids[upsets], return_index=True)
    biggest = upsets[np.sort(greatest_of_each)[:UPSETS]]
    return list(zip(game_ids[biggest].tolist(), winners[biggest].tolist(), strict=True))


def report_for(ladder: Ladder) -> tuple[Accuracy | None, bool]:
    """The latest report, if any, and whether it is current. If not, a worker is asked for one."""
    if _is_short(ladder) and not ladder.stale_marks.exists():
        return _measure_here(ladder, ladder.ratings_version), True

    jobs = list(ladder.jobs.filter(name="accuracy").order_by("-created_at")[:2])
    report = next((job.result for job in jobs if job.state == Job.State.DONE), None)
    if report and report.get("ratings_version") == str(ladder.ratings_version):
        return report, True
    # The longer the ladder, the longer the rest, so that visitors cannot keep the worker busy.
    rest = timedelta(seconds=ladder.game_count / GAMES_PER_SECOND_OF_REST)
    if not jobs or (
        jobs[0].state != Job.State.WAITING and jobs[0].created_at + rest <= timezone.now()
    ):
        start_job("accuracy", _("Measuring accuracy"), owner=None, ladder=ladder)
    return report, False


def _is_short(ladder: Ladder) -> bool:
    """A game of many seats is as much work as it has pairs of them."""
    if ladder.game_count > MOST_GAMES_IN_A_REQUEST:
        return False
    sizes = ladder.games.values("pk").annotate(size=Count("seats")).values_list("size", flat=True)
    return ladder.kind.two_sided or sum(comb(size, 2) for size in sizes) <= MOST_PAIRS_IN_A_REQUEST


@lru_cache(maxsize=32)
def _measure_here(ladder: Ladder, ratings_version: UUID) -> Accuracy:
    return measure(ladder, compiled=False)


@job_called("accuracy")
def measure_and_keep(job: Job) -> Accuracy:
    assert job.ladder
    report = measure(job.ladder) | {"ratings_version": str(job.ladder.ratings_version)}
    earlier = (
        job.ladder.jobs.filter(name=job.name)
        .exclude(state=Job.State.WAITING)
        .order_by("-created_at")
    )
    # The newest is still on show until this one is stored.
    Job.objects.filter(pk__in=earlier.values("pk")[1:]).delete()
    return report
