"""Rates single games without a database."""

import numpy as np

from core.arrays import FOREVER, NEVER
from ladder.formulas.base import Past, Ratings, Total
from ladder.kinds.drafted import columns_of
from ladder.kinds.drafts import GameDraft, SeatDraft
from ladder.presets import PRESETS
from tests.builders import day


def formula_of(preset, **settings):
    chosen = PRESETS[preset]
    return chosen.formula(chosen.clean(chosen.settings | settings))


def ratings_from(formula, values):
    """Each value is a rating, or a rating with its deviation and volatility."""
    full = [value if isinstance(value, tuple) else (value, *formula.start[1:]) for value in values]
    columns = (np.array(column, float) for column in zip(*full, strict=True))
    return Ratings(*columns, np.full(len(values), NEVER))


def rate(formula, values, seats, outcome="", k=1, **details):
    """Everyone's values after one game."""
    seats = [SeatDraft(n, n, label=f"P{n}", **seat) for n, seat in enumerate(seats)]
    game = GameDraft(day(0), seats, outcome, k=k, **details)
    preset = next(each for each in PRESETS.values() if each.formula is type(formula))
    kind = preset.kind(formula.settings)
    kind.check(game)
    before = ratings_from(formula, values)
    past = Past(FOREVER, lambda moment: before, lambda moment: Total())
    return formula.rate(columns_of(kind, [game]), before.copy(), past, compiled=False)


def changes(formula, values, seats, outcome="", **details):
    after = rate(formula, values, seats, outcome, **details).rating
    return after - ratings_from(formula, values).rating
