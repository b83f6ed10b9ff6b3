"""How a member is told. Each channel is also the key of a transport."""

from collections.abc import Iterator

from django.conf import settings

from announcing.discord.client import has_bot
from announcing.models import Delivery, Receiver
from core.locks import write_lock
from desk.sign_in_methods import confirmed_address, outside_accounts, providers
from players.models import Account

Channel = Account.NoticeChannel


def site_channels() -> list[str]:
    """Those that the administrator has set up, the usual one first."""
    is_set_up = {Channel.MAIL: bool(settings.EMAIL_URL), Channel.DISCORD: has_bot()}
    return [channel.value for channel in is_set_up if is_set_up[channel]]


def channels_offered_to(account: Account) -> list[str]:
    """Without Sign in with Discord, nobody new can link an account there."""
    has_discord = Channel.DISCORD in providers() or address_on(Channel.DISCORD, account)
    return [each for each in site_channels() if each != Channel.DISCORD or has_discord]


def address_on(channel: str, account: Account) -> str:
    """A confirmed e-mail address or a linked Discord id, or "" if the member has none."""
    if channel == Channel.MAIL:
        return confirmed_address(account)
    linked = outside_accounts(account).filter(provider="discord")
    return linked.values_list("uid", flat=True).first() or ""


def open_channels(account: Account) -> Iterator[str]:
    """Those that reach the member, and that they have not turned down."""
    wanted = (each for each in site_channels() if account.notice_channel in ("", each))
    return (each for each in wanted if account.is_active and address_on(each, account))


def channel_of(account: Account) -> str:
    return next(open_channels(account), "")


def choose_channel(account: Account, channel: str) -> None:
    """Notices that are waiting go the new way."""
    with write_lock():
        account.notice_channel = channel
        account.save(update_fields=["notice_channel"])
        waiting = Delivery.objects.waiting().filter(receiver__account=account)
        if channel_of(account):
            receiver, _is_new = Receiver.objects.get_or_create(account=account, transport=channel)
            waiting.update(receiver=receiver)
        else:
            waiting.delete()


def stop_mail(account: Account) -> None:
    """An old mail's link leaves alone a member who has since chosen Discord."""
    if account.notice_channel != Channel.DISCORD:
        choose_channel(account, Channel.NONE)
