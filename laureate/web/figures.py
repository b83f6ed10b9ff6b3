"""The look that all Plotly figures share. static/js/graphs.js draws them."""

from html import escape
from typing import Any

from django.http import HttpResponse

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


def as_text(text: object) -> str:
    """Users' text for a figure, where it would otherwise be read as markup or as a colour."""
    return escape(str(text), quote=False).replace("(", "&#40;").replace("%", "&#37;")


def figure(traces: list[dict[str, Any]], **layout: Any) -> Any:
    """A `plotly.graph_objects.Figure`. `xaxis` and `yaxis` add to the shared axis style."""
    from plotly.graph_objects import Figure  # Too slow to load for pages that have no graph.

    axes = {name: AXIS | layout.pop(name, {}) for name in ("xaxis", "yaxis")}
    return Figure(traces, LAYOUT | axes | layout)


def figure_response(built: Any) -> HttpResponse:
    return HttpResponse(built.to_json(validate=False), content_type="application/json")
