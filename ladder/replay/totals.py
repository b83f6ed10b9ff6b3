"""The sum of a ladder's ratings after each game, for a formula that measures against their mean.

With it, a game is rated from its own players' histories, however many others the ladder has.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, repeat
from typing import Any

from django.db.models import QuerySet

from core.arrays import FOREVER, NEVER, Floats, to_micros
from core.bulk import insert_rows
from core.prepared import prepared
from ladder.formulas.base import Total
from ladder.kinds.columns import GameColumns
from ladder.models import Game, Ladder, RatingTotal

TOTAL_COLUMNS = ("ladder_id", "at", "number", "game", "ratings", "veterans")


@dataclass
class Earlier:
    """What a replay needs of the totals from before its first game."""

    totals: dict[int, Total] = field(default_factory=dict)  # By moment.
    games: int = 0

    def total_at(self, moment: int) -> Total:
        return self.totals[moment] if self.games else Total()


def load_earlier(ladder: Ladder, played: GameColumns, cut: int) -> Earlier:
    if cut == NEVER or not ladder.formula.looks_back:
        return Earlier()
    last = _latest.rows(ladder.pk, cut - 1, FOREVER)
    moments = {cut - 1, *played.started_at[played.started_at < cut].tolist()}
    totals = {moment: total_at(ladder, moment) for moment in moments}
    return Earlier(totals, last[0][0] if last else 0)


def total_at(ladder: Ladder, moment: int, before: Game | None = None) -> Total:
    """After the games that had ended by then, or those of them that were rated `before` one."""
    own = _number_of.rows(ladder.pk, to_micros(before.played_at), before.pk) if before else []
    last = _latest.rows(ladder.pk, moment, own[0][0] if own else FOREVER)
    return Total(*last[0][1:]) if last else Total()


def total_rows(
    ladder: Ladder, played: GameColumns, totals: Floats, earlier: Earlier
) -> Iterator[tuple[Any, ...]]:
    return zip(
        repeat(ladder.pk),
        played.at.tolist(),
        count(earlier.games + 1),
        played.ids.tolist(),
        totals[:, 0].tolist(),
        totals[:, 1].astype(int).tolist(),
        strict=False,
    )


def replace_totals(ladder: Ladder, cut: int, rows: Iterable[tuple[Any, ...]]) -> None:
    _since.delete(ladder.pk, cut)
    insert_rows(RatingTotal, TOTAL_COLUMNS, rows)


@prepared
def _latest(ladder_id: int, moment: int, before_number: int) -> QuerySet[RatingTotal, Any]:
    earlier = RatingTotal.objects.filter(ladder=ladder_id, at__lte=moment, number__lt=before_number)
    return earlier.order_by("-at", "-number").values_list("number", "ratings", "veterans")[:1]


@prepared
def _number_of(ladder_id: int, at: int, game_id: int) -> QuerySet[RatingTotal, Any]:
    return RatingTotal.objects.filter(ladder=ladder_id, at=at, game=game_id).values_list("number")


@prepared
def _since(ladder_id: int, cut: int) -> QuerySet[RatingTotal]:
    return RatingTotal.objects.filter(ladder=ladder_id, at__gte=cut)
