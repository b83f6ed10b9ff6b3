"""The kinds of event among which a webhook chooses. Their keys are stored."""

from collections.abc import Collection

from django.utils.translation import gettext_lazy as _

from ladder.events.base import EVENTS, Audience
from matchmaking.events import MatchEvent

TOPICS = {
    "results": _("Results"),
    "corrections": _("Corrected and voided games"),
    "imports": _("Imports"),
    "tiers": _("A new tier"),
    "number_ones": _("A new number one"),
    "upsets": _("A big upset"),
    "rounds": _("A round paired"),
    "champions": _("A champion"),
    "tournaments": _("Other changes to tournaments"),
    "players": _("Players and names"),
    "ladders": _("Ladders, seasons and settings"),
    "matches": _("Invitations, pairings and reports, which are not public"),
}
PUBLIC_TOPICS = [topic for topic in TOPICS if topic != "matches"]
USUAL_TOPICS = [
    *("results", "corrections", "imports", "tiers", "number_ones", "upsets", "rounds", "champions")
]
# By an event's whole action, or else by the noun before its dot.
TOPIC_OF = {
    "game.recorded": "results",
    "game.finished": "results",
    "game": "corrections",
    "player.voided": "corrections",
    "player.restored": "corrections",
    "import": "imports",
    "news.tier": "tiers",
    "news.number_one": "number_ones",
    "news.upset": "upsets",
    "tournament.paired": "rounds",
    "tournament.pairings_changed": "rounds",
    "tournament.seeded": "rounds",
    "news.round": "rounds",
    "night.paired": "rounds",
    "news.champion": "champions",
    "news.champion_changed": "champions",
    "season.ended": "champions",
    "season.champion_changed": "champions",
    "tournament": "tournaments",
    "event": "tournaments",
    "night": "tournaments",
    "player": "players",
    "name": "players",
}


def topic_of(action: str) -> str | None:
    """None for what the change feed gives to nobody."""
    if issubclass(EVENTS[action], MatchEvent):
        return "matches"
    if EVENTS[action].audience != Audience.PUBLIC:
        return None
    return TOPIC_OF.get(action) or TOPIC_OF.get(action.partition(".")[0], "ladders")


def actions_in(topics: Collection[str]) -> list[str]:
    return [action for action in EVENTS if topic_of(action) in topics]
