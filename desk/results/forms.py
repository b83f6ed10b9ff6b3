"""Which form enters each rating system's games."""

from desk.results.conquest import ConquestForm
from desk.results.games import GameForm
from desk.results.mafia import MafiaForm
from desk.results.two_sides import DuelForm, TeamsForm
from ladder.models import Ladder

FORMS: dict[str, type[GameForm]] = {
    "glicko2": DuelForm,
    "team_elo": TeamsForm,
    "mafia": MafiaForm,
    "conquest": ConquestForm,
}


def form_for(ladder: Ladder) -> type[GameForm]:
    return FORMS[ladder.system.key]
