"""Telling a file's new rows from those that the ladder has, and finding their tournaments."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from core.locks import snapshot
from desk.imports import findings
from desk.imports.parsing.games import ImportedGame, Reading
from desk.imports.planning.comparing.comparisons import Comparison
from desk.imports.planning.comparing.earlier_sheets import earlier_sheets
from desk.imports.planning.days import Days
from desk.imports.planning.digests import GAME, IS_LOOKALIKE, ORDER, TIME, digest_each
from desk.imports.planning.lookalikes import Matches, Status
from desk.imports.planning.ordering import rating_order
from desk.imports.planning.revisions import Reviser, Revision, first_revision
from desk.imports.planning.tables import FileRows
from desk.imports.planning.tournaments.byes import (
    editions_with_only_byes,
    offer_old_byes,
    place_byes,
)
from desk.imports.planning.tournaments.editions import Edition, find_editions, number_as_on_site
from desk.imports.planning.tournaments.imported_before import ImportedBefore, follow_the_site
from desk.imports.planning.tournaments.leaving_out import mark_left_out
from desk.imports.planning.tournaments.teams import mixed_team_rows
from ladder.models import Ladder


class SortedOut(NamedTuple):
    games: list[ImportedGame]  # The new ones, in rating order.
    known: int
    revision: Revision
    editions: list[Edition]  # With only the rows and byes that they gain.
    left_out: list[Edition]


def sort_out(ladder: Ladder, reading: Reading, tables: list[list[ImportedGame]]) -> SortedOut:
    file = FileRows(ladder.kind, tables, {name.pk: name for name in reading.resolver.names})
    rows, digests, matches = file.rows, file.digests, Matches(ladder, len(file.rows))
    with snapshot():
        comparison = _compared(ladder, reading, file, matches)
        times, days = digests[TIME], Days(digests[TIME], reading.zone)
        digests.columns[ORDER] = rating_order(rows, digests)
        matches.find_own_ids(rows)
        if not reading.answers.add_lookalikes:
            others = comparison.other_games if comparison else np.zeros(0, np.int32)
            matches.find_lookalikes(rows, days, times, but=others)

        before = follow_the_site(comparison) if comparison else ImportedBefore()
        editions = find_editions(ladder, rows, days, times, before)
        editions += editions_with_only_byes(ladder, reading, editions)
        byes = place_byes(reading, editions)
        left_out = mark_left_out(editions, reading.answers.leave_out)
        editions = _without(left_out, editions, rows, matches)
        _refuse_mixed_teams(reading, editions, rows, matches, comparison)
        if any(edition.has_stages for edition in editions):  # They have only now got numbers.
            rounds = digest_each(row.round for row in rows)
            digests.put("round", slice(None), rounds.astype(np.uint32))
        number_as_on_site(editions)

        new = matches.having(Status.NEW)
        new = new[np.argsort(digests[ORDER][new])]
        digests.columns[GAME] = matches.games.copy()
        digests[GAME][new] = -1 - np.arange(len(new))
        digests.put(IS_LOOKALIKE, matches.having(Status.LOOKALIKE), True)
        if comparison:
            revision = Reviser(file, comparison, matches, reading).revise(editions)
            revision.old_byes = offer_old_byes(ladder, reading, comparison, editions, byes)
        else:
            revision = first_revision(file)

    games = [rows[at] for at in new.data]
    lookalikes = ((rows[at], int(matches.games[at])) for at in matches.having(Status.LOOKALIKE))
    _note(ladder, reading, findings.LOOKALIKE, lookalikes)
    forfeits = ((row, None) for row in games if row.unrated == "forfeit")
    _note(ladder, reading, findings.FORFEIT, forfeits)
    if editions and len(games) < len(rows):
        editions = _with_only(editions, games, revision)
    editions = [e for e in editions if e.rows or e.new_k is not None or (e.byes and e.stored)]
    known = len(file.is_kept) - len(rows) + len(matches.having(Status.KNOWN))
    return SortedOut(games, known, revision, editions, left_out)


def sort_out_byes(ladder: Ladder, reading: Reading) -> tuple[list[Edition], list[Edition]]:
    """For a file without games: the tournaments that gain a bye, and those left out."""
    with snapshot():
        editions = editions_with_only_byes(ladder, reading, [])
        place_byes(reading, editions)
    left_out = mark_left_out(editions, reading.answers.leave_out)
    return [each for each in editions if each.byes and each not in left_out], left_out


def _compared(
    ladder: Ladder, reading: Reading, file: FileRows, matches: Matches
) -> Comparison | None:
    """Marks the rows that came in before. None if the file is like no earlier sheet."""
    sheets = earlier_sheets(ladder, file, reading.zone, reading.answers.earlier)
    if not sheets:
        return None
    comparison = Comparison(ladder, file, sheets, reading.answers)
    these, those = comparison.pairs
    matches.status[these] = Status.KNOWN
    matches.games[these] = comparison.old.digests[GAME][those]
    return comparison


def _without(
    left_out: list[Edition], editions: list[Edition], rows: list[ImportedGame], matches: Matches
) -> list[Edition]:
    """Also marks the rows of those that are left out."""
    if unwanted := {id(row) for edition in left_out for row in edition.rows}:
        matches.status[[id(row) in unwanted for row in rows]] = Status.LEFT_OUT
    labels = {edition.label for edition in left_out}
    return [edition for edition in editions if edition.label not in labels]


def _refuse_mixed_teams(
    reading: Reading,
    editions: list[Edition],
    rows: list[ImportedGame],
    matches: Matches,
    comparison: Comparison | None,
) -> None:
    """A row that is as it was stands, even if the teams have changed since."""
    if not (reasons := {id(row): reason for row, reason in mixed_team_rows(editions)}):
        return
    is_checked = matches.status == Status.NEW
    if comparison:
        changed = comparison.changed_fields()
        for name in ("players", "result", "tournament"):
            is_checked[changed[name]] = True
    for at in np.flatnonzero(is_checked):
        if reason := reasons.get(id(row := rows[at])):
            matches.status[at] = Status.LEFT_OUT
            reading.findings.add(findings.BAD, row.sheet, row.line, reason)


def _with_only(
    editions: list[Edition], games: list[ImportedGame], revision: Revision
) -> list[Edition]:
    """The editions with only the rows that are new to them."""
    joining = (each.row for each in revision.corrections if each.changes_tournament)
    added = set(map(id, chain(games, joining)))
    return [replace(e, rows=[row for row in e.rows if id(row) in added]) for e in editions]


def _note(
    ladder: Ladder,
    reading: Reading,
    category: str,
    pairs: Iterable[tuple[ImportedGame, int | None]],
) -> None:
    for row, game in pairs:
        text = ladder.kind.headline(row) if reading.findings.has_room(category) else ""
        reading.findings.add(category, row.sheet, row.line, text, game)
