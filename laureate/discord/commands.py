"""A slash command is declared once, for Discord's menu and for answering."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from django.conf import settings
from django.utils import translation
from django_stubs_ext import StrOrPromise

from laureate.discord.interactions import Interaction
from laureate.discord.replies import Reply

LONGEST_DESCRIPTION = 100
# Discord's names for those of the site's languages that it calls otherwise.
LOCALES = {"en-gb": "en-GB", "nb": "no", "pt-br": "pt-BR"}

Handler = Callable[..., Reply]  # It takes the interaction, and then options or arguments.
Suggester = Callable[[Interaction, str], dict[str, str]]  # Labels by value, for the typed text.


class OptionType(IntEnum):
    TEXT = 3
    INTEGER = 4
    BOOLEAN = 5
    NUMBER = 10


@dataclass
class Option:
    name: str
    description: StrOrPromise
    type: OptionType = OptionType.TEXT
    required: bool = False
    choices: dict[str, StrOrPromise] = field(default_factory=dict)
    limits: tuple[float, float] | None = None
    suggest: Suggester | None = None
    is_offered: Callable[[], bool] = lambda: True

    def as_json(self) -> dict[str, Any]:
        option: dict[str, Any] = {"type": self.type, "name": self.name, "required": self.required}
        if self.choices:
            labels = self.choices.items()
            option["choices"] = [
                {"value": value, **_worded("name", each)} for value, each in labels
            ]
        if self.limits:
            option["min_value"], option["max_value"] = self.limits
        if self.suggest:
            option["autocomplete"] = True
        return option | _worded("description", self.description)


@dataclass
class Command:
    name: str
    description: StrOrPromise
    handler: Handler
    options: Sequence[Option]

    def as_json(self) -> dict[str, Any]:
        options = [option.as_json() for option in self.options if option.is_offered()]
        return {"name": self.name, "options": options, **_worded("description", self.description)}


def _worded(key: str, text: StrOrPromise) -> dict[str, Any]:
    by_language = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            by_language[language] = str(text)[:LONGEST_DESCRIPTION]
    by_locale = {LOCALES.get(language, language): each for language, each in by_language.items()}
    return {key: by_language[settings.LANGUAGE_CODE], f"{key}_localizations": by_locale}
