"""Rows of tables. A game changes few, so each is drawn again only if what it is made of has."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache, partial
from operator import attrgetter
from typing import Any

from django import template
from django.db.models import Model
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from ladder.models import Ladder
from ladder.ratings.changes import GameLine
from ladder.ratings.leaderboards import LeaderboardRow
from ladder.ratings.rivalries import Meeting
from laureate.web.pages.caching import kept_text
from laureate.web.templatetags.fragments import fragment
from players.models import Player

register = template.Library()

_figures_of = attrgetter(
    *{field.name for field in fields(LeaderboardRow)} - {"ladder", "player", "deviation"}
)


@cache
def _columns_getter(model: type[Model]) -> Callable[[Model], tuple[Any, ...]]:
    return attrgetter(*(field.attname for field in model._meta.concrete_fields))


def _stored(*rows: Model | None) -> list[object]:
    """Models compare by their ids alone."""
    return [row and _columns_getter(type(row))(row) for row in rows]


def _rules_of(ladder: Ladder) -> object:
    """Without the columns that change with every game."""
    return ladder.slug, str(ladder), ladder.preset, ladder.settings


@register.simple_tag
def leaderboard_rows(rows: list[LeaderboardRow], marked: int | None) -> SafeString:
    ladder, language, rules = rows[0].ladder, get_language(), _rules_of(rows[0].ladder)

    def drawn(row: LeaderboardRow) -> str:
        is_marked = row.player.pk == marked
        deviation = row.deviation and round(row.deviation)  # It ages all the time.
        key = ("leaderboard row", ladder.pk, row.player.pk, is_marked, language)
        made_of = (rules, _stored(row.player), _figures_of(row), deviation)
        return kept_text(key, made_of, partial(fragment, "leaderboard_row", row, is_marked))

    return SafeString("".join(map(drawn, rows)))


def _line_made_of(line: GameLine) -> str:
    """As text, whose size the cache can count: a game may have hundreds of seats."""
    game = line.game
    values = (
        _rules_of(game.ladder),
        _stored(game, game.tournament),
        [_stored(seat, seat.player, seat.name) for seat in game.lineup],
        {pk: (own.before, own.after, own.result, own.rated) for pk, own in line.changes.items()},
        (line.result, line.pair[1].pk) if isinstance(line, Meeting) else None,
    )
    return repr(values)


@register.simple_tag
def game_rows(lines: list[GameLine], following: Player | None, several: bool) -> SafeString:
    reader = get_language(), timezone.get_current_timezone()

    def drawn(line: GameLine) -> str:
        is_meeting = isinstance(line, Meeting)
        key = ("game row", line.game.pk, following and following.pk, several, is_meeting, *reader)
        draw = partial(fragment, "game_row", line, following, several, is_meeting)
        return kept_text(key, _line_made_of(line), draw)

    return SafeString("".join(map(drawn, lines)))


@register.filter
def meeting(line: GameLine) -> str:
    key = ("meeting", line.game.pk, get_language())
    return kept_text(key, _line_made_of(line), partial(fragment, "meeting", line))
