"""Rating curves, and the look that all Plotly figures share. static/js/graphs.js draws them."""

from collections.abc import Mapping
from html import escape
from itertools import pairwise
from typing import Any

import numpy as np
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import pgettext

from core.arrays import DAY, Ints, from_micros
from ladder.models import Ladder
from ladder.ratings.careers import Career, Curve
from ladder.scopes import Scope
from players.models import Player

# The stylesheet's tokens, which the browser fills in for its theme.
LAUREL, TINT, GOLD = "var(--laurel)", "var(--tint)", "var(--gold)"
INK, SOFT, LINE, CARD = "var(--ink)", "var(--soft)", "var(--line)", "var(--card)"

AXIS = {"fixedrange": True, "zeroline": False, "automargin": True, "gridcolor": LINE}
LAYOUT = {
    "template": {},
    "font": {"family": "Inter, sans-serif", "size": 12, "color": SOFT},
    "paper_bgcolor": CARD,
    "plot_bgcolor": CARD,
    "margin": {"l": 4, "r": 8, "t": 8, "b": 4},
    "showlegend": False,
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    "hovermode": "closest",
    "hoverlabel": {"bgcolor": CARD, "bordercolor": LINE, "font": {"color": INK}},
    "dragmode": False,
}

MOST_POINTS = 500
TIME_AXIS = {"type": "date", "showgrid": False, "tickangle": 0}
SHORT_SPAN = 7 * DAY  # Within less, Plotly would label hours, or even fractions of a second.
LETTER_WIDTH, MOST_LETTERS = 8, 16  # Pixels in a margin, and how much of a phone it may take.
FEW_POINTS = 40  # Up to here, each game gets a dot.


def as_text(text: object) -> str:
    """Users' text for a figure, where it would otherwise be read as markup or as a colour."""
    return escape(str(text), quote=False).replace("(", "&#40;").replace("%", "&#37;")


def figure(traces: list[dict[str, Any]], **layout: Any) -> dict[str, Any]:
    """`xaxis` and `yaxis` add to the shared axis style.

    Plotly's `Figure` would keep 16 MB of validators in each process, so only tests use those.
    """
    axes = {name: AXIS | layout.pop(name, {}) for name in ("xaxis", "yaxis")}
    return {"data": traces, "layout": LAYOUT | axes | layout}


def figure_response(built: dict[str, Any]) -> HttpResponse:
    from plotly.io.json import to_json_plotly  # Pages that have no graph are spared the import.

    return HttpResponse(to_json_plotly(built), content_type="application/json")


def _thinned(points: Curve) -> Ints:
    """Which points to draw: all of a short history, and the highs and lows of a long one."""
    if len(points.at) <= MOST_POINTS:
        return np.arange(len(points.at))
    width = -(-len(points.at) // (MOST_POINTS // 2))
    stretches = np.pad(points.rating, (0, -len(points.at) % width), "edge").reshape(-1, width)
    starts = np.arange(len(stretches)) * width
    extremes = [starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1)]
    return np.unique(np.concatenate([*extremes, [0, len(points.at) - 1]]))


def _day_pattern() -> str:
    # Translators: a pattern for d3-time-format. xgettext:no-python-format
    return pgettext("date pattern in graphs", "%-d %b %Y")


def _local(times: Ints) -> list[str]:
    zone = timezone.get_current_timezone()
    return [from_micros(at).astimezone(zone).isoformat(" ")[:19] for at in times.tolist()]


def _time_axis(times: Ints) -> dict[str, Any]:
    """A short history has only its first and its last day labelled."""
    if not len(times) or np.ptp(times) >= SHORT_SPAN:
        return TIME_AXIS
    first, last = _local(np.array([times.min(), times.max()]))
    ticks = [first] if first[:10] == last[:10] else [first, last]
    margin = np.ptp(times) // 5 or DAY  # Room for half a label.
    ends = _local(np.array([times.min() - margin, times.max() + margin + 1_000_000]))
    return TIME_AXIS | {"tickvals": ticks, "tickformat": _day_pattern(), "range": ends}


def _points(ladder: Ladder, points: Curve) -> dict[str, Any]:
    return {
        "type": "scatter",
        "x": np.array(_local(points.at)),
        "y": points.rating,
        "customdata": points.game,
        "xhoverformat": _day_pattern(),
        "yhoverformat": f".{ladder.settings['decimals']}f",
        "hovertemplate": "<b>%{y}</b> · %{x}<extra></extra>",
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
        "hovertemplate": "%{text}<br><b>%{y}</b> · %{x}<extra></extra>",
    }
    return figure(
        [*(band if ladder.formula.has_deviation else []), curve, diamonds],
        xaxis=_time_axis(points.at),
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
    names = {middle: as_text(tier.label) for middle in middles if (tier := ladder.tier_at(middle))}
    longest = min(max(map(len, names.values()), default=0), MOST_LETTERS)
    label = {"xref": "paper", "x": 1, "xanchor": "left", "xshift": 4, "showarrow": False}
    return {
        "yaxis": {"tickvals": floors, "tickformat": "~f"},
        "annotations": [label | {"y": middle, "text": name} for middle, name in names.items()],
        "margin": {"l": 4, "r": max(76, LETTER_WIDTH * longest), "t": 8, "b": 4},
    }


def rivalry_graph(ladder: Ladder, player: Player, opponent: Player) -> Any:
    curves, times = [], []
    for who, colour, dash in ((player, LAUREL, "solid"), (opponent, GOLD, "dot")):
        points = Career(Scope(ladder), who).curve()
        times.append(points.at)
        curves.append(
            _curve(ladder, points.take(_thinned(points)), colour, dash=dash)
            | {"name": as_text(who)}
        )
    axis = _time_axis(np.concatenate(times))
    return figure(curves, showlegend=True, xaxis=axis, yaxis={"tickformat": "~f"})
