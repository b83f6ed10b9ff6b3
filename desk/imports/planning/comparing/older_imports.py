"""Imports by earlier versions, which kept only fingerprints. Their games tell the rest."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import chain
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from core.arrays import Ints, Packed
from core.bulk import id_list
from core.stock_phrases import ERASED
from desk.imports.models import Import
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning.comparing.fingerprints import STORED, fingerprints_of
from desk.imports.planning.digests import (
    BY_SEAT,
    GAME,
    ORDER,
    ROWS_AT_A_TIME,
    TIME,
    Digests,
    compared_fields,
    digests_of,
)
from desk.imports.planning.hashes import digest, find, mixed, repeats
from desk.imports.planning.tables import FileRows
from ladder.actions.corrections import EDITS
from ladder.actions.settings import KChanged
from ladder.events.logged_games import recalled
from ladder.kinds.base import Kind
from ladder.kinds.drafts import GAME_COLUMNS, SEAT_COLUMNS, SeatDraft, seats_of
from ladder.models import Change, Game, Ladder, Seat

FURTHEST_SHIFT = 30  # A row without a date was known by its place, and may have moved this far.
UNPRINTED = ("note", "sets", "tournament", "round", "brilliancy", "pick", "character")
UNKNOWN = "?"  # Stands for a note or a tournament's name that the site may have changed.


class OlderImports:
    """Call this within a snapshot."""

    def __init__(self, ladder: Ladder, file: FileRows, zone: ZoneInfo) -> None:
        self.ladder, self.new, self.names, self.zone = ladder, file.digests, file.names, zone
        tables, names, kept = file.tables, file.names, file.is_kept
        self.prints = np.concatenate([fingerprints_of(ladder.kind, rows) for rows in tables])[kept]
        self.undated = np.flatnonzero(self.new["played_at"] == 0)
        self.places = np.concatenate([np.arange(len(rows)) for rows in tables])[kept][self.undated]
        self.labels = {seat.name_id: seat.label for seat in seats_of(chain(*tables))}
        self.player_labels = {names[pk].player_id: label for pk, label in self.labels.items()}

    def sheets(self, wanted: Sequence[int]) -> Iterator[tuple[list[int], Digests]]:
        """Those of these imports that share a row with the file, as the sheets that they were."""
        imports = Import.objects.filter(batch__ladder=self.ladder, batch__is_published=True)
        blobs = list(imports.order_by("-pk").values_list("pk", "fingerprints"))
        prints = np.frombuffer(b"".join(blob for _pk, blob in blobs), STORED)
        owners = np.repeat([pk for pk, _b in blobs], [len(b) // STORED.itemsize for _, b in blobs])
        # A correction is a later print of a row that an earlier import brought.
        keys = mixed(prints["identity"], prints["game"])
        firsts = np.flatnonzero(repeats(keys[::-1])[::-1] == 0)
        prints, owners = prints[find(keys[firsts], keys)[1]], owners[firsts]

        is_undated = np.zeros(len(prints), bool)
        for shift in range(-FURTHEST_SHIFT, FURTHEST_SHIFT + 1) if len(self.undated) else ():
            moved = mixed(self.places + shift, self.new["players"][self.undated])
            is_undated |= np.isin(prints["identity"], moved)
        undated = {*owners[is_undated].tolist()} & {*wanted}
        dated = {*owners[np.isin(prints["identity"], self.prints["identity"])].tolist()}
        groups = [[pk] for pk in dated & {*wanted} - undated] + [sorted(undated)] * bool(undated)
        for group in groups:
            own = np.concatenate([np.flatnonzero(owners == pk) for pk in group])
            if len(sheet := self._sheet(prints[own], prints["game"][own][is_undated[own]])):
                yield group, sheet

    def _sheet(self, prints: Packed, undated_games: Ints) -> Digests:
        parts, kind = [], self.ladder.kind
        given = {*Game.objects.filter(pk__in=id_list(undated_games)).values_list("played_at")}
        for start in range(0, len(prints), ROWS_AT_A_TIME):
            rows = self._as_imported(prints["game"][start : start + ROWS_AT_A_TIME].tolist())
            for row in rows.values():
                is_given = (row.played_at,) in given
                offset = row.played_at.astimezone(self.zone).utcoffset() or timedelta()
                row.offset = None if is_given else offset
            parts.append(digests_of(kind, list(rows.values()), self.names))
            parts[-1].columns[GAME] = np.array(list(rows), np.int32)
        sheet = Digests.joined(parts)
        prints = prints[find(sheet[GAME], prints["game"])[1]]
        sheet.columns[ORDER] = np.arange(len(sheet), dtype=np.int32)

        # Where a fingerprint agrees, it knows better than the game.
        these, those = find(prints["identity"], self.prints["identity"])
        by_occasion = self.new["external_id"][those] == 0
        for name in ("played_at", "began", "players"):
            sheet.put(name, these[by_occasion], self.new[name][those[by_occasion]])
        these, those = find(*(mixed(p["identity"], p["result"]) for p in (prints, self.prints)))
        unprinted = [name + suffix for name in UNPRINTED for suffix in ("", BY_SEAT)]
        sheet.copy_rows(these, self.new, those, but=(*unprinted, GAME, TIME, ORDER))
        return sheet

    def _as_imported(self, ids: Sequence[int]) -> dict[int, ImportedGame]:
        """The games as an import last left them, with their players as this file calls them."""
        games = Game.objects.filter(pk__in=id_list(ids)).values("pk", *GAME_COLUMNS)
        rows = {game.pop("pk"): ImportedGame(seats=[], **game) for game in games}
        seats = Seat.objects.filter(game__in=id_list(rows))
        for seat in seats.values("game", *SEAT_COLUMNS):
            rows[seat.pop("game")].seats.append(SeatDraft(**seat))

        log = self.ladder.changes.order_by("pk")
        imports = log.filter(action="import.published", undone_by=None)
        parts = {pk for some in imports.values_list("details__parts", flat=True) for pk in some}
        logged: dict[int | None, Any] = {}
        for edit in log.filter(action__in=EDITS, game__in=id_list(rows)):
            logged.setdefault(edit.game_id, edit.details["before"])
            if edit.pk in parts:
                logged[edit.game_id] = edit.details["after"]
        for pk, draft in zip(logged, map(recalled, logged.values()), strict=True):
            rows[pk] = ImportedGame(
                seats=draft.seats, **{n: getattr(draft, n) for n in GAME_COLUMNS}
            )

        first_k = dict(self.ladder.tournaments.values_list("pk", "k"))
        for change in Change.objects.filter(action=KChanged.action).order_by("-pk"):
            first_k[change.details["tournament"]] = change.details["before"]
        for row in rows.values():
            row.tournament = UNKNOWN if row.tournament_id else ""
            row.tournament_k = first_k.get(row.tournament_id or 0)
            row.note = UNKNOWN if ERASED in row.note else row.note
            for seat in row.seats:
                label = self.labels.get(seat.name_id) or self.player_labels.get(seat.player_id)
                seat.label = label or str(seat.player_id)
        return {pk: rows[pk] for pk in ids if pk in rows}


def fill_in(kind: Kind, old: Digests, those: Ints, new: Digests, these: Ints) -> None:
    """Takes the file's word for what these older rows cannot tell.

    A value that the game has and the file lacks may never have been in the file.
    """
    unknown = np.uint64(digest(UNKNOWN)).astype(np.uint32)
    for name in {*compared_fields(kind)} - {"played_at", "unrated", "gammon"}:
        is_open = (new[name][these] == 0) | (old[name][those] == unknown)
        for column in (name, name + BY_SEAT):
            old.put(column, those[is_open], new[column][these[is_open]])
