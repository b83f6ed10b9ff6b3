"""Stored games as columns."""

import dataclasses
from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from functools import partial
from typing import Any, Self

import numpy as np
from django.db.models import Case, F, IntegerField, OuterRef, QuerySet, Subquery, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Cast, Coalesce, Round

from core.arrays import Floats, Ints
from core.bulk import Selected, fetch_columns
from core.prepared import prepared, prepared_columns
from ladder.kinds.base import Kind
from ladder.kinds.checks import K_DECIMALS
from ladder.kinds.columns import Columns, GameColumns, taken
from ladder.kinds.fields import Field
from ladder.models import Game, Ladder, Pick, Seat
from players.models import Player

Select = Callable[..., QuerySet[Game]]

K_UNIT = 10**K_DECIMALS
# The "weight" column holds a game's own K in those units, or one of these.
K_OF_TOURNAMENT, UNRATED, FORFEIT = -1, -2, -3


@dataclasses.dataclass(frozen=True)
class Coding:
    """A kind, as equal to any other whose games are read by the same SQL."""

    kind: Kind = dataclasses.field(compare=False)
    key: Hashable

    @classmethod
    def of(cls, kind: Kind) -> Self:
        return cls(kind, (type(kind), *(tuple(each.choices) for each in kind.seat_fields)))


def read_columns(ladder: Ladder, select: Select, *values: Any) -> GameColumns:
    """Some of the ladder's finished games, in rating order. Call this within a snapshot.

    `select(*values)` gives them, and is compiled once, like a `prepared` query.
    """
    kind = ladder.kind
    games = _games.fetch(*values, select=select, coding=Coding.of(kind))
    games = taken(games, np.lexsort((games["ids"], games.pop("sequence"), games["at"])))
    seats, weight = _read_seats(ladder, games["ids"], select, values), games.pop("weight")
    own_k = np.where(
        weight == K_OF_TOURNAMENT, _tournaments_k(ladder, games), weight.clip(0) / K_UNIT
    )
    sizes = np.bincount(seats.pop("game"), minlength=len(weight))
    ai = [pk for (pk,) in _ai_players.rows()]
    return kind.columns(sizes, games | {"k": own_k, "forfeits": weight == FORFEIT}, seats, ai)


def read_ladder(ladder: Ladder, since: datetime | None = None) -> GameColumns:
    if since:
        return read_columns(ladder, _games_since, ladder.pk, since)
    return read_columns(ladder, _games_on, ladder.pk)


def _games_on(ladder_id: int) -> QuerySet[Game]:
    return Game.objects.counted().filter(ladder=ladder_id)


def _games_since(ladder_id: int, since: datetime) -> QuerySet[Game]:
    return _games_on(ladder_id).filter(played_at__gte=since)


@prepared
def _ai_players() -> QuerySet[Player, Any]:
    return Player.objects.filter(is_ai=True).values_list("pk")


def _rated(declared: Iterable[Field]) -> Selected:
    """`Field.encode`, for the database to do."""

    def encoded(field: Field) -> tuple[Combinable, type]:
        if field.type is datetime:
            return F(field.name), np.datetime64
        if field.type is float:
            return F(field.name), np.float64
        if field.type is str:
            codes = (When(**{field.name: text}, then=field.encode(text)) for text in field.choices)
            return Case(*codes, default=0), field.dtype
        return Coalesce(
            Cast(field.name, IntegerField()) if field.type is bool else field.name, 0
        ), field.dtype

    return {field.name: encoded(field) for field in declared if field.is_rated}


@prepared_columns
def _games(*values: Any, select: Select, coding: Coding) -> tuple[QuerySet[Game], Selected]:
    kind = coding.kind
    own_k = Coalesce(Cast(Round(F("k") * K_UNIT), IntegerField()), K_OF_TOURNAMENT)
    weight = Case(
        When(unrated="", then=own_k),
        When(unrated=Game.Unrated.FORFEIT, then=FORFEIT),
        default=UNRATED,
    )
    return select(*values), {
        "ids": (F("id"), np.int32),
        "at": (F("played_at"), np.datetime64),
        "sequence": (F("sequence"), np.int32),
        "weight": (weight, np.int32),
        "tournament_ids": (Coalesce("tournament", 0, output_field=IntegerField()), np.int32),
        **_rated([kind.outcome_field, *kind.game_fields]),
    }


@prepared_columns
def _seats(
    ladder_id: int, *values: Any, select: Select | None, coding: Coding, has_picks: bool
) -> tuple[QuerySet[Seat], Selected]:
    """Without `select`, the values are the lowest and the highest id of a game."""
    kind = coding.kind
    columns: Selected = {
        "game": (F("game"), np.int32),
        "player": (F("player"), np.int32),
        "side": (F("side"), np.int16),
        **_rated(kind.seat_fields),
        **({"name_id": (F("name"), np.int64)} if kind.counts_characters else {}),
    }
    if has_picks:
        spelling = Pick.objects.filter(ladder=ladder_id, text=OuterRef("pick")).values("pk")
        columns["pick"] = (Coalesce(Subquery(spelling), 0, output_field=IntegerField()), np.int32)
    if select:
        return Seat.objects.filter(game__in=select(*values).values("pk")), columns
    lowest, highest = values
    return Seat.objects.filter(game__gte=lowest, game__lte=highest), columns


@prepared
def _any_pick(ladder_id: int) -> QuerySet[Pick, Any]:
    return Pick.objects.filter(ladder=ladder_id).order_by().values_list("pk")[:1]


def _read_seats(ladder: Ladder, game_ids: Ints, select: Select, values: Iterable[Any]) -> Columns:
    """Seats in the order of their games, with "game" as a position among those."""
    kind = ladder.kind
    has_picks = "pick" in kind.fields and bool(_any_pick.rows(ladder.pk))
    read = partial(_seats.fetch, ladder.pk, coding=Coding.of(kind), has_picks=has_picks)
    lowest, highest = (int(game_ids.min()), int(game_ids.max())) if len(game_ids) else (0, 0)
    # Where these games fill most of their range of ids, reading it all beats looking each one up.
    if 2 * len(game_ids) > highest - lowest:
        seats = read(lowest, highest, select=None)
    else:
        seats = read(*values, select=select)
    if "pick" in kind.fields:
        seats.setdefault("pick", np.zeros(len(seats["game"]), np.int32))
    positions = np.full(highest - lowest + 1, -1, np.int32)  # Other games' seats keep the −1.
    positions[game_ids - lowest] = np.arange(len(game_ids))
    seats["game"] = positions.take(seats["game"] - lowest)
    # By player too: the order of rows is the database's whim, and would show in the histories.
    places = (seats["game"] * np.int64(256) + seats["side"]) << 31 | seats["player"]
    return taken(seats, np.argsort(places, kind="stable")[np.count_nonzero(seats["game"] < 0) :])


def _tournaments_k(ladder: Ladder, games: Columns) -> Floats:
    ids = games["tournament_ids"]
    k = np.ones(ids.max(initial=0) + 1)
    if len(given := ids[ids > 0]):
        tournaments = ladder.tournaments.filter(pk__range=(given.min(), given.max())).exclude(k=1)
        for pk, own in tournaments.values_list("pk", "k"):
            k[pk] = own
    return k[ids]


def read_bonuses(games: QuerySet[Game], played: GameColumns) -> Floats:
    """For each seat of these games, which `played` was read from. No formula needs them."""
    given = Seat.objects.filter(game__in=games.values("pk"), bonus__isnull=False)
    types = {"game": np.int64, "player": np.int64, "bonus": np.float64}
    found = fetch_columns(given, {name: (F(name), dtype) for name, dtype in types.items()})
    keys = played.players[played.player] << 32 | played.per_seat(played.ids)
    order, bonuses = np.argsort(keys), np.zeros(len(keys))
    seats = order[np.searchsorted(keys, found["player"] << 32 | found["game"], sorter=order)]
    bonuses[seats] = found["bonus"]
    return bonuses
