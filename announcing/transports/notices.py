from typing import Any

from announcing.models import Delivery
from announcing.notices.channels import address_on, open_channels
from announcing.notices.kinds import KINDS, Notice
from announcing.transports.base import Transport
from players.models import Account


class NoticeTransport(Transport):
    """One that reaches a member. Where they are, and whether they want it, is asked afresh."""

    def compose(self, delivery: Delivery) -> Any:
        account, facts = delivery.receiver.account, delivery.facts
        if account is None or self.key not in open_channels(account):
            return None
        notice = KINDS[facts["kind"]](account, facts["subject"])
        return notice and self.lay_out(notice, account, address_on(self.key, account))

    def lay_out(self, notice: Notice, account: Account, address: str) -> Any:
        """The message for `send`."""
        raise NotImplementedError
