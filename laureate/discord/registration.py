"""Telling Discord which commands there are, and where to send them."""

import hashlib
import json
import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.urls import reverse

from announcing.discord import client
from announcing.discord.client import DiscordError
from core.refusals import Refusal
from laureate.discord.answering import COMMANDS

logger = logging.getLogger(__name__)

REGISTERED = "discord-commands"
REPEATED_AFTER, RETRIED_AFTER = timedelta(days=7), timedelta(hours=1)


def register(*, take_over: bool) -> str:
    """Returns the address that adds the application to a Discord server.

    Without `take_over`, a restored copy cannot draw the commands away from the real one.
    """
    if not (settings.DISCORD_BOT_TOKEN and settings.DISCORD_PUBLIC_KEY):
        raise Refusal("Set LAUREATE_DISCORD_BOT_TOKEN and LAUREATE_DISCORD_PUBLIC_KEY first.")
    if not settings.PUBLIC_URL.startswith("https:"):
        raise Refusal("Discord calls only HTTPS addresses. Set LAUREATE_PUBLIC_URL to one.")
    application = client.own_application()
    if application["verify_key"].lower() != settings.DISCORD_PUBLIC_KEY.lower():
        raise Refusal("LAUREATE_DISCORD_PUBLIC_KEY is not that of the bot’s application.")
    ours = settings.PUBLIC_URL + reverse("discord_interactions")
    theirs = application.get("interactions_endpoint_url")
    if theirs not in (None, "", ours) and not take_over:
        raise Refusal(f"The application calls {theirs}. `laureate connect_discord` changes that.")
    client.set_commands(application["id"], _definitions())
    if theirs != ours:
        client.set_interactions_url(ours)
    query = f"client_id={application['id']}&scope=bot+applications.commands"
    return f"https://discord.com/oauth2/authorize?{query}"


def register_if_changed() -> None:
    state = [
        _definitions(),
        settings.PUBLIC_URL,
        settings.DISCORD_PUBLIC_KEY,
        settings.DISCORD_BOT_TOKEN,
    ]
    digest = hashlib.sha256(json.dumps(state).encode()).hexdigest()
    if cache.get(REGISTERED) == digest:
        return
    rest = REPEATED_AFTER
    try:
        logger.info("Discord has the commands. Add them to a server: %s", register(take_over=False))
    except (DiscordError, Refusal) as error:
        logger.warning("The commands are not registered with Discord: %s", error)
        rest = RETRIED_AFTER
        if isinstance(error, DiscordError) and error.is_temporary:
            rest = timedelta(seconds=error.retry_after)
    cache.set(REGISTERED, digest, rest.total_seconds())


def _definitions() -> list[dict[str, Any]]:
    return [command.as_json() for command in COMMANDS.values()]
