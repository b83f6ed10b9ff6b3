"""How many games a second other Python rating libraries rate, doing the arithmetic alone."""

from collections.abc import Callable

import glicko2
from openskill.models import PlackettLuce
from riix.models.glicko2 import Glicko2
from riix.utils.data_utils import MatchupDataset

from benchmarks.leagues import League
from benchmarks.timing import best_of

SAMPLE = 100_000  # Their pace does not depend on the length of a league.
WEEK = 7 * 86400


def games_a_second(games: int, players: int, seed: int) -> dict[str, float]:
    league = League.simulate("duel", games, players, seed)
    pairs, scores, seconds = (
        league.lineups[:SAMPLE],
        league.scores[:SAMPLE],
        league.seconds[:SAMPLE],
    )
    sample = list(zip(*pairs.T.tolist(), scores.tolist(), strict=True))
    everyone = list(range(league.players))
    dataset = MatchupDataset.init_from_arrays(
        (seconds[0] - seconds) // WEEK, pairs, scores, everyone
    )

    def with_glicko2() -> None:
        rated = [glicko2.Player() for _ in everyone]
        for first, second, score in sample:
            one, other = rated[first], rated[second]
            rating, deviation = one.rating, one.rd
            one.update_player([other.rating], [other.rd], [score])
            other.update_player([rating], [deviation], [1 - score])

    def with_openskill() -> None:
        model = PlackettLuce()
        teams = [[model.rating()] for _ in everyone]
        for first, second, score in sample:
            teams[first], teams[second] = model.rate(
                [teams[first], teams[second]], scores=[score, 1 - score]
            )

    runs: dict[str, Callable[[], object]] = {
        "riix": lambda: Glicko2(everyone).fit_dataset(dataset),
        "riix, a week at a time": lambda: Glicko2(everyone, update_method="batched").fit_dataset(
            dataset
        ),
        "glicko2": with_glicko2,
        "openskill": with_openskill,
    }
    return {name: len(sample) / best_of(2, run) for name, run in runs.items()}
