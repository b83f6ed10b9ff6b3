"""What Discord sends when somebody types a command or presses a button."""

import json
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from core.languages import supported_language
from core.refusals import Refusal
from players.models import Account, Club, Player

EPHEMERAL = 1 << 6


class InteractionType(IntEnum):
    PING = 1
    COMMAND = 2
    BUTTON = 3
    AUTOCOMPLETE = 4
    DIALOG = 5


class SeeTheSite(Refusal):
    """A refusal whose remedy is on one of the site's pages."""

    def __init__(self, message: str, path: str) -> None:
        super().__init__(message)
        self.path = path


@dataclass
class Interaction:
    payload: dict[str, Any]
    club: Club

    @property
    def type(self) -> int:
        return int(self.payload["type"])

    @property
    def webhook(self) -> str:
        """Where a late answer goes, for a quarter of an hour."""
        return f"{self.payload['application_id']}/{self.payload['token']}"

    @property
    def command(self) -> str:
        return str(self.payload["data"]["name"])

    @property
    def options(self) -> dict[str, Any]:
        given = self.payload["data"].get("options", [])
        return {option["name"]: _storable(option["value"]) for option in given}

    @property
    def focused_option(self) -> str:
        return str(next(o["name"] for o in self.payload["data"]["options"] if o.get("focused")))

    @property
    def pressed(self) -> list[Any]:
        """The action of a button or a dialog, and then its arguments."""
        return list(json.loads(self.payload["data"]["custom_id"]))

    @property
    def dialog_text(self) -> str:
        [row] = self.payload["data"]["components"]
        return str(_storable(row["components"][0].get("value") or ""))

    @property
    def is_on_private_message(self) -> bool:
        is_ephemeral = self.payload["message"].get("flags", 0) & EPHEMERAL
        return bool(is_ephemeral) or "guild_id" not in self.payload

    @cached_property
    def account(self) -> Account | None:
        """The member who has linked this Discord account."""
        user = self.payload.get("member", self.payload)["user"]
        return Account.objects.filter(
            socialaccount__provider="discord", socialaccount__uid=user["id"], is_active=True
        ).first()

    @property
    def language(self) -> str:
        chosen = self.account.language if self.account else ""
        return chosen or supported_language(self.payload.get("locale", "")) or self.club.language

    @property
    def may_read(self) -> bool:
        return bool(self.account) or not self.club.members_only

    def require_member(self) -> Account:
        if self.account is None:
            message = _("Link your Discord account to your account on the site first.")
            raise SeeTheSite(message, reverse("sign_in_methods"))
        return self.account

    def require_player(self) -> Player:
        if player := self.require_member().own_player:
            return player
        raise SeeTheSite(_("You need a player of your own before you can play."), reverse("me"))


def _storable(value: Any) -> Any:
    return value.replace("\0", "").strip() if isinstance(value, str) else value
