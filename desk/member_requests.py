"""How an account comes by its player and its further names."""

from collections.abc import Iterator

from django.utils.translation import gettext as _, ngettext

from core.locks import write_lock
from core.refusals import Conflict, Refusal, blaming
from core.stock_phrases import stock_phrase
from core.words import gettext_noop
from desk.merging import merge_players
from ladder.access import ladders_of, may_change_player
from ladder.actions.moving_names import active_player
from ladder.actions.names import add_player_name
from ladder.actions.players import add_player, rename_player
from ladder.events.base import Audience, PlayerEvent, Ref
from ladder.events.journal import changing
from players.enrolment import check_further_name, check_label_free
from players.lookup import match_names
from players.models import Account, MemberRequest, Name, Player
from players.spelling import keys_like, name_key, tidy_name

CLAIM_APPROVED = stock_phrase("Claim approved")
MOST_REQUESTS = 10


class RequestEvent(PlayerEvent):
    audience = Audience.ORGANISERS
    account: int
    kind: str

    def words(self) -> dict[str, object]:
        account = Ref(Account, self.account, _("an account since closed"))
        return super().words() | {"account": account, "kind": MemberRequest.Kind(self.kind).label}


class RequestMade(RequestEvent):
    action = "request.made"
    title = gettext_noop("%(account)s made a request about %(player)s (%(kind)s)")


class RequestApproved(RequestEvent):
    action = "request.approved"
    title = gettext_noop("Approved the request of %(account)s about %(player)s (%(kind)s)")


class RequestDeclined(RequestEvent):
    action = "request.declined"
    title = gettext_noop("Declined the request of %(account)s about %(player)s (%(kind)s)")


class RequestWithdrawn(RequestEvent):
    action = "request.withdrawn"
    title = gettext_noop("%(account)s withdrew a request about %(player)s (%(kind)s)")


def _log(event: type[RequestEvent], asked: MemberRequest, by: Account) -> None:
    with changing(by) as journal:
        logged = event(player=asked.player_id, account=asked.account_id, kind=asked.kind)
        journal.log(logged, *ladders_of(asked.player.survivor))


def is_claimable(player: Player) -> bool:
    return not (player.account_id or player.is_ai or player.is_erased)


def start_as_new_player(account: Account, name: str, qualifier: str = "") -> Player:
    """A name that nobody has needs no approval."""
    with write_lock():
        if own := _player_of(account):
            raise Conflict(_("You already play as %s.") % own)
        player = add_player(name, qualifier=qualifier, by=account)
        player.account = account
        player.save(update_fields=["account"])
    return player


def ask_for_player(account: Account, player: Player, *, keeps_name: bool = True) -> None:
    """This replaces the account's earlier claim."""
    with write_lock():
        _check_claimable(active_player(player.pk))
        account.member_requests.filter(kind=MemberRequest.Kind.CLAIM).delete()
        asked = account.member_requests.create(
            kind=MemberRequest.Kind.CLAIM, player=player, keeps_name=keeps_name
        )
        _log(RequestMade, asked, account)


def ask_for_name(account: Account, player: Player, text: str, kind: str) -> None:
    text = tidy_name(text, "text")
    with write_lock():
        if player.names.filter(key__in=keys_like(text)).exists():
            raise Refusal(_("You already have the name “%s”.") % text, "text")
        with blaming("text"):
            check_further_name(Name.spelled(text, player, kind), match_names([text])[text])
        account.member_requests.filter(text=text).delete()
        if account.member_requests.count() >= MOST_REQUESTS:
            message = ngettext(
                "You can have %d request at a time. Remove one on your page first.",
                "You can have %d requests at a time. Remove one on your page first.",
                MOST_REQUESTS,
            )
            raise Refusal(message % MOST_REQUESTS)
        asked = account.member_requests.create(kind=kind, player=player, text=text)
        _log(RequestMade, asked, account)


def change_name(account: Account, player: Player, name: str, qualifier: str = "") -> bool:
    """Returns whether it is done, as it is for a name that already leads to the player.

    Any other waits for approval as an alias does, since the old name stays as one.
    """
    name, qualifier = tidy_name(name), qualifier.strip() and tidy_name(qualifier, "qualifier")
    with write_lock():
        player = active_player(player.pk)
        account.member_requests.filter(kind=MemberRequest.Kind.NAME).delete()
        own = player.names.exclude(kind=Name.Kind.CHARACTER).filter(key__in=keys_like(name))
        if own.exists() and name_key(qualifier) in ("", name_key(player.qualifier)):
            rename_player(player, name, qualifier=qualifier, by=account)
            return True
        asked = account.member_requests.create(
            kind=MemberRequest.Kind.NAME, player=player, text=name, qualifier=qualifier
        )
        check_label_free(asked.label, player)
        _log(RequestMade, asked, account)
    return False


def withdraw(account: Account, request_id: int) -> None:
    """Takes back one of the account's own requests, or clears away a declined one."""
    with write_lock():
        for asked in account.member_requests.filter(pk=request_id):
            if not asked.is_declined:
                _log(RequestWithdrawn, asked, account)
            asked.delete()


def requests_before(organiser: Account) -> Iterator[MemberRequest]:
    """Those that this organiser may decide, oldest first."""
    pending = MemberRequest.objects.filter(is_declined=False, account__is_active=True)
    oldest_first = pending.select_related("player", "account__player").order_by("pk")
    return (each for each in oldest_first if may_decide(organiser, each))


def may_decide(organiser: Account, member_request: MemberRequest) -> bool:
    touched = {member_request.player.survivor, member_request.account.own_player}
    return all(may_change_player(organiser, player) for player in touched if player)


def approve(member_request: MemberRequest, *, by: Account) -> None:
    """A claimant who already has a player has the two merged, under the name that they chose."""
    with write_lock():
        member_request = _pending(member_request)
        player, own = member_request.player.survivor, _player_of(member_request.account)
        if member_request.kind == MemberRequest.Kind.NAME:
            rename_player(player, member_request.text, qualifier=member_request.qualifier, by=by)
        elif member_request.kind != MemberRequest.Kind.CLAIM:
            add_player_name(player, member_request.text, member_request.kind, by=by)
        elif player != own:
            _check_claimable(player)
            if own:
                goes, stays = (player, own) if member_request.keeps_name else (own, player)
                merge_players(goes, stays, by=by, reason=CLAIM_APPROVED)
            else:
                player.account = member_request.account
                player.save(update_fields=["account"])
        _log(RequestApproved, member_request, by)
        member_request.delete()


def decline(member_request: MemberRequest, *, by: Account) -> None:
    with write_lock():
        MemberRequest.objects.filter(pk=_pending(member_request).pk).update(is_declined=True)
        _log(RequestDeclined, member_request, by)


def _pending(member_request: MemberRequest) -> MemberRequest:
    latest = MemberRequest.objects.filter(pk=member_request.pk, is_declined=False).first()
    if latest is None:
        raise Conflict(_("That request has been withdrawn or decided meanwhile."))
    return latest


def _player_of(account: Account) -> Player | None:
    """Read afresh, which `Account.own_player` is not."""
    return Player.objects.filter(account=account).first()


def _check_claimable(player: Player) -> None:
    if not is_claimable(player):
        message = _("%s cannot be claimed, being an AI or having an account already.")
        raise Refusal(message % player, "player")
