"""A table in a file: its sheet, its headings, the field of each column, and its shape."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import islice

from desk.imports.cells.values import NOTHING
from desk.imports.cells.words import fold
from desk.imports.readers.sheets import Line, Sheet
from desk.imports.recognising.fields import SIDE_FIELDS
from desk.imports.recognising.headings import Columns
from ladder.kinds.base import Kind
from ladder.kinds.mafia import ROLE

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

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    @property
    def is_export(self) -> bool:
        return all(name in self for name in ("rated", "unrated", "tournament_k"))

    def first(self, name: str) -> int | None:
        return self.columns[name][0] if name in self.columns else None

    def all(self, *names: str) -> list[int]:
        return [column for name in names for column in self.columns.get(name, ())]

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
        """
        width = len(self.headings)
        keys = list(map(fold, self.headings))
        telling = max(self.headings, key=lambda heading: len(fold(heading)))
        is_heading = {telling, telling.upper()} - {""}
        places: list[int] = []
        for number, cells in self.sheet.lines():
            if number < self.first_line or RULER.fullmatch("".join(cells)):
                continue
            if len(cells) < width:
                cells += [""] * (width - len(cells))
            again = [] if is_heading.isdisjoint(cells) else list(map(fold, cells[:width]))
            if again and sorted(again) == sorted(keys):
                places = [] if again == keys else _places_of(keys, again)
            else:
                yield number, [cells[at] for at in places] + cells[width:] if places else cells

    @cached_property
    def sample_rows(self) -> list[list[str]]:
        return [cells for _number, cells in islice(self.rows(), SAMPLE_ROWS)]

    def sample(self, *names: str) -> list[str]:
        """What these fields hold in the first rows."""
        columns = self.all(*names)
        cells = (row[column] for row in self.sample_rows for column in columns)
        return [cell for cell in cells if cell not in NOTHING]

    @property
    def side_fields(self) -> tuple[str, str] | None:
        return next(((one, two) for one, two in SIDE_FIELDS if one in self and two in self), None)

    @property
    def shape(self) -> Shape | None:
        has = self.columns.keys()
        if parts := self.kind.parts:
            if len(has & parts.keys()) > 1 or len(self.all("player")) > 2:
                return Shape.LINE_UPS
            told = {"role"} if self.kind.part is ROLE else {"fate", "result"}
            if "player" in has and has & told:
                return Shape.SEATS
        elif len(self.all("finisher")) > 1 and "player" not in has:
            return Shape.LINE_UPS
        elif self.kind.has_places and len(self.all("player")) > 2:
            sizes = {len(self.all("score")), len(self.all("place"))}
            return Shape.LINE_UPS if len(self.all("player")) in sizes else None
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


def _places_of(keys: list[str], shuffled: list[str]) -> list[int]:
    """Where each key is in `shuffled`. Equal keys keep their order."""
    free = dict(enumerate(shuffled))
    places = []
    for key in keys:
        places.append(next(at for at, other in free.items() if other == key))
        del free[places[-1]]
    return places
