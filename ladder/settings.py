"""The settings that a ladder can have, and their ranges."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

from core.refusals import Refusal
from core.words import figure, gettext as _, gettext_noop, ngettext

Settings = dict[str, Any]

MOST_TIERS = 30
LONGEST_TIER_NAME = 30
SWITCH_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    default: float  # Also what a ladder has that is older than the setting.
    lowest: float = 0
    highest: float = 1
    type: Any = float  # float, int or bool.
    moves_ratings: bool = True
    at_most: str = ""  # Another setting that it cannot be above.

    def clean(self, value: Any) -> Any:
        """`value`, which may still be text, as this setting's type."""
        named = {"label": _(self.label), "name": self.name, "value": value}
        if self.type is bool:
            if str(value).lower() not in SWITCH_WORDS:
                message = _("%(label)s (%(name)s) must be true or false, not %(value)s.")
                raise Refusal(message % named, self.name)
            return SWITCH_WORDS[str(value).lower()]
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not self.lowest <= number <= self.highest or self.type(number) != number:
            message = (
                _(
                    "%(label)s (%(name)s) "
                    "must be a whole number from %(lowest)s to %(highest)s, not %(value)s."
                )
                if self.type is int
                else _(
                    "%(label)s (%(name)s) "
                    "must be a number from %(lowest)s to %(highest)s, not %(value)s."
                )
            )
            limits = {"lowest": figure(self.lowest), "highest": figure(self.highest)}
            raise Refusal(message % (named | limits), self.name)
        return self.type(number)


@dataclass(frozen=True)
class ListSetting:
    """One that has a page of its own."""

    name: str
    label: str
    default: list[Any]
    clean: Callable[[Any], list[Any]]
    # Between two values: what differs, before and after, in words. None shows both whole.
    differences: Callable[[Any, Any], Iterable[tuple[str, str, str]]] | None = None


# For those that no rating depends on, so that changing one needs no replay.
display_setting = partial(Setting, moves_ratings=False)


COMMON_SETTINGS = (
    display_setting(
        "established_games", gettext_noop("Rated games until established"), 0, 0, 1000, int
    ),
    display_setting("idle_days", gettext_noop("Days until idle (0 for never)"), 365, 0, 36500, int),
    display_setting("decimals", gettext_noop("Decimals shown"), 0, 0, 4, int),
)


def clean_tiers(tiers: Any) -> list[list[Any]]:
    """Pairs of name and lowest rating, lowest first. As text they are `Novice:0,Adept:1450`."""
    if isinstance(tiers, str):
        tiers = [tier.rsplit(":", 1) for tier in tiers.split(",") if tier.strip()]
    try:
        pairs = sorted((float(floor), name.strip()) for name, floor in tiers)
    except (TypeError, ValueError, AttributeError):
        raise Refusal(_("Each tier needs a name and its lowest rating."), "tiers") from None
    if len(pairs) > MOST_TIERS:
        raise Refusal(
            ngettext(
                "A ladder can have at most %d tier.",
                "A ladder can have at most %d tiers.",
                MOST_TIERS,
            )
            % MOST_TIERS,
            "tiers",
        )
    for floor, name in pairs:
        if not math.isfinite(floor) or not 0 < len(name) <= LONGEST_TIER_NAME:
            message = ngettext(
                "Each tier needs a name of up to %d character and a finite lowest rating.",
                "Each tier needs a name of up to %d characters and a finite lowest rating.",
                LONGEST_TIER_NAME,
            )
            raise Refusal(message % LONGEST_TIER_NAME, "tiers")
    for (floor, name), (next_floor, next_name) in pairwise(pairs):
        if floor == next_floor:
            message = _("The tiers %(one)s and %(other)s start at the same rating.")
            raise Refusal(message % {"one": name, "other": next_name}, "tiers")
    return [[name, floor] for floor, name in pairs]


TIERS = ListSetting("tiers", gettext_noop("Tiers"), [], clean_tiers)
