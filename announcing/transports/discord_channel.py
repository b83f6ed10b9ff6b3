"""A Discord channel's webhook, which can also edit what it has posted."""

import re
from collections.abc import Collection
from contextlib import closing
from http import HTTPStatus
from itertools import islice
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from announcing.chat.changes import post_about
from announcing.chat.posts import Post
from announcing.discord import client
from announcing.discord.client import DiscordError
from announcing.discord.messages import Message
from announcing.discord.outdated import outdated_posts, outdating_actions
from announcing.models import Delivery, Problem, Receiver
from announcing.outcomes import Delivered, Gone, Outcome, Rejected, Retry
from announcing.transports.channel import Channel
from core.locks import write_lock
from ladder.actions.corrections import GameEvent
from ladder.events.base import EVENTS

UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, UNKNOWN_WEBHOOK, INVALID_TOKEN = 10003, 10008, 10015, 50027


class Step(NamedTuple):
    """A delivery makes one request. A change that needs more leaves a further delivery behind."""

    post: Post
    replaces: Delivery | None
    is_last: bool


class DiscordChannel(Channel):
    key = "discord_channel"
    label = _("Discord channel")
    domain = r"discord(app)?\.com"
    webhook_path = re.compile(
        r"/api(/v\d+)?/webhooks/(?P<webhook>[1-9]\d{0,19}/[\w-]{1,200})/?"
        r"(\?thread_id=(?P<thread>[1-9]\d{0,19}))?",
        re.ASCII,
    )
    advice = _("This is not a webhook’s address. Copy one from the Discord channel’s settings.")

    def actions(self, receiver: Receiver) -> Collection[str]:
        """Its posts are kept true, whatever else it has chosen to hear of."""
        return {*super().actions(receiver), *outdating_actions()}

    def compose(self, delivery: Delivery) -> Step | None:
        with closing(outdated_posts(delivery, delivery.facts.get("after", 0))) as found:
            outdated = list(islice(found, 2))
        is_edit = "after" in delivery.facts or (
            outdated and issubclass(EVENTS[delivery.change.action], GameEvent)
        )
        if not is_edit and (post := self.new_post(delivery)):
            return Step(post, None, not outdated)
        if not outdated:
            return None
        return Step(post_about(outdated[0].change), outdated[0], len(outdated) == 1)

    def send(self, delivery: Delivery, message: Step) -> Outcome:
        try:
            outcome = self._request(delivery, message)
        except DiscordError as error:
            outcome = _outcome_of(error)
        if isinstance(outcome, Delivered | Rejected):
            _note_progress(delivery, message)
        return outcome

    def _request(self, delivery: Delivery, step: Step) -> Outcome:
        address = self.parsed(delivery.receiver.address)
        query = {"thread_id": address["thread"]} if address["thread"] else {}
        body = Message(step.post.text, step.post.url, title=step.post.title).as_json()
        del body["components"]  # Only an application may send these.
        if step.replaces:
            client.edit(address["webhook"], step.replaces.remote_id, body, query)
            return Delivered(status=HTTPStatus.OK)
        message_id = client.post(address["webhook"], body, query)
        return Delivered(status=HTTPStatus.OK, remote_id="" if delivery.is_test else message_id)


def _outcome_of(error: DiscordError) -> Outcome:
    if error.code in (UNKNOWN_CHANNEL, UNKNOWN_WEBHOOK, INVALID_TOKEN):
        return Gone(status=error.status, problem=Problem.REFUSED)
    if error.code == UNKNOWN_MESSAGE or error.status == HTTPStatus.BAD_REQUEST:
        return Rejected(status=error.status, problem=Problem.REFUSED)
    return Retry(status=error.status or None, problem=error.problem, after=error.retry_after)


def _note_progress(delivery: Delivery, step: Step) -> None:
    named = sorted({player.pk for player in step.post.players if not player.is_erased})
    with write_lock():
        own = Delivery.objects.filter(receiver=delivery.receiver_id)
        is_there = own.filter(pk=(step.replaces or delivery).pk).update(facts={"players": named})
        if is_there and not step.is_last:
            own.waiting().get_or_create(
                receiver_id=delivery.receiver_id,
                change_id=delivery.change_id,
                facts={"after": step.replaces.pk if step.replaces else 0},
            )
