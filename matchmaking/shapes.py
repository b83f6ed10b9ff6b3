"""How many players the queue puts in a game."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count

from ladder.kinds.queue_settings import LARGEST_QUEUED_TEAM, MOST_QUEUED_SIDES
from ladder.models import Ladder, Seat

RECENT_GAMES = 50


class Shape(NamedTuple):
    sides: int
    team_size: int

    @property
    def seats(self) -> int:
        return self.sides * self.team_size

    @property
    def most_couples(self) -> int:
        """Friends share a team, or without teams a table."""
        return self.sides * (self.team_size // 2) if self.team_size > 1 else self.sides // 2


def shape_of(ladder: Ladder) -> Shape:
    if ladder.kind.two_player:
        return Shape(2, 1)
    usual, settings = _usual_shape(ladder), ladder.settings
    sides = min(max(settings.get("queue_sides") or usual.sides, 2), MOST_QUEUED_SIDES)
    return Shape(sides, min(settings["queue_team_size"] or usual.team_size, LARGEST_QUEUED_TEAM))


def _usual_shape(ladder: Ladder) -> Shape:
    """That of most of the latest games whose sides were of one size."""
    latest = ladder.games.counted().order_by("-played_at", "-sequence").values("pk")[:RECENT_GAMES]
    sides = Seat.objects.filter(game__in=latest).order_by("-game", "side")
    sizes: dict[int, list[int]] = {}
    for game, _side, size in sides.values_list("game", "side").annotate(Count("pk")):
        sizes.setdefault(game, []).append(size)
    shapes = Counter(Shape(len(each), each[0]) for each in sizes.values() if len(set(each)) == 1)
    if shapes:
        return shapes.most_common(1)[0][0]
    kind = ladder.kind
    return Shape(kind.usual_table, 1) if kind.usual_table else Shape(2, kind.teams[0].usual_size)
