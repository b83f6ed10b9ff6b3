"""A smaller seat, for tables that tell nothing of a player but the side and the score."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import cast

from ladder.kinds.drafts import SeatDraft


@dataclass(slots=True)
class BareSeat:
    """Reads like a `SeatDraft`. It saves 200 MB where a million games have too many to share."""

    player_id: int
    name_id: int
    side: int = 0
    score: float | None = None
    label: str = ""


for blank in fields(SeatDraft):
    if not hasattr(BareSeat, blank.name):
        setattr(BareSeat, blank.name, blank.default)

bare_seat = cast(Callable[..., SeatDraft], BareSeat)
