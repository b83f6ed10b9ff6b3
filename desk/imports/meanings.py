"""What a ladder's organisers have said that unknown results mean, and what is still to be asked."""

from collections.abc import Container
from typing import Any

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.cells.values import quoted
from ladder.kinds.base import Kind
from players.spelling import name_key

UNPLAYED = "unplayed"
MOST_ASKED = 30
LONGEST_VALUE = 60


class UnknownValue(Refusal):
    """A result that an answer would explain. `choices` are the meanings that it could have."""

    def __init__(self, message: str, cell: str, choices: dict[str, str]) -> None:
        super().__init__(message, "result")
        self.cell, self.choices = cell, choices


def meanings_for(kind: Kind, who: str) -> dict[str, str]:
    """With their labels. Each is itself a word that the importer knows."""
    labels = {"win": _("%s won"), "loss": _("%s lost")}
    if not kind.parts:
        labels["draw"] = _("%s drew")
    if not (kind.parts or kind.has_places):
        labels["won-by-forfeit"] = _("%s won by forfeit")
        labels["lost-by-forfeit"] = _("%s lost by forfeit")
    own = {meaning: label % who for meaning, label in labels.items()}
    if kind.parts:
        named = kind.outcomes if kind.two_sided else kind.parts
        own = {key: _(label) for key, label in named.items()} | (own if kind.two_sided else {})
    elif kind.two_player:
        own["double-forfeit"] = _("Neither side came")
    return own | {UNPLAYED: _("No game: pass over such rows")}


class Meanings:
    def __init__(self, kind: Kind, given: dict[str, str], remembered: dict[str, str]) -> None:
        self.kind = kind
        self.given = {name_key(cell): meaning for cell, meaning in given.items()}
        # An empty answer takes back an earlier one.
        self.known = {key: meant for key, meant in (remembered | self.given).items() if meant}
        self.met: dict[str, dict[str, Any]] = {}  # For the preview, answered or not.

    def check(self) -> None:
        choices = meanings_for(self.kind, "")
        if wrong := next(
            (meant for meant in self.given.values() if meant not in ("", *choices)), ""
        ):
            message = _("A result cannot mean %(meaning)s. It can mean: %(choices)s.")
            raise Refusal(message % {"meaning": quoted(wrong), "choices": ", ".join(choices)})

    def translate(self, cell: str, choices: dict[str, str], codes: Container[str] = ()) -> str:
        """A remembered answer yields to codes that explain themselves, as W, D and L do."""
        key = name_key(cell)
        if key not in self.known or (key.upper() in codes and key not in self.given):
            return cell
        self.meet(cell, choices, self.known[key])
        return self.known[key]

    def meet(self, cell: str, choices: dict[str, str], meaning: str = "") -> None:
        has_room = meaning or len(self.unanswered) < MOST_ASKED
        if has_room and len(cell) <= LONGEST_VALUE and cell.isprintable():
            value = {"cell": cell, "choices": list(choices.items()), "meaning": meaning}
            self.met.setdefault(name_key(cell), value)

    @property
    def unanswered(self) -> list[str]:
        return [value["cell"] for value in self.met.values() if not value["meaning"]]
