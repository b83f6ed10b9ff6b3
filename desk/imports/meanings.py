"""What a ladder's organisers have said that unknown results mean, and what is still to be asked."""

from collections.abc import Container
from typing import Any

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.cells.values import quoted
from ladder.kinds.base import Kind
from players.spelling import name_key

UNPLAYED, NEITHER_CAME = "unplayed", "double-forfeit"
AS_WRITTEN = "score"  # For a score that looks like a forfeit.
MOST_ASKED = 30
LONGEST_VALUE = 60


class UnknownValue(Refusal):
    """A result that an answer would explain. `choices` are the meanings that it could have."""

    def __init__(
        self, message: str, cell: str, choices: dict[str, str], field: str = "result"
    ) -> None:
        super().__init__(message, field)
        self.cell, self.choices = cell, choices


def meanings_for(kind: Kind, who: str) -> dict[str, str]:
    """With their labels. Each is itself a word that the importer knows."""
    own = {"win": _("%s won") % who, "loss": _("%s lost") % who}
    if kind.parts and not kind.two_sided:
        return {key: _(label) for key, label in kind.parts.items()}
    if kind.parts:
        own = {key: _(label) for key, label in kind.outcomes.items()} | own
    else:
        own["draw"] = _("%s drew") % who
    if kind.two_sided and not kind.parts:
        own["won-by-forfeit"] = _("%s won by forfeit") % who
        own["lost-by-forfeit"] = _("%s lost by forfeit") % who
        own[NEITHER_CAME] = _("Neither side came")
    return own | {UNPLAYED: _("No game")}


class Meanings:
    def __init__(self, kind: Kind, given: dict[str, str], remembered: dict[str, str]) -> None:
        self.kind = kind
        self.given = {name_key(cell): meaning for cell, meaning in given.items()}
        # An empty answer takes back an earlier one.
        self.known = {key: meant for key, meant in (remembered | self.given).items() if meant}
        self.met: dict[str, dict[str, Any]] = {}  # For the preview, answered or not.

    def check(self) -> None:
        choices = [*meanings_for(self.kind, ""), AS_WRITTEN]
        for wrong in sorted(set(self.given.values()) - {"", *choices}):
            message = _("A result cannot mean %(meaning)s. It can mean: %(choices)s.")
            raise Refusal(message % {"meaning": quoted(wrong), "choices": ", ".join(choices)})

    def translate(self, cell: str, choices: dict[str, str], codes: Container[str] = ()) -> str:
        """A remembered answer yields to codes that explain themselves, as W, D and L do."""
        key = name_key(cell) if self.known else ""
        if self.known.get(key) not in choices or (key.upper() in codes and key not in self.given):
            return cell
        return self.answer(cell, choices)

    def answer(self, cell: str, choices: dict[str, str], guess: str = "") -> str:
        """The cell's meaning, if it has one. The preview will offer to change it."""
        if meaning := self.known.get(name_key(cell), guess):
            self.meet(cell, choices, meaning)
        return meaning

    def meet(self, cell: str, choices: dict[str, str], meaning: str = "") -> None:
        has_room = meaning or len(self.met) < MOST_ASKED
        if has_room and len(cell) <= LONGEST_VALUE and cell.isprintable():
            value = {"cell": cell, "choices": list(choices.items()), "meaning": meaning}
            self.met.setdefault(name_key(cell), value)
