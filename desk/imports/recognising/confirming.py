"""A heading only proposes a field. The cells confirm it or veto it, alone or against others."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from django.utils.translation import gettext as _

from desk.imports.cells.looks import Look, is_name, look_of, read_result, share
from desk.imports.cells.results import DRAW, SIDE_2, ResultReader
from desk.imports.cells.values import quoted
from desk.imports.cells.words import FLAGS, labels_in, parts_in
from desk.imports.recognising.fields import OUTCOME_FIELDS, fields_for
from desk.imports.recognising.headings import BY_RESULT, recognise
from desk.imports.recognising.layouts import Layout

LONGEST_LIKELY_MATCH = 25
MEASURED = re.compile(r"\d+[.,]\d[1-46-9]\d*")
ROWS_COMPARED = 200
# The share of a column's cells that must fit. Many durations pass for times of day, and
# titles and notes gather among the dates.
NEEDED = {"time": 0.8, "result": 0.6, "played_at": 0.1}


def confirm(layout: Layout) -> None:
    """The headings are read again without those that were vetoed, so the next best may step in."""
    headings, labels = layout.headings.copy(), fields_for(layout.kind)
    while not layout.is_export:
        fields = layout.fields_by_column
        guessed = fields.keys() - layout.chosen_columns
        doubts = (guessed & set(check(layout)) for check in (_misfits, _fixtures, _outvoted))
        if not (vetoed := next(filter(None, doubts), None)):
            return
        for column in sorted(vetoed):
            headings[column] = "ending" if fields[column] == "result" else ""
            message = _("The column %(column)s is not read as “%(field)s”: its cells do not fit.")
            said = {"column": quoted(layout.label(column)), "field": labels[fields[column]]}
            layout.notes.append(message % said)
        layout.columns = recognise(headings, layout.kind)
        layout.choose(layout.mapping)


def _misfits(layout: Layout) -> Iterator[int]:
    names = set(layout.sample("player", *layout.side_fields or ()))
    for column, name in layout.fields_by_column.items():
        cells, look = layout.cells_in(column), look_of(name, layout.kind)
        heading = layout.headings[column]
        if name in (layout.side_fields or ()):
            # Under "Player 1" a number is an id. Under "W" or "Home" it is a count.
            look = None if (parts := parts_in(heading)) and parts.nouns else is_name
        elif name == "result":
            # A table's only result stays, whatever it holds, and its words are asked about.
            is_spare = not layout.kind.parts and layout.columns.keys() & OUTCOME_FIELDS - {name}
            cells = [cell for cell in cells if is_spare and cell not in names]
        elif name == "first":
            look = partial(_may_be_a_side, names)
        elif name == "score" and "score2" in layout:
            look = look_of("sets", layout.kind)
        elif look and heading.lower() == "length":
            look = partial(_is_likely_length, look)
        elif look and name == "k" and len(heading) > 1:
            look = partial(_is_likely_k, look)
        if look and cells and share(look, cells) < NEEDED.get(name, 0.5):
            yield column
        elif name in ("draw", "neutral", "forfeit") and "2" in cells:
            yield column  # It counts something.


def _may_be_a_side(names: set[str], cell: str) -> object:
    return len(cell) < 2 or read_result(cell) or cell.lower() in map(str.lower, names)


def _is_likely_length(look: Look, cell: str) -> object:
    """A bare “Length” may be minutes or moves."""
    return float(cell) <= LONGEST_LIKELY_MATCH if cell.isdecimal() else look(cell)


def _is_likely_k(look: Look, cell: str) -> object:
    """Somebody chooses a K. A “Weight” such as 2.37 was measured: it is a board game's."""
    return look(cell) and not MEASURED.fullmatch(cell)


def _fixtures(layout: Layout) -> Iterator[int]:
    """Where winners and losers are not the sides, the sides and their scores are their clubs'."""
    sides = layout.all(*layout.side_fields or ())
    if "winner" not in layout or "loser" not in layout:
        if not any(labels_in(layout.headings[column]) & {*BY_RESULT} for column in sides):
            return
    elif layout.side_fields != BY_RESULT:
        told = [layout.columns[name][0] for name in BY_RESULT]
        rows = [row for row in layout.sample_rows if all(row[at] for at in told)]
        if 2 * sum(all(_is_stranger(r[at], r, sides) for at in told) for r in rows) > len(rows):
            yield from sides
        return
    scores = layout.all("score1", "score2", "winner_score", "loser_score", "sets1", "sets2")
    yield from (at for at in scores if labels_in(layout.headings[at]) & {"home", "away"})


def _is_stranger(cell: str, row: list[str], sides: list[int]) -> bool:
    names = (row[at].casefold() for at in sides if row[at])
    is_seated = any(name in cell.casefold() or cell.casefold() in name for name in names)
    return not (is_seated or len(cell) < 2 or parts_in(cell) or read_result(cell))


def _outvoted(layout: Layout) -> Iterator[int]:
    """Columns that often contradict the result: ties that are no draws, and earlier points."""
    rows, read = layout.sample_rows[:ROWS_COMPARED], ResultReader({}, {}, layout.sample("result"))
    most_slips = max(1, len(rows) / 4)

    def outcomes(*names: str) -> list[str]:
        told = (read("-".join(row[at] for at in layout.all(*names))) for row in rows)
        scored = layout.kind.outcome_of
        return [s.outcome or (scored(s.scores) if s.scores else "") if s else "" for s in told]

    def differ(ones: Iterable[str], others: Iterable[str]) -> bool:
        count = sum(len({*both} - {""}) > 1 for both in zip(ones, others, strict=True))
        return count > most_slips

    if read.is_chess and differ(outcomes("result"), outcomes("score1", "score2")):
        yield from layout.all("score1", "score2")
    if outcomes("winner_score", "loser_score").count(SIDE_2) > most_slips:
        yield from layout.all("winner_score", "loser_score")
    for column in layout.all("draw"):
        draws = [DRAW if FLAGS(row[column]) == "yes" else "" for row in rows]
        if any(differ(draws, outcomes(*n)) for n in (["result"], ["score"], ["score1", "score2"])):
            yield column


def doubt_sides(layout: Layout) -> None:
    """Leaves the sides for the user to name, where the cells belie the headings."""
    sides = layout.all(*layout.side_fields or ())
    if not sides or layout.chosen_columns.intersection(sides):
        return
    date = layout.first("played_at")
    is_two_tables = date is not None and layout.headings.count(layout.headings[date] or "?") > 1
    is_doubted = len(sides) > 2 and (is_two_tables or _may_be_each_for_themselves(layout))
    if is_doubted or (not layout.kind.two_player and _has_more_players(layout, sides)):
        for name in layout.side_fields or ():
            del layout.columns[name]


def _has_more_players(layout: Layout, sides: list[int]) -> bool:
    """Whether two further columns hold players from other rows. One may be the referee's."""
    rows = layout.sample_rows[:ROWS_COMPARED]
    names = {row[at] for row in rows for at in sides} - {""}
    others = [names - {row[at] for at in sides} for row in rows]
    counts = (
        sum(row[at] in absent for row, absent in zip(rows, others, strict=True))
        for at in layout.free_columns
    )
    return sum(4 * count > len(rows) for count in counts) > 1


def _may_be_each_for_themselves(layout: Layout) -> bool:
    """Players 1 to 4 are two pairs, unless one of them wins alone or each has their own score."""
    labels = [parts.labels[:1] if parts else () for parts in map(parts_in, layout.headings)]
    seats = {labels[at] for at in layout.all("player1", "player2")}
    scored = "score1" in layout and sum(own in seats for own in labels) >= 2 * len(seats)
    wins_alone = set(layout.sample("winner")) & set(layout.sample("player1", "player2"))
    return len(seats) > 2 and bool(scored or wins_alone)
