"""The ways to answer an interaction: in the response, or later if that was deferred."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from http import HTTPStatus
from typing import Any, Protocol

from django.utils.translation import gettext as _

from announcing.chat.posts import site_url
from announcing.discord import client
from announcing.discord.client import DiscordError
from announcing.discord.messages import ACTION_ROW, Message
from core.refusals import Refusal
from laureate.discord.interactions import EPHEMERAL, Interaction, InteractionType, SeeTheSite

MOST_CHOICES, LONGEST_CHOICE, LONGEST_DIALOG_LABEL = 25, 100, 45
TEXT_INPUT, PARAGRAPH = 4, 2
SECONDS_BETWEEN_TRIES = (0.5, 2.0, 5.0)
LONGEST_WAIT_SECONDS = 30


class ResponseType(IntEnum):
    PONG = 1
    MESSAGE = 4
    DEFERRED_MESSAGE = 5
    DEFERRED_UPDATE = 6
    UPDATE = 7
    CHOICES = 8
    DIALOG = 9


class Reply(Protocol):
    def response(self) -> dict[str, Any]: ...

    def send_late(self, interaction: Interaction) -> None: ...


def deferral(interaction: Interaction) -> dict[str, Any]:
    """A command's is private, because its answer may be, and Discord cannot hide it afterwards."""
    if interaction.type == InteractionType.AUTOCOMPLETE:
        return Choices({}).response()
    if interaction.type == InteractionType.COMMAND:
        return {"type": ResponseType.DEFERRED_MESSAGE, "data": {"flags": EPHEMERAL}}
    return {"type": ResponseType.DEFERRED_UPDATE}


@dataclass
class Private:
    """A message that only the asker sees."""

    message: Message

    def response(self) -> dict[str, Any]:
        data = self.message.as_json()
        return {"type": ResponseType.MESSAGE, "data": data | {"flags": data["flags"] | EPHEMERAL}}

    def send_late(self, interaction: Interaction) -> None:
        if interaction.type == InteractionType.COMMAND:
            Update(self.message).send_late(interaction)
        else:
            _patiently(lambda: client.post(interaction.webhook, self.response()["data"]))


@dataclass
class Public:
    """A message for the whole channel."""

    message: Message

    def response(self) -> dict[str, Any]:
        return {"type": ResponseType.MESSAGE, "data": self.message.as_json()}

    def send_late(self, interaction: Interaction) -> None:
        if interaction.type == InteractionType.COMMAND:
            # Until the private deferral has an answer, Discord puts any message in its place.
            Update(Message(_("The answer is in the channel."))).send_late(interaction)
        _patiently(lambda: client.post(interaction.webhook, self.message.as_json()))


@dataclass
class Update:
    """Replaces the message whose button was pressed."""

    message: Message

    def response(self) -> dict[str, Any]:
        return {"type": ResponseType.UPDATE, "data": self.message.as_json()}

    def send_late(self, interaction: Interaction) -> None:
        _patiently(lambda: client.edit(interaction.webhook, "@original", self.message.as_json()))


@dataclass
class Dialog:
    """Asks for one optional text."""

    title: str
    label: str
    custom_id: str
    longest: int

    def response(self) -> dict[str, Any]:
        box = {
            "type": TEXT_INPUT,
            "custom_id": "text",
            "style": PARAGRAPH,
            "label": self.label[:LONGEST_DIALOG_LABEL],
            "max_length": self.longest,
            "required": False,
        }
        data = {
            "title": self.title[:LONGEST_DIALOG_LABEL],
            "custom_id": self.custom_id,
            "components": [{"type": ACTION_ROW, "components": [box]}],
        }
        return {"type": ResponseType.DIALOG, "data": data}

    def send_late(self, interaction: Interaction) -> None:
        Private(Message(_("The site was busy. Press the button again."))).send_late(interaction)


@dataclass
class Choices:
    """What is offered while an option is being typed."""

    labels: dict[str, str]  # By value.

    def response(self) -> dict[str, Any]:
        choices = [
            {"name": label[:LONGEST_CHOICE], "value": value}
            for value, label in self.labels.items()
            if len(value) <= LONGEST_CHOICE
        ]
        return {"type": ResponseType.CHOICES, "data": {"choices": choices[:MOST_CHOICES]}}

    def send_late(self, interaction: Interaction) -> None:
        """Discord takes no late choices."""


def refusal_reply(refusal: Refusal) -> Reply:
    url = site_url(refusal.path) if isinstance(refusal, SeeTheSite) else ""
    return Private(Message(refusal.message, url))


def _patiently(send: Callable[[], object]) -> None:
    """A 404 is worth another try too: the answer may have overtaken its own deferral."""
    for pause in SECONDS_BETWEEN_TRIES:
        try:
            send()
        except DiscordError as error:
            may_pass = error.is_temporary or error.status == HTTPStatus.NOT_FOUND
            wait = error.retry_after or pause
            if not may_pass or wait > LONGEST_WAIT_SECONDS:
                raise
            time.sleep(wait)
        else:
            return
    send()
