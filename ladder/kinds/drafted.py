"""Games that are not stored yet, as columns."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from operator import attrgetter
from typing import Any

import numpy as np

from ladder.kinds.base import Kind
from ladder.kinds.columns import Columns, GameColumns
from ladder.kinds.drafts import GameDraft, seats_of
from ladder.kinds.fields import Field


def columns_of(
    kind: Kind,
    drafts: Sequence[GameDraft],
    k_of_tournament: Mapping[int | None, float] = {},
    ai: Sequence[int] = (),
) -> GameColumns:
    """For checked drafts, with games and seats in the order given. Their ids are 0."""
    seats = list(seats_of(drafts))
    k = (
        0 if d.unrated else k_of_tournament.get(d.tournament_id, 1) if d.k is None else d.k
        for d in drafts
    )
    seconds = _column(drafts, "played_at", np.float64, datetime.timestamp)
    of_games = {
        "at": np.round(seconds * 1e6).astype(np.int64),
        "k": np.fromiter(k, np.float64),
        "forfeits": _column(drafts, "unrated", bool, "forfeit".__eq__),
        "ids": np.zeros(len(drafts), np.int32),
        "tournament_ids": np.zeros(len(drafts), np.int32),
        **_rated(drafts, [*kind.game_fields, kind.outcome_field]),
    }
    of_seats = {
        "player": _column(seats, "player_id", np.int64),
        "side": _column(seats, "side", np.int16),
        **_rated(seats, kind.seat_fields),
        **({"pick": np.zeros(len(seats), np.int32)} if "pick" in kind.fields else {}),
        **({"name_id": _column(seats, "name_id", np.int64)} if kind.counts_characters else {}),
    }
    return kind.columns(_column(drafts, "seats", np.int64, len), of_games, of_seats, ai)


def _column(rows: Iterable[Any], name: str, dtype: type, encode: Any = None) -> Any:
    values = map(attrgetter(name), rows)
    return np.fromiter(map(encode, values) if encode else values, dtype)


def _rated(rows: Iterable[Any], declared: Iterable[Field]) -> Columns:
    return {f.name: _column(rows, f.name, f.dtype, cache(f.encode)) for f in declared if f.is_rated}
