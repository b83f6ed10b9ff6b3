"""When a game of a past tournament was played, if nobody says."""

from collections.abc import Iterable
from datetime import datetime, time
from functools import cache

from django.db.models import Max, Min, Q
from django.utils import timezone

from ladder.kinds.drafts import GameDraft
from ladder.models import BaseTournament


def usual_time(tournament: BaseTournament, number: int | None = None) -> datetime | None:
    """The time to offer for a round, or for any game, of a tournament that is over.

    Dated today, the game would be rated after all that followed it.
    """
    zone = timezone.get_current_timezone()
    if tournament.ends_on >= timezone.localdate():
        return None
    if number is None:
        return datetime.combine(tournament.ends_on, time(), zone)
    so_far, _next = _neighbours(tournament, number)
    seconds = (so_far or _opening(tournament)).timestamp()
    return datetime.fromtimestamp(-(-seconds // 1), zone)  # A form shows no fractions.


def date_by_round(drafts: Iterable[GameDraft]) -> None:
    """Moves each undated game of a past tournament as far as the order of its rounds needs."""
    undated = [draft for draft in drafts if not draft.is_dated and draft.outcome]
    ids = {draft.tournament_id for draft in undated if draft.tournament_id}
    if not ids:
        return
    past = BaseTournament.objects.filter(ends_on__lt=timezone.localdate()).in_bulk(ids)
    neighbours = cache(_neighbours)
    for draft in undated:
        if draft.round is not None and (tournament := past.get(draft.tournament_id)):
            so_far, following = neighbours(tournament, draft.round)
            if following and following < draft.played_at:
                draft.played_at = min(so_far or _opening(tournament), following)
            elif so_far and so_far > draft.played_at:
                draft.played_at = min(so_far, following or so_far)


def _neighbours(tournament: BaseTournament, number: int) -> tuple[datetime | None, datetime | None]:
    """The last time in the rounds up to that one, and the first in those after it."""
    found = tournament.games.counted().aggregate(
        so_far=Max("played_at", filter=Q(round__lte=number)),
        following=Min("played_at", filter=Q(round__gt=number)),
    )
    return found["so_far"], found["following"]


def _opening(tournament: BaseTournament) -> datetime:
    return datetime.combine(tournament.starts_on, time(), timezone.get_current_timezone())
