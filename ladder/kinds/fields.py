"""A fact that only some kinds of game have. Every door takes its fields from these."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from unicodedata import category

import numpy as np

from core.arrays import NEVER, to_micros
from core.words import figure, gettext as _, gettext_noop, ngettext


@dataclass(frozen=True)
class Field:
    name: str  # The same on the draft, on the model, in the API and in files.
    label: str
    type: Any = float  # Or bool, int, str or datetime.
    lowest: float = 0
    highest: float = 0
    choices: dict[Any, Any] = field(default_factory=dict, compare=False)  # With their labels.
    blank: Any = None  # What stands for "not given".
    switch: str = ""  # A setting without which the ladder's games do not have it.
    is_rated: bool = field(default=False, compare=False)  # If so, a replay loads it.
    is_typed: bool = True  # False if only an action fills it in.
    longest: int = 0  # In characters, for free text.

    @property
    def dtype(self) -> Any:
        if self.choices or self.type is bool:
            return np.int8
        return (
            np.float64 if self.type is float else np.int16 if 0 < self.highest < 2**15 else np.int64
        )

    def encode(self, value: Any) -> float:
        """The value in a column of numbers. A choice of text is its position."""
        if self.type is float:
            return np.nan if value is None else float(value)
        if self.type is datetime:
            return to_micros(value) if value else NEVER
        return list(self.choices).index(value) if value and self.type is str else int(value or 0)

    def problem_with(self, value: Any) -> str:
        if self.choices and value not in self.choices:
            choices = {"field": _(self.label), "choices": ", ".join(map(str, self.choices))}
            return _("%(field)s must be one of: %(choices)s.") % choices
        if self.highest and not self.lowest <= value <= self.highest:
            limits = {
                "lowest": figure(self.lowest, ",.0f"),
                "highest": figure(self.highest, ",.0f"),
            }
            return _("%(field)s must be a number from %(lowest)s to %(highest)s.") % (
                limits | {"field": _(self.label)}
            )
        if self.longest and len(value) > self.longest:
            message = ngettext(
                "%(field)s can have at most %(longest)d character.",
                "%(field)s can have at most %(longest)d characters.",
                self.longest,
            )
            return message % {"field": _(self.label), "longest": self.longest}
        if self.longest and any(category(letter) in ("Cc", "Cs") for letter in value):
            return _("%s must be one line of plain text.") % _(self.label)
        return ""


NOTE = Field("note", gettext_noop("Note"), str, blank="", longest=200)  # Every kind has it.


# A fighter, deck or faction. Unlike a character, it is anybody's to choose.
PICK = Field("pick", gettext_noop("Pick"), str, blank="", longest=60)
