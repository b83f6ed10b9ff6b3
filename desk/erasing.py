"""Making a player anonymous for good. Their games stay, so nobody else's rating moves."""

from itertools import count

from django.utils.translation import gettext as _

from core.locks import exclusive, write_lock
from core.refusals import Refusal
from core.sqlite3.scrubbing import scrub_soon
from core.versions import bump_version
from core.words import gettext_noop
from desk import traces
from ladder.access import ladders_of
from ladder.actions.keys import revoke_keys_made_by
from ladder.actions.moving_names import NameMoves, active_player
from ladder.events.base import PlayerEvent
from ladder.events.journal import changing
from ladder.models import Actor, Change, ExternalId
from matchmaking import merging as matchmaking
from players.enrolment import mark_namesakes, slug_is_taken
from players.erased_names import note_erased
from players.lookup import match_names
from players.models import Account, FormerSlug, MemberRequest, Name, PastName, PersonalLink, Player
from players.models.player import FORMER_PLAYER
from players.spelling import free_slug, name_key
from tournaments import merging as tournaments


class PlayerErased(PlayerEvent):
    action = "player.erased"
    title = gettext_noop("Erased the player who is now %(player)s")


def erase_account(account: Account) -> bool:
    """A member leaves: the account goes, and its player is erased. Returns whether it had one."""
    with write_lock():
        others = Account.objects.filter(is_superuser=True, is_active=True).exclude(pk=account.pk)
        if account.is_superuser and not others.exists():
            raise Refusal(_("You are the only administrator. Make somebody else one first."))
        player = Player.objects.filter(account=account).first()
        revoke_keys_made_by(account)
        traces.remove_account(account)
        bump_version()  # Public notes and the welcome may have named the account.
        scrub_soon()
        if player:
            erase_player(player, by=None)
    return player is not None


def erase_player(player: Player, *, by: Actor) -> Change:
    """This takes no reason, since one would be likely to name the player."""
    with exclusive("imports") as is_quiet, changing(by) as journal:
        if not is_quiet:  # It could be about to store a further name for the player.
            raise Refusal(_("A file is being imported. Try again in a few minutes."))
        player = active_player(player.pk)
        if player.account_id:
            raise Refusal(_("%s has an account, and can ask to be erased on My page.") % player)
        family = _with_merged(player)
        names, slugs = _names_of(family), _slugs_of(family)
        # Among namesakes, a sheet gives a qualifier or a slug in brackets.
        brackets = slugs | {member.qualifier for member in family if member.qualifier}
        note_erased(player, names | {f"{name} ({end})" for name in names for end in brackets})

        name_moves, main = NameMoves(journal), player.main_name
        for name in Name.objects.filter(player__in=family).exclude(pk=main.pk):
            name_moves.remove(name, main)
        _forget_past_names(family, names)
        FormerSlug.objects.filter(player__in=family).delete()
        MemberRequest.objects.filter(player__in=family).delete()
        PersonalLink.objects.filter(player__in=family).delete()
        external_ids = ExternalId.objects.filter(player__in=family)
        account_ids = set(external_ids.values_list("text", flat=True))
        external_ids.delete()
        matchmaking.forget_player(player)
        tournaments.forget_player(player)
        _make_anonymous(family)
        traces.remove_mentions(player, names | slugs, account_ids)
        scrub_soon()
        return journal.log(PlayerErased(player=player.pk), *ladders_of(player))


def _with_merged(player: Player) -> list[Player]:
    """The player first, and then all who have been merged into them."""
    merged = Player.objects.filter(merged_into=player)
    return [player, *(member for each in merged for member in _with_merged(each))]


def _names_of(family: list[Player]) -> set[str]:
    """Past ones too, except for those that turned out to be somebody else's."""
    past = PastName.objects.filter(player__in=family)
    earlier = {text for name in past for text in (name.text, str(name))}
    dropped = {text for text, bearers in match_names(earlier).items() if not bearers}
    current = Name.objects.filter(player__in=family).values_list("text", flat=True)
    return dropped.union(current, *((member.name, member.label) for member in family))


def _slugs_of(family: list[Player]) -> set[str]:
    former = FormerSlug.objects.filter(player__in=family).values_list("slug", flat=True)
    return {*former, *(member.slug for member in family)}


def _forget_past_names(family: list[Player], names: set[str]) -> None:
    """The log also remembers these names under any other player who had them for a while."""
    PastName.objects.filter(player__in=family).delete()
    keys = set(map(name_key, names))
    for past in list(PastName.objects.all()):
        key = name_key(past.text)
        if key in keys and not Name.objects.filter(player=past.player_id, key=key).exists():
            past.delete()


def _make_anonymous(family: list[Player]) -> None:
    player, old_key = family[0], family[0].key
    labels = (FORMER_PLAYER % number for number in count(player.pk))
    label = next(label for label in labels if not match_names([label])[label])
    for member in family:
        member.name, member.qualifier, member.key = label, "", name_key(label)
        member.slug = free_slug(label, "player", slug_is_taken)
        member.is_erased, member.has_namesake = True, False
        member.save()
    mark_namesakes(old_key)
    main = Name.spelled(label, player, Name.Kind.MAIN)
    main.pk = player.main_name.pk
    main.save()
