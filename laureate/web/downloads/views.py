from collections.abc import Iterator
from datetime import tzinfo
from tempfile import TemporaryFile

from django.contrib.auth.views import redirect_to_login
from django.http import FileResponse, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from core.locks import snapshot
from desk.exports.games import games_export, has_more_rows_than, starts_export
from desk.exports.standings import leaderboard_export, tournament_export
from desk.exports.writers import Export, csv_pieces, write_workbook
from ladder.models import Ladder
from ladder.ratings.leaderboards import Leaderboard
from ladder.scopes import Scope
from laureate.web.access import require_organiser
from laureate.web.pages.leaderboard import ViewForm, end_of
from laureate.web.pages.reading import moved_to
from laureate.web.pages.seasons import season_in_query
from tournaments.models import Tournament
from tournaments.tables import Table

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# Longer lists of games keep the server busy for seconds, so they are for organisers.
MOST_ROWS_FOR_ANYONE = {"csv": 100_000, "xlsx": 20_000}
# A workbook cannot be sent until it is whole, and a longer one would outlast a proxy's patience.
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
    return _download(leaderboard_export(board), name, format)


@require_safe
def games(request: HttpRequest, slug: str, format: str) -> HttpResponseBase:
    ladder = get_object_or_404(Ladder, slug=slug)
    season = season_in_query(request, ladder)
    if format == "xlsx" and has_more_rows_than(ladder, MOST_ROWS_IN_A_WORKBOOK, season):
        context = {"ladder": ladder, "limit": MOST_ROWS_IN_A_WORKBOOK}
        return render(request, "exports/too_long.html", context, status=400)
    if has_more_rows_than(ladder, MOST_ROWS_FOR_ANYONE[format], season):
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        require_organiser(request, ladder)
    name = f"{slug}-{season.slug}-games" if season else f"{slug}-games"
    return _download(games_export(ladder, season), name, format)


@require_safe
def starts(request: HttpRequest, slug: str, format: str) -> HttpResponseBase:
    ladder = get_object_or_404(Ladder, slug=slug)
    return _download(starts_export(ladder), f"{slug}-starting-ratings", format)


@require_safe
def tournament(request: HttpRequest, slug: str, format: str) -> HttpResponseBase:
    table = Table(get_object_or_404(Tournament, slug=slug))
    return _download(tournament_export(table), f"{slug}-table", format)


def _download(export: Export, name: str, format: str) -> HttpResponseBase:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{format}")}
    if format == "csv":
        pieces = _stream(export, timezone.get_current_timezone())
        return StreamingHttpResponse(pieces, "text/csv; charset=utf-8", headers=headers)
    file = TemporaryFile()  # noqa: SIM115  # The response closes it.
    with snapshot():
        write_workbook(export, file)
    file.seek(0)
    return FileResponse(file, content_type=XLSX, headers=headers)


def _stream(export: Export, zone: tzinfo) -> Iterator[str]:
    """This runs after the view has returned, and so outside the club's time zone."""
    with snapshot(), timezone.override(zone):
        yield "\N{BYTE ORDER MARK}"  # Without it, Excel does not read the file as UTF-8.
        yield from csv_pieces(export)
