"""Every ladder's leaders on the home page, and one ladder's whole leaderboard."""

from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import groupby
from typing import Any

import numpy as np
from django import forms
from django.core.paginator import Paginator
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext as _, gettext_lazy, pgettext

from core.prepared import prepared
from ladder.access import may_organise
from ladder.kinds.checks import EARLIEST
from ladder.models import Game, Ladder, Season, StaleMark
from ladder.ratings.changes import game_lines
from ladder.ratings.leaderboards import Leaderboard, LeaderboardRow, leaders_on
from ladder.ratings.picks import picks_on
from ladder.ratings.receipts import receipt_of
from ladder.ratings.timeline import latest_before, latest_of_each
from ladder.scopes import Scope
from ladder.seasons import seasons_of
from laureate.web.pages.reading import reading
from laureate.web.pages.seasons import season_context, season_shown
from laureate.web.templatetags.shared_parts import SharedPart
from players.models import Player
from tournaments.models import Tournament

LEADERS = 3
GAMES_ON_HOME_PAGE = 8
PAGE_SIZE = 50
LATEST_GAMES = 5
GAMES_IN_PROGRESS = 5
PICKS_LISTED = 50
BARS = 24
MOST_MATCHES = 2000
LAST_DAY = date(9000, 1, 1)


@reading
def home(request: HttpRequest) -> HttpResponse:
    ladders = list(Ladder.objects.all())
    active = [ladder for ladder in ladders if not ladder.is_archived]
    newest = latest_of_each(active, Game.objects.counted(), None, GAMES_ON_HOME_PAGE)
    latest = latest_before([newest], None, GAMES_ON_HOME_PAGE)
    context = {
        "leaderboards": list(leaders_on(active, LEADERS).items()),
        "archived": [ladder for ladder in ladders if ladder.is_archived],
        "game_count": sum(ladder.game_count for ladder in ladders),
        "lines": game_lines(Game.objects.listed(latest, active)),
    }
    return render(request, "pages/home.html", context)


class ViewForm(forms.Form):
    q = forms.CharField(required=False, max_length=160, label=gettext_lazy("Find a player"))
    as_of = forms.DateField(
        required=False,
        label=gettext_lazy("As of"),
        validators=[MinValueValidator(EARLIEST.date()), MaxValueValidator(LAST_DAY)],
    )


@dataclass
class Bar:
    low: str
    high: str
    players: int
    height: int
    is_own: bool

    @property
    def span(self) -> str:
        return f"{self.low}–{self.high}"


@reading
def ladder_page(request: HttpRequest, slug: str) -> HttpResponse:
    ladders = {ladder.slug: ladder for ladder in _same_game.all(slug)}
    ladder = ladders.get(slug) or get_object_or_404(Ladder, slug=slug)
    seasons = seasons_of(ladder)
    season = season_shown(request, ladder, seasons)
    form = ViewForm(request.GET) if request.GET.keys() & ViewForm.base_fields else None
    chosen = form.cleaned_data if form and form.is_valid() else {}
    day, query = chosen.get("as_of"), chosen.get("q")
    leaderboard = Leaderboard(
        Scope(ladder, season), with_idle="all" in request.GET, as_of=day and end_of(day)
    )

    followed = _followed_row(request, leaderboard)
    number: Any = request.GET.get("page")
    if followed and followed.position is not None and "player" in request.GET:
        leaderboard.with_idle |= followed.is_idle
        number = number or followed.position // PAGE_SIZE + 1
    found: Any = _matching(leaderboard, query) if query else leaderboard
    positions: Any = Paginator(range(len(found)), PAGE_SIZE).get_page(number).object_list
    is_on_page = followed and (query or followed.position in positions)
    marked = followed.player.pk if followed and is_on_page else None

    def table() -> dict[str, Any]:
        page = Paginator(found, PAGE_SIZE).get_page(number)
        return {
            "ladder": ladder,
            "kind": ladder.kind,
            "season": season,
            "day": day,
            "page": page,
            "marked": marked,
            "groups": [(title, list(group)) for title, group in groupby(page, _group_title)],
        }

    shown = {"as_of": day, "all": int(leaderboard.with_idle)}
    context = {
        "ladder": ladder,
        "kind": ladder.kind,
        "leaderboard": leaderboard,
        "has_rows": bool(positions),
        "table": SharedPart(table, marked),
        "lately": SharedPart(lambda: _beside_the_table(ladder, season, day)),
        "form": form,
        "typed": {name: request.GET.get(name, "") for name in ("q", "as_of", "season")},
        "day": day,
        "query": query,
        "switches": _switches(ladder, list(ladders.values())),
        "switch_query": _query_of({"q": query} | shown),
        "download_query": _query_of(shown | {"season": season and season.slug}),
        "first_idle_page": (leaderboard.ranked_count + leaderboard.provisional_count) // PAGE_SIZE
        + 1,
        "followed": followed,
        "ahead_of": followed and followed.rank and _share_behind(leaderboard, followed),
        "bars": _distribution(leaderboard, followed),
        "is_pending": bool(_any_mark.rows(ladder.pk)),
        "may_organise": may_organise(request.user, ladder),
    }
    if seasons:
        context |= season_context(request, leaderboard, seasons)
    return render(request, "pages/leaderboard.html", context)


@prepared
def _same_game(slug: str) -> QuerySet[Ladder]:
    return Ladder.objects.filter(title__in=Ladder.objects.filter(slug=slug).values("title"))


@prepared
def _any_mark(ladder_id: int) -> QuerySet[StaleMark, Any]:
    return StaleMark.objects.filter(ladder=ladder_id).values_list("pk")[:1]


def _query_of(filters: dict[str, Any]) -> str:
    query = urlencode({name: value for name, value in filters.items() if value})
    return query and f"?{query}"


def end_of(day: date) -> datetime:
    return datetime.combine(day, time.max, timezone.get_current_timezone())


def _followed_row(request: HttpRequest, leaderboard: Leaderboard) -> LeaderboardRow | None:
    """The player asked for in the address, or else the visitor's own."""
    slug = request.GET.get("player", "")
    if slug.isprintable() and slug:
        player = Player.objects.filter(slug=slug).first()
    else:
        player = getattr(request.user, "own_player", None)
    return leaderboard.row_of(player) if player else None


def _matching(leaderboard: Leaderboard, query: str) -> list[LeaderboardRow]:
    players = Player.objects.current().search(query).order_by("pk")[:MOST_MATCHES]
    listed = [row for row in leaderboard.rows_of(players).values() if row.position is not None]
    return sorted(listed, key=lambda row: row.position or 0)


def _group_title(row: LeaderboardRow) -> str:
    if row.is_idle:
        return _("Idle: away too long for a rank")
    return _("Provisional: too few rated games for a rank") if row.is_provisional else ""


def _switches(ladder: Ladder, ladders: list[Ladder]) -> dict[str, dict[str, Ladder]]:
    """For language and for board, the ladder that each choice leads to."""
    family = [other for other in ladders if other == ladder or not other.is_archived]
    switches = {}
    for label, varied, kept in (
        (_("Language"), "language", "board"),
        (pgettext("variant of a game", "Board"), "board", "language"),
    ):
        choices: dict[str, Ladder] = {}
        for other in family:
            choice = getattr(other, varied) or _("Standard")
            if choice not in choices or getattr(other, kept) == getattr(ladder, kept):
                choices[choice] = other
        if len(choices) > 1:
            switches[label] = choices
    return switches


def _share_behind(leaderboard: Leaderboard, row: LeaderboardRow) -> int:
    """How many of the other ranked players are behind this one, in per cent."""
    scores = leaderboard.ranked_scores
    return int(100 * np.count_nonzero(scores < row.score) / max(len(scores) - 1, 1))


def _distribution(leaderboard: Leaderboard, followed: LeaderboardRow | None) -> list[Bar]:
    rising = leaderboard.ranked_scores[::-1]
    if len(rising) < 3 or rising[0] == rising[-1]:
        return []
    edges = np.linspace(rising[0], rising[-1], min(BARS, max(len(rising) // 3, 6)) + 1)
    counts = np.diff([*np.searchsorted(rising, edges[:-1]), len(rising)]).tolist()
    own = None
    if followed and followed.rank:
        own = np.searchsorted(edges[1:-1], followed.score, "right")
    show = leaderboard.season.show_score if leaderboard.season else leaderboard.ladder.show
    limits, most = [show(edge) for edge in edges.tolist()], max(counts)
    return [
        Bar(limits[i], limits[i + 1], count, 100 * count // most, i == own)
        for i, count in enumerate(counts)
    ]


def _beside_the_table(ladder: Ladder, season: Season | None, day: date | None) -> dict[str, Any]:
    context: dict[str, Any] = {"ladder": ladder, "kind": ladder.kind}
    if not day and (season is None or season.is_running):
        context |= _lately(ladder)
    if not (day or season):
        context["picks"] = [pick for pick in picks_on(ladder, PICKS_LISTED) if pick.games]
    return context


def _lately(ladder: Ladder) -> dict[str, Any]:
    latest = [pk for (pk,) in _latest_games.rows(ladder.pk)]
    lately: dict[str, Any] = {
        "lines": game_lines(Game.objects.listed(latest, [ladder])),
        "tournament": _latest_tournament.first(ladder.pk, timezone.localdate()),
    }
    if "started_at" in ladder.kind.fields:
        games = ladder.games.in_progress().newest_first().with_seats()[:GAMES_IN_PROGRESS]
        lately["in_progress"] = [(game, receipt_of(game)) for game in games]
    return lately


@prepared
def _latest_games(ladder_id: int) -> QuerySet[Game, Any]:
    games = Game.objects.filter(ladder=ladder_id).counted().newest_first()
    return games.values_list("pk")[:LATEST_GAMES]


@prepared
def _latest_tournament(ladder_id: int, today: date) -> QuerySet[Tournament]:
    begun = Tournament.objects.competitive().filter(
        ladder=ladder_id, parent=None, starts_on__lte=today
    )
    return begun.order_by("-starts_on", "-pk")[:1]
