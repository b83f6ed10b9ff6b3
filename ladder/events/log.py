"""Reading the change log: who may see what, and one page of it at any depth."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from ladder.access import organised_by
from ladder.events.base import Audience, actions_for
from ladder.events.topics import conditions_for
from ladder.models import Change, ChangedLadder, Game, Ladder, Seat
from players.models import Account, Player

PAGE_SIZE = 50


def visible_to(account: Account) -> QuerySet[Change]:
    if account.is_superuser:
        return Change.objects.all()
    changes = Change.objects.exclude(action__in=actions_for(Audience.PLAYERS))
    own = ChangedLadder.objects.filter(change=OuterRef("pk"), ladder__organisers=account)
    return changes.filter(Exists(own) | _about_own_players(account))


def _about_own_players(account: Account) -> Q:
    """Changes to players who had no ladder at the time, and whom this account may change."""
    links = Change.players.through.objects.filter(change=OuterRef("pk"))
    foreign = Seat.objects.filter(player__changes=OuterRef("pk")).exclude(
        game__ladder__in=organised_by(account)
    )
    on_a_ladder = ChangedLadder.objects.filter(change=OuterRef("pk"))
    return Q(Exists(organised_by(account)), Exists(links), ~Exists(on_a_ladder), ~Exists(foreign))


def latest_changes(
    account: Account,
    *,
    ladder: Ladder | None = None,
    game: Game | None = None,
    player: Player | None = None,
    topic: str = "",
    before: int | None = None,
    limit: int = PAGE_SIZE,
) -> list[Change]:
    """The newest changes with ids below `before`.

    An OR would have the database walk the whole log. Each alternative has an index that gives its
    own newest changes at once, and those few are merged here.
    """
    changes = visible_to(account).exclude(action__in=actions_for(Audience.PLAYERS))
    if ladder:
        on_ladder = ChangedLadder.objects.filter(change=OuterRef("pk"), ladder=ladder)
        changes = changes.filter(Exists(on_ladder))
    if game:
        changes = changes.filter(game=game)

    about_players = Change.players.through.objects.values("change")
    if player:
        sources = [
            changes.filter(pk__in=about_players.filter(player=player)),
            changes.filter(game__in=player.seats.values("game")),
        ]
    elif game or topic or (account.is_superuser and not ladder):
        sources = [changes]
    else:
        ladders = [ladder] if ladder else organised_by(account)
        sources = [changes.filter(pk__in=_newest_on(each, before, limit)) for each in ladders]
        if not ladder:
            sources.append(changes.filter(pk__in=about_players))
    if topic:
        sources = [source.filter(each) for source in sources for each in conditions_for(topic)]

    ids: set[int] = set()
    for source in sources:
        older = source.filter(pk__lt=before) if before else source
        ids.update(older.order_by("-pk").values_list("pk", flat=True)[:limit])
    page = Change.objects.filter(pk__in=sorted(ids)[-limit:]).order_by("-pk")
    return list(page.select_related("account", "api_key").prefetch_related("ladders"))


def _newest_on(ladder: Ladder, before: int | None, limit: int) -> list[int]:
    links = ChangedLadder.objects.filter(ladder=ladder).order_by("-change_id")
    links = links.exclude(change__action__in=actions_for(Audience.PLAYERS))
    older = links.filter(change__lt=before) if before else links
    return list(older.values_list("change", flat=True)[:limit])
