"""Rows and cards. A game changes few, so each is drawn again only if what it is made of has."""

from collections.abc import Callable, Hashable
from dataclasses import fields
from functools import cache, partial
from operator import attrgetter
from typing import Any

from django import template
from django.db.models import Model
from django.template.base import NodeList, Parser, Token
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

SEAT_BYTES = 1500  # Of what a row is made of. A game may have hundreds of seats.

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


def _made_of(value: object) -> object:
    if isinstance(value, list | tuple):
        return list(map(_made_of, value))
    return _stored(value) if isinstance(value, Model) else value


class KeptNode(template.Node):
    def __init__(self, names: list[str], nodelist: NodeList) -> None:
        self.names, self.nodelist = names, nodelist

    def render(self, context: Any) -> str:
        seen = {name: context.get(name) for name in self.names}
        reader = get_language(), timezone.get_current_timezone()
        return kept_text(
            (self, context.request.get_full_path(), *reader),
            _made_of([*seen.values()]),
            lambda: self.nodelist.render(context.new(seen)),
        )


@register.tag
def kept(parser: Parser, token: Token) -> KeptNode:
    """Its block sees only the variables that it names, and must follow none of their relations."""
    _tag, *names = token.split_contents()
    nodelist = parser.parse(["endkept"])
    parser.delete_first_token()
    return KeptNode(names, nodelist)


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


def _kept_line(key: tuple[Hashable, ...], line: GameLine, draw: Callable[[], str]) -> str:
    game = line.game
    made_of = (
        _rules_of(game.ladder),
        _stored(game, game.tournament),
        [_stored(seat, seat.player, seat.name) for seat in game.lineup],
        {pk: (own.before, own.after, own.result, own.rated) for pk, own in line.changes.items()},
        (line.result, line.pair[1].pk) if isinstance(line, Meeting) else None,
    )
    return kept_text((*key, game.pk), made_of, draw, more_bytes=SEAT_BYTES * len(game.lineup))


@register.simple_tag
def game_rows(lines: list[GameLine], following: Player | None, several: bool) -> SafeString:
    reader = get_language(), timezone.get_current_timezone()

    def drawn(line: GameLine) -> str:
        is_meeting = isinstance(line, Meeting)
        key = ("game row", following and following.pk, several, is_meeting, *reader)
        draw = partial(fragment, "game_row", line, following, several, is_meeting)
        return _kept_line(key, line, draw)

    return SafeString("".join(map(drawn, lines)))


@register.simple_tag
def latest_games(lines: list[GameLine]) -> SafeString:
    key = ("latest game", get_language())
    drawn = (_kept_line(key, line, partial(fragment, "latest_game", line)) for line in lines)
    return SafeString("".join(drawn))


@register.filter
def meeting(line: GameLine) -> str:
    return _kept_line(("meeting", get_language()), line, partial(fragment, "meeting", line))
