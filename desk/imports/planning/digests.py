"""What a sheet says of each game, as one digest for each field that can change by itself.

They are made from the rows as the file has them, so nothing that happens on the site can change
them, and they hold no text. They are stored, so this arithmetic has to stay as it is.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from io import BytesIO
from operator import attrgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.arrays import Flags, Ints
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning.hashes import Hashes, digest, mixed
from ladder.kinds.base import Kind
from ladder.kinds.columns import Columns, GameColumns
from ladder.kinds.drafted import columns_of
from ladder.kinds.drafts import seats_of
from players.models import Name
from players.spelling import name_key

ROWS_AT_A_TIME = 20_000
OF_THE_RESULT = ("score", "place", "role", "fate")  # With the sides, these hang together.
BY_SEAT = " by seat"  # Such a column stays the same when a player's name is put right.
# These columns are not compared.
GAME = "game"
TIME = "time"  # When the row was played, also if that had to be asked.
ORDER = "turn"  # Its place in the order of rating.
IS_GONE, IS_MOVED = "is_gone", "is_moved"  # The sheet has done that, and the site has not followed.
IS_LOOKALIKE = "is_lookalike"  # The last import left the row out for being like its game.


@dataclass
class Digests:
    """A column that is 0 throughout is left out, so a new field changes no older row."""

    length: int
    columns: Columns = field(default_factory=dict)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns.get(name, np.broadcast_to(False, self.length))

    def put(self, name: str, places: Any, values: Any) -> None:
        if name not in self.columns and np.any(values):
            self.columns[name] = np.zeros(self.length, np.asarray(values).dtype)
        if name in self.columns:
            self.columns[name][places] = values

    def take(self, places: Ints | slice) -> Self:
        return type(self)(len(self[GAME][places]), {n: c[places] for n, c in self.columns.items()})

    def copy_rows(self, these: Ints, other: Self, those: Ints, but: Iterable[str] = ()) -> None:
        for name in {*self.columns, *other.columns} - {*but}:
            self.put(name, these, other[name][those])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        names = {name for part in parts for name in part.columns}
        columns = {name: np.concatenate([part[name] for part in parts]) for name in names}
        return cls(sum(map(len, parts)), columns)

    def equals(self, other: Self) -> bool:
        return all(np.array_equal(self[n], other[n]) for n in {*self.columns, *other.columns})

    def packed(self) -> bytes:
        """Compressed, because the database holds two more copies while it stores this."""
        np.savez_compressed(file := BytesIO(), allow_pickle=False, **self.columns)
        return file.getvalue()

    @classmethod
    def unpacked(cls, packed: bytes) -> Self:
        columns = dict(np.load(BytesIO(packed)))
        return cls(len(columns[GAME]), columns)

    @property
    def when(self) -> Ints:
        """The time as written, or 0. A long game is the same game before and after it ends."""
        return np.where(self["began"], self["began"], self["played_at"]).astype(np.int64)

    def key(self, *names: str) -> Hashes:
        return mixed(*(self[name] for name in names))


def compared_fields(kind: Kind) -> list[str]:
    declared = (each.name for each in (*kind.game_fields, *kind.seat_fields))
    common = ["played_at", "players", "result", "character", "unrated", "k", "external_id"]
    return [*common, "tournament", "round", *(n for n in declared if n not in OF_THE_RESULT)]


def changes(
    kind: Kind, new: Digests, these: Ints, old: Digests, those: Ints
) -> Iterator[tuple[str, Flags]]:
    """Each field, and in which of these pairs of rows it differs."""

    def differs(name: str) -> Any:
        return new[name][these] != old[name][those]

    same_players = ~differs("players")
    for name in compared_fields(kind):
        if name + BY_SEAT in {*new.columns, *old.columns}:
            yield name, differs(name) & (same_players | differs(name + BY_SEAT))
        else:
            yield name, differs(name)


def offset_code(offset: timedelta | None) -> int:
    """Added to a time, it gives the time as written plus a day. It is 0 for a row without one."""
    return 0 if offset is None else (offset + timedelta(days=1)) // timedelta(microseconds=1)


def floats(rows: Iterable[Any], name: str) -> NDArray[np.float64]:
    """With NaN for none."""
    return np.array(list(map(attrgetter(name), rows)), np.float64)


def stated_k(row: ImportedGame) -> float:
    usual = 1 if row.tournament_k is None else row.tournament_k
    return usual if row.k is None else row.k


def digest_each(values: Iterable[Any], blank: Any = None) -> Hashes:
    """0 stands for a blank."""
    listed = list(values)
    if listed.count(blank) == len(listed):
        return np.zeros(len(listed), np.uint64)
    codes = {
        value: digest(str(float(value) + 0 if isinstance(value, int | float) else value))
        for value in set(listed) - {blank}
    }
    return np.fromiter(map((codes | {blank: 0}).get, listed), np.uint64, len(listed))


def digests_of(kind: Kind, rows: Sequence[ImportedGame], names: Mapping[int, Name]) -> Digests:
    """`names` are those in the rows' seats, by id."""
    digests, spelling = Digests(len(rows)), _Spelling(names)
    for start in range(0, len(rows), ROWS_AT_A_TIME):
        part = slice(start, start + ROWS_AT_A_TIME)
        games = columns_of(kind, some := rows[part])
        for name, column in (*_of_games(kind, some, games), *spelling.of_seats(kind, some, games)):
            is_digest = column.dtype == np.uint64 and name != "external_id"
            digests.put(name, part, column.astype(np.uint32) if is_digest else column)
    return digests


def _of_games(
    kind: Kind, rows: Sequence[ImportedGame], games: GameColumns
) -> Iterator[tuple[str, NDArray[Any]]]:
    offsets = np.fromiter(map(cache(offset_code), map(attrgetter("offset"), rows)), np.int64)
    yield TIME, games.at
    yield "played_at", np.where(offsets > 0, games.at + offsets, 0)
    if "started_at" in games.of_games:
        yield "began", np.where(offsets > 0, games.started_at, 0)
    yield "k", digest_each(map(stated_k, rows), 1)
    yield "tournament", digest_each(map(cache(name_key), map(attrgetter("tournament"), rows)), "")
    blanks = {each.name: each.blank for each in kind.game_fields if each.name != "first"}
    for name, blank in (blanks | {"unrated": "", "external_id": "", "round": None}).items():
        yield name, digest_each(map(attrgetter(name), rows), blank)


class _Spelling:
    """The digests that are about players, who go by their names as the file writes them."""

    def __init__(self, names: Mapping[int, Name]) -> None:
        self.of_label = cache(lambda label: digest(name_key(label)))
        self.keys = {pk: name.key for pk, name in names.items()}
        self.characters = {pk: n.key for pk, n in names.items() if n.kind == Name.Kind.CHARACTER}

    def of_seats(
        self, kind: Kind, rows: Sequence[ImportedGame], games: GameColumns
    ) -> Iterator[tuple[str, NDArray[Any]]]:
        seats = list(seats_of(rows))
        names = np.fromiter(map(self.of_label, map(attrgetter("label"), seats)), np.uint64)
        places = np.arange(len(seats)) - games.per_seat(games.bounds[:-1])
        yield "players", games.per_game(names).view(np.int64)

        facts = {
            "character": digest_each(map(self.characters.get, map(attrgetter("name_id"), seats)))
        }
        for each in kind.seat_fields:
            values: Iterable[Any] = map(attrgetter(each.name), seats)
            is_name = each.name.endswith("name_id")
            facts[each.name] = digest_each(
                map(self.keys.get, values) if is_name else values, each.blank
            )
        result = mixed(kind.results(games), *(facts.pop(n) for n in OF_THE_RESULT if n in facts))
        _sides, side = np.unique(
            games.per_seat(np.arange(len(games))) << 16 | games.side, return_inverse=True
        )
        np.add.at(partners := np.zeros(len(seats), np.uint64), side, names)
        yield "result", games.per_game(mixed(names, partners[side], result))
        yield "result" + BY_SEAT, games.per_game(mixed(places, games.side, result))
        for name, fact in (facts | {"first": games.moved_first}).items():
            for suffix, whose in (("", names), (BY_SEAT, places)) if fact.any() else ():
                yield name + suffix, games.per_game(mixed(whose, fact) * (fact != 0))
