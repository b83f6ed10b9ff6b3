"""Seasons' tables, to and from their rows."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from django.db.models import Q, QuerySet

from core.arrays import Ints, Packed
from core.bulk import fetch_rows, id_list, insert_rows
from core.prepared import prepared
from ladder.models import Ladder, Season, SeasonChunk, SeasonRanking
from ladder.replay.histories import opaque
from ladder.replay.seasons import LINE
from ladder.replay.storage import unpack

CHUNK_PLAYERS = 128  # A chunk is for a range of this many ids.
CHUNK_COLUMNS = ("season", "number", "lines")
SCORE = np.dtype([("season", "<i4"), ("player", "<i4"), ("score", "<f8")])


@dataclass
class SeasonTables:
    """Part of those seasons' tables. Both arrays are in order of season, and then of player."""

    lines: Packed = field(default_factory=lambda: np.empty(0, LINE))  # Of whole chunks.
    scores: Packed = field(default_factory=lambda: np.empty(0, SCORE))  # Of all with a rank.

    def with_lines(
        self, players: Ints | None, lines: Packed, seasons: Sequence[Season]
    ) -> "SeasonTables":
        """These tables with new lines for these players, or for everyone."""
        needed = np.zeros(max((season.pk for season in seasons), default=0) + 1, np.int32)
        needed[[season.pk for season in seasons]] = [season.min_games for season in seasons]
        ranked = np.flatnonzero(lines["games"] >= needed[lines["season"]])
        scores = np.empty(len(ranked), SCORE)
        for name in SCORE.names or ():
            scores[name] = lines[name][ranked]
        return SeasonTables(
            _with_players_replaced(self.lines, players, lines),
            _with_players_replaced(self.scores, players, scores),
        )

    def scores_in(self, season_id: int) -> Packed:
        return self.scores[slice(*self._seasons.searchsorted([season_id, season_id + 1]))]

    def leaders(self, season: Season) -> list[int]:
        ranked = self.scores_in(season.pk)
        return ranked["player"][ranked["score"] == ranked["score"].max(initial=-np.inf)].tolist()

    @cached_property
    def _seasons(self) -> Ints:
        return self.scores["season"].copy()


def _with_players_replaced(old: Packed, players: Ints | None, new: Packed) -> Packed:
    if players is not None:
        others = opaque(old).compress(~np.isin(old["player"], players))
        new = np.concatenate([others, opaque(new)]).view(new.dtype)
    keys = new["season"].astype(np.int64) << 32 | new["player"]
    return opaque(new).take(np.argsort(keys)).view(new.dtype)


def _chunk_numbers(players: Ints) -> Ints:
    return np.unique(players // CHUNK_PLAYERS)


def _chunks(ladder_id: int, cut: int) -> QuerySet[SeasonChunk]:
    return SeasonChunk.objects.filter(ladder=ladder_id, ends_at__gt=cut)


def _rankings(ladder_id: int, cut: int) -> QuerySet[SeasonRanking]:
    return SeasonRanking.objects.filter(ladder=ladder_id, ends_at__gt=cut)


@prepared
def _lines_in_chunks(ladder_id: int, numbers: Ints, cut: int) -> QuerySet[SeasonChunk, Any]:
    return _chunks(ladder_id, cut).filter(number__in=numbers).values_list(*CHUNK_COLUMNS)


@prepared
def _scores(ladder_id: int, cut: int) -> QuerySet[SeasonRanking, Any]:
    return _rankings(ladder_id, cut).values_list("season", "scores")


def load_tables(ladder: Ladder, players: Ints | None, cut: int) -> SeasonTables:
    """What was published for seasons that end after `cut`, even ones since removed."""
    if players is None:
        chunks = fetch_rows(_chunks(ladder.pk, cut).values_list(*CHUNK_COLUMNS))
    else:
        chunks = _lines_in_chunks.rows(ladder.pk, _chunk_numbers(players), cut)
    return SeasonTables(unpack((row[-1] for row in sorted(chunks)), LINE), load_scores(ladder, cut))


def load_scores(ladder: Ladder, cut: int) -> Packed:
    return unpack((blob for _, blob in sorted(_scores.rows(ladder.pk, cut))), SCORE)


def replace_tables(
    ladder: Ladder, players: Ints | None, cut: int, ends: dict[int, int], tables: SeasonTables
) -> None:
    """Swaps the rows that `load_tables` reads. `ends` says when each season ends, by its id."""
    stamp = secrets.randbits(48)
    whose = Q() if players is None else Q(number__in=id_list(_chunk_numbers(players)))
    _chunks(ladder.pk, cut).filter(whose).delete()
    _rankings(ladder.pk, cut).delete()
    insert_rows(
        SeasonChunk,
        ("ladder_id", "season_id", "ends_at", "number", "lines"),
        ((ladder.pk, pk, ends[pk], number, blob) for pk, number, blob in _in_chunks(tables.lines)),
    )
    insert_rows(
        SeasonRanking,
        ("ladder_id", "season_id", "ends_at", "stamp", "scores"),
        ((ladder.pk, pk, end, stamp, tables.scores_in(pk).tobytes()) for pk, end in ends.items()),
    )


def _in_chunks(lines: Packed) -> Iterator[tuple[int, int, bytes]]:
    keys = lines["season"].astype(np.int64) << 32 | lines["player"] // CHUNK_PLAYERS
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    spans, whole = pairwise([*starts.tolist(), len(lines)]), opaque(lines)
    for key, (start, stop) in zip(keys[starts].tolist(), spans, strict=True):
        yield key >> 32, key % 2**32, whole[start:stop].tobytes()


def lines_of_season(season_id: int) -> Packed:
    rows = fetch_rows(SeasonChunk.objects.filter(season=season_id).values_list("number", "lines"))
    return unpack((blob for _, blob in sorted(rows)), LINE)


def lines_of_player(ladder: Ladder, player_id: int) -> Packed:
    chunks = SeasonChunk.objects.filter(ladder=ladder.pk, number=player_id // CHUNK_PLAYERS)
    lines = unpack((blob for (blob,) in fetch_rows(chunks.values_list("lines"))), LINE)
    return lines[lines["player"] == player_id]
