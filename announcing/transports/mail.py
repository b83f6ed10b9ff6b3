import logging
from smtplib import SMTPRecipientsRefused, SMTPResponseException
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from announcing.models import Delivery, Problem
from announcing.notices.kinds import Notice
from announcing.notices.unsubscribing import unsubscribe_path
from announcing.outcomes import Delivered, Outcome, Rejected, Retry
from announcing.transports.notices import NoticeTransport
from players.models import Account, Club

logger = logging.getLogger(__name__)

NO_SUCH_MAILBOX = (550, 551, 553)


class Mail(NoticeTransport):
    key = Account.NoticeChannel.MAIL.value
    label = _("E-mail")

    def lay_out(self, notice: Notice, account: Account, address: str) -> EmailMessage:
        site = _site_url()
        links = {
            "url": site + notice.path,
            "unsubscribe_url": site + unsubscribe_path(account),
            "settings_url": site + reverse("notice_settings"),
        }
        return EmailMessage(
            " ".join(f"[{Club.current()}] {notice.title}".split()),
            render_to_string("members/notice_mail.txt", {"notice": notice} | links),
            to=[address],
            headers={
                "List-Unsubscribe": f"<{links['unsubscribe_url']}>",
                "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",  # RFC 8058.
                "Auto-Submitted": "auto-generated",
                "Content-Language": account.reading_language,
            },
        )

    def send(self, delivery: Delivery, message: EmailMessage) -> Outcome:
        host = urlsplit(_site_url()).hostname
        message.extra_headers["Message-ID"] = f"<{delivery.message_id}@{host}>"
        try:
            message.send()
        except OSError as error:  # Its text may hold the address.
            logger.warning("The mail server took no notice: %s", type(error).__name__)
            return _failure(error)
        return Delivered()


def _site_url() -> str:
    return settings.PUBLIC_URL or settings.LOCAL_URL


def _failure(error: OSError) -> Outcome:
    """Only a wrong address is final. Any other refusal is the administrator's to mend."""
    if isinstance(error, SMTPRecipientsRefused):
        [(status, text)] = error.recipients.values()
        is_policy = text.startswith(b"5.7.") or b"relay" in text.lower()  # RFC 3463, and Exim.
        outcome = Rejected if status in NO_SUCH_MAILBOX and not is_policy else Retry
        return outcome(status=status, problem=Problem.REFUSED)
    if isinstance(error, SMTPResponseException):
        return Retry(problem=Problem.REFUSED)
    return Retry(problem=Problem.UNREACHABLE)
