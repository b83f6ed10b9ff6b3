"""Does what is stored equal a replay from the first game?"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from core.arrays import NEVER
from core.bulk import fetch_rows
from core.locks import snapshot
from ladder.models import Ladder, RatingTotal
from ladder.replay import engine, picks, storage
from ladder.replay.histories import ENTRY, MEETING, RECORD, SEASONAL
from ladder.replay.season_storage import SCORE, load_tables
from ladder.replay.seasons import LINE
from ladder.replay.totals import TOTAL_COLUMNS
from players.models import Player

PACKED = {
    "now": RECORD,
    "earlier": RECORD,
    "opening": RECORD,
    "entries": ENTRY,
    "meetings": MEETING,
    "seasonal": SEASONAL,
    "lines": LINE,
    "scores": SCORE,
}
NAMES_SHOWN = 5


def audit(ladder: Ladder) -> list[str]:
    """What differs, in words. Writes nothing."""
    with snapshot():
        inputs = engine.read(ladder.pk, from_start=True)
        standings = fetch_rows(
            storage.standings_of(inputs.scope).values_list(*storage.STANDING_COLUMNS)
        )
        chunks = fetch_rows(storage.chunks_of(inputs.scope).values_list(*storage.CHUNK_COLUMNS))
        totals = fetch_rows(ladder.picks.exclude(played=0).values_list("pk", *picks.TOTALS))
        tables = load_tables(ladder, None, NEVER)
        in_order = RatingTotal.objects.filter(ladder=ladder).order_by("at", "number")
        sums = fetch_rows(in_order.values_list(*TOTAL_COLUMNS))
    outcome = engine.compute(inputs)

    found = []
    published = (inputs.scope.ladder.game_count, inputs.scope.ladder.last_played_at)
    if published != (outcome.game_count, inputs.last_played_at):
        found.append("the count of games or the date of the latest")
    if set(totals) != {(pk, *counts) for pk, counts in outcome.pick_gains().items()}:
        found.append("the records by pick")
    if not (
        _same("lines", tables.lines.tobytes(), outcome.tables.lines.tobytes())
        and _same("scores", tables.scores.tobytes(), outcome.tables.scores.tobytes())
    ):
        found.append("the tables of seasons")
    if not _same_rows(TOTAL_COLUMNS, sums, list(outcome.total_rows())):
        found.append("the mean rating")
    for what, columns, stored, fresh in (
        ("standings", storage.STANDING_COLUMNS, standings, outcome.standing_rows()),
        ("history", storage.CHUNK_COLUMNS, chunks, outcome.chunk_rows()),
    ):
        if wrong := _players_who_differ(columns, stored, fresh):
            names = Player.objects.filter(pk__in=wrong[:NAMES_SHOWN]).order_by("pk")
            found.append(
                f"the {what} of {len(wrong)} player(s), such as {', '.join(map(str, names))}"
            )
    if found and inputs.marks:
        found.append("a replay is still pending")
    return found


def _players_who_differ(
    columns: tuple[str, ...], stored: Iterable[tuple[Any, ...]], fresh: Iterable[tuple[Any, ...]]
) -> list[int]:
    def keyed(rows: Iterable[tuple[Any, ...]]) -> dict[tuple[int, ...], tuple[Any, ...]]:
        return {row[1 : 3 if "number" in columns else 2]: row for row in rows}

    ours, theirs = keyed(stored), keyed(fresh)
    wrong = ours.keys() ^ theirs.keys()
    wrong |= {
        key
        for key in ours.keys() & theirs.keys()
        if not all(map(_same, columns, ours[key], theirs[key]))
    }
    return sorted({key[0] for key in wrong})


def _same_rows(
    columns: tuple[str, ...], stored: list[tuple[Any, ...]], fresh: list[tuple[Any, ...]]
) -> bool:
    return len(stored) == len(fresh) and all(
        all(map(_same, columns, *pair)) for pair in zip(stored, fresh, strict=True)
    )


def _same(column: str, stored: Any, fresh: Any) -> bool:
    """Compiled and plain arithmetic may differ in their last digits, so floats get some room."""
    if isinstance(stored, float) and isinstance(fresh, float):
        return bool(np.isclose(stored, fresh, rtol=1e-9, atol=1e-9))
    if column not in PACKED or stored is None or fresh is None:
        return bool(stored == fresh)
    if bytes(stored) == bytes(fresh):
        return True
    if len(stored) != len(fresh) or not (names := PACKED[column].names):
        return False
    one, other = np.frombuffer(stored, PACKED[column]), np.frombuffer(fresh, PACKED[column])
    return all(
        np.allclose(one[name], other[name], rtol=1e-6 if name == "trend" else 1e-9, atol=1e-9)
        if one[name].dtype.kind == "f"
        else np.array_equal(one[name], other[name])
        for name in names
    )
