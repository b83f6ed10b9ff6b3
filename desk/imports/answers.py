"""What the user has told an import, and what it still has to ask."""

from dataclasses import dataclass, field

from core.refusals import Refusal

DATE_ABOVE = "above"
WHITE = "white"
LEAVE, CORRECT, ADD = "leave", "correct", "add"
EDITED, SEPARATE = "edited", "separate"


@dataclass
class Answers:
    columns: list[list[str]] = field(default_factory=list)  # Pairs of a field and a column.
    sheets: list[str] = field(default_factory=list)
    encoding: str = ""
    date_order: str = ""
    date: str = ""  # For rows that have none: a date, or `DATE_ABOVE`.
    codes: str = ""  # Such as "1/X/2".
    owner: str = ""  # Whose log it is, if it names only their opponents.
    game: str = ""  # Which to take from a log of several board games.
    grid: str = ""  # What the numbers of a round robin's cross-table are.
    tournament: str = ""  # A name for that of a program's file or a cross-table.
    leave_out: list[str] = field(default_factory=list)  # Tournaments, by name or label.
    first_score: str = ""  # Whose comes first in "3–1": side "1" or "2", or `WHITE`.
    names: dict[str, str] = field(default_factory=dict)  # From the file's spelling to the site's.
    turn_names: bool = False  # Whether "Finch, Harold" is Harold Finch.
    meanings: dict[str, str] = field(default_factory=dict)  # Of results, as "resigned": "loss".
    skip_invalid: bool = False
    changed: str = LEAVE  # What becomes of rows that have changed or moved since they came in.
    void_missing: bool = False  # Whether to void the games of rows that have left the sheet.
    earlier: str = ""  # Whether this is an earlier sheet `EDITED`, or a `SEPARATE` one, if told.
    add_lookalikes: bool = False


class Question(Refusal):
    """The file can be read in several ways. `field` names the answer that would settle it."""

    def __init__(self, message: str, field: str, choices: dict[str, str] | None = None) -> None:
        super().__init__(message, field)
        self.choices = choices or {}
