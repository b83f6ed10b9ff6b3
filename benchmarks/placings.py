"""How well `placings` predicts two real histories, beside openskill and trueskill.

python -m benchmarks.placings PATH_TO_GRAND_PRIX_CSV PATH_TO_FOOTBALL_CSV
"""

import argparse
import io
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise, product
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np
from django.core.management import call_command
from django.utils.text import slugify
from openskill.models import PlackettLuce
from trueskill import TrueSkill

from benchmarks.tuning import empty_site
from ladder.kinds.columns import GameColumns

# The multiples of each library's own values that are tried on the older games.
BETAS, TAUS = (1, 2, 4), (1, 4, 12)


def peer_chances(games: GameColumns, model: Any) -> Iterator[float]:
    """For each pair of players in each game, as both libraries' own model has it."""
    ratings: dict[int, Any] = defaultdict(
        model.create_rating if isinstance(model, TrueSkill) else model.rating
    )
    for start, end in pairwise(games.bounds.tolist()):
        players = games.player[start:end].tolist()
        before = [ratings[player] for player in players]
        for one, other in combinations(before, 2):
            spread = math.sqrt(2 * model.beta**2 + one.sigma**2 + other.sigma**2)
            yield NormalDist(0, spread).cdf(one.mu - other.mu)
        after = model.rate([[each] for each in before], ranks=games.place[start:end].tolist())
        ratings.update((player, own) for player, [own] in zip(players, after, strict=True))


def compare(history: Path) -> None:
    # These need Django to be set up.
    from ladder.accuracy.tuning import tune
    from ladder.models import Ladder
    from ladder.ratings.backtests import log_losses, read_backtest

    slug = slugify(history.stem)
    call_command("create_ladder", slug, preset="placings", stdout=io.StringIO())
    call_command("import_results", history, ladder=slug, stdout=io.StringIO())
    ladder = Ladder.objects.get(slug=slug)
    tuning, backtest = tune(ladder), read_backtest(ladder)
    print(f"{history.name}: log loss on the newest {tuning.held_back_games:,} games")
    print(f"  the preset  {tuning.current.log_loss:.5f}")
    print(f"  tuned       {tuning.tuned.log_loss:.5f}  {tuning.changes}")
    cut = tuning.fitted_games
    for name, peer in {"openskill": PlackettLuce, "trueskill": TrueSkill}.items():
        usual, losses = peer(), {}
        for beta, tau in product(BETAS, TAUS):
            model = peer(beta=beta * usual.beta, tau=tau * usual.tau)
            chances = np.fromiter(peer_chances(backtest.games, model), float).clip(1e-9, 1 - 1e-9)
            each = np.bincount(
                backtest.numbers, log_losses(chances, backtest.scores) * backtest.weights
            )
            losses[beta, tau] = each[:cut].mean(), each[cut:].mean()
        best = min(losses, key=losses.__getitem__)
        print(f"  {name}   {losses[1, 1][1]:.5f}, and {losses[best][1]:.5f} with β, τ × {best}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", type=Path, nargs="+", help="of rated games without teams")
    histories = parser.parse_args().histories
    with empty_site():
        for history in histories:
            compare(history)


if __name__ == "__main__":
    main()
