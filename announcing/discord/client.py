"""Every request that the site makes of Discord's API."""

import json
from typing import Any

from django.conf import settings

from announcing.discord.messages import Message
from announcing.models import Problem

USER_AGENT = "DiscordBot (laureate, 1)"  # Discord may block any other form.
LONGEST_NONCE = 25


class DiscordError(Exception):
    """A request that failed. Its text is safe to log: it never holds an address or a token.

    `status` is 0 if there was no answer, and `code` is one of Discord's JSON error codes.
    """

    def __init__(
        self, reason: str, *, status: int, code: int, retry_after: float, problem: str
    ) -> None:
        super().__init__(reason)
        self.status, self.code, self.retry_after = status, code, retry_after
        self.problem = problem

    @property
    def is_temporary(self) -> bool:
        return self.status in (0, 429) or self.status >= 500


def has_bot() -> bool:
    return bool(settings.DISCORD_BOT_TOKEN)


def send_direct_message(user_id: str, message: Message, *, nonce: str | None = None) -> None:
    """Discord drops a second message with the same `nonce`, for a few minutes.

    It refuses with 403 if the user shares no server with the bot, or takes no direct messages.
    """
    channel = _request("POST", "/users/@me/channels", {"recipient_id": user_id}, as_bot=True)
    once = {"nonce": nonce[-LONGEST_NONCE:], "enforce_nonce": True} if nonce else {}
    _request("POST", f"/channels/{channel['id']}/messages", message.as_json() | once, as_bot=True)


def post(webhook: str, message: dict[str, Any], query: dict[str, str] | None = None) -> str:
    """Returns the new message's id. `webhook` is “ID/TOKEN”, of a channel or an interaction."""
    query = {"wait": "true", **(query or {})}
    return str(_request("POST", f"/webhooks/{webhook}", message, query=query)["id"])


def edit(
    webhook: str, message_id: str, message: dict[str, Any], query: dict[str, str] | None = None
) -> None:
    _request("PATCH", f"/webhooks/{webhook}/messages/{message_id}", message, query=query)


def own_application() -> dict[str, Any]:
    return dict(_request("GET", "/applications/@me", as_bot=True))


def set_commands(application_id: str, commands: list[dict[str, Any]]) -> None:
    _request("PUT", f"/applications/{application_id}/commands", commands, as_bot=True)


def set_interactions_url(url: str) -> None:
    """Discord tries the address before it agrees."""
    _request("PATCH", "/applications/@me", {"interactions_endpoint_url": url}, as_bot=True)


def _request(
    method: str,
    path: str,
    body: Any = None,
    *,
    query: dict[str, str] | None = None,
    as_bot: bool = False,
) -> Any:
    from announcing import http

    headers = {"User-Agent": USER_AGENT}
    if as_bot:
        headers["Authorization"] = f"Bot {settings.DISCORD_BOT_TOKEN}"
    address = settings.DISCORD_API_URL + path
    reply = http.request(method, address, json=body, params=query, headers=headers, is_trusted=True)
    try:
        answer = json.loads(reply.body)
    except ValueError:  # Such as a proxy's error page.
        answer = None
    details = answer if isinstance(answer, dict) else {}
    if not (problem := reply.outcome().problem) and answer is not None:
        return answer
    raise DiscordError(
        f"HTTP {reply.status} {details.get('message', '')}".strip() if reply.status else problem,
        status=reply.status or 0,
        code=details.get("code", 0),
        retry_after=details.get("retry_after", reply.retry_after),
        problem=problem or Problem.REFUSED,
    )
