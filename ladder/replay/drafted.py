"""Games that are not stored yet: as a table, and the ratings that storing them would give."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np

from ladder.models import Ladder, StartingRating
from ladder.replay import engine, storage
from ladder.replay.histories import Histories, bounds_of
from ladder.replay.reading import Played
from ladder.systems.base import System
from ladder.systems.drafts import GameDraft, SeatDraft
from ladder.systems.table import NEVER, Floats, Ints, Table, to_micros

PER_GAME = ("at", "k", "outcome")
PER_SEAT = ("player", "side")


def seats_of(drafts: Iterable[GameDraft]) -> Iterable[SeatDraft]:
    return chain.from_iterable(map(attrgetter("seats"), drafts))


def played_from(system: System, drafts: Sequence[GameDraft], k: Floats | None = None) -> Played:
    """Checked drafts as a table, games and seats in the order given. `k` is each game's."""
    seats = list(seats_of(drafts))
    roles = {role: code for code, role in enumerate(system.roles)}
    outcomes = {outcome: code for code, outcome in enumerate(system.outcomes)} | {"": 0}

    def column(
        rows: Iterable[Any], name: str, dtype: type, change: Callable[[Any], Any] | None = None
    ) -> Any:
        values = map(attrgetter(name), rows)
        return np.fromiter(map(change, values) if change else values, dtype)

    def times(rows: Iterable[Any], name: str, otherwise: Ints) -> Ints:
        given = column(rows, name, np.int64, lambda time: to_micros(time) if time else NEVER)
        return np.where(given == NEVER, otherwise, given)

    players, positions = np.unique(column(seats, "player_id", np.int64), return_inverse=True)
    seconds = column(drafts, "played_at", np.float64, datetime.timestamp)
    table = Table(
        at=np.round(seconds * 1e6).astype(np.int64),
        k=np.zeros(len(drafts)) if k is None else k,
        outcome=column(drafts, "outcome", np.int8, outcomes.get),
        bounds=bounds_of(column(drafts, "seats", np.int64, len)),
        player=positions.astype(np.int32),
        side=column(seats, "side", np.int8),
    )
    optional: dict[str, Callable[[], Any]] = {
        "first": lambda: column(drafts, "first", np.int8),
        "gammon": lambda: column(drafts, "gammon", np.int8),
        "started_at": lambda: times(drafts, "started_at", table.at),
        "role": lambda: column(seats, "role", np.int8, roles.get),
        "killed_by_maniac": lambda: column(seats, "killed_by_maniac", np.int8),
        "population": lambda: column(seats, "population", np.int64, lambda size: size or 0),
        "joined_at": lambda: times(seats, "joined_at", table.per_seat(optional["started_at"]())),
        "name_id": lambda: column(seats, "name_id", np.int64),
    }
    own = {name: optional[name]() for name in system.game_columns + system.seat_columns}
    no_ids = np.zeros(len(drafts), np.int32)
    forfeits = column(drafts, "unrated", bool, "forfeit".__eq__)
    return Played(table._replace(**own), players, no_ids, no_ids, forfeits)


def merged(system: System, stored: Played, drafted: Played, replaced: Ints) -> Played:
    """Both in rating order. `replaced` has, for each draft, the id of the game it corrects or 0."""
    players = np.union1d(stored.players, drafted.players)
    one, other = stored.among(players).table, drafted.among(players).table
    ids = np.concatenate([stored.game_ids, replaced])
    # A correction keeps the place of its game among those of the same time.
    _, first_with_id, same_id = np.unique(ids, return_index=True, return_inverse=True)
    places = np.where(ids > 0, first_with_id[same_id], np.arange(len(ids)))
    order = np.lexsort((places, np.concatenate([one.at, other.at])))
    order = order[(order >= len(one.at)) | ~np.isin(ids, replaced)[order]]

    sizes = np.concatenate([np.diff(one.bounds), np.diff(other.bounds)])
    bounds = bounds_of(sizes[order])
    game_of_seat = np.repeat(np.arange(len(order)), sizes[order])
    seats = (bounds_of(sizes)[order] - bounds[:-1])[game_of_seat] + np.arange(bounds[-1])
    seats = seats[np.lexsort((np.concatenate([one.side, other.side])[seats], game_of_seat))]

    def both(names: tuple[str, ...], chosen: Ints) -> dict[str, Any]:
        return {n: np.concatenate([getattr(one, n), getattr(other, n)])[chosen] for n in names}

    table = Table(
        bounds=bounds,
        **both(PER_GAME + system.game_columns, order),
        **both(PER_SEAT + system.seat_columns, seats),
    )
    events = np.concatenate([stored.event_ids, drafted.event_ids])
    forfeits = np.concatenate([stored.forfeits, drafted.forfeits])
    return Played(table, players, ids[order], events[order], forfeits[order])


def rehearse(ladder: Ladder, played: Played, starts: Sequence[StartingRating] = ()) -> Histories:
    """A replay of just these games, from the ladder's starting ratings and any further ones."""
    seeded = [*ladder.starts.values_list("player", flat=True), *(new.player_id for new in starts)]
    players = np.union1d(played.players, np.array(seeded, np.int64))
    opening = storage.starting_records(ladder, players, starts)
    blank = Histories.blank(players, opening)
    inputs = engine.Inputs(ladder, [], None, played.among(players), blank, None, opening["rating"])
    return engine.compute(inputs).histories
