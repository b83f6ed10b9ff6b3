"""A preset only fills in a new ladder's settings. docs/rating-systems.md gives their sources."""

from dataclasses import dataclass

from ladder.systems.base import System
from ladder.systems.conquest import Conquest
from ladder.systems.glicko2 import Glicko2
from ladder.systems.mafia import Mafia
from ladder.systems.settings import Settings
from ladder.systems.team_elo import TeamElo
from ladder.systems.words import gettext_noop


@dataclass(frozen=True)
class Preset:
    title: str
    summary: str
    system: type[System]
    settings: Settings


COMMON: Settings = {"established_games": 0, "idle_days": 365, "decimals": 0, "tiers": []}
DUEL = COMMON | {
    "start_rating": 1500,
    "start_deviation": 350,
    "min_deviation": 45,
    "start_volatility": 0.06,
    "max_volatility": 0.1,
    "tau": 0.5,
    "periods_per_day": 0.21436,
    "min_rating": 0,
    "max_change": 700,
    "first_win_rate": 0.5,
    "established_games": 10,
    "gammons": False,
    "brilliancy": False,
    "queue_window": 200,
    "queue_widest_window": 800,
    "queue_least_chance": 0,
    "queue_hold_seconds": 30,
    "queue_widest_seconds": 300,
}
WORD = DUEL | {
    "brilliancy": True,
    "tiers": [
        ["Novice", 0],
        ["Apprentice", 1150],
        ["Scribe", 1300],
        ["Adept", 1450],
        ["Scholar", 1600],
        ["Wordsmith", 1750],
        ["Expert", 1900],
        ["Master", 2050],
        ["Sage", 2175],
        ["Laureate", 2300],
    ],
}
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
ELO = COMMON | {"start_rating": 1500, "factor": 16}
MAFIA = ELO | {
    "town_win_rate": 0.5,
    "victim_weight": 0.05,
    "omon_weight": 0.25,
    "omon1_score": 1 / 2,
    "omon2_score": 1 / 4,
    "omon3_score": 1 / 8,
}

PRESETS = {
    "word": Preset(
        gettext_noop("Word game"),
        gettext_noop("Two players. Glicko-2 with ten tiers and brilliancy."),
        Glicko2,
        WORD,
    ),
    "duel": Preset(
        gettext_noop("Two-player game"),
        gettext_noop("Chess, table tennis or anything one against one. Glicko-2."),
        Glicko2,
        DUEL,
    ),
    "backgammon": Preset(
        gettext_noop("Backgammon"),
        gettext_noop("Glicko-2 with gammons and the first player’s advantage."),
        Glicko2,
        BACKGAMMON,
    ),
    "mafia": Preset(
        gettext_noop("Mafia"),
        gettext_noop("The town against the mafia, with roles, omons and a maniac. Team Elo."),
        Mafia,
        MAFIA,
    ),
    "teams": Preset(
        gettext_noop("Team game"),
        gettext_noop("Doubles, table football or any two sides. Team Elo."),
        TeamElo,
        ELO | {"first_win_rate": 0.5},
    ),
    "galaxy": Preset(
        gettext_noop("4X game"),
        gettext_noop("Long games of many races, with winners, survivors and the eliminated."),
        Conquest,
        COMMON | {"start_rating": 1, "relative": True, "idle_days": 0, "decimals": 2},
    ),
}
