"""Finding the table in a file: its sheet or separator, its headings, and one cell for each name."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.answers import Answers, Question
from desk.imports.cells.dates import NUMERIC
from desk.imports.cells.looks import is_number
from desk.imports.cells.values import quoted
from desk.imports.cells.words import COLUMNS, NAME_PARTS, any_of, fold, parts_in
from desk.imports.readers import limits, open_sheets
from desk.imports.readers.sheets import Line, Sheet, Source
from desk.imports.recognising.confirming import confirm, doubt_sides
from desk.imports.recognising.fields import IGNORE
from desk.imports.recognising.headings import recognise
from desk.imports.recognising.inferring import infer
from desk.imports.recognising.layouts import RULER, Layout, Mapping, Shape
from ladder.kinds.base import Kind

LINES_ABOVE_HEADINGS = 50
MAY_PAIR = ("game", "player", "side")  # What a column of "Ann v Bo" may have been taken for.
BETWEEN_SIDES = re.compile(rf"(?i)\s+(?:(?:{any_of('padding', 'versus')})\.?|[-–—×])\s+")
DATE_OR_SCORE = re.compile(rf"{NUMERIC.pattern}|(\d{{5}}[\d.,]*|\d+ ?[-:] ?\d+)$")
NAME_PART = re.compile("|".join(sorted(NAME_PARTS.meanings, key=len, reverse=True)))


class Reshaping(NamedTuple):
    """For names that do not fill one cell each: both sides in one column, or one name over two."""

    headings: list[str]
    change: Callable[[list[str]], list[str]]  # From a row under the old headings to the new.


def find_layouts(
    source: Source, kind: Kind, answers: Answers, remembered: list[Mapping]
) -> list[Layout]:
    """The tables to read. One that has no shape yet still needs its columns mapped."""
    sheets = open_sheets(source, answers.encoding)
    found: list[Layout] = []
    refusals = []
    for sheet in sheets:
        try:
            found += filter(None, [_best_layout(sheet, kind, answers, remembered)])
        except Refusal as refusal:
            refusals.append(refusal)  # Perhaps only because this separator is the wrong one.
    if refusals and not any(layout.shape for layout in found):
        raise refusals[0]
    if not found:
        raise Refusal(_("The file is empty."), "file")
    if found[0].sheet.name:
        return _chosen_sheets(found, answers.sheets)
    return [max(found, key=lambda layout: (*layout.merit, len(layout.headings)))]


def _chosen_sheets(found: list[Layout], wanted: list[str]) -> list[Layout]:
    """Those that are wanted, or else the only one that can hold the results."""
    names = {layout.sheet.name: _sheet_label(layout) for layout in found}
    if unknown := set(wanted) - names.keys():
        message = _("The workbook has no sheet called %s. Which sheets should be read?")
        raise Question(message % quoted(min(unknown)), "sheets", names)
    chosen = [layout for layout in found if layout.sheet.name in wanted]
    if not chosen:
        shown = [layout for layout in found if not layout.sheet.is_hidden] or found
        filled = [layout for layout in shown if layout.sample_rows] or shown[:1]
        results = [layout for layout in filled if layout.shape not in (None, Shape.PLAYERS)]
        chosen = results or filled
        if len(chosen) > 1:
            choices = {layout.sheet.name: layout.sheet.name for layout in chosen}
            message = _("Several sheets could be imported. Which should be read?")
            raise Question(message, "sheets", choices)
    chosen[0].sheet_names = list(names) if len(names) > 1 else []
    if others := [_sheet_label(layout) for layout in found if layout not in chosen]:
        chosen[0].notes.append(_("Sheets passed over: %s.") % ", ".join(others))
    return chosen


def _sheet_label(layout: Layout) -> str:
    return _("%s (hidden)") % layout.sheet.name if layout.sheet.is_hidden else layout.sheet.name


def _best_layout(
    sheet: Sheet, kind: Kind, answers: Answers, remembered: list[Mapping]
) -> Layout | None:
    lines = list(islice((line for line in sheet.lines() if any(line[1])), LINES_ABOVE_HEADINGS))
    lines = [(number, cells) for number, cells in lines if not RULER.fullmatch("".join(cells))]
    if not lines:
        return None
    widths = [max(i for i, cell in enumerate(cells, 1) if cell) for _number, cells in lines]
    limits.check_extent(0, max(widths))

    def layout(headings: list[str], first_line: int, sheet: Sheet = sheet) -> Layout:
        made = Layout(sheet, headings[: limits.MOST_COLUMNS], first_line, {}, kind)
        made.columns = recognise(made.headings, kind)
        made.choose(next((old for old in remembered if _fits(made, old)), []))
        made.choose(answers.columns)
        return made

    candidates, above = [], [""]
    for number, cells in lines:
        is_heading = not _is_data(cells, lines)
        if is_heading and sum(bool(parts_in(cell)) for cell in above) > 1:
            candidates.append(layout(_joined(above, cells), number + 1))
        if is_heading:
            candidates.append(layout(cells, number + 1))
        above = cells if is_heading else []
    best = max(candidates, key=lambda made: sum(map(len, made.columns.values())), default=None)
    named = recognise(best.headings, kind) if best else {}
    if best is None or (len(named) < 2 and not _names_a_column(best)):
        # No known word shows where the headings are, so the first full row has to tell.
        usual = Counter(widths).most_common(1)[0][0]
        place = next(place for place, width in enumerate(widths) if width >= usual)
        number, cells = lines[place]
        below = {
            cell for _number, row in lines[place + 1 :] if row != cells for cell in row if cell
        }
        has_data = _is_data(cells, lines) or not below.isdisjoint(cells)
        best = layout([""] * max(widths), number) if has_data else layout(cells, number + 1)
    if reshaping := _join_names(best.headings) or _split_sides(best):
        rows, change = best.rows, reshaping.change
        changed = replace(sheet, lines=lambda: ((line, change(cells)) for line, cells in rows()))
        best = layout(reshaping.headings, best.first_line, changed)
    confirm(best)
    infer(best, needs_date=not answers.date)
    doubt_sides(best)
    best.drop_unused()
    return best


def _is_data(cells: list[str], lines: list[Line]) -> bool:
    """A row of data has a date or a score, or is mostly numbers and its columns' usual values."""
    if any(map(DATE_OR_SCORE.match, cells)):
        return True
    if ",1,2,3," in f",{','.join(cells)},":
        return False  # Numbered rounds or opponents.
    others = [row for _number, row in lines if set(row) != set(cells)]
    usual = [
        is_number(cell) or 4 * sum(row[at : at + 1] == [cell] for row in others) >= len(lines)
        for at, cell in enumerate(cells)
        if cell
    ]
    return 2 * sum(map(bool, usual)) >= len(usual)


def _split_sides(layout: Layout) -> Reshaping | None:
    """For the first free column in which most cells are like "Ann v Bo"."""
    if layout.shape or layout.side_fields or layout.kind.parts:
        return None
    taken = {at for name, ats in layout.columns.items() for at in ats if name not in MAY_PAIR}
    headings, rows = layout.headings, layout.sample_rows[:200]
    free = (at for at in range(len(headings)) if at not in taken)
    pairings = (at for at in free if 2 * sum(_is_pairing(row[at]) for row in rows) > len(rows))
    if (column := next(pairings, None)) is None:
        return None

    def change(cells: list[str]) -> list[str]:
        sides = BETWEEN_SIDES.split(cells[column][:2000])
        sides = sides if len(sides) == 2 else [cells[column], ""]
        return [*cells[:column], *sides, *cells[column + 1 :]]

    return Reshaping([*headings[:column], "Player 1", "Player 2", *headings[column + 1 :]], change)


def _is_pairing(cell: str) -> bool:
    sides = BETWEEN_SIDES.split(cell[:200])
    return len(sides) == 2 and all(any(map(str.isalpha, side)) for side in sides)


def _joined(above: list[str], cells: list[str]) -> list[str]:
    """Two rows of headings as one. An upper heading reaches to the right, up to the next."""
    joined, group = [], ""
    for column, cell in enumerate(cells):
        own = above[column] if column < len(above) else ""
        group = own or group
        parts = parts_in(group)
        is_of_group = parts and parts.labels and cell and (own or COLUMNS(cell) in ("", "score"))
        joined.append(f"{group} {cell}" if is_of_group else cell or own)
    return joined


def _names_a_column(layout: Layout) -> bool:
    return any(not column.startswith("#") for name, column in layout.mapping if name != IGNORE)


def _fits(layout: Layout, mapping: Mapping) -> bool:
    """An earlier mapping holds for files with the same columns."""
    columns = [(text, layout.find(text)) for _name, text in mapping if text]
    return all(at is not None and fold(layout.label(at)) == fold(text) for text, at in columns)


def _join_names(headings: list[str]) -> Reshaping | None:
    """Each column of first names gets its surnames, so that two Anns stay two players."""
    owners: dict[str, dict[str, int]] = {}  # Such as "winner", from "Winner's first name".
    for column, heading in enumerate(map(fold, headings)):
        if found := NAME_PART.search(heading):
            owner = heading.replace(found[0], "", 1)
            if not owner or parts_in(owner):
                owners.setdefault(owner, {}).setdefault(NAME_PARTS(found[0]), column)
    pairs = {owner: both for owner, both in owners.items() if len(both) == 2}
    if not pairs:
        return None

    def change(cells: list[str]) -> list[str]:
        joined = cells.copy()
        for both in pairs.values():
            first, last = cells[both["forename"]], cells[both["surname"]]
            # A column called Name may hold the whole name already.
            is_whole = first in last.replace(",", " ").split()
            joined[both["forename"]] = last if is_whole else f"{first} {last}".strip()
            joined[both["surname"]] = ""
        return joined

    renamed = headings.copy()
    for owner, both in pairs.items():
        renamed[both["forename"]] = f"{owner} name".strip().capitalize()
        renamed[both["surname"]] = ""
    return Reshaping(renamed, change)
