"""An interaction that arrives twice acts once."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from announcing.discord.messages import Message
from core.locks import write_lock
from core.models import Submission
from core.once import remember_submission
from core.refusals import Refusal
from laureate.discord.commands import Handler
from laureate.discord.interactions import Interaction
from laureate.discord.replies import Private, Reply, refusal_reply


def once(snowflake: str, act: Callable[[], Reply]) -> Reply:
    """`snowflake` is one of Discord's ids, which no two things share."""
    digest = f"discord:{snowflake}"
    with write_lock():
        if Submission.objects.filter(digest=digest).exists():
            return Private(Message(_("That has been dealt with already.")))
        remember_submission(digest, "")
        return act()


def writes(handler: Handler) -> Handler:
    """Hands over the asker's player, after the interaction.

    A refused interaction is remembered too, or a copy of it could act when things have changed.
    """

    @wraps(handler)
    def guarded(interaction: Interaction, *arguments: Any, **options: Any) -> Reply:
        player = interaction.require_player()

        def act() -> Reply:
            try:
                with transaction.atomic():
                    return handler(interaction, player, *arguments, **options)
            except Refusal as refusal:
                return refusal_reply(refusal)

        return once(interaction.payload["id"], act)

    return guarded
