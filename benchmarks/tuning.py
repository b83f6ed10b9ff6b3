"""Tuning on international football, beside ten passes of riix over the same games.

python -m benchmarks.tuning PATH_TO_FOOTBALL_CSV
"""

import argparse
import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
import numpy as np
from django.core.management import call_command
from riix.models.glicko2 import Glicko2
from riix.utils.data_utils import MatchupDataset

from benchmarks.timing import median_of, seconds
from core.arrays import DAY

RIIX_PASSES = 10
RUNS = 3


def compare(football: Path) -> None:
    # These need Django to be set up, which `main` does only once it has a folder for the site.
    from ladder.accuracy.tuning import tune
    from ladder.models import Ladder
    from ladder.ratings.backtests import log_losses, read_backtest

    call_command("create_ladder", "football", preset="duel", stdout=io.StringIO())
    call_command("import_results", football, ladder="football", stdout=io.StringIO())
    ladder = Ladder.objects.get()
    cold = seconds(lambda: tune(ladder))
    warm = median_of(RUNS, lambda: tune(ladder))
    tuning = tune(ladder)

    games = read_backtest(ladder)
    weeks = (games.games.at - games.games.at[0]) // (7 * DAY)
    teams = list(range(len(games.opening.rating)))
    pairs = games.games.player.reshape(-1, 2)
    dataset = MatchupDataset.init_from_arrays(weeks, pairs, games.scores, teams)

    def riix_pass() -> np.ndarray:
        return Glicko2(teams).fit_dataset(dataset, return_pre_match_probs=True)

    riix = median_of(RUNS, lambda: [riix_pass() for _ in range(RIIX_PASSES)])
    riix_loss = log_losses(riix_pass(), games.scores)[tuning.fitted_games :].mean()

    print(f"Log loss on the newest {tuning.held_back_games:,} of {tuning.games:,} games")
    print(f"  the duel preset  {tuning.current.log_loss:.4f}")
    print(f"  tuned            {tuning.tuned.log_loss:.4f}  {tuning.changes}")
    print(f"  riix             {riix_loss:.4f}")
    print(f"Seconds, the median of {RUNS} runs")
    print(f"  tuning, warm     {warm:.2f}  (the first time, with compiling: {cold:.2f})")
    print(f"  riix, {RIIX_PASSES} passes  {riix:.2f}")


@contextmanager
def empty_site() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="laureate.settings",
            LAUREATE_DATA_DIR=folder,
            DATABASE_URL="",
            REDIS_URL="",
        )
        django.setup()
        yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("football", type=Path, help="results.csv of martj42/international_results")
    football = parser.parse_args().football
    with empty_site():
        compare(football)


if __name__ == "__main__":
    main()
