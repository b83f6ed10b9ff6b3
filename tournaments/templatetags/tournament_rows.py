"""What a tournament's page repeats most. As templates, these would take most of its time."""

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from ladder.game_lines import GameLine
from ladder.models import Seat
from ladder.rating_changes import RatingChange
from ladder.templatetags.ratings import coloured
from players.models import Player
from players.templatetags.people import ai_badge, person
from tournaments.tables import Row, Table
from tournaments.templatetags.scoring import halves, scoreline

register = template.Library()


@register.simple_tag
def table_rows(table: Table, rows: list[Row], own: Player | None) -> SafeString:
    """The table's body. A phone has room for the first tie-break only."""
    withdrew = f' <span class="badge grey">{escape(_("Withdrew"))}</span>'
    html = []
    for row in rows:
        marked = ' class="marked"' if row.player == own else ""
        tie_breaks = "".join(
            f'<td class="number soft{" wide-only" if place else ""}">{value}</td>'
            for place, value in enumerate(row.shown_tie_breaks)
        )
        byes = f'<td class="number soft wide-only">{row.byes or ""}</td>'
        rating = "" if row.rating_after is None else table.ladder.show(row.rating_after)
        html.append(
            f'<tr{marked}><td class="number place{" top" * (row.place == 1)}">{row.place}</td>'
            f'<th scope="row">{person(row.player)}{withdrew if row.is_withdrawn else ""}</th>'
            f'<td class="number"><b>{halves(row.points)}</b></td>{tie_breaks}'
            f'<td class="number soft wide-only">{row.won}–{row.drawn}–{row.lost}</td>'
            f"{byes if table.counted_byes else ''}"
            f'<td class="number roomy-only">{rating}</td>'
            f'<td class="number">{coloured(row.shown_change)}</td></tr>'
        )
    return mark_safe("".join(html))


@register.filter
def meeting(line: GameLine) -> SafeString:
    """A two-player game's players, either side of its score."""

    def side(seat: Seat, change: RatingChange | None) -> str:
        won = " won" if line.game.outcome == f"side{seat.side}" else ""
        moved = f" <small>{coloured(change)}</small>" if change and change.rated else ""
        return (
            f'<span class="side{seat.side}{won}">'
            f'<a class="plain" href="{seat.player.get_absolute_url()}">{escape(seat)}</a>'
            f"{ai_badge(seat.player)}{moved}</span>"
        )

    one, other = (side(*seat) for seat in line.seats)
    score = f'<a class="scoreline" href="{line.game.get_absolute_url()}">{scoreline(line)}</a>'
    return mark_safe(f"{one} {score} {other}")
