"""How well `placings` predicts two real histories, beside openskill and trueskill.

python -m benchmarks.placings PATH_TO_GRAND_PRIX_CSV PATH_TO_FOOTBALL_CSV
"""

import argparse
import io
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations, pairwise
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np
from django.core.management import call_command
from openskill.models import PlackettLuce
from trueskill import TrueSkill

from benchmarks.tuning import empty_site
from ladder.kinds.columns import GameColumns

Rate = Callable[..., Any]


def peer_chances(games: GameColumns, new: Any, rate: Rate, beta: float) -> Iterator[float]:
    """For each pair of players in each game, as both libraries' own model has it."""
    ratings: dict[int, Any] = defaultdict(new)
    for start, end in pairwise(games.bounds.tolist()):
        players = games.player[start:end].tolist()
        before = [ratings[player] for player in players]
        for one, other in combinations(before, 2):
            spread = math.sqrt(2 * beta**2 + one.sigma**2 + other.sigma**2)
            yield NormalDist(0, spread).cdf(one.mu - other.mu)
        after = rate([[each] for each in before], ranks=games.place[start:end].tolist())
        ratings.update((player, own) for player, [own] in zip(players, after, strict=True))


def compare(history: Path) -> None:
    # These need Django to be set up.
    from ladder.accuracy.tuning import tune
    from ladder.models import Ladder
    from ladder.ratings.backtests import read_backtest

    slug = f"history-{Ladder.objects.count()}"
    call_command("create_ladder", slug, preset="placings", stdout=io.StringIO())
    call_command("import_results", history, ladder=slug, stdout=io.StringIO())
    ladder = Ladder.objects.get(slug=slug)
    tuning, backtest = tune(ladder), read_backtest(ladder)
    print(f"{history.name}: log loss on the newest {tuning.held_back_games:,} games")
    print(f"  the preset  {tuning.current.log_loss:.5f}")
    print(f"  tuned       {tuning.tuned.log_loss:.5f}  {tuning.changes}")
    luce, true = PlackettLuce(), TrueSkill()
    for name, peer in {
        "openskill": (luce.rating, luce.rate, luce.beta),
        "trueskill": (true.create_rating, true.rate, true.beta),
    }.items():
        chances = np.fromiter(peer_chances(backtest.games, *peer), float).clip(1e-9, 1 - 1e-9)
        loss = backtest.marks(chances, tuning.fitted_games).log_loss
        print(f"  {name}   {loss:.5f}  with its defaults")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", type=Path, nargs="+", help="of rated games without teams")
    histories = parser.parse_args().histories
    with empty_site():
        for history in histories:
            compare(history)


if __name__ == "__main__":
    main()
