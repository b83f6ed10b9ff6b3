"""The arithmetic, whole recalculations, and a correction near the end."""

import shutil

from django.db import connection
from django.utils import timezone

from benchmarks.leagues import League, enrol
from benchmarks.timing import best_of, peak_megabytes, seconds
from desk.games import submit_game
from desk.honours.refreshing import refresh_honours
from ladder.actions.corrections import correct_game
from ladder.actions.naming import seat_for
from ladder.formulas import compiling
from ladder.kinds.drafts import MOST_SEATS, GameDraft
from ladder.models import Ladder, Standing
from ladder.replay import engine
from ladder.replay.histories import ratings_of
from ladder.replay.scheduling import catch_up, recalculate

RUNS = 3


def store_league(preset: str, games: int, players: int, seed: int) -> None:
    recalculate(League.simulate(preset, games, players, seed).store())
    refresh_honours()
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # Autovacuum would, within a minute.


def recalculation(slug: str) -> dict[str, float]:
    ladder = Ladder.objects.get(slug=slug)
    cold = seconds(lambda: recalculate(ladder))
    warm = best_of(RUNS, lambda: recalculate(ladder))
    return {"cold": cold, "warm": warm, "megabytes": peak_megabytes()}


def arithmetic(slug: str) -> float:
    inputs = engine.read(Ladder.objects.get(slug=slug).pk, from_start=True)
    formula, start = inputs.scope.ladder.formula, inputs.histories.opening
    return best_of(1 + RUNS, lambda: formula.rate(inputs.played, ratings_of(start), compiled=True))


def long_race(slug: str) -> float:
    """Uncompiled, as in a web process. It is rated before the call returns."""
    ladder = Ladder.objects.get(slug=slug)

    def record() -> None:
        seats = [seat_for(name, place=place) for place, name in enumerate(enrol(MOST_SEATS), 1)]
        submit_game(ladder, GameDraft(timezone.now(), seats), by=None)
        assert not ladder.stale_marks.exists()

    return best_of(RUNS, record)


def late_correction(slug: str) -> float:
    """In a process that has not compiled anything, as a web process never has."""
    ladder = Ladder.objects.get(slug=slug)
    game = ladder.games.newest_first()[999]
    draft = game.as_draft()

    def correct() -> None:
        draft.outcome = "side2" if draft.outcome == "side1" else "side1"
        correct_game(game, draft, by=None)
        catch_up(ladder.pk)

    return best_of(2 * RUNS, correct)


def forget_compiled_code() -> None:
    shutil.rmtree(compiling.cache_folder, ignore_errors=True)


def spoil_standings() -> None:
    Standing.objects.update(games=0)


def leave_to_a_worker() -> None:
    """The next sweep has the whole ladder replayed."""
    Ladder.objects.get().stale_marks.create(since=None)
