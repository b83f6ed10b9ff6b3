"""Rating curves: one player's with its band and tiers, or two rivals' together."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from django.utils import timezone

from core.arrays import Ints, from_micros
from ladder.models import Ladder
from ladder.ratings.careers import Career, Curve
from ladder.scopes import Scope
from laureate.web.figures import CARD, GOLD, LAUREL, TINT, as_text, figure
from players.models import Player

MOST_POINTS = 500
TIME_AXIS = {"type": "date", "showgrid": False, "tickangle": 0}
FEW_POINTS = 40  # Up to here, each game gets a dot.


def _thinned(points: Curve) -> Ints:
    """Which points to draw: all of a short history, and the highs and lows of a long one."""
    if len(points.at) <= MOST_POINTS:
        return np.arange(len(points.at))
    width = -(-len(points.at) // (MOST_POINTS // 2))
    stretches = np.pad(points.rating, (0, -len(points.at) % width), "edge").reshape(-1, width)
    starts = np.arange(len(stretches)) * width
    extremes = [starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1)]
    return np.unique(np.concatenate([*extremes, [0, len(points.at) - 1]]))


def _points(ladder: Ladder, points: Curve) -> dict[str, Any]:
    zone = timezone.get_current_timezone()
    times = [from_micros(at).astimezone(zone).isoformat(" ")[:19] for at in points.at.tolist()]
    return {
        "type": "scatter",
        "x": np.array(times),
        "y": points.rating,
        "customdata": points.game,
        "xhoverformat": "%-d %b %Y",
        "yhoverformat": f".{ladder.settings['decimals']}f",
        "hovertemplate": "<b>%{y}</b> on %{x}<extra></extra>",
    }


def _curve(ladder: Ladder, points: Curve, colour: str, **style: Any) -> dict[str, Any]:
    return _points(ladder, points) | {
        "mode": "lines+markers" if len(points.at) <= FEW_POINTS else "lines",
        "line": {"color": colour, "width": 2, **style},
    }


def rating_graph(ladder: Ladder, points: Curve, marks: Mapping[int, str]) -> Any:
    """`marks` names the tournaments that ended with these games, by game id."""
    marked = points.take(np.flatnonzero(np.isin(points.game, list(marks))))
    drawn = points.take(_thinned(points))
    curve = _curve(ladder, drawn, LAUREL)
    low, high = drawn.rating - drawn.deviation, drawn.rating + drawn.deviation
    edge = {
        "type": "scatter",
        "x": curve["x"],
        "mode": "lines",
        "line": {"width": 0},
        "hoverinfo": "skip",
    }
    band = [edge | {"y": low}, edge | {"y": high, "fill": "tonexty", "fillcolor": TINT}]
    diamonds = _points(ladder, marked) | {
        "mode": "markers",
        "marker": {
            "symbol": "diamond",
            "size": 11,
            "color": GOLD,
            "line": {"color": CARD, "width": 1},
        },
        "text": [as_text(marks[game]) for game in marked.game.tolist()],
        "hovertemplate": "%{text}<br><b>%{y}</b> on %{x}<extra></extra>",
    }
    return figure(
        [*(band if ladder.formula.has_deviation else []), curve, diamonds],
        xaxis=TIME_AXIS,
        **_tier_lines(ladder, low, high),
    )


def _tier_lines(ladder: Ladder, lows: Any, highs: Any) -> dict[str, Any]:
    """Grid lines where tiers start, and each tier's name in the right margin."""
    low, high = float(lows.min(initial=np.inf)), float(highs.max(initial=-np.inf))
    floors = [tier.floor for tier in ladder.tiers if low < tier.floor < high]
    if not floors:
        return {"yaxis": {"tickformat": "~f"}}
    stretches = [
        (lower, upper)
        for lower, upper in pairwise([low, *floors, high])
        if upper - lower > (high - low) / 16
    ]
    middles = [(lower + upper) / 2 for lower, upper in stretches]
    names = {middle: as_text(tier.name) for middle in middles if (tier := ladder.tier_at(middle))}
    label = {"xref": "paper", "x": 1, "xanchor": "left", "xshift": 4, "showarrow": False}
    return {
        "yaxis": {"tickvals": floors, "tickformat": "~f"},
        "annotations": [label | {"y": middle, "text": name} for middle, name in names.items()],
        "margin": {"l": 4, "r": 76, "t": 8, "b": 4},
    }


def rivalry_graph(ladder: Ladder, player: Player, opponent: Player) -> Any:
    curves = []
    for who, colour, dash in ((player, LAUREL, "solid"), (opponent, GOLD, "dot")):
        points = Career(Scope(ladder), who).curve()
        curves.append(
            _curve(ladder, points.take(_thinned(points)), colour, dash=dash)
            | {"name": as_text(who)}
        )
    return figure(
        curves,
        showlegend=True,
        xaxis=TIME_AXIS,
        yaxis={"tickformat": "~f"},
    )
