"""New players and new names."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core.prepared import prepared, prepared_update
from core.refusals import Refusal
from players.lookup import QUALIFIED, match_names, match_own_names
from players.models import FormerSlug, Name, Player
from players.spelling import first_free, loose_key, name_key, slug_stem, tidy_name


def slug_is_taken(slug: str) -> bool:
    return bool(_slugs_equal_to.rows(slug))


@prepared
def _slugs_equal_to(slug: str) -> QuerySet[Player, Any]:
    former = FormerSlug.objects.filter(slug=slug).values_list("slug")
    return Player.objects.filter(slug=slug).values_list("slug").union(former)


@transaction.atomic
def create_player(
    name: str,
    *,
    qualifier: str = "",
    is_ai: bool = False,
    may_share_name: bool = False,
    despite: Name | None = None,
) -> Player:
    """`despite` is a name of another player's that they are about to give up."""
    player = Player(is_ai=is_ai, may_share_name=may_share_name)
    relabel(player, name, qualifier, despite)
    Name.spelled(player.name, player, Name.Kind.MAIN).save()
    return player


def name_and_qualifier(label: str) -> tuple[str, str]:
    """`Anna (Oslo)` becomes a qualified namesake if there is an Anna already."""
    parts = QUALIFIED.fullmatch(label)
    if parts and match_names([parts["name"]])[parts["name"]]:
        return parts["name"], parts["qualifier"]
    return label, ""


def relabel(player: Player, name: str, qualifier: str, despite: Name | None = None) -> None:
    """Saves the player under this name, at the address that goes with it."""
    player.name = tidy_name(name)
    player.qualifier = tidy_name(qualifier, "qualifier") if qualifier.strip() else ""
    label, old_key = player.label, player.key
    if name_key(label) != old_key:
        if player.needs_own_label or _picks_a_namesake(label):
            check_label_free(label, player, despite)
        player.key = name_key(label)
        _readdress(player)
    player.save()
    mark_namesakes(old_key, player.key)
    player.refresh_from_db(fields=["has_namesake"])


def mark_namesakes(*keys: str) -> None:
    """Call this with the key of every player who has come or gone."""
    for key in filter(None, set(keys)):
        _marking_namesakes.run(key, is_shared=len(_two_bearers.rows(key)) > 1)


@prepared
def _two_bearers(key: str) -> QuerySet[Player, Any]:
    return Player.objects.current().filter(key=key).values_list("pk")[:2]


@prepared_update
def _marking_namesakes(key: str, *, is_shared: bool) -> tuple[QuerySet[Player], dict[str, Any]]:
    wrong = Player.objects.current().filter(key=key).exclude(has_namesake=is_shared)
    return wrong, {"has_namesake": is_shared}


def _picks_a_namesake(label: str) -> bool:
    """As `Anna (anna-2)` does. Whoever took that name would get the other's results."""
    bearers = match_own_names([label])[label] if QUALIFIED.fullmatch(name_key(label)) else []
    return any(loose_key(name.key) != loose_key(label) for name in bearers)


def check_label_free(label: str, player: Player, despite: Name | None = None) -> None:
    """Somebody's character keeps nobody from having that name as their own."""
    bearers = {name.player_id for name in match_own_names([label])[label] if name != despite}
    is_taken = any(pk != player.pk for (pk,) in _two_bearers.rows(name_key(label)))
    if is_taken or (bearers and player.pk not in bearers):
        raise Refusal(
            _("There is already a player called “%(name)s”. Add a qualifier, such as a town.")
            % {"name": label},
            "qualifier",
        )


def _readdress(player: Player) -> None:
    own = {player.slug, *player.former_slugs.values_list("slug", flat=True)} if player.pk else set()
    slug = slug_stem(player.label, "player")
    if slug.isdigit() and player.may_share_name:  # It would pass for another player's id.
        slug = f"player-{slug}"
    if slug not in own and slug_is_taken(slug):
        slug = first_free(slug, (_slugs_like(slug) - own).__contains__)
    if player.pk and slug != player.slug:
        player.former_slugs.filter(slug=slug).delete()
        player.former_slugs.create(slug=player.slug)
    player.slug = slug


def _slugs_like(stem: str) -> set[str]:
    """Read at once, since an online game may have thousands of players called Guest."""
    tables = (Player.objects.all(), FormerSlug.objects.all())
    like = (rows.filter(slug__startswith=stem).values_list("slug", flat=True) for rows in tables)
    return set().union(*like)


def check_further_name(name: Name, holders: Iterable[Name]) -> None:
    """`holders` are the names already so spelled. Only characters are ever shared."""
    if name.player.is_erased:
        raise Refusal(_("An erased player takes no new names."), "name")
    for held in holders:
        if held.player != name.player and {held.kind, name.kind} != {Name.Kind.CHARACTER}:
            message = _(
                "“%(name)s” is already a name of %(player)s. If they are one person, merge them."
            )
            raise Refusal(message % {"name": name, "player": held.player}, "name")
