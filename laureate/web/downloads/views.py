from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from core.locks import snapshot
from desk.exports.games import games_export, has_more_rows_than, starts_export
from desk.exports.pgn import pgn_pieces
from desk.exports.standings import (
    event_export,
    honours_export,
    leaderboard_export,
    tournament_export,
)
from desk.exports.trf import fits_trf, trf_pieces
from ladder.models import Ladder, Season
from ladder.ratings.leaderboards import Leaderboard
from ladder.scopes import Scope
from laureate.web.access import require_organiser
from laureate.web.downloads.files import sheet_download, text_download
from laureate.web.pages.leaderboard import ViewForm, end_of
from laureate.web.pages.reading import moved_to
from laureate.web.pages.seasons import season_in_query
from tournaments.models import Tournament
from tournaments.tables import Table

# Longer lists of games keep the server busy for seconds, so they are for organisers.
MOST_ROWS_FOR_ANYONE = {"csv": 100_000, "pgn": 50_000, "xlsx": 20_000}
# A workbook is slow to write, and a longer one would outlast a proxy's patience.
MOST_ROWS_IN_A_WORKBOOK = 250_000


@require_safe
def leaderboard(request: HttpRequest, slug: str, format: str) -> HttpResponseBase:
    ladder, form = get_object_or_404(Ladder, slug=slug), ViewForm(request.GET)
    if "as_of" in form.errors:
        return moved_to(request, "ladder", slug)  # That page says what is wrong with the date.
    day, season = form.cleaned_data["as_of"], season_in_query(request, ladder)
    board = Leaderboard(
        Scope(ladder, season), with_idle="all" in request.GET, as_of=day and end_of(day)
    )
    name = "-".join(
        str(part) for part in (slug, season and season.slug, "leaderboard", day) if part
    )
    return sheet_download(request, leaderboard_export(board), name, format)


@require_safe
def games(request: HttpRequest, slug: str, format: str) -> HttpResponseBase:
    ladder = get_object_or_404(Ladder, slug=slug)
    season = season_in_query(request, ladder)
    if format == "xlsx" and has_more_rows_than(ladder, MOST_ROWS_IN_A_WORKBOOK, season):
        context = {"ladder": ladder, "most": MOST_ROWS_IN_A_WORKBOOK}
        return render(request, "exports/too_long.html", context, status=400)
    name = f"{slug}-{season.slug}-games" if season else f"{slug}-games"
    turned_away = _limit(request, ladder, format, season)
    return turned_away or sheet_download(request, games_export(ladder, season), name, format)


def _limit(
    request: HttpRequest, ladder: Ladder, format: str, season: Season | None = None
) -> HttpResponseBase | None:
    if has_more_rows_than(ladder, MOST_ROWS_FOR_ANYONE[format], season):
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        require_organiser(request, ladder)
    return None


@require_safe
def games_pgn(request: HttpRequest, slug: str) -> HttpResponseBase:
    ladder = get_object_or_404(Ladder, slug=slug)
    if not ladder.kind.two_player:
        raise Http404
    return _limit(request, ladder, "pgn") or text_download(
        request, pgn_pieces(ladder), f"{slug}.pgn"
    )


@require_safe
def tournament_pgn(request: HttpRequest, slug: str) -> HttpResponseBase:
    found = get_object_or_404(Tournament, slug=slug)
    if not found.ladder.kind.two_player:
        raise Http404
    return text_download(request, pgn_pieces(found.ladder, found), f"{slug}.pgn")


@require_safe
def tournament_trf(request: HttpRequest, slug: str) -> HttpResponseBase:
    with snapshot():
        table = Table(get_object_or_404(Tournament, slug=slug))
        if not fits_trf(table):
            raise Http404
        return text_download(request, trf_pieces(table), f"{slug}.trf")


@require_safe
def honours(request: HttpRequest, slug: str, format: str) -> HttpResponseBase:
    ladder = get_object_or_404(Ladder, slug=slug)
    return sheet_download(request, honours_export(ladder), f"{slug}-honours", format)


@require_safe
def starts(request: HttpRequest, slug: str, format: str) -> HttpResponseBase:
    ladder = get_object_or_404(Ladder, slug=slug)
    return sheet_download(request, starts_export(ladder), f"{slug}-starting-ratings", format)


@require_safe
def tournament(request: HttpRequest, slug: str, format: str) -> HttpResponseBase:
    found = get_object_or_404(Tournament, slug=slug)
    export = event_export(found) if found.rules.is_divided else tournament_export(Table(found))
    return sheet_download(request, export, f"{slug}-table", format)
