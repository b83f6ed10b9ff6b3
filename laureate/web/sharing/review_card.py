"""A season in review as a picture, for link previews. The page takes its words from here too."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from django.urls import reverse
from django.utils.translation import gettext as _, ngettext

from core.words import counted, ordinal
from desk.honours.places import HONOURED_PLACES
from ladder.kinds.columns import Result
from ladder.models import Season
from ladder.ratings.reviews import Review
from laureate.web.sharing import card as rivalry
from laureate.web.sharing.canvas import Canvas, fitted
from laureate.web.sharing.card import COLOURS, INNER_WIDTH, MARGIN, MIDDLE, Corner, draw_words
from laureate.web.sharing.typefaces import SERIF

GREEN, GOLD = COLOURS[Result.WIN], COLOURS[Result.LOSS]
MOST_POINTS = 120  # Of the curve.
CURVE_LEFT, CURVE_TOP, CURVE_HEIGHT = 500, 250, 130


class Highlight(NamedTuple):
    label: str
    figure: str
    detail: str
    url: str


@dataclass(frozen=True)
class ReviewCard:
    """All that is drawn, so equal cards are equal pictures."""

    heading: str
    corner: Corner
    verdict: str
    is_honour: bool
    curve: tuple[float, ...]
    highlights: tuple[Highlight, ...]
    source: str

    @classmethod
    def of(cls, review: Review, club: str) -> Self:
        season, finish, curve = review.season, review.finish, review.curve
        heading = _("%s in review") if season.has_ended else _("%s so far")
        shown = np.linspace(0, len(curve) - 1, min(len(curve), MOST_POINTS)).round().astype(int)
        return cls(
            heading=heading % season,
            corner=Corner.of(review.player, _record(review)),
            verdict=_verdict(review),
            is_honour=season.has_ended and 0 < (finish.place or 0) <= HONOURED_PLACES,
            curve=tuple(curve[i] for i in shown),
            highlights=_highlights(review),
            source=f"{club} · {season.ladder}",
        )


def _record(review: Review) -> str:
    kind, finish = review.season.ladder.kind, review.finish
    record = kind.record_in_words(finish.wins, finish.draws, finish.losses)
    if kind.has_places:  # “5 of 11” counts the games already, but does not say what the 5 are.
        return f"{kind.record_heading}: {record}"
    games = ngettext("%s game", "%s games", finish.games) % counted(finish.games)
    return f"{games} · {record}"


def _verdict(review: Review) -> str:
    finish = review.finish
    if finish.place is None:
        return _("Too few games for a rank")
    if finish.place == 1 and review.season.has_ended:
        return _("Champion")
    words = {"place": ordinal(finish.place), "players": counted(finish.ranked_count)}
    return _("%(place)s of %(players)s") % words


def _highlights(review: Review) -> tuple[Highlight, ...]:
    season, own, (start, *_between, end) = review.season, review.player.slug, review.curve
    ladder, win, rival = season.ladder, review.best_win, review.closest_rival
    ends = {"start": ladder.show(start), "end": ladder.show(end)}
    climb = ladder.show_change(start, end)
    label = _("Climb") if end >= start else _("Change")
    table = f"{season.get_absolute_url()}&player={own}#followed"
    found = [Highlight(label, climb, _("from %(start)s to %(end)s") % ends, table)]
    if season.ranked_by == Season.RankedBy.POINTS:
        each = _("%s per game") % season.show_score(review.finish.score / review.finish.games)
        found.insert(0, Highlight(_("Points"), review.finish.shown_score, each, table))
    if win:
        rated, game = _("rated %s") % ladder.show(win.rating), reverse("game", args=[win.game])
        found.append(Highlight(_("Best win"), str(win.opponent), rated, game))
    if rival:
        with_draws = _("won %(wins)d, drawn %(draws)d, lost %(losses)d")
        score = (with_draws if rival.draws else _("won %(wins)d, lost %(losses)d")) % vars(rival)
        url = reverse("rivalry", args=[own, rival.opponent.slug], query={"ladder": ladder.slug})
        found.append(Highlight(_("Closest rival"), str(rival.opponent), score, url))
    return tuple(found)


@lru_cache(maxsize=32)
def draw(card: ReviewCard) -> bytes:
    canvas = Canvas(rivalry.WIDTH, rivalry.HEIGHT, rivalry.PAPER)
    draw_words(canvas, MIDDLE, 82, card.heading.upper(), INNER_WIDTH)
    rivalry.draw_corner(canvas, MARGIN + rivalry.CORNER_WIDTH / 2, card.corner)

    width = rivalry.WIDTH - MARGIN - CURVE_LEFT
    [verdict], size = fitted(card.verdict, SERIF, range(96, 39, -8), width)
    colour = GOLD if card.is_honour else rivalry.INK
    canvas.text(CURVE_LEFT + width / 2, 210, verdict, SERIF, size, colour)
    high = max(card.curve)
    drops = (high - np.array(card.curve)) / (high - min(card.curve) or 1)
    xs = np.linspace(CURVE_LEFT, CURVE_LEFT + width, len(drops))
    canvas.line(zip(xs, CURVE_TOP + CURVE_HEIGHT * drops, strict=True), 5, GREEN)

    room = INNER_WIDTH / len(card.highlights)
    for number, highlight in enumerate(card.highlights):
        x = MARGIN + room * (number + 0.5)
        [figure], size = fitted(highlight.figure, SERIF, range(40, 23, -4), room - 24)
        draw_words(canvas, x, 458, highlight.label, room - 24)
        canvas.text(x, 502, figure, SERIF, size, rivalry.INK)
        draw_words(canvas, x, 538, highlight.detail, room - 24)
    draw_words(canvas, MIDDLE, 598, card.source, INNER_WIDTH, face=SERIF)
    return canvas.png()
