"""From the record to a table that a rating system can rate."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
from django.db.models import Case, F, IntegerField, QuerySet, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Cast, Coalesce, Round

from ladder.bulk import fetch_columns
from ladder.models import Game, Ladder, Seat
from ladder.replay.histories import bounds_of
from ladder.systems.base import System
from ladder.systems.checks import K_DECIMALS
from ladder.systems.table import NEVER, Flags, Floats, Ints, Table
from players.models import Player

Columns = dict[str, tuple[Combinable, type]]

K_UNIT = 10**K_DECIMALS
# The "weight" column holds a game's own K in those units, or one of these.
K_OF_EVENT, UNRATED, FORFEIT = -1, -2, -3


@dataclass
class Played:
    """A table with the ids behind it."""

    table: Table
    players: Ints  # Rising. The table refers to them by position.
    game_ids: Ints
    event_ids: Ints
    forfeits: Flags

    def among(self, players: Ints) -> "Played":
        """The same games, for a longer list of players."""
        positions = np.searchsorted(players, self.players).astype(np.int32)
        table = self.table._replace(player=positions.take(self.table.player))
        return replace(self, table=table, players=players)


def games_since(ladder: Ladder, since: datetime | None) -> QuerySet[Game]:
    games = Game.objects.counted().filter(ladder=ladder)
    return games.filter(played_at__gte=since) if since else games


def read_games(ladder: Ladder, since: datetime | None = None) -> Played:
    """The ladder's games from `since` onward, in rating order. Call this within a snapshot."""
    return read_selection(ladder, games_since(ladder, since))


def read_selection(ladder: Ladder, selected: QuerySet[Game]) -> Played:
    """Some of the ladder's counted games, in rating order. Call this within a snapshot."""
    system = ladder.system
    games = fetch_columns(selected, _game_columns(system))
    games = _reordered(games, np.lexsort((games["id"], games["sequence"], games["at"])))
    seats = _read_seats(selected, games["id"], system)
    bounds = bounds_of(np.bincount(seats["game"], minlength=len(games["id"])))

    k = _read_k(ladder, games)
    players = np.flatnonzero(np.bincount(seats["player"]))
    ai_players = list(Player.objects.filter(is_ai=True).values_list("pk", flat=True))
    k[seats["game"][np.isin(seats["player"], ai_players)]] = 0

    table = Table(
        at=games["at"],
        k=k,
        outcome=games["outcome"],
        bounds=bounds,
        player=_positions(players, seats["player"]),
        side=seats["side"],
        **{name: games[name] for name in system.game_columns},
        **{name: seats[name] for name in system.seat_columns},
    )
    if system.looks_back:
        given = table.joined_at > NEVER
        joined_at = np.where(given, table.joined_at, table.per_seat(table.started_at))
        table = table._replace(joined_at=joined_at)
    return Played(table, players, games["id"], games["event"], games["weight"] == FORFEIT)


def _code(field: str, choices: Iterable[str]) -> Case:
    return Case(*(When(**{field: choice}, then=code) for code, choice in enumerate(choices)))


def _game_columns(system: System) -> Columns:
    optional: Columns = {
        "first": (F("first"), np.int8),
        "gammon": (Cast("gammon", IntegerField()), np.int8),
        "started_at": (Coalesce("started_at", "played_at"), np.datetime64),
    }
    own_k = Coalesce(Cast(Round(F("k") * K_UNIT), IntegerField()), K_OF_EVENT)
    weight = Case(
        When(unrated="", then=own_k),
        When(unrated=Game.Unrated.FORFEIT, then=FORFEIT),
        default=UNRATED,
    )
    return {
        "id": (F("id"), np.int32),
        "at": (F("played_at"), np.datetime64),
        "sequence": (F("sequence"), np.int32),
        "outcome": (_code("outcome", system.outcomes), np.int8),
        "weight": (weight, np.int32),
        "event": (Coalesce("event", 0, output_field=IntegerField()), np.int32),
        **{name: optional[name] for name in system.game_columns},
    }


def _read_seats(games: QuerySet[Game], game_ids: Ints, system: System) -> dict[str, Ints]:
    """Seats in the order of their games, with "game" as a position among those."""
    optional: Columns = {
        "role": (_code("role", system.roles), np.int8),
        "killed_by_maniac": (Cast("killed_by_maniac", IntegerField()), np.int8),
        "population": (Coalesce("population", 0), np.int64),
        "joined_at": (F("joined_at"), np.datetime64),
        "name_id": (F("name"), np.int64),
    }
    columns: Columns = {
        "game": (F("game"), np.int32),
        "player": (F("player"), np.int32),
        "side": (F("side"), np.int8),
        **{name: optional[name] for name in system.seat_columns},
    }
    lowest, highest = (int(game_ids.min()), int(game_ids.max())) if len(game_ids) else (0, 0)
    # Where these games fill most of their range of ids, reading it all beats looking each one up.
    if 2 * len(game_ids) > highest - lowest:
        selected = Seat.objects.filter(game__gte=lowest, game__lte=highest)
    else:
        selected = Seat.objects.filter(game__in=games.values("pk"))
    if system.roles:
        selected = selected.filter(role__in=system.roles)  # Other ladders' seats have no code.
    seats = fetch_columns(selected, columns)

    seats["game"] = _positions(game_ids - lowest, seats["game"] - lowest)
    # By player too: the order of rows is the database's whim, and would show in the histories.
    places = (seats["game"] * np.int64(4) + seats["side"]) << 31 | seats["player"]
    order = np.argsort(places, kind="stable")
    return _reordered(seats, order[np.count_nonzero(seats["game"] < 0) :])


def _read_k(ladder: Ladder, games: dict[str, Ints]) -> Floats:
    k_of_event = np.ones(games["event"].max(initial=0) + 1)
    event_ids = games["event"][games["event"] > 0]
    if len(event_ids):
        events = ladder.events.filter(pk__range=(event_ids.min(), event_ids.max())).exclude(k=1)
        for event_id, k in events.values_list("pk", "k"):
            k_of_event[event_id] = k
    weight = games["weight"]
    return np.where(weight == K_OF_EVENT, k_of_event[games["event"]], weight.clip(0) / K_UNIT)


def _positions(ids: Ints, wanted: Ints) -> Ints:
    """Where each of `wanted` is among `ids`, or −1."""
    lookup = np.full(ids.max(initial=0) + 1, -1, np.int32)
    lookup[ids] = np.arange(len(ids))
    return lookup.take(wanted)


def _reordered(columns: dict[str, Ints], order: Ints) -> dict[str, Ints]:
    return {name: column.take(order) for name, column in columns.items()}
