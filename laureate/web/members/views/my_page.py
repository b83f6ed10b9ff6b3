from collections.abc import Iterable
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from desk.reports import brought_up_to_date
from ladder.models.ladder import Tier
from ladder.ratings.leaderboards import LeaderboardRow, rows_for
from laureate.web.access import account_of
from matchmaking.matches import duelling_ladders, suggested_opponents
from matchmaking.models import Match
from matchmaking.reports import note_seen
from players.models import MemberRequest, Name, Player

RECENT_MATCHES = 5


class Climb(NamedTuple):
    tier: Tier
    points: float


@never_cache
@login_required
def me(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    member_requests = list(account.member_requests.select_related("player").order_by("pk"))
    context = {
        "member_requests": member_requests,
        "is_claiming": any(
            p.kind == MemberRequest.Kind.CLAIM and not p.is_declined for p in member_requests
        ),
        "has_mail": bool(settings.EMAIL_URL),
        **(_playing(account.own_player) if account.own_player else {}),
    }
    return render(request, "members/me.html", context)


def _playing(player: Player) -> dict[str, Any]:
    own = Match.objects.of(player).in_full().order_by("-pk")
    unfinished = [match for match in map(brought_up_to_date, own.open()) if match.is_open]
    for match in unfinished:
        if match.state == Match.State.REPORTED:
            note_seen(match, player)
    rows, duelling = rows_for(player), duelling_ladders()
    favourites = [row.ladder for row in rows if row.ladder in duelling] or duelling
    return {
        "player": player,
        "unfinished": _from_side_of(player, sorted(unfinished, key=lambda m: not m.awaits(player))),
        "recent": _from_side_of(player, own.exclude(state__in=Match.OPEN_STATES)[:RECENT_MATCHES]),
        "queues": player.queue_entries.waiting().select_related("ladder"),
        "standings": [(row, _climb(row)) for row in rows],
        "suggestions": suggested_opponents(favourites[0], player) if favourites else [],
        "names": player.names.exclude(kind=Name.Kind.MAIN).order_by("kind", "search"),
    }


def _from_side_of(player: Player, matches: Iterable[Match]) -> list[tuple[Match, Player, bool]]:
    return [(match, match.opponent_of(player), match.awaits(player)) for match in matches]


def _climb(row: LeaderboardRow) -> Climb | None:
    """The next tier, and the points to it from the rating as it is shown."""
    tier = None if row.is_provisional else row.ladder.tier_above(row.rating)
    return Climb(tier, tier.floor - row.ladder.rounded(row.rating)) if tier else None
