"""How an account comes by its player and its further names."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from desk.corrections.merging import merge_players
from ladder.access import may_change_player
from ladder.transactions import writing
from ladder.writes.players import add_player_name
from ladder.writes.reshuffle import active_player
from players.enrolment import create_player
from players.models import Account, Petition, Player
from players.refusals import Conflict, Refusal
from players.spelling import name_key, tidy_name

MOST_PETITIONS = 10


def is_claimable(player: Player) -> bool:
    return not (player.account_id or player.is_ai or player.is_erased)


def start_as_new_player(account: Account, name: str, qualifier: str = "") -> Player:
    """A name that nobody has needs no approval."""
    with writing():
        if own := _player_of(account):
            raise Conflict(_("You already play as %s.") % own)
        player = create_player(name, qualifier=qualifier)
        player.account = account
        player.save(update_fields=["account"])
    return player


def ask_for_player(account: Account, player: Player) -> None:
    """This replaces the account's earlier claim."""
    with writing():
        _check_claimable(active_player(player.pk))
        account.petitions.filter(kind=Petition.Kind.CLAIM).delete()
        account.petitions.create(kind=Petition.Kind.CLAIM, player=player)


def ask_for_name(account: Account, player: Player, text: str, kind: str) -> None:
    text = tidy_name(text, "text")
    with writing():
        if player.names.filter(key=name_key(text)).exists():
            raise Refusal(_("You already have the name “%s”.") % text, "text")
        account.petitions.filter(text=text).delete()
        if account.petitions.count() >= MOST_PETITIONS:
            message = _("You can have %d requests at a time. Remove one on your page first.")
            raise Refusal(message % MOST_PETITIONS)
        account.petitions.create(kind=kind, player=player, text=text)


def petitions_before(organiser: Account) -> Iterator[Petition]:
    """Those that this organiser may decide, oldest first."""
    pending = Petition.objects.filter(is_declined=False, account__is_active=True).order_by("pk")
    return (
        p for p in pending.select_related("player", "account__player") if may_decide(organiser, p)
    )


def may_decide(organiser: Account, petition: Petition) -> bool:
    touched = {petition.player.survivor, petition.account.own_player}
    return all(may_change_player(organiser, player) for player in touched if player)


def approve(petition: Petition, *, by: Account) -> None:
    """A claimant who already has a player has that one merged into the one they claim."""
    with writing():
        petition = _pending(petition)
        player, own = petition.player.survivor, _player_of(petition.account)
        if petition.kind != Petition.Kind.CLAIM:
            add_player_name(player, petition.text, petition.kind, by=by)
        elif player != own:
            _check_claimable(player)
            if own:
                merge_players(own, player, by=by, reason=_("Claim approved"))
            else:
                player.account = petition.account
                player.save(update_fields=["account"])
        petition.delete()


def decline(petition: Petition) -> None:
    with writing():
        Petition.objects.filter(pk=_pending(petition).pk).update(is_declined=True)


def _pending(petition: Petition) -> Petition:
    latest = Petition.objects.filter(pk=petition.pk, is_declined=False).first()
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
