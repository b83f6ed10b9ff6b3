"""Finding the table in a file: its sheet, its row of headings, its columns and its shape."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import islice

from django.utils.translation import gettext as _

from desk.imports import limits
from desk.imports.answers import Answers, Question
from desk.imports.cells import NOTHING, quoted
from desk.imports.dates import NUMERIC, read_time
from desk.imports.fields import IGNORE, fields_for, parts_of
from desk.imports.headings import Columns, parts_in, recognise
from desk.imports.sheets import Line, Sheet, Source, open_sheets
from desk.imports.words import COLUMNS, fold
from ladder.systems.base import System
from players.refusals import Refusal

LINES_ABOVE_HEADINGS = 50
SAMPLE_ROWS = 2000
RULER = re.compile(r"[-–—=_+|:*~. ]*")
Mapping = list[list[str]]  # Pairs of a field and a column.


class Shape(Enum):
    TWO_SIDES = "a row for each game between two sides"
    LINE_UPS = "a row for each game of many players"
    SEATS = "a row for each player in a game"
    PLAYERS = "a list of players"


@dataclass
class Layout:
    sheet: Sheet
    headings: list[str]  # Empty texts, if the table has none.
    first_line: int
    columns: Columns
    system: System
    mapping: Mapping = field(default_factory=list)  # What the user chose, now or earlier.
    sheet_names: list[str] = field(default_factory=list)  # All of its workbook's.

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def first(self, name: str) -> int | None:
        return self.columns[name][0] if name in self.columns else None

    def label(self, column: int) -> str:
        """What to call a column so that `--map` finds it again."""
        heading = fold(self.headings[column])
        is_telling = heading and list(map(fold, self.headings)).count(heading) == 1
        return self.headings[column] if is_telling else f"#{column + 1}"

    def rows(self) -> Iterator[Line]:
        """The lines below the headings, without blank ones, rulers and the headings again."""
        width = len(self.headings)
        keys = list(map(fold, self.headings))
        telling = max(range(width), key=lambda column: len(keys[column]))
        is_heading = {self.headings[telling], self.headings[telling].upper()} - {""}
        for number, cells in self.sheet.lines():
            if number < self.first_line or RULER.fullmatch("".join(cells)):
                continue
            if len(cells) < width:
                cells += [""] * (width - len(cells))
            if cells[telling] not in is_heading or list(map(fold, cells[:width])) != keys:
                yield number, cells

    @cached_property
    def sample_rows(self) -> list[list[str]]:
        return [cells for _number, cells in islice(self.rows(), SAMPLE_ROWS)]

    def sample(self, *names: str) -> list[str]:
        """What these fields hold in the first rows."""
        columns = [column for name in names for column in self.columns.get(name, ())]
        cells = (row[column] for row in self.sample_rows for column in columns)
        return [cell for cell in cells if cell not in NOTHING]

    @property
    def side_fields(self) -> tuple[str, str] | None:
        pairs = [("player1", "player2"), ("player", "opponent"), ("winner", "loser")]
        pairs += [("winner", "opponent")]
        return next(((one, two) for one, two in pairs if one in self and two in self), None)

    @property
    def shape(self) -> Shape | None:
        has = self.columns.keys()
        if parts := parts_of(self.system):
            if len(has & parts.keys()) > 1 or len(self.columns.get("player", ())) > 2:
                return Shape.LINE_UPS
            if "player" in has and has & ({"role"} if self.system.roles else {"fate", "result"}):
                return Shape.SEATS
        elif self.side_fields:
            told = {"result", "winner", "score", "sets", "score2", "sets2", "loser"}
            return Shape.TWO_SIDES if has & told else None
        elif "player" in has and has & {"result", "winner", "score", "place"}:
            is_list = "rating" in has and not has & {"result", "winner", "side"}
            names = self.sample("player")
            is_list = is_list and len(set(names)) == len(names)
            if not is_list and has & {"game", "played_at", "time", "round", "external_id"}:
                return Shape.SEATS
        # Results whose columns are not understood yet must not pass for a list.
        is_list = "player" in has and not has & {"opponent", "winner", "result", "role", "fate"}
        is_list = is_list and ("rating" in has or "played_at" not in has)
        return Shape.PLAYERS if is_list and has & {"rating", "alias", "character"} else None

    @property
    def merit(self) -> tuple[bool, int, int]:
        return (self.shape is not None, len(self.columns), sum(map(bool, self.headings)))


def find_layouts(
    source: Source, system: System, answers: Answers, remembered: list[Mapping]
) -> list[Layout]:
    """The tables to read. One that has no shape yet still needs its columns mapped."""
    sheets = open_sheets(source, answers.encoding)
    found: list[Layout] = []
    refusals = []
    for sheet in sheets:
        try:
            found += filter(None, [_best_layout(sheet, system, answers.columns, remembered)])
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
    sheet: Sheet, system: System, chosen: Mapping, remembered: list[Mapping]
) -> Layout | None:
    lines = list(islice((line for line in sheet.lines() if any(line[1])), LINES_ABOVE_HEADINGS))
    lines = [(number, cells) for number, cells in lines if not RULER.fullmatch("".join(cells))]
    if not lines:
        return None
    widths = [max(i for i, cell in enumerate(cells, 1) if cell) for _number, cells in lines]
    limits.check_extent(0, max(widths))

    def layout(headings: list[str], first_line: int) -> Layout:
        made = Layout(sheet, headings[: limits.MOST_COLUMNS], first_line, {}, system)
        made.columns = recognise(made.headings, system)
        earlier = next((old for old in remembered if _fits(made, old)), [])
        _apply(made, earlier)
        _apply(made, chosen)
        return made

    candidates = []
    for (_above, above), (number, cells) in zip([(0, []), *lines], lines, strict=False):
        if not any(map(_is_data, cells)):
            candidates.append(layout(cells, number + 1))
            if sum(bool(parts_in(cell)) for cell in above) > 1 and not any(map(_is_data, above)):
                candidates.insert(-1, layout(_joined(above, cells), number + 1))
    best = max(candidates, key=lambda made: sum(map(len, made.columns.values())), default=None)
    named = recognise(best.headings, system) if best else {}
    if best is None or (len(named) < 2 and not _names_a_column(best)):
        # No known word shows where the headings are, so the first full row has to tell.
        usual = Counter(widths).most_common(1)[0][0]
        place = next(place for place, width in enumerate(widths) if width >= usual)
        number, cells = lines[place]
        below = {cell for _number, row in lines[place + 1 :] for cell in row if cell}
        is_data = any(_is_data(cell) or cell in below for cell in cells)
        best = layout([""] * max(widths), number) if is_data else layout(cells, number + 1)
    _check_against_cells(best)
    return best


def _is_data(cell: str) -> bool:
    return bool(NUMERIC.match(cell) or re.fullmatch(r"\d{5}[\d.,]*|\d+ ?[-:] ?\d+", cell))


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


def find_column(layout: Layout, text: str) -> int | None:
    """A column by its heading, or by its number from 1."""
    keys = list(map(fold, layout.headings))
    if fold(text) in keys and fold(text) and not re.fullmatch(r"#\d+", text):
        return keys.index(fold(text))
    number = int(found[1]) if (found := re.fullmatch(r"#?(\d{1,4})", text)) else 0
    return number - 1 if 1 <= number <= len(keys) else None


def _names_a_column(layout: Layout) -> bool:
    return any(not column.startswith("#") for name, column in layout.mapping if name != IGNORE)


def _fits(layout: Layout, mapping: Mapping) -> bool:
    """An earlier mapping holds for files with the same columns."""
    columns = [(text, find_column(layout, text)) for _name, text in mapping if text]
    return all(at is not None and fold(layout.label(at)) == fold(text) for text, at in columns)


def _apply(layout: Layout, mapping: Mapping) -> None:
    """A chosen column displaces whatever its field, and that column, were taken for."""
    known = fields_for(layout.system)
    chosen = [(name, find_column(layout, text), text) for name, text in mapping]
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
        if name not in names - {IGNORE} and find_column(layout, text) not in columns
    ] + [[name, text if at is None else layout.label(at)] for name, at, text in chosen]


def _check_against_cells(layout: Layout) -> None:
    """Some headings mean one thing or another, and only their cells can tell."""
    columns, chosen = layout.columns, {name for name, _text in layout.mapping}
    if "played_at" not in columns and not columns.keys() >= {"year", "month", "day"}:
        for name in ("time", "day"):
            if any(_is_data(cell) and ":" not in cell[:3] for cell in layout.sample(name)[:1]):
                columns.setdefault("played_at", columns.pop(name))
    if "played_at" in columns or not columns.keys() >= {"year", "month", "day"}:
        for name in ("year", "month", "day"):
            columns.pop(name, None)
    times = layout.sample("time")[:100]
    if "time" not in chosen and 5 * sum(map(_is_time, times)) < 4 * len(times):
        del columns["time"]  # How long the game took, most likely.

    for name in set(layout.side_fields or ()) - chosen:  # As W1 and W2 are sets, beside Winner.
        cells = {at: "".join(row[at] for row in layout.sample_rows) for at in columns[name]}
        named = [at for at, text in cells.items() if any(map(str.isalpha, text.replace("NA", "")))]
        columns[name] = named or columns[name]

    if layout.shape in (None, Shape.PLAYERS) and "player" in columns and not chosen:
        for column, heading in enumerate(layout.headings):
            parts = parts_in(heading)
            if parts and parts.nouns == {"nickname"} and column not in columns["player"]:
                columns.setdefault("alias", []).append(column)
    shape = layout.shape
    layout.columns = {name: ats for name, ats in columns.items() if _is_used(name, shape)}


def _is_time(cell: str) -> bool:
    try:
        read_time(cell)
    except Refusal:
        return False
    return True


def _is_used(name: str, shape: Shape | None) -> bool:
    of_a_player = name in ("rating", "deviation", "games", "alias")
    if shape == Shape.PLAYERS:
        return of_a_player or name in ("player", "character", "ai")
    if shape == Shape.TWO_SIDES and name in ("game", "side", "place", "character", "ai"):
        return False
    return shape is None or not of_a_player
