"""A link, good once, by which an organiser lets somebody in as their player."""

from datetime import timedelta
from hashlib import sha256
from secrets import token_urlsafe

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django.utils import timezone
from django.utils.translation import gettext as _

from core.locks import write_lock
from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from desk.member_requests import is_claimable
from desk.sign_in_methods import can_sign_in
from ladder.access import ladders_of, may_change_player
from ladder.actions.moving_names import active_player
from ladder.events.base import Audience, PlayerEvent
from ladder.events.journal import changing
from ladder.models import Actor, Change
from players.models import Account, Club, MemberRequest, PersonalLink, Player
from players.sessions import end_sessions

LINK_LIFE = timedelta(days=7)


class LinkEvent(PlayerEvent):
    audience = Audience.ORGANISERS


class LinkMade(LinkEvent):
    action = "link.made"
    title = gettext_noop("Made a personal link for %(player)s")
    link: int

    def undo(self, by: Actor, reason: str) -> Change:
        link = PersonalLink.objects.filter(pk=self.link).first()
        if link is None:
            raise _gone()
        return revoke_link(link.player, by=by, reason=reason)


class LinkRevoked(LinkEvent):
    action = "link.revoked"
    title = gettext_noop("Revoked the personal link of %(player)s")


class LinkUsed(LinkEvent):
    action = "link.used"
    title = gettext_noop("Signed in with the personal link of %(player)s")


def obstacle_to_link(player: Player, by: Account) -> str:
    """Why this organiser cannot let somebody in as this player, if they cannot."""
    club, account = Club.current(), player.account
    if not (by.is_active and may_change_player(by, player)):
        return _("That takes an organiser of every ladder this player is on.")
    if club.members_only and not club.open_signup and not by.is_superuser:
        return _("On a site for members only, the administrator makes personal links.")
    if player.merged_into_id or not (account or is_claimable(player)):
        return _("Nobody can sign in as this player.")
    if account and not _is_stranded(account):
        return _("This player has an account already.")
    return ""


def _is_stranded(account: Account) -> bool:
    """It has no other way in, and no rights that an organiser could gain by entering it."""
    has_rights = account.is_superuser or account.is_staff or account.ladders.exists()
    return account.is_active and not has_rights and not can_sign_in(account)


def make_link(player: Player, *, by: Account) -> str:
    """Returns its secret. The player's earlier link stops working."""
    with changing(by, privately=True) as journal:
        player = active_player(player.pk)
        if obstacle := obstacle_to_link(player, by):
            raise Refusal(obstacle)
        secret = token_urlsafe(24)
        PersonalLink.objects.filter(player=player).delete()
        link = PersonalLink.objects.create(
            player=player,
            account=player.account,
            digest=_digest(secret),
            made_by=by,
            expires_at=timezone.now() + LINK_LIFE,
        )
        journal.log(LinkMade(player=player.pk, link=link.pk), *ladders_of(player))
    return secret


def revoke_link(player: Player, *, by: Actor, reason: str = "") -> Change:
    with changing(by, reason, privately=True) as journal:
        if not PersonalLink.objects.filter(player=player).delete()[0]:
            raise _gone()
        return journal.log(LinkRevoked(player=player.pk), *ladders_of(player))


def link_of(player: Player) -> PersonalLink | None:
    return _if_good(PersonalLink.objects.filter(player=player).first())


def link_with(secret: str) -> PersonalLink | None:
    return _if_good(PersonalLink.objects.filter(digest=_digest(secret)).first())


def _if_good(link: PersonalLink | None) -> PersonalLink | None:
    """A link holds only as long as its maker could make the same one again."""
    if not link or link.expires_at <= timezone.now() or link.account_id != link.player.account_id:
        return None
    return None if obstacle_to_link(link.player, link.made_by) else link


def may_use(link: PersonalLink, signed_in: Account | None) -> bool:
    """An organiser who tries a link out must not spend it."""
    if signed_in is None:
        return True
    has_player = Player.objects.filter(account=signed_in).exists()
    return not (link.account or has_player or signed_in == link.made_by)


def use_link(secret: str, signed_in: Account | None) -> Account:
    """Returns the player's account, which is new unless they or the visitor had one."""
    with write_lock():
        link = link_with(secret)
        if link is None or not may_use(link, signed_in):
            raise _gone()
        player = link.player
        if link.account:
            _shut_others_out(link.account)
        account = link.account or signed_in or _new_account(player)
        with changing(account) as journal:
            player.account = account
            player.save(update_fields=["account"])
            account.member_requests.filter(kind=MemberRequest.Kind.CLAIM, player=player).delete()
            link.delete()
            journal.log(LinkUsed(player=player.pk), *ladders_of(player))
    return account


def _shut_others_out(account: Account) -> None:
    """Its device may be lost, or the last link may have gone to the wrong person.

    An address that they typed would let them reset the password, though it was never confirmed.
    """
    end_sessions(account)
    addresses = EmailAddress.objects.filter(user=account)
    addresses.filter(verified=False).delete()
    if not addresses.filter(email__iexact=account.email).exists():
        account.email = ""
        account.save(update_fields=["email"])


def _new_account(player: Player) -> Account:
    username = get_adapter().generate_unique_username([player.slug, "player"])
    return Account.objects.create_user(username)


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def _gone() -> Conflict:
    return Conflict(_("That link has been used, replaced or revoked."))
