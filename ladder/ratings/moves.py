"""Who moved, and by how much: `Change.moves` made ready for a page."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from ladder.models import Ladder
from players.models import Player

MOVES_IN_VIEW = 12


@dataclass
class Move:
    player: Player
    before: str
    after: str
    change: str
    direction: str  # "up", "down", or nothing if the ratings look the same.
    is_merged: bool


@dataclass
class LadderMoves:
    ladder: Ladder
    count: int
    largest: list[Move]
    unlisted: int
    is_shared: bool  # With other changes that the same replay took in.

    @property
    def leading(self) -> list[Move]:
        return self.largest[:MOVES_IN_VIEW]

    @property
    def folded(self) -> list[Move]:
        return self.largest[MOVES_IN_VIEW:]


def moves_by_ladder(
    moves: dict[str, Any],
    *,
    newcomers: Iterable[tuple[int, str]] = (),
    merged: Collection[int] = (),
) -> list[LadderMoves]:
    """`newcomers` are players who have no row, and `merged` those who leave with this change."""
    ids = {row[0] for moved in moves.values() for row in moved["largest"]}
    players = Player.objects.in_bulk(ids) | {pk: Player(name=name) for pk, name in newcomers}

    def move(ladder: Ladder, player_id: int, before: float, after: float) -> Move:
        shift = ladder.rounded(after) - ladder.rounded(before)
        return Move(
            players[player_id],
            ladder.show(before),
            ladder.show(after),
            ladder.show_change(before, after),
            "up" if shift > 0 else "down" if shift else "",
            player_id in merged,
        )

    def on(ladder: Ladder, moved: dict[str, Any]) -> LadderMoves:
        listed = [move(ladder, *row) for row in moved["largest"] if row[0] in players]
        unlisted = moved["count"] - len(moved["largest"])
        return LadderMoves(ladder, moved["count"], listed, unlisted, moved.get("is_shared", False))

    return [on(ladder, moves[str(ladder.pk)]) for ladder in Ladder.objects.filter(pk__in=moves)]
