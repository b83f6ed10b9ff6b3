"""A preset only fills in a new ladder's settings. docs/rating-systems.md gives their sources."""

from dataclasses import dataclass, field
from functools import cached_property

from core.refusals import Refusal
from core.words import gettext as _, gettext_noop
from ladder.formulas.base import Formula
from ladder.formulas.conquest import ConquestGains
from ladder.formulas.glicko2 import Glicko2
from ladder.formulas.mafia import MafiaElo
from ladder.formulas.placings import PairwiseGlicko
from ladder.formulas.team_elo import TeamElo
from ladder.kinds.base import Kind
from ladder.kinds.conquest import Conquest
from ladder.kinds.mafia import Mafia
from ladder.kinds.placings import Placings
from ladder.kinds.two_sides import Duel, Teams
from ladder.settings import COMMON_SETTINGS, TIERS, ListSetting, Setting, Settings


@dataclass(frozen=True)
class Preset:
    title: str
    summary: str
    kind: type[Kind]
    formula: type[Formula]
    departures: Settings = field(default_factory=dict)  # From the settings' defaults.

    @cached_property
    def settings(self) -> Settings:
        defaults = {name: setting.default for name, setting in self.declared.items()}
        return (
            defaults | {name: each.default for name, each in self.lists.items()} | self.departures
        )

    @cached_property
    def declared(self) -> dict[str, Setting]:
        """Every setting but the lists, by name."""
        settings = self.formula.own_settings + self.kind.own_settings + COMMON_SETTINGS
        return {setting.name: setting for setting in settings}

    @cached_property
    def lists(self) -> dict[str, ListSetting]:
        return {setting.name: setting for setting in (TIERS, *self.kind.own_lists)}

    def label_of(self, name: str) -> str:
        return _((self.declared.get(name) or self.lists[name]).label)

    def clean(self, settings: Settings) -> Settings:
        known = self.declared
        for name in settings.keys() - {*known, *self.lists}:
            message = _("There is no setting called %(name)s. This ladder has: %(known)s.")
            raise Refusal(message % {"name": name, "known": ", ".join([*known, *self.lists])}, name)
        cleaned = {name: setting.clean(settings[name]) for name, setting in known.items()}
        cleaned |= {name: setting.clean(settings[name]) for name, setting in self.lists.items()}
        try:
            self.formula(cleaned).check_start(cleaned["start_rating"], None)
        except Refusal as refusal:
            raise Refusal(refusal.message, "start_rating") from None
        for name, setting in known.items():
            if setting.at_most and cleaned[name] > cleaned[setting.at_most]:
                labels = {"lower": self.label_of(name), "upper": self.label_of(setting.at_most)}
                raise Refusal(_("“%(lower)s” cannot be above “%(upper)s”.") % labels, name)
        return cleaned


DUEL: Settings = {"established_games": 10}
USUAL_TIERS = {
    gettext_noop("Novice"): 0,
    gettext_noop("Apprentice"): 1150,
    gettext_noop("Scribe"): 1300,
    gettext_noop("Adept"): 1450,
    gettext_noop("Scholar"): 1600,
    gettext_noop("Wordsmith"): 1750,
    gettext_noop("Expert"): 1900,
    gettext_noop("Master"): 2050,
    gettext_noop("Sage"): 2175,
    gettext_noop("Laureate"): 2300,
}
WORD = DUEL | {"brilliancy": True, "tiers": [list(tier) for tier in USUAL_TIERS.items()]}
BACKGAMMON = DUEL | {
    "start_deviation": 500,
    "start_volatility": 0.09,
    "tau": 0.75,
    "min_rating": 400,
    "first_win_rate": 0.52,
    "established_games": 5,
    "decimals": 1,
    "gammons": True,
    "queue_window": 400,
    "queue_widest_window": 600,
    "queue_least_chance": 0.4,
}

PRESETS = {
    "word": Preset(
        gettext_noop("Word game"),
        gettext_noop("Two players. Glicko-2 with ten tiers and brilliancy."),
        Duel,
        Glicko2,
        WORD,
    ),
    "duel": Preset(
        gettext_noop("Two-player game"),
        gettext_noop("Chess, table tennis or anything one against one. Glicko-2."),
        Duel,
        Glicko2,
        DUEL,
    ),
    "backgammon": Preset(
        gettext_noop("Backgammon"),
        gettext_noop("Glicko-2 with gammons and the first player’s advantage."),
        Duel,
        Glicko2,
        BACKGAMMON,
    ),
    "mafia": Preset(
        gettext_noop("Mafia"),
        gettext_noop("The town against the mafia, with roles, omons and a maniac. Team Elo."),
        Mafia,
        MafiaElo,
    ),
    "teams": Preset(
        gettext_noop("Team game"),
        gettext_noop("Doubles, table football or any two sides. Team Elo."),
        Teams,
        TeamElo,
    ),
    "placings": Preset(
        gettext_noop("Game with places"),
        gettext_noop("Board games, races or mahjong: any number of players or teams, in an order."),
        Placings,
        PairwiseGlicko,
        {"established_games": 5},
    ),
    "galaxy": Preset(
        gettext_noop("4X game"),
        gettext_noop("Long games of many races, with winners, survivors and the eliminated."),
        Conquest,
        ConquestGains,
        {"idle_days": 0, "decimals": 2},
    ),
}
