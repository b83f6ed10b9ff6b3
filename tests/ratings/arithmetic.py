"""Rates single games without a database."""

import numpy as np

from ladder.systems.base import Past
from ladder.systems.drafts import GameDraft, SeatDraft
from ladder.systems.presets import PRESETS
from ladder.systems.table import FOREVER, NEVER, Ratings
from tests.builders import day


def system_of(preset, **settings):
    chosen = PRESETS[preset]
    return chosen.system(chosen.system.clean_settings(chosen.settings | settings))


def ratings_from(system, values):
    """Each value is a rating, or a rating with its deviation and volatility."""
    full = [value if isinstance(value, tuple) else (value, *system.start[1:]) for value in values]
    columns = (np.array(column, float) for column in zip(*full, strict=True))
    return Ratings(*columns, np.full(len(values), NEVER))


def rate(system, values, seats, outcome="", k=1, **details):
    """Everyone's values after one game."""
    seats = [SeatDraft(n, n, label=f"P{n}", **seat) for n, seat in enumerate(seats)]
    game = GameDraft(day(0), seats, outcome, **details)
    system.check(game)
    before = ratings_from(system, values)
    past = Past(FOREVER, lambda moment: before)
    return system.rate(system.table_of(game, k), before.copy(), past, compiled=False)


def changes(system, values, seats, outcome="", **details):
    after = rate(system, values, seats, outcome, **details).rating
    return after - ratings_from(system, values).rating
