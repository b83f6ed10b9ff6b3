"""The kinds of change that the log can be narrowed to."""

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from ladder.events.base import EVENTS

TOPICS = {
    "results": _("Results entered"),
    "corrections": _("Corrections"),
    "voids": _("Voided and restored games"),
    "imports": _("Imports"),
    "players": _("Players and names"),
    "tournaments": _("Tournaments"),
    "ladders": _("Ladders, seasons, settings and starting ratings"),
    "access": _("Organisers, keys and requests"),
    "news": _("Tiers, upsets and champions"),
    "other": _("Other changes"),
    "undos": _("Undos"),
}
# By an event's whole action, or else by the noun before its dot.
TOPIC_OF = {
    "game.recorded": "results",
    "game.finished": "results",
    "game.voided": "voids",
    "game.restored": "voids",
    "player.voided": "voids",
    "player.restored": "voids",
    "game": "corrections",
    "import": "imports",
    "player": "players",
    "name": "players",
    "tournament": "tournaments",
    "event": "tournaments",
    "ladder": "ladders",
    "season": "ladders",
    "organiser": "access",
    "key": "access",
    "webhook": "access",
    "news": "news",
    "request": "access",
}


def topic_of(action: str) -> str:
    return TOPIC_OF.get(action) or TOPIC_OF.get(action.partition(".")[0], "other")


def conditions_for(topic: str) -> list[Q]:
    """A change has the topic if it meets any of these. Each has an index."""
    if topic == "undos":
        return [Q(undoes__gt=0)]
    return [Q(action=action) for action in EVENTS if topic_of(action) == topic]
