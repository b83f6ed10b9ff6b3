"""Who moved, and by how much: `Change.moves` made ready for a page."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from core.words import signed
from ladder.models import Ladder
from players.models import Player

MOVES_IN_VIEW = 12
MOST_DECIMALS = 4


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
    leaders: list[tuple[str, str, str]]  # A season, and who is first in it before and after.

    @property
    def leading(self) -> list[Move]:
        return self.largest[:MOVES_IN_VIEW]

    @property
    def folded(self) -> list[Move]:
        return self.largest[MOVES_IN_VIEW:]


def _telling_decimals(ladder: Ladder, before: float, after: float) -> int:
    """The ladder's own, or more for a move that those would hide."""
    usual = int(ladder.settings["decimals"])
    enough = (n for n in range(usual, MOST_DECIMALS + 1) if round(before, n) != round(after, n))
    return next(enough, usual)


def moves_by_ladder(
    moves: dict[str, Any],
    *,
    newcomers: Iterable[tuple[int, str]] = (),
    merged: Collection[int] = (),
) -> list[LadderMoves]:
    """`newcomers` are players who have no row, and `merged` those who leave with this change."""
    ids = {row[0] for moved in moves.values() for row in moved["largest"]}
    for _season, before, after in (row for m in moves.values() for row in m.get("leaders", ())):
        ids.update(before, after)
    players = Player.objects.in_bulk(ids) | {pk: Player(name=name) for pk, name in newcomers}

    def move(ladder: Ladder, player_id: int, before: float, after: float) -> Move:
        decimals = _telling_decimals(ladder, before, after)
        shift = round(after, decimals) - round(before, decimals)
        return Move(
            players[player_id],
            ladder.show(before, decimals),
            ladder.show(after, decimals),
            signed(shift, decimals),
            "up" if shift > 0 else "down" if shift else "",
            player_id in merged,
        )

    def names(player_ids: list[int]) -> str:
        return ", ".join(str(players[pk]) for pk in player_ids if pk in players) or "—"

    def on(ladder: Ladder, moved: dict[str, Any]) -> LadderMoves:
        listed = [move(ladder, *row) for row in moved["largest"] if row[0] in players]
        unseen = [each for each in listed if not each.direction and not each.is_merged]
        listed = [each for each in listed if each not in unseen]
        unlisted = moved["count"] - len(moved["largest"]) + len(unseen)
        changed = moved.get("leaders", ())
        seasons = {season.name: str(season) for season in ladder.seasons.all()} if changed else {}
        leaders = [(seasons.get(name, name), names(old), names(new)) for name, old, new in changed]
        is_shared = moved.get("is_shared", False)
        return LadderMoves(ladder, moved["count"], listed, unlisted, is_shared, leaders)

    return [on(ladder, moves[str(ladder.pk)]) for ladder in Ladder.objects.filter(pk__in=moves)]
