"""Simulated leagues, whose truth is known."""

import numpy as np

from ladder.actions.naming import seat_for
from ladder.actions.storing import store_games
from ladder.formulas.base import advantage_points
from ladder.formulas.glicko2_formula import SCALE
from ladder.kinds.drafts import GameDraft
from ladder.models import Ladder
from ladder.replay.scheduling import recalculate
from tests.builders import day, find_or_create_name

PLAYERS = 60
GAMES_A_DAY = 10


def simulate(ladder, games, *, win_rate=0.5, seed=1, spread=350, listing=lambda game: None):
    """Fills a ladder with games among players who differ and drift as the duel preset assumes.

    Side 1 has the advantage and is known to. `listing` may rewrite each draft.
    """
    random = np.random.default_rng(seed)
    names = [find_or_create_name(f"Player {number}") for number in range(PLAYERS)]
    strengths = random.normal(1500, spread, PLAYERS)
    drift = 0.06 * SCALE * (0.21436 / GAMES_A_DAY) ** 0.5
    size = 1 if ladder.kind.two_player else 3
    drafts = []
    for number in range(games):
        strengths += random.normal(0, drift, PLAYERS)
        teams = random.choice(PLAYERS, (2, size), replace=False)
        lead = np.subtract(*strengths[teams].mean(axis=1)) + advantage_points(win_rate)
        winner = int(random.random() > 1 / (1 + 10 ** (-lead / 400)))
        roles = ("citizen", "mafioso") if ladder.kind.parts else ("", "")
        seats = [
            seat_for(names[who], side=side + 1, role=roles[side])
            for side in (0, 1)
            for who in teams[side]
        ]
        outcome = list(ladder.kind.outcomes)[winner]
        first = int("first" in ladder.kind.fields)
        drafts.append(GameDraft(day((number - games) / GAMES_A_DAY), seats, outcome, first=first))
        listing(drafts[-1])
    store_games(ladder, drafts)
    recalculate(ladder)
    return Ladder.objects.get(pk=ladder.pk)


def winner_first(first):
    """Lists the winner as side 1, and puts `first` down as the side that moved first."""

    def listing(game):
        if game.outcome == "side2":
            for seat in game.seats:
                seat.side = 3 - seat.side
        game.outcome, game.first = "side1", first

    return listing
