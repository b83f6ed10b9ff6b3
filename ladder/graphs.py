"""Rating curves: one player's with its band and tiers, or two rivals' together."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from django.utils import timezone

from ladder.figures import CARD, GOLD, LAUREL, TINT, as_text, figure
from ladder.models import Ladder
from ladder.replay.histories import Packed
from ladder.replay.storage import load_histories
from ladder.systems.table import DAY, NEVER, Ints, from_micros
from players.models import Player

MOST_POINTS = 500
TIME_AXIS = {"type": "date", "showgrid": False, "tickangle": 0}
FEW_POINTS = 40  # Up to here, each game gets a dot.


def _rated(entries: Packed, days: int | None = None) -> Packed:
    """The player's rated games: all, or those within `days` of their latest."""
    rated = np.flatnonzero(entries["rated"])
    times = entries["at"][rated]
    return entries.take(rated[times >= (times[-1] - days * DAY if days and len(times) else NEVER)])


def _thinned(entries: Packed) -> Ints:
    """Which entries to draw: all of a short history, and the highs and lows of a long one."""
    if len(entries) <= MOST_POINTS:
        return np.arange(len(entries))
    width = -(-len(entries) // (MOST_POINTS // 2))
    stretches = np.pad(entries["rating"], (0, -len(entries) % width), "edge").reshape(-1, width)
    starts = np.arange(len(stretches)) * width
    extremes = [starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1)]
    return np.unique(np.concatenate([*extremes, [0, len(entries) - 1]]))


def _points(ladder: Ladder, entries: Packed) -> dict[str, Any]:
    zone = timezone.get_current_timezone()
    times = [from_micros(at).astimezone(zone).isoformat(" ")[:19] for at in entries["at"].tolist()]
    return {
        "type": "scatter",
        "x": np.array(times),
        "y": entries["rating"].copy(),
        "customdata": entries["game"].copy(),
        "xhoverformat": "%-d %b %Y",
        "yhoverformat": f".{ladder.settings['decimals']}f",
        "hovertemplate": "<b>%{y}</b> on %{x}<extra></extra>",
    }


def _curve(ladder: Ladder, entries: Packed, colour: str, **style: Any) -> dict[str, Any]:
    return _points(ladder, entries) | {
        "mode": "lines+markers" if len(entries) <= FEW_POINTS else "lines",
        "line": {"color": colour, "width": 2, **style},
    }


def rating_graph(ladder: Ladder, career: Packed, days: int | None, marks: Mapping[int, str]) -> Any:
    """`marks` names the tournaments that ended with these games, by game id."""
    entries = _rated(career, days)
    marked = entries[np.isin(entries["game"], list(marks))]
    drawn = entries[_thinned(entries)]
    curve = _curve(ladder, drawn, LAUREL)
    low, high = drawn["rating"] - drawn["deviation"], drawn["rating"] + drawn["deviation"]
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
        "text": [as_text(marks[game]) for game in marked["game"].tolist()],
        "hovertemplate": "%{text}<br><b>%{y}</b> on %{x}<extra></extra>",
    }
    return figure(
        [*(band if ladder.system.has_deviation else []), curve, diamonds],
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
        entries = _rated(load_histories(ladder, [who.pk]).entries)
        curves.append(
            _curve(ladder, entries[_thinned(entries)], colour, dash=dash) | {"name": as_text(who)}
        )
    return figure(
        curves,
        showlegend=True,
        xaxis=TIME_AXIS,
        yaxis={"tickformat": "~f"},
    )
