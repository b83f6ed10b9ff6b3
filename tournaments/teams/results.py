"""The results of fixed teams, with one seat for each side, so that they read like duels."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from core.arrays import Ints
from tournaments.results import Results
from tournaments.teams import captain_of


def by_team(results: Results, entered: Mapping[int, int]) -> tuple[Results, dict[int, int]]:
    """Each side's seat is its captain's, and has the mean of its players' ratings.

    `entered` gives each member's captain. So does what is returned, which also has the teams that
    nobody entered: a side of strangers is a team from its first game on.
    """
    _, leaders, sides = np.unique(
        _position(results) * 4 + results.side, return_index=True, return_inverse=True
    )
    sizes = np.bincount(sides)
    lineups = np.split(results.player[np.argsort(sides, kind="stable")], sizes.cumsum())[:-1]
    captains, standing_for = dict(entered), []
    for lineup in (lineup.tolist() for lineup in lineups):
        if (captain := captain_of(lineup, captains)) is None:
            captains |= dict.fromkeys(lineup, captain := lineup[0])
        standing_for.append(captain)
    columns = {field.name: getattr(results, field.name) for field in fields(results)}
    kept: dict[str, Any] = {
        name: v[leaders] for name, v in columns.items() if isinstance(v, np.ndarray)
    }
    kept["player"] = np.array(standing_for, np.int64)
    for name in ("before", "after"):
        kept[name] = np.bincount(sides, columns[name]) / sizes
    return replace(results, **kept), captains


def _position(results: Results) -> Ints:
    """For each seat, its game's number in rating order."""
    return np.cumsum(np.diff(results.game, prepend=0) != 0)
