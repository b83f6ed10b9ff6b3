"""What anyone can see."""

from itertools import groupby

from django import forms
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from ladder.access import may_organise, organised_by
from ladder.kinds.checks import LAST_ROUND
from ladder.models import Ladder
from laureate.web.access import tournament_at
from laureate.web.forms import understood
from laureate.web.pages.reading import page_of, reading
from players.models import Player
from tournaments.brackets.charts import Chart
from tournaments.crosstables import crosstable_of
from tournaments.game_lists import games_of, lines_for
from tournaments.leagues.overviews import Overview
from tournaments.models import MOST_ENTRIES, Tournament
from tournaments.night.evenings import open_boards, tonight
from tournaments.rounds import Schedule
from tournaments.tables import Table

TOURNAMENTS_PER_PAGE = 15
ROWS_PER_PAGE = 100
ROWS_PER_DIVISION = 20
GAMES_PER_PAGE = 50
MOST_ROUND_LINKS = 40


class ListFilter(forms.Form):
    q = forms.CharField(required=False, max_length=160)
    ladder = forms.SlugField(required=False, max_length=80)


class RoundFilter(forms.Form):
    round = forms.IntegerField(required=False, min_value=0, max_value=LAST_ROUND)


@reading
def tournaments(request: HttpRequest) -> HttpResponse:
    wanted = understood(ListFilter(request.GET))
    has_parts = Exists(Tournament.objects.filter(parent=OuterRef("pk")))
    events = Tournament.objects.competitive().filter(parent=None).select_related("ladder")
    found = events.annotate(has_parts=has_parts)
    if query := wanted.get("q"):
        found = found.named_like(query)
    if slug := wanted.get("ladder"):
        found = found.filter(ladder__slug=slug)
    page = page_of(request, found.latest_first(), TOURNAMENTS_PER_PAGE)
    schedules = [Overview(each) if each.has_parts else Schedule(each) for each in page]
    unfinished = [schedule for schedule in schedules if not schedule.is_finished]
    context = {
        "page": page,
        "unfinished": sorted(unfinished, key=lambda schedule: schedule.tournament.starts_on),
        "finished": [schedule for schedule in schedules if schedule.is_finished],
        "wanted": wanted,
        "ladders": Ladder.objects.filter(pk__in=Tournament.objects.competitive().values("ladder")),
        "organised": organised_by(request.user).filter(is_archived=False),
    }
    return render(request, "tournaments/list.html", context)


@reading
def tournament(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = tournament_at(slug)
    if tournament.rules.is_divided:
        return _event_page(request, tournament)
    if tournament.rules.is_casual:
        return _night_page(request, tournament)
    schedule = Schedule(tournament)
    table = schedule.table
    number = understood(RoundFilter(request.GET)).get("round")
    games = games_of(tournament, number).values_list("pk", flat=True)
    page = page_of(request, games, GAMES_PER_PAGE)
    lines = lines_for(tournament, page)
    byes = schedule.byes(*{line.game.round for line in lines if line.game.round is not None})
    own: Player | None = getattr(request.user, "own_player", None)
    rounds = (
        tournament.rules.rounds_in_play(schedule) if number is None else [schedule.round(number)]
    )
    context = {
        "tournament": tournament,
        "ladder": tournament.ladder,
        "schedule": schedule,
        "table": table,
        "rows": table[:ROWS_PER_PAGE],
        "chart": Chart.of(schedule),
        "crosstable": crosstable_of(table),
        "number": number,
        "in_play": [
            (round, schedule.waiting_boards(round.number), schedule.byes(round.number))
            for round in rounds
            if round.waiting
        ],
        "round_links": [r for r in schedule.rounds if r.has_players][-MOST_ROUND_LINKS:],
        "page": page,
        "groups": [
            (round, list(group), [bye for bye in byes if bye.round == round])
            for round, group in groupby(lines, lambda line: line.game.round)
        ],
        "own": own,
        "is_playing": own and _is_entered(own, schedule),
        "has_team": own and own.pk in table.captains,
        "may_organise": may_organise(request.user, tournament.ladder),
    }
    return render(request, "tournaments/tournament.html", context)


def _is_entered(player: Player, schedule: Schedule) -> bool:
    """Whoever is still looking for a team has no row yet."""
    is_playing = schedule.table.entrant_id(player.pk) in schedule.playing
    return is_playing or schedule.tournament.entries.without_team().filter(player=player).exists()


def _event_page(request: HttpRequest, event: Tournament) -> HttpResponse:
    overview, schedule = Overview(event), Schedule(event)
    page = page_of(request, games_of(event).values_list("pk", flat=True), GAMES_PER_PAGE)
    own: Player | None = getattr(request.user, "own_player", None)
    context = {
        "tournament": event,
        "ladder": event.ladder,
        "overview": overview,
        "divisions": [
            (each, each.table[:ROWS_PER_DIVISION], overview.moves_from(each))
            for each in overview.divisions
        ],
        "page": page,
        "lines": lines_for(event, page),
        "own": own,
        "is_playing": own and any(_is_entered(own, s) for s in (schedule, *overview.divisions)),
        "has_team": own and own.pk in schedule.table.captains,
        "may_organise": may_organise(request.user, event.ladder),
    }
    return render(request, "tournaments/event.html", context)


def _night_page(request: HttpRequest, night: Tournament) -> HttpResponse:
    """Its rounds mean nothing to players, whose games begin as others end."""
    schedule, is_on = Schedule(night), night == tonight(night.ladder)
    games = games_of(night).order_by("-played_at", "-pk").values_list("pk", flat=True)
    page = page_of(request, games, GAMES_PER_PAGE)
    context = {
        "tournament": night,
        "ladder": night.ladder,
        "is_on": is_on,
        "boards": open_boards(schedule) if is_on else [],
        "table": schedule.table,
        "rows": schedule.table[:MOST_ENTRIES],
        "page": page,
        "lines": lines_for(night, page),
        "own": getattr(request.user, "own_player", None),
        "may_organise": may_organise(request.user, night.ladder),
    }
    return render(request, "night/public.html", context)


@reading
def whole_table(request: HttpRequest, slug: str) -> HttpResponse:
    table = Table(tournament_at(slug))
    page = page_of(request, table, ROWS_PER_PAGE)
    context = {
        "tournament": table.tournament,
        "ladder": table.ladder,
        "table": table,
        "page": page,
        "rows": page.object_list,
        "own": getattr(request.user, "own_player", None),
    }
    return render(request, "tournaments/table.html", context)


def check_round(number: int) -> None:
    if number > LAST_ROUND:
        raise Http404(_("No tournament has that many rounds."))
