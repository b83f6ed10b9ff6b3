"""The filters and tags that every template has, so that all pages write a thing alike."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cache, lru_cache
from secrets import token_urlsafe
from typing import Any
from urllib.parse import urlencode

from django import template
from django.conf import settings
from django.core.paginator import Page
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext as _, ngettext, pgettext
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from core import words
from core.addresses import address_of
from core.dates import days_in_words, written
from core.once import TOKEN
from core.stock_phrases import translated
from desk.honours.places import HONOURED_PLACES
from ladder.events.base import plain
from ladder.kinds.base import Kind
from ladder.kinds.columns import Result
from ladder.kinds.drafts import SeatDraft
from ladder.kinds.placings import PLACE
from ladder.kinds.points import POINTS
from ladder.kinds.two_sides import BRILLIANCY, SCORE, shown_scores
from ladder.models import BaseTournament, Ladder, Season, Seat
from ladder.ratings.changes import GameLine
from ladder.ratings.rivalries import Rivalry
from laureate.web.pages.caching import kept_text
from tournaments.models import Tournament

register = template.Library()
for function in (words.percent, words.per_cent, words.figure, words.counted, words.ordinal):
    register.filter(function)
register.filter(words.uncapitalised)
register.filter(translated)

# The macros of templates/fragments.html.
FILTERS = """
    avatar ai_badge person coloured rating status record record_heading places form chip sparkline
    team table_entrant game_badge
"""
TAGS = """
    bracket_cards season_rows season_links season_finishes podium
    medal table_rows division_rows once_token recent_meetings
    rival_lines histogram bar_rows seat_factor_rows
"""

DECIDED = (Result.WIN, Result.DRAW, Result.LOSS)
RESULTS = {"side1": "1–0", "side2": "0–1", "draw": "½–½"}
RECENT_MEETINGS = 10


def spark_points(values: Sequence[float]) -> str:
    high = max(values)
    scale = 99 / (high - min(values) or 1)
    return " ".join([f"{x},{int((high - y) * scale)}" for x, y in enumerate(values)])


def letters(results: Sequence[int], kind: Kind) -> Markup:
    known = _letters(type(kind), get_language())
    return Markup("".join([known[result] for result in results]))


@lru_cache
def _letters(kind: type[Kind], language: str) -> dict[int, str]:
    return {result: load_macros().letter(result, kind) for result in kind.result_words}


@cache
def load_macros() -> Any:
    environment = Environment(
        loader=FileSystemLoader(settings.ASSETS_DIR / "templates"), autoescape=True
    )
    helpers = (spark_points, letters, token_urlsafe, halves, scoreline, written, words.percent)
    names = {
        "_": _,
        "url": address_of,
        "Kind": Kind,
        "counted": words.counted,
        "ngettext": ngettext,
        "pgettext": pgettext,
        "ordinal": words.ordinal,
        "DECIDED": DECIDED,
        "TOKEN": TOKEN,
        "HONOURED_PLACES": HONOURED_PLACES,
    }
    environment.globals |= names | {helper.__name__: helper for helper in helpers}
    return environment.get_template("fragments.html").module


def fragment(name: str, *values: Any) -> SafeString:
    return SafeString(getattr(load_macros(), name)(*values))


def _as_filter(name: str) -> Callable[..., SafeString]:
    return lambda value, argument=None: fragment(name, value, *filter(None, [argument]))


def _as_tag(name: str) -> Callable[..., SafeString]:
    return lambda *values: fragment(name, *values)


for name in FILTERS.split():
    register.filter(name, _as_filter(name))
for name in TAGS.split():
    register.simple_tag(_as_tag(name), name=name)


@register.simple_tag(takes_context=True)
def pager(context: Any, page: Page[Any], anchor: str = "", in_form: bool = False) -> str:
    """`anchor` is where to land. With `in_form`, turning sends the form along."""

    def address(number: int) -> str:
        return f"?{urlencode(dict(query) | {'page': number}, doseq=True)}{anchor}"

    def draw() -> SafeString:
        before = page.has_previous() and address(page.number - 1)
        after = page.has_next() and address(page.number + 1)
        return fragment("pager", page, before, after, in_form)

    if not (page and page.has_other_pages()):
        return ""
    query, pages = list(context.request.GET.lists()), page.paginator.num_pages
    key = ("pager", str(query), anchor, in_form, get_language())
    return kept_text(key, (page.number, pages), draw)


@register.filter("written")
def written_if_any(value: date | None, shape: str = "day") -> str:
    return written(value, shape) if value else ""


@register.filter
def shown(rating: float, ladder: Ladder) -> str:
    return ladder.show(rating)


@register.filter
def share(fraction: float | None, decimals: int = 1) -> str:
    """A measured share in per cent. Unlike a chance, it can be all or nothing."""
    return (
        "–" if fraction is None else words.per_cent(words.figure(100 * fraction, f".{decimals}f"))
    )


@register.filter
def by_place(seats: list[tuple[Seat, Any]]) -> list[tuple[Seat, Any]]:
    return sorted(seats, key=lambda pair: pair[0].place or 0)


@register.filter
def halves(points: float, decimals: int = 0) -> str:
    if decimals:
        return words.figure(points, f".{decimals}f")
    whole, half = divmod(round(2 * points), 2)
    return f"{whole or ''}½" if half else str(whole)


@register.filter
def worths(kind: Kind) -> str:
    """What each result scores, in the kind's own words."""
    wording = kind.result_words
    return ", ".join(f"{_(wording[result][1])} {halves(POINTS[result])}" for result in DECIDED)


def scoreline(line: GameLine) -> str:
    """A two-player game's scores, or else its points."""
    scores = [seat.score for seat, _change in line.seats if seat.score is not None]
    if len(scores) == 2:
        return shown_scores(scores)
    return "0–0" if line.game.neither_came else RESULTS[line.game.outcome]


@register.filter
def match_length(length: int, ladder: Ladder) -> str:
    return ladder.kind.match_rules.in_words(length)


@register.filter
def round_name(number: int, tournament: BaseTournament) -> str:
    """Such as “Round 2” or “Semi-final”."""
    own = tournament if isinstance(tournament, Tournament) else tournament.tournament
    return own.round_name(number)


@register.filter
def dates(held: BaseTournament | Season) -> str:
    if isinstance(held, Season):
        return days_in_words(held.first_day, held.last_day)
    return days_in_words(held.starts_on, held.ends_on)


@register.inclusion_tag("ladder/rivalry_card.html")
def rivalry_card(rivalry: Rivalry) -> dict[str, Any]:
    """The card, seen from `rivalry.player`. It needs css/almanac.css."""
    winners = {Result.WIN: rivalry.player, Result.LOSS: rivalry.opponent}
    leader, streak = rivalry.streak
    chance = rivalry.win_chance
    basis = _("Ratings: %s") if chance is None else _("Ratings and odds: %s")
    return {
        "rivalry": rivalry,
        "basis": basis % rivalry.ladder if rivalry.ladder else "",
        "recent": [
            (result, winners.get(result)) for result in rivalry.results[-RECENT_MEETINGS:].tolist()
        ],
        "leader": leader if streak > 1 else None,
        "streak": streak,
        "chances": None if chance is None else (chance, 1 - chance),
    }


@register.filter
def facts(seat: Seat | SeatDraft, kind: Kind) -> list[str]:
    """A seat's fields in words, except those that pages have words of their own for."""
    found = []
    for field in kind.typed(kind.seat_fields):
        value, label = getattr(seat, field.name), words.uncapitalised(_(field.label))
        if value and field not in (kind.part, PLACE, SCORE, BRILLIANCY):
            text = words.counted(value) if field.type is int else plain(value)
            text = _(field.choices[value]) if field.choices else text
            found.append(label if field.type is bool else f"{label} {text}")
    return found
