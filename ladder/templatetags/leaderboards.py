from django import template
from django.utils.safestring import SafeString, mark_safe

from ladder.standings import Row
from ladder.templatetags.ratings import coloured, form, places, rating, record, sparkline, status
from players.templatetags.people import person

register = template.Library()


@register.simple_tag
def leaderboard_rows(rows: list[Row], followed: Row | None) -> SafeString:
    """The table's body. As a template, its 450 cells would take most of the page's time."""
    ladder = rows[0].ladder
    system, followed_player = ladder.system, followed and followed.player
    html = []
    for row in rows:
        moved = row.rating != row.earlier_rating
        change = coloured(ladder.show_change(row.earlier_rating, row.rating)) if moved else ""
        marked = ' id="followed" class="marked"' if row.player == followed_player else ""
        html.append(
            f'<tr{marked}><td class="number rank">{row.rank or ""}</td>'
            f'<td class="moved">{places(row)}</td>'
            f'<th scope="row">{person(row.player, query=f"?ladder={ladder.slug}")}</th>'
            f'<td class="wide-only">{status(row)}</td>'
            f'<td class="number">{rating(row)}</td>'
            f'<td class="number wide-only">{change}</td>'
            f'<td class="roomy-only">{sparkline(row.trend)}</td>'
            f'<td class="wide-only">{form(row.form, system)}</td>'
            f'<td class="number roomy-only soft">{record(row)}</td></tr>'
        )
    return mark_safe("".join(html))
