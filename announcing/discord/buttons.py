"""The buttons that answer a report, wherever it is shown. `laureate.discord` hears them pressed."""

import json

from django.utils.translation import pgettext

from announcing.discord.messages import Button, Style
from matchmaking.models import Report


def custom_id(action: str, *arguments: object) -> str:
    """What Discord sends back when the button is pressed. It takes at most 100 characters."""
    return json.dumps([action, *arguments], separators=(",", ":"))


def answer_buttons(report: Report) -> list[Button]:
    """They name this very report, so they confirm no later version of it."""
    ids = report.match_id, report.pk
    return [
        Button(pgettext("a reported result", "Confirm"), custom_id("confirm", *ids), Style.GREEN),
        Button(pgettext("a reported result", "Dispute"), custom_id("dispute", *ids), Style.RED),
    ]
