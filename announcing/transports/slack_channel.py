"""A Slack channel's incoming webhook. It cannot edit, so a correction is a new post."""

import html
import re
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from announcing.models import Delivery, Problem
from announcing.outcomes import Gone, Outcome, Rejected
from announcing.transports.channel import Channel

LONGEST_TEXT = 3000


class SlackChannel(Channel):
    key = "slack_channel"
    label = _("Slack channel")
    domain = r"slack\.com"
    webhook_path = re.compile(r"(?P<path>/services(/\w{1,100}){3})/?", re.ASCII)
    advice = _("This is not an incoming webhook’s address. Copy one from your Slack app’s page.")

    def compose(self, delivery: Delivery) -> dict[str, Any] | None:
        if (post := self.new_post(delivery)) is None:
            return None
        words = Truncator(f"{post.title}\n{post.text}".strip()).chars(LONGEST_TEXT)
        return {
            # Slack's pings and links stand in angle brackets.
            "text": html.escape(f"{words}\n{post.url}".strip(), quote=False),
            "mrkdwn": False,
            "unfurl_links": False,
            "unfurl_media": False,
        }

    def send(self, delivery: Delivery, message: dict[str, Any]) -> Outcome:
        from announcing import http

        address = settings.SLACK_HOOKS_URL + self.parsed(delivery.receiver.address)["path"]
        reply = http.request("POST", address, json=message, is_trusted=True)
        if reply.status == HTTPStatus.BAD_REQUEST:
            return Rejected(status=reply.status, problem=Problem.REFUSED)
        if reply.status in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
            return Gone(status=reply.status, problem=Problem.REFUSED)
        return reply.outcome()
