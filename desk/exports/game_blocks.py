"""Games and their seats as cells, thousands at a time and a column at a time.

Whatever is done for each of a million games is done by the database or by a built-in function.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q, QuerySet
from django.utils import timezone

from core.arrays import Ints
from core.bulk import fetch_lists, id_list
from desk.exports.local_times import local_times, local_times_in_order
from desk.exports.people import People
from desk.exports.writers import Cell, is_constant
from ladder.kinds import TIMES
from ladder.kinds.base import Kind
from ladder.kinds.fields import Field
from ladder.kinds.mafia import Mafia
from ladder.models import Game, Ladder, Seat

DUELS_AT_ONCE, GAMES_AT_ONCE = 10_000, 1000
COMMON_FIELDS = ["played_at", "outcome", "unrated", "k", "round", "external_id", "tournament_id"]
FIRST_DAY = "tournament_starts_on"  # It keeps tournaments of one name apart.

Cells = dict[str, Any]
Columns = dict[str, Any]


class Block(NamedTuple):
    games: Columns  # In rating order.
    seats: Columns  # In no order.
    owners: Ints  # For each seat, the position of its game.

    def seat_order(self, column: str) -> Ints:
        """The seats' positions, game by game, and within each by this column."""
        return np.lexsort((self.seats[column], self.owners))


def field_names(kind: Kind, declared: Iterable[Field]) -> list[str]:
    return [field.name for field in declared if field.name in kind.fields]


def picked(column: Sequence[Any], positions: Ints) -> Sequence[Any]:
    if is_constant(column):
        return [column[0]] * len(positions)
    return list(map(column.__getitem__, positions.tolist()))


def converted(column: Sequence[Any], convert: Callable[[Any], Cell]) -> Sequence[Cell]:
    if is_constant(column):
        return [convert(column[0])] * len(column)
    cells = {value: convert(value) for value in set(column)}
    return list(map(cells.__getitem__, column))


def blocks_of(ladder: Ladder, chosen: QuerySet[Game], *also_of_seats: str) -> Iterator[Block]:
    kind, speller = ladder.kind, Speller(ladder)
    game_fields = ["id", "sequence", *COMMON_FIELDS, *field_names(kind, kind.game_fields)]
    seat_fields = ["game_id", "name_id", "side", *field_names(kind, kind.seat_fields)]
    remaining = ordered = chosen.filter(is_void=False).order_by("played_at", "sequence", "pk")
    size = DUELS_AT_ONCE if kind.two_player else GAMES_AT_ONCE
    while (games := fetch_lists(remaining[:size], game_fields))["id"]:
        remaining = ordered.filter(_after_the_last(games))
        ids = np.array(games["id"])
        selected = Seat.objects.filter(game__in=id_list(ids)).order_by()
        seats = fetch_lists(selected, [*seat_fields, *also_of_seats])
        by_id = ids.argsort()
        owners = by_id[ids.searchsorted(seats["game_id"], sorter=by_id)]
        yield Block(speller.games(games), speller.seats(seats), owners)


def _after_the_last(games: Columns) -> Q:
    played_at = games["played_at"][-1].item().replace(tzinfo=UTC)
    sequence, pk = games["sequence"][-1], games["id"][-1]
    later = Q(played_at__gt=played_at) | Q(sequence__gt=sequence) | Q(sequence=sequence, pk__gt=pk)
    return Q(played_at__gte=played_at) & later


def games_with_seats(ladder: Ladder, chosen: QuerySet[Game]) -> Iterator[tuple[Cells, list[Cells]]]:
    """The same, a game at a time."""
    for block in blocks_of(ladder, chosen, "id", "player_id"):
        order = block.seat_order("id")
        seats = _rows({name: picked(column, order) for name, column in block.seats.items()})
        for game, count in zip(_rows(block.games), np.bincount(block.owners), strict=True):
            yield game, list(islice(seats, count))


def _rows(columns: Columns) -> Iterator[Cells]:
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _yes(flag: object) -> str:
    return "yes" if flag else "no"


class Speller:
    """Turns columns as they are stored into columns as an import reads them."""

    def __init__(self, ladder: Ladder) -> None:
        kind, self.zone, self.people = ladder.kind, timezone.get_current_timezone(), People(ladder)
        self.spellings: dict[str, Callable[[Any], Cell]] = {
            **{name: _yes for name, field in kind.fields.items() if field.type is bool},
            "first": lambda side: side or None,
        }
        if isinstance(kind, Mafia):
            self.spellings["role"] = {role.key: role.name or role.key for role in kind.roles}.get
        tournaments = list(ladder.tournaments.values_list("pk", "name", "k", "starts_on"))
        self.of_tournament: dict[str, dict[int, Cell]] = {
            "tournament": {pk: name for pk, name, _k, _day in tournaments},
            "tournament_k": {pk: k for pk, _name, k, _day in tournaments},
            FIRST_DAY: {pk: str(day) for pk, _name, _k, day in tournaments},
        }

    def games(self, stored: Columns) -> Columns:
        games = self._spelled(stored)
        games["game"], games["result"] = stored["id"], stored["outcome"]
        games["rated"] = converted(stored["unrated"], lambda reason: _yes(not reason))
        for name, cells in self.of_tournament.items():
            games[name] = converted(stored["tournament_id"], cells.get)
        return games

    def seats(self, stored: Columns) -> Columns:
        seats, people = self._spelled(stored), self.people
        name_ids, handovers = stored["name_id"], stored.get("handover_name_id", [])
        people.learn({*name_ids, *handovers})
        seats["player"] = people.players.of(name_ids)
        seats["character"] = people.characters.of(name_ids)
        seats["ai"] = people.ais.of(name_ids)
        if handovers:
            seats["handover"] = people.players.of(handovers)
            seats["handover_character"] = people.characters.of(handovers)
        return seats

    def _spelled(self, stored: Columns) -> Columns:
        columns = dict(stored)
        for name in self.spellings.keys() & stored:
            columns[name] = converted(stored[name], self.spellings[name])
        for name in TIMES.intersection(stored):
            spell = local_times_in_order if name == "played_at" else local_times
            columns[name] = spell(stored[name], self.zone)
        return columns
