"""The news in games that have just been entered: tiers, number ones and upsets."""

import logging
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from announcing.models import Cursor
from announcing.news.events import GameNews, NewNumberOne, TierReached
from announcing.news.upsets import upsets_among
from announcing.reading import CURSORS, latest_change, move_cursor, position_of
from core.locks import exclusive, snapshot
from ladder.actions.corrections import GameFinished, GameRecorded
from ladder.events.journal import changing
from ladder.models import Change, ChangedLadder, Game, Ladder
from ladder.ratings.highlights import Highlights, Promotion

logger = logging.getLogger(__name__)

NEWS_FOR = timedelta(days=7)
SAME_TIER_AGAIN_AFTER = timedelta(days=30)  # Somebody at its edge may cross it every other game.
MOST_SHARING_FIRST_PLACE = 5

# No ladder has an unread game before this cursor. One that is read further has a cursor of its own.
CURSOR = "news"
CURSORS.add(CURSOR)


def find_news() -> None:
    """A ladder waits until it is rated, and holds up no other."""
    with exclusive("news") as acquired:
        start, end = position_of(CURSOR), latest_change()
        if not acquired or start >= end:
            return
        changed = ChangedLadder.objects.filter(ladder=OuterRef("pk"), change__gt=start)
        ladders = Ladder.objects.filter(Exists(changed)).values_list("pk", flat=True)
        up_to_date = dict.fromkeys(ladders, False)
        for pk in up_to_date:
            try:
                up_to_date[pk] = _read_ladder(pk, start)
            except Exception:
                logger.exception("Looking for news on ladder %d failed", pk)
        if all(up_to_date.values()):
            move_cursor(CURSOR, end)


def _read_ladder(ladder_id: int, start: int) -> bool:
    """Returns whether it is up to date."""
    name = f"{CURSOR}-{ladder_id}"
    with snapshot():
        ladder, end = Ladder.objects.get(pk=ladder_id), latest_change()
        own = Cursor.objects.filter(name=name, change__gt=start).first()
        games = _new_games(ladder, after=own.change if own else start)
        if not games.exists():
            return True
        if ladder.stale_marks.exists():
            return False
        news = sorted(_news_in(ladder, games), key=lambda each: each.game or 0)
    with changing(None, privately=True) as journal:
        journal.log_all(news, ladder)
        move_cursor(name, end)
    return True


def _new_games(ladder: Ladder, after: int) -> QuerySet[Game]:
    entered = Change.objects.filter(
        action__in=[GameRecorded.action, GameFinished.action], pk__gt=after
    )
    recent = ladder.games.counted().filter(played_at__gte=timezone.now() - NEWS_FOR)
    return recent.filter(pk__in=entered.values("game"))


def _news_in(ladder: Ladder, games: QuerySet[Game]) -> Iterator[GameNews]:
    highlights = Highlights(ladder, games)
    yield from upsets_among(ladder, highlights, games)
    for promotion in highlights.promotions():
        if not _was_told(ladder, promotion):
            game, player, tier = promotion
            yield TierReached(game=game, players=[player], tier=tier.name)
    takeover = highlights.takeover()
    if takeover and len(takeover.leaders) <= MOST_SHARING_FIRST_PLACE:
        former = takeover.former[:MOST_SHARING_FIRST_PLACE]
        yield NewNumberOne(game=takeover.game, players=takeover.leaders, former=former)


def _was_told(ladder: Ladder, promotion: Promotion) -> bool:
    about = Change.players.through.objects.filter(player=promotion.player).values("change")
    return ladder.changes.filter(
        pk__in=about,
        action=TierReached.action,
        details__tier=promotion.tier.name,
        made_at__gte=timezone.now() - SAME_TIER_AGAIN_AFTER,
    ).exists()
