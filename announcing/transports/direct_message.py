import logging
from http import HTTPStatus

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from announcing.chat.posts import site_url
from announcing.discord.buttons import answer_buttons
from announcing.discord.client import DiscordError, send_direct_message
from announcing.discord.messages import Message
from announcing.models import Delivery
from announcing.notices.kinds import Notice
from announcing.outcomes import Delivered, Outcome, Rejected, Retry
from announcing.transports.notices import NoticeTransport
from players.models import Account

logger = logging.getLogger(__name__)


class DirectMessage(NoticeTransport):
    key = Account.NoticeChannel.DISCORD.value
    label = _("A direct message on Discord")

    def lay_out(self, notice: Notice, account: Account, address: str) -> tuple[str, Message]:
        text = "\n".join(notice.lines)
        # Without the key, the site does not hear a button pressed.
        report = notice.report if settings.DISCORD_PUBLIC_KEY else None
        buttons = answer_buttons(report) if report else []
        return address, Message(text, site_url(notice.path), buttons, title=notice.title)

    def send(self, delivery: Delivery, message: tuple[str, Message]) -> Outcome:
        try:
            send_direct_message(*message, nonce=delivery.message_id.hex)
        except DiscordError as error:
            logger.warning("Discord took no notice: %s", error)
            return _failure(error)
        return Delivered()


def _failure(error: DiscordError) -> Outcome:
    """A wrong token is the administrator's to mend, so notices wait for that."""
    if error.is_temporary or error.status == HTTPStatus.UNAUTHORIZED:
        return Retry(status=error.status or None, problem=error.problem, after=error.retry_after)
    return Rejected(status=error.status, problem=error.problem)
