"""Which season a public page shows, and what a leaderboard says about it."""

from typing import Any

from django.http import Http404, HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from ladder.models import Ladder, Season
from ladder.ratings.leaderboards import Leaderboard
from ladder.ratings.seasons import podiums
from ladder.seasons import ALL_TIME, CURRENT, season_among, seasons_of
from players.models import Player

# Links that carry one of these were made for the lifetime table, unless they name a season.
LIFETIME_FILTERS = {"as_of", "player", "all"}
SEARCHED_FOR_A_CHAMPION = 12


def season_in_query(
    request: HttpRequest, ladder: Ladder, seasons: list[Season] | None = None
) -> Season | None:
    """None stands for all time."""
    slug = request.GET.get("season") or ALL_TIME
    if slug == ALL_TIME:
        return None
    if season := season_among(seasons_of(ladder) if seasons is None else seasons, slug):
        return season
    raise Http404(_("This ladder has no such season."))


def opening_season(ladder: Ladder, seasons: list[Season]) -> Season | None:
    """The one whose table the leaderboard opens with, if that is not the all-time table."""
    return running_among(seasons) if ladder.opens_on_season and not ladder.is_archived else None


def running_among(seasons: list[Season]) -> Season | None:
    latest = season_among(seasons, CURRENT)
    return latest if latest and latest.is_running else None


def season_shown(request: HttpRequest, ladder: Ladder, seasons: list[Season]) -> Season | None:
    """The one asked for, or else the organiser's choice, which the page's own links then name."""
    if ladder.opens_on_season and not ladder.is_archived and "season" not in request.GET:
        running = opening_season(ladder, seasons)
        opening = running.slug if running and LIFETIME_FILTERS.isdisjoint(request.GET) else ALL_TIME
        request.GET = request.GET.copy()  # type: ignore[assignment]
        request.GET["season"] = opening  # type: ignore[misc]
    return season_in_query(request, ladder, seasons)


def season_context(
    request: HttpRequest, leaderboard: Leaderboard, seasons: list[Season]
) -> dict[str, Any]:
    season, today = leaderboard.season, timezone.localdate()
    past = [each for each in seasons if each.last_day < today]
    context: dict[str, Any] = {
        "season": season,
        "running_season": running_among(seasons),
        "past_seasons": past[::-1],
    }
    if season and season.is_running and (player := getattr(request.user, "own_player", None)):
        row = leaderboard.row_of(player)
        context["games_needed"] = row.games_needed if row else max(season.min_games, 1)
    if season and not season.has_ended and not len(leaderboard):
        context |= _last_champions(past[-SEARCHED_FOR_A_CHAMPION:])
    return context


def _last_champions(past: list[Season]) -> dict[str, Any]:
    firsts = podiums(past, places=1)
    for season in reversed(past):
        if placed := firsts.get(season.pk):
            champions = Player.objects.filter(pk__in=[each.player_id for each in placed[:10]])
            return {"last_season": season, "last_champions": champions.by_name()}
    return {}
