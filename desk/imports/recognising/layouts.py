"""A table in a file: its sheet, its headings, the field of each column, and its shape."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import islice

from desk.imports.cells.values import DITTOS, NOTHING
from desk.imports.cells.words import fold
from desk.imports.readers.sheets import Line, Sheet
from desk.imports.recognising.fields import IGNORE, OUTCOME_FIELDS, SIDE_FIELDS, field_names
from desk.imports.recognising.headings import Columns
from ladder.kinds.base import Kind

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
    kind: Kind
    mapping: Mapping = field(default_factory=list)  # What the user chose, now or earlier.
    sheet_names: list[str] = field(default_factory=list)  # All of its workbook's.
    notes: list[str] = field(default_factory=list)  # What was decided without asking.

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    @property
    def is_export(self) -> bool:
        return all(name in self for name in ("rated", "unrated", "tournament_k"))

    def first(self, name: str) -> int | None:
        return self.columns[name][0] if name in self.columns else None

    def all(self, *names: str) -> list[int]:
        return [column for name in names for column in self.columns.get(name, ())]

    @property
    def fields_by_column(self) -> dict[int, str]:
        return {column: name for name, columns in self.columns.items() for column in columns}

    @property
    def chosen_columns(self) -> set[int | None]:
        return {self.find(text) for _name, text in self.mapping}

    @property
    def free_columns(self) -> list[int]:
        taken = self.chosen_columns | self.fields_by_column.keys()
        return [column for column in range(len(self.headings)) if column not in taken]

    def choose(self, mapping: Mapping) -> None:
        """A chosen column displaces whatever its field, and that column, were taken for."""
        chosen = [(name, self.find(text), text) for name, text in mapping]
        chosen = [(name, at, text) for name, at, text in chosen if at is not None or not text]
        names, columns = {name for name, _at, _text in chosen}, {at for _name, at, _text in chosen}
        displaced = names | ({"player1", "player2"} if "opponent" in names else set())
        kept = {
            name: [at for at in ats if at not in columns]
            for name, ats in self.columns.items()
            if name not in displaced
        }
        for name, at, _text in chosen:
            if at is not None and name in field_names(self.kind):
                kept.setdefault(name, []).append(at)
        self.columns = {name: ats for name, ats in kept.items() if ats}
        self.mapping = [
            [name, text]
            for name, text in self.mapping
            if name not in names - {IGNORE} and self.find(text) not in columns
        ] + [[name, text if at is None else self.label(at)] for name, at, text in chosen]

    def drop_unused(self) -> None:
        of_a_player, shape = {"rating", "deviation", "games", "alias"}, self.shape
        unused = of_a_player if shape else set()
        if shape == Shape.PLAYERS:
            unused = self.columns.keys() - of_a_player - {"player", "character", "ai"}
        elif shape == Shape.TWO_SIDES:
            unused |= {"game", "side", "place", "character", "ai"}
        self.columns = {name: ats for name, ats in self.columns.items() if name not in unused}

    def label(self, column: int) -> str:
        """What to call a column so that `--map` finds it again."""
        heading = fold(self.headings[column])
        is_telling = heading and list(map(fold, self.headings)).count(heading) == 1
        return self.headings[column] if is_telling else f"#{column + 1}"

    def find(self, text: str) -> int | None:
        """A column by its heading, or by its number from 1."""
        keys = list(map(fold, self.headings))
        if fold(text) in keys and fold(text) and not re.fullmatch(r"#\d+", text):
            return keys.index(fold(text))
        number = int(found[1]) if (found := re.fullmatch(r"#?(\d{1,4})", text)) else 0
        return number - 1 if 1 <= number <= len(keys) else None

    def rows(self) -> Iterator[Line]:
        """The lines below the headings, without blank ones, rulers and the headings again.

        Where the headings come again in another order, the cells below are put back in this one.
        A ditto mark gives way to the cell above it.
        """
        width = len(self.headings)
        keys = list(map(fold, self.headings))
        telling = max(self.headings, key=lambda heading: len(fold(heading)))
        is_heading = {telling, telling.upper()} - {""}
        dittos = set() if self.is_export else DITTOS
        unusual = is_heading | dittos
        places: list[int] = []
        above = [""] * width
        for number, cells in self.sheet.lines():
            if number < self.first_line or RULER.fullmatch("".join(cells)):
                continue
            if len(cells) < width:
                cells += [""] * (width - len(cells))
            if not unusual.isdisjoint(cells):
                again = list(map(fold, cells[:width]))
                if not is_heading.isdisjoint(cells) and sorted(again) == sorted(keys):
                    places = [] if again == keys else _places_of(keys, again)
                    continue
                filled = zip(cells[:width], above, strict=False)
                cells[:width] = (upper if cell in dittos else cell for cell, upper in filled)
            above = cells
            yield number, [cells[at] for at in places] + cells[width:] if places else cells

    @cached_property
    def sample_rows(self) -> list[list[str]]:
        return [cells for _number, cells in islice(self.rows(), SAMPLE_ROWS)]

    def cells_in(self, column: int) -> list[str]:
        return [row[column] for row in self.sample_rows if row[column] not in NOTHING]

    def sample(self, *names: str) -> list[str]:
        """What these fields hold in the first rows."""
        return [cell for column in self.all(*names) for cell in self.cells_in(column)]

    @property
    def side_fields(self) -> tuple[str, str] | None:
        return next(((one, two) for one, two in SIDE_FIELDS if one in self and two in self), None)

    @property
    def shape(self) -> Shape | None:
        has = self.columns.keys()
        if parts := self.kind.parts:
            if len(has & parts.keys()) > 1 or len(self.all("player")) > 2:
                return Shape.LINE_UPS
            told = {"role"} if self.kind.two_sided else {"fate", "result"}
            if "player" in has and has & told:
                return Shape.SEATS
        elif len(self.all("finisher")) > 1 and "player" not in has:
            return Shape.LINE_UPS
        elif self.kind.has_places and len(self.all("player")) > 2:
            sizes = {len(self.all("score")), len(self.all("place"))}
            return Shape.LINE_UPS if len(self.all("player")) in sizes else None
        elif self.side_fields:
            return Shape.TWO_SIDES if has & OUTCOME_FIELDS - {"place"} else None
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


def _places_of(keys: list[str], shuffled: list[str]) -> list[int]:
    """Where each key is in `shuffled`. Equal keys keep their order."""
    free = dict(enumerate(shuffled))
    places = []
    for key in keys:
        places.append(next(at for at, other in free.items() if other == key))
        del free[places[-1]]
    return places
