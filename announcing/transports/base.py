from collections.abc import Collection, Sequence
from typing import Any, ClassVar

from django_stubs_ext import StrOrPromise

from announcing.addresses import checked_host
from announcing.models import Delivery, Receiver
from announcing.outcomes import Outcome
from announcing.topics import actions_in


class Transport:
    """One way out. The outbox sees to order, retries and rights."""

    key: ClassVar[str]  # Stored, so it never changes.
    label: ClassVar[StrOrPromise]
    topics: ClassVar[Sequence[str]] = ()  # Those that it can tell of, if it is for webhooks.
    is_signed: ClassVar[bool] = False  # Its receivers get a secret.
    has_language: ClassVar[bool] = True  # It sends words, rather than data.
    folds_imports: ClassVar[bool] = False  # An import's message stands for its corrections too.

    def recognises(self, address: str) -> bool:
        """Whether a pasted address is one of its own."""
        return False

    def checked_host(self, address: str, *, is_trusted: bool) -> str:
        """Refuses an address that it could never send to."""
        return checked_host(address, is_trusted=is_trusted)

    def actions(self, receiver: Receiver) -> Collection[str]:
        """The events that this webhook is sent."""
        return actions_in(receiver.topics)

    def compose(self, delivery: Delivery) -> Any:
        """The message for `send`, or None if there is nothing to say after all.

        This reads one snapshot, in the receiver's language and the site's time zone.
        """
        raise NotImplementedError

    def send(self, delivery: Delivery, message: Any) -> Outcome:
        """This runs outside any transaction, and may get the same delivery again."""
        raise NotImplementedError
