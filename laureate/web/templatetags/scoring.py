"""How points and results are written in a tournament."""

from django import template
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

from ladder.kinds.base import Kind
from ladder.kinds.columns import Result
from ladder.kinds.two_sides import shown_scores
from ladder.models import BaseTournament, Game
from ladder.ratings.changes import GameLine
from tournaments.results import POINTS

register = template.Library()

DECIDED = (Result.WIN, Result.DRAW, Result.LOSS)
RESULTS = {"side1": "1–0", "side2": "0–1", "draw": "½–½"}


@register.filter
def halves(points: float) -> str:
    whole, half = divmod(round(2 * points), 2)
    return f"{whole or ''}½" if half else str(whole)


@register.filter
def worths(kind: Kind) -> str:
    """What each result scores, in the kind's own words."""
    words = kind.result_words
    return ", ".join(f"{_(words[result][1])} {halves(POINTS[result])}" for result in DECIDED)


def scoreline(line: GameLine) -> str:
    """A two-player game's scores, or else its points."""
    scores = [seat.score for seat, _change in line.seats if seat.score is not None]
    if len(scores) == 2:
        return shown_scores(scores)
    game = line.game
    neither_came = game.unrated == Game.Unrated.FORFEIT and game.outcome == "draw"
    return "0–0" if neither_came else RESULTS[game.outcome]


@register.filter
def dates(tournament: BaseTournament) -> str:
    """The first and the last day, without repeating what they share."""
    first, last = tournament.starts_on, tournament.ends_on
    ending = format_date(last, "j M Y")
    if first == last:
        return ending
    if (first.year, first.month) == (last.year, last.month):
        return f"{first.day}–{ending}"
    return f"{format_date(first, 'j M' if first.year == last.year else 'j M Y')} – {ending}"
