import re
from typing import ClassVar

from django_stubs_ext import StrOrPromise

from announcing.chat.changes import greeting, is_news, post_about
from announcing.chat.posts import Post
from announcing.models import Delivery
from announcing.topics import USUAL_TOPICS, topic_of
from announcing.transports.base import Transport
from core.refusals import Refusal


class Channel(Transport):
    """A chat service's channel. Its requests go to the host in the settings, whatever is pasted."""

    topics = USUAL_TOPICS
    domain: ClassVar[str]  # A pattern for the service's own hosts.
    webhook_path: ClassVar[re.Pattern[str]]
    advice: ClassVar[StrOrPromise]  # For any other address of the service.

    def recognises(self, address: str) -> bool:
        return bool(self._split(address))

    def checked_host(self, address: str, *, is_trusted: bool) -> str:
        return self.parsed(address)["host"].lower()

    def parsed(self, address: str) -> dict[str, str]:
        """The host, and the groups of `webhook_path`."""
        if (split := self._split(address)) and (path := self.webhook_path.fullmatch(split["path"])):
            return {"host": split["host"], **path.groupdict("")}
        raise Refusal(str(self.advice), "address")

    def _split(self, address: str) -> re.Match[str] | None:
        pattern = rf"https?://(?P<host>([a-z]{{1,20}}\.)?{self.domain})(?P<path>[/:?#].*|)"
        return re.fullmatch(pattern, address, re.IGNORECASE | re.DOTALL)

    def new_post(self, delivery: Delivery) -> Post | None:
        if delivery.is_test:
            return greeting()
        is_chosen = topic_of(delivery.change.action) in delivery.receiver.topics
        return post_about(delivery.change) if is_chosen and is_news(delivery.change) else None
