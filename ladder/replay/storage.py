"""Histories and standings, to and from their rows."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, repeat
from operator import itemgetter
from typing import Any

import numpy as np
from django.db.models import Q, QuerySet

from core.arrays import DAY, FOREVER, NEVER, Ints, Packed, bounds_of, to_micros
from core.bulk import fetch_rows, insert_rows
from core.prepared import prepared
from ladder.models import HistoryChunk, Ladder, Season, Standing, StartingRating
from ladder.replay.histories import (
    ENTRY,
    MEETING,
    RECORD,
    SEASONAL,
    Histories,
    is_listed,
    newcomers,
    opaque,
)
from ladder.replay.seasons import histories_in
from ladder.scopes import Scope
from players.models import Player

CHUNK_ENTRIES = 128
CHUNK_COLUMNS = (
    "ladder_id",
    "player_id",
    "number",
    "since",
    "until",
    "opening",
    "meetings",
    "entries",
    "seasonal",
)
STANDING_COLUMNS = (
    "ladder_id",
    "player_id",
    "now",
    "earlier",
    "played_at",
    "earlier_from",
    "earlier_until",
    "rating",
    "games",
    "rated_at",
)


def unpack(blobs: Iterable[bytes], dtype: np.dtype[Any]) -> Any:
    return np.frombuffer(b"".join(blobs), dtype)


def standings_of(scope: Scope) -> QuerySet[Standing]:
    return Standing.objects.filter(**scope.key)


def chunks_of(scope: Scope) -> QuerySet[HistoryChunk]:
    return HistoryChunk.objects.filter(**scope.key)


@prepared
def ladders_rating(player_id: int) -> QuerySet[Ladder]:
    return Ladder.objects.filter(_rates(player_id))


@prepared
def ladders_rating_both(player_id: int, other_id: int) -> QuerySet[Ladder]:
    return Ladder.objects.filter(_rates(player_id), _rates(other_id))


def _rates(player_id: int) -> Q:
    return Q(pk__in=Standing.objects.filter(player=player_id).values("ladder"))


def everyone_on(scope: Scope) -> Ints:
    rows = fetch_rows(standings_of(scope).values_list("player"))
    return np.sort(np.array(rows, np.int64).ravel())


def starting_records(
    scope: Scope, players: Ints, proposed: Iterable[StartingRating] = ()
) -> Packed:
    """The players' records before their first game. `proposed` starts override stored ones."""
    start = scope.ladder.formula.start
    records = newcomers(len(players), start)
    for player, rating, deviation, games in [
        *_starts.rows(scope.ladder.pk, players),
        *((new.player_id, new.rating, new.deviation, new.games) for new in proposed),
    ]:
        record = records[np.searchsorted(players, player)]
        record["rating"], record["deviation"] = rating, deviation or start.deviation
        record["games"], record["seeded"], record["trend"] = games, True, rating
    return records


@prepared
def _starts(ladder_id: int, players: Ints) -> QuerySet[StartingRating, Any]:
    starts = StartingRating.objects.filter(ladder=ladder_id, player__in=players)
    return starts.values_list("player", "rating", "deviation", "games")


def current_records(ladder: Ladder, players: Ints) -> Packed:
    """In the order of `players`, who may be newcomers."""
    found = dict(_current.rows(ladder.pk, players))
    if missing := sorted({*players.tolist()} - found.keys()):
        starts = starting_records(Scope(ladder), np.array(missing))
        found.update(zip(missing, _each_packed(starts), strict=True))
    records: Packed = unpack(map(found.__getitem__, players.tolist()), RECORD)
    return records


@prepared
def _current(ladder_id: int, players: Ints) -> QuerySet[Standing, Any]:
    standings = Standing.objects.filter(ladder=ladder_id, player__in=players)
    return standings.values_list("player", "now")


def load_histories(
    scope: Scope, player_ids: Sequence[int] | Ints, since: int = NEVER, until: int = FOREVER
) -> Histories:
    """Enough of these players' histories to cover the time from `since` to `until`."""
    if scope.season:
        return histories_in(scope.season, load_around(scope.season, player_ids, until))
    return load_lifetimes(scope, player_ids, since, until)


def load_around(season: Season, player_ids: Sequence[int] | Ints, until: int) -> Histories:
    """Lifetime histories that cover the season up to `until`, whichever zone it was rated in."""
    start, end = to_micros(season.starts_at) - 2 * DAY, to_micros(season.ends_at) + 2 * DAY
    return load_lifetimes(Scope(season.ladder), player_ids, start, min(end, until), seasonal=True)


def load_lifetimes(
    scope: Scope, player_ids: Sequence[int] | Ints, since: int, until: int, seasonal: bool = False
) -> Histories:
    players = np.unique(np.array(player_ids, np.int64))
    rows = sorted(_chunks.rows([scope.ladder.pk], players, since, until, seasonal=seasonal))
    return _joined(scope, players, rows, seasonal)


def load_across(
    ladders: Iterable[Ladder], player_ids: list[int], since: int = NEVER, until: int = FOREVER
) -> dict[Ladder, Histories]:
    """As `load_histories`, in one query. Players and ladders without a game are left out."""
    by_id, found = {ladder.pk: ladder for ladder in ladders}, {}
    rows = sorted(_chunks.rows(list(by_id), player_ids, since, until, seasonal=False))
    for ladder_id, group in groupby(rows, itemgetter(0)):
        ladder, own = by_id[ladder_id], list(group)
        players = np.array(list(dict.fromkeys(row[1] for row in own)))
        found[ladder] = _joined(Scope(ladder), players, own, False)
    return found


def _joined(scope: Scope, players: Ints, rows: list[tuple[Any, ...]], seasonal: bool) -> Histories:
    if not rows:
        return Histories.blank(players, starting_records(scope, players))

    _ladder, owner_ids, _number, openings, meetings, entries, *in_seasons = zip(*rows, strict=True)
    # Player p has the rows from edges[p] up to edges[p + 1].
    edges = np.array(owner_ids).searchsorted([*players.tolist(), FOREVER])
    opening = unpack(openings, RECORD).take(edges[:-1], mode="clip")
    if (is_new := edges[:-1] == edges[1:]).any():
        opening[is_new] = starting_records(scope, players[is_new])
    bounds = np.array([0, *accumulate(map(len, entries))])[edges] // ENTRY.itemsize
    found = Histories(players, opening, bounds, unpack(entries, ENTRY), unpack(meetings, MEETING))
    if seasonal:
        lengths = (len(own) // ENTRY.itemsize * SEASONAL.itemsize for own in entries)
        pairs = zip(*in_seasons, lengths, strict=True)
        found.seasonal = unpack((blob or bytes(length) for blob, length in pairs), SEASONAL)
    return found


@prepared
def _chunks(
    ladder_ids: list[int], players: Ints | list[int], since: int, until: int, *, seasonal: bool
) -> QuerySet[HistoryChunk, Any]:
    chunks = HistoryChunk.objects.filter(
        ladder__in=ladder_ids, player__in=players, until__gte=since, since__lte=until
    )
    columns = ("opening", "meetings", "entries", *["seasonal"] * seasonal)
    return chunks.values_list("ladder", "player", "number", *columns)


def meetings_of(player: Player, ladders: Iterable[Ladder]) -> Ints:
    rows = _meetings.rows([ladder.pk for ladder in ladders], player.pk)
    meetings: Ints = unpack((blob for (blob,) in rows), MEETING)
    return meetings


@prepared
def _meetings(ladder_ids: list[int], player_id: int) -> QuerySet[HistoryChunk, Any]:
    chunks = HistoryChunk.objects.filter(ladder__in=ladder_ids, player=player_id)
    return chunks.values_list("meetings")


def entries_between(ladder: Ladder, player: Player, start: int, stop: int) -> Packed:
    """Oldest first, counted from the player's first game."""
    rows = _entries.rows(ladder.pk, player.pk, start // CHUNK_ENTRIES, stop // CHUNK_ENTRIES)
    entries: Packed = unpack((blob for _number, blob in sorted(rows)), ENTRY)
    return entries[start % CHUNK_ENTRIES :][: stop - start]


@prepared
def _entries(ladder_id: int, player_id: int, first: int, last: int) -> QuerySet[HistoryChunk, Any]:
    chunks = HistoryChunk.objects.filter(ladder=ladder_id, player=player_id)
    return chunks.filter(number__gte=first, number__lte=last).values_list("number", "entries")


def _each_packed(array: Packed) -> list[bytes]:
    return list(opaque(array).tolist())


def chunk_rows(scope: Scope, histories: Histories, since: int) -> Iterator[tuple[Any, ...]]:
    """The rows that reach to `since` or later. The arithmetic is done before anything iterates."""
    chunks = -(-np.diff(histories.bounds) // CHUNK_ENTRIES)
    who: Ints = np.repeat(np.arange(len(chunks)), chunks)
    nth = np.arange(len(who)) - bounds_of(chunks)[who]
    starts = histories.bounds[who] + nth * CHUNK_ENTRIES
    ends = np.minimum(starts + CHUNK_ENTRIES, histories.bounds[who + 1])
    times = histories.entries["at"]
    until = np.where(nth < chunks[who] - 1, times[ends.clip(max=len(times) - 1)], FOREVER)
    who, starts, ends, until = (column[until >= since] for column in (who, starts, ends, until))
    openings = histories.records(starts, who)
    numbers = openings["played"] // CHUNK_ENTRIES

    def slices(array: Any, bounds: Iterable[Ints]) -> Iterator[memoryview]:
        data = memoryview(array.view(np.uint8))
        offsets = [(bound * array.itemsize).tolist() for bound in bounds]
        return (data[start:end] for start, end in zip(*offsets, strict=True))

    seasonal: Iterator[memoryview | None] = repeat(None)
    if len(histories.seasonal):
        in_seasons = bounds_of(histories.seasonal["season"] > 0)
        has_any = (in_seasons[ends] > in_seasons[starts]).tolist()
        blobs = zip(slices(histories.seasonal, [starts, ends]), has_any, strict=True)
        seasonal = (blob if is_needed else None for blob, is_needed in blobs)

    return zip(
        *map(repeat, scope.key.values()),
        histories.players[who].tolist(),
        numbers.tolist(),
        np.where(numbers > 0, times[starts], NEVER).tolist(),
        until.tolist(),
        _each_packed(openings),
        slices(histories.meetings, histories.meeting_bounds[[starts, ends]]),
        slices(histories.entries, [starts, ends]),
        seasonal,
        strict=False,
    )


def standing_rows(scope: Scope, histories: Histories, earlier_at: int) -> Iterator[tuple[Any, ...]]:
    now = histories.closing
    stops = histories.stops_after(earlier_at)
    kept = (now["played"] > 0) | now["seeded"]
    times = (histories.times_around(histories.bounds[1:])[0], *histories.times_around(stops))
    return zip(
        *map(repeat, scope.key.values()),
        histories.players[kept].tolist(),
        _each_packed(now[kept]),
        _each_packed(histories.records(stops)[kept]),
        *(column[kept].tolist() for column in times),
        np.where(is_listed(now), now["rating"], np.array(None))[kept].tolist(),
        *(now[name][kept].tolist() for name in ("games", "rated_at")),
        strict=False,
    )


def replace_rows(
    scope: Scope,
    players: Ints | None,
    since: int,
    chunks: Iterable[tuple[Any, ...]],
    standings: Iterable[tuple[Any, ...]],
) -> None:
    """Swaps these players' rows from `since` onward, or everyone's if `players` is None."""
    if players is None:
        chunks_of(scope).filter(until__gte=since).delete()
        standings_of(scope).delete()
    else:
        _chunks_reaching.delete(scope.ladder.pk, players, since)
        _standings.delete(scope.ladder.pk, players)
    insert_rows(HistoryChunk, CHUNK_COLUMNS, chunks)
    stamp = secrets.randbits(48)
    insert_rows(Standing, (*STANDING_COLUMNS, "stamp"), ((*row, stamp) for row in standings))


@prepared
def _chunks_reaching(ladder_id: int, players: Ints, since: int) -> QuerySet[HistoryChunk]:
    return HistoryChunk.objects.filter(ladder=ladder_id, player__in=players, until__gte=since)


@prepared
def _standings(ladder_id: int, players: Ints) -> QuerySet[Standing]:
    return Standing.objects.filter(ladder=ladder_id, player__in=players)
