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
from desk.imports.cells.values import quoted
from desk.imports.cells.words import COLUMNS, NAME_PARTS, TABLE, fold, parts_in
from desk.imports.readers import limits, open_sheets
from desk.imports.readers.sheets import Sheet, Source
from desk.imports.recognising.cell_checks import check_against_cells, is_data
from desk.imports.recognising.fields import IGNORE, fields_for
from desk.imports.recognising.headings import recognise
from desk.imports.recognising.layouts import RULER, Layout, Mapping, Shape
from ladder.kinds.base import Kind

LINES_ABOVE_HEADINGS = 50
MAY_PAIR = ("game", "player", "side")  # What a column of "Ann v Bo" may have been taken for.
VERSUS = "|".join(word.strip() for word in ",".join(TABLE["padding"]["versus"]).split(",") if word)
BETWEEN_SIDES = re.compile(rf"\s+(?:(?:{VERSUS})\.?|[-–—×])\s+", re.IGNORECASE)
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
            found += filter(None, [_best_layout(sheet, kind, answers.columns, remembered)])
        except Refusal as refusal:
            refusals.append(refusal)  # Perhaps only because this separator is the wrong one.
    if refusals and not any(layout.shape for layout in found):
        raise refusals[0]
    if not found:
        raise Refusal(_("The file is empty."), "file")
    best = max(found, key=lambda layout: (*layout.merit, len(layout.headings)))
    if not best.sheet.name:
        return [best]

    names = {layout.sheet.name: layout.sheet.name for layout in found}
    for layout in found:
        layout.sheet_names = list(names) if len(names) > 1 else []
    if unknown := set(answers.sheets) - names.keys():
        message = _("The workbook has no sheet called %s. Which sheets should be read?")
        raise Question(message % quoted(min(unknown)), "sheets", names)
    if answers.sheets:
        return [layout for layout in found if layout.sheet.name in answers.sheets]
    usable = [layout for layout in found if layout.shape and layout.sample_rows]
    usable = [layout for layout in usable if layout.shape != Shape.PLAYERS] or usable
    if len(usable) > 1:
        message = _("Several sheets could be imported. Which should be read?")
        raise Question(message, "sheets", {item.sheet.name: item.sheet.name for item in usable})
    return usable or [best]


def _best_layout(
    sheet: Sheet, kind: Kind, chosen: Mapping, remembered: list[Mapping]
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
        earlier = next((old for old in remembered if _fits(made, old)), [])
        _apply(made, earlier)
        _apply(made, chosen)
        return made

    candidates = []
    for (_above, above), (number, cells) in zip([(0, []), *lines], lines, strict=False):
        if not any(map(is_data, cells)):
            candidates.append(layout(cells, number + 1))
            if sum(bool(parts_in(cell)) for cell in above) > 1 and not any(map(is_data, above)):
                candidates.insert(-1, layout(_joined(above, cells), number + 1))
    best = max(candidates, key=lambda made: sum(map(len, made.columns.values())), default=None)
    named = recognise(best.headings, kind) if best else {}
    if best is None or (len(named) < 2 and not _names_a_column(best)):
        # No known word shows where the headings are, so the first full row has to tell.
        usual = Counter(widths).most_common(1)[0][0]
        place = next(place for place, width in enumerate(widths) if width >= usual)
        number, cells = lines[place]
        below = {cell for _number, row in lines[place + 1 :] for cell in row if cell}
        has_data = any(is_data(cell) or cell in below for cell in cells)
        best = layout([""] * max(widths), number) if has_data else layout(cells, number + 1)
    if reshaping := _join_names(best.headings) or _split_sides(best):
        rows, change = best.rows, reshaping.change
        changed = replace(sheet, lines=lambda: ((line, change(cells)) for line, cells in rows()))
        best = layout(reshaping.headings, best.first_line, changed)
    check_against_cells(best)
    return best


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


def _apply(layout: Layout, mapping: Mapping) -> None:
    """A chosen column displaces whatever its field, and that column, were taken for."""
    known = fields_for(layout.kind)
    chosen = [(name, layout.find(text), text) for name, text in mapping]
    chosen = [(name, at, text) for name, at, text in chosen if at is not None or not text]
    names, columns = {name for name, _at, _text in chosen}, {at for _name, at, _text in chosen}
    kept = {
        name: [at for at in ats if at not in columns]
        for name, ats in layout.columns.items()
        if name not in names
    }
    for name, at, _text in chosen:
        if at is not None and name in known:
            kept.setdefault(name, []).append(at)
    layout.columns = {name: ats for name, ats in kept.items() if ats}
    layout.mapping = [
        [name, text]
        for name, text in layout.mapping
        if name not in names - {IGNORE} and layout.find(text) not in columns
    ] + [[name, text if at is None else layout.label(at)] for name, at, text in chosen]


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
