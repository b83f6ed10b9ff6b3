"""Which of a file's rows are games that came in by another way, such as being typed in."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from itertools import product

import numpy as np
from django.db.models import BigIntegerField, F, QuerySet
from django.db.models.functions import Cast, Floor

from core.arrays import Flags, Ints
from core.bulk import fetch_columns
from desk.imports.models import Import
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning.days import Days
from desk.imports.planning.digests import floats
from desk.imports.planning.hashes import Hashes, match_keys, mixed
from ladder.columns import read_columns
from ladder.kinds.base import Kind
from ladder.kinds.columns import GameColumns
from ladder.kinds.drafted import columns_of
from ladder.kinds.drafts import seats_of
from ladder.models import Game, Ladder, Seat

KEYS_PER_QUERY = 5000

NEITHER, OURS, THEIRS = "neither", "the file's", "the ladder's"


class Status(IntEnum):
    NEW = 0
    KNOWN = 1  # An earlier import had this very row.
    CHANGED = 2  # An earlier import had it, and it said something else then.
    LOOKALIKE = 3  # The ladder has a game like it, which no row of this file accounts for.
    LEFT_OUT = 4  # Its tournament is not wanted or refuses it, so it adds and changes nothing.


@dataclass
class Traits:
    """What rows and games are compared by."""

    at: Ints
    line_ups: Hashes  # Who played, and how each fared.
    points: Ints
    any_time: Flags  # Whether the time says little more than the day.
    any_score: Flags


class Matches:
    """What each row of a file is to the ladder. Use this within a snapshot."""

    def __init__(self, ladder: Ladder, count: int) -> None:
        self.ladder = ladder
        self.status = np.zeros(count, np.int8)
        self.games = np.zeros(count, np.int32)  # The stored game for each row, or 0.

    def having(self, status: Status) -> Ints:
        return np.flatnonzero(self.status == status)

    def find_own_ids(self, rows: Sequence[ImportedGame]) -> None:
        """A game's own id is unique on its ladder, whichever way the game came in."""
        last_first = self.having(Status.NEW)[::-1].data
        places = {rows[at].external_id: at for at in last_first if rows[at].external_id}
        wanted = list(places) if self.ladder.games.exists() else []
        for start in range(0, len(wanted), KEYS_PER_QUERY):
            some = wanted[start : start + KEYS_PER_QUERY]
            games = self.ladder.games.filter(external_id__in=some, external_id__gt="")
            for own_id, pk in games.values_list("external_id", "pk"):
                self.status[places[own_id]], self.games[places[own_id]] = Status.LOOKALIKE, pk

    def find_lookalikes(
        self, rows: Sequence[ImportedGame], days: Days, times: Ints, but: Ints
    ) -> None:
        """The same players with the same result on the same day, apart from the games in `but`.

        Times and scores must agree too where both sides have them from a sheet. Those of a game
        that was typed in are too often approximate.
        """
        new = self.having(Status.NEW)
        if not len(new):
            return
        span = days.span_of(times[new])
        if not _played_within(self.ladder.pk, *span).exists():
            return
        kind, drafts = self.ladder.kind, [rows[at] for at in new.data]
        played = columns_of(kind, drafts)
        scores = floats(seats_of(drafts), "score")
        ours = Traits(
            played.at,
            _line_ups(kind, played),
            played.per_game(np.floor(np.nan_to_num(scores)).astype(np.int64)),
            days.are_midnight(played.at),
            played.per_game(~np.isnan(scores)) == 0,
        )
        ids, theirs = _stored_traits(self.ladder, span, days)
        # A row that was voided for leaving its sheet is welcome back.
        taken = np.concatenate([self.games, but, Import.objects.voided_games(self.ladder)])
        unmatched, free = np.ones(len(new), bool), ~np.isin(ids, taken)
        # In each respect the two agree, or else ours is vague, or else theirs is.
        for vague_time, vague_score in product((NEITHER, OURS, THEIRS), repeat=2):
            our_keys, we = _keys(ours, OURS, days, vague_time, vague_score)
            their_keys, they = _keys(theirs, THEIRS, days, vague_time, vague_score)
            found, games = match_keys(
                our_keys, np.flatnonzero(we & unmatched), their_keys, np.flatnonzero(they & free)
            )
            unmatched[found] = free[games] = False
            self.status[new[found]], self.games[new[found]] = Status.LOOKALIKE, ids[games]


def _keys(
    traits: Traits, whose: str, days: Days, vague_time: str, vague_score: str
) -> tuple[Hashes, Flags]:
    """What to compare these games by, and which of them are as vague as that asks."""
    when = traits.at if vague_time == NEITHER else days.numbers(traits.at)
    points = traits.points if vague_score == NEITHER else np.zeros_like(traits.points)
    time_fits = traits.any_time | (vague_time != whose)
    score_fits = traits.any_score | (vague_score != whose)
    return mixed(traits.line_ups, when, points), time_fits & score_fits


def _ids(games: QuerySet[Game]) -> Ints:
    return fetch_columns(games, {"id": (F("id"), np.int32)})["id"]


def _line_ups(kind: Kind, games: GameColumns) -> Hashes:
    fared = games.place if kind.has_places else kind.results(games)
    hashes: Hashes = games.per_game(mixed(games.players[games.player], fared))
    return hashes


def _played_within(ladder_id: int, first: datetime, last: datetime) -> QuerySet[Game]:
    return Game.objects.filter(ladder=ladder_id, played_at__gte=first, played_at__lte=last)


def _finished_within(ladder_id: int, first: datetime, last: datetime) -> QuerySet[Game]:
    return _played_within(ladder_id, first, last).exclude(outcome="")


def _stored_traits(
    ladder: Ladder, span: tuple[datetime, datetime], days: Days
) -> tuple[Ints, Traits]:
    """Void games count here, or a sheet would bring them back."""
    games = _played_within(ladder.pk, *span)
    finished = read_columns(ladder, _finished_within, ladder.pk, *span)
    running = list(games.filter(outcome="").prefetch_related("seats__player", "seats__name"))
    both = (finished, columns_of(ladder.kind, [game.as_draft() for game in running]))
    ids = np.concatenate([finished.ids, np.array([game.pk for game in running], np.int32)])
    at = np.concatenate([played.at for played in both])

    seats = Seat.objects.filter(game__in=games.values("pk"), score__isnull=False)
    whole = Cast(Floor("score"), BigIntegerField())
    scored = fetch_columns(seats, {"game": (F("game"), np.int32), "score": (whole, np.int64)})
    order, points = np.argsort(ids), np.zeros(len(ids), np.int64)
    np.add.at(points, order[np.searchsorted(ids, scored["game"], sorter=order)], scored["score"])
    is_typed = np.isin(ids, _ids(games.filter(batch=None)))
    line_ups = np.concatenate([_line_ups(ladder.kind, played) for played in both])
    any_time, any_score = is_typed | days.are_midnight(at), is_typed | ~np.isin(ids, scored["game"])
    return ids, Traits(at, line_ups, points, any_time, any_score)
