"""What a screen shows. Its lists have an end, so that a large ladder costs no more than a small."""

from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from desk.board_reports import players_report, reported_on
from ladder.models import Game, Ladder
from ladder.models.game import GameQuerySet
from ladder.ratings.leaderboards import Leaderboard
from ladder.scopes import Scope
from ladder.seasons import seasons_of
from laureate.web.pages.seasons import opening_season
from tournaments.brackets.charts import Chart
from tournaments.check_in import awaits_draw, takes_check_ins
from tournaments.models import Board, Tournament
from tournaments.night.evenings import open_boards, tonight
from tournaments.rounds import Schedule

LADDER_ROWS, TABLE_ROWS, MOST_BOARDS, LATEST_GAMES = 100, 512, 256, 8
MOST_BESIDE_A_BRACKET = 16  # More boards than that need its room, or players wait for minutes.


def of_ladder(ladder: Ladder) -> dict[str, Any]:
    night, scope = tonight(ladder), Scope(ladder, opening_season(ladder, seasons_of(ladder)))
    if night:
        way_in = _way_in(night)
    elif ladder.kind.players_report:
        way_in = _prompt("report_played", ladder.slug, _("Scan to report a game"))
    else:
        way_in = _prompt("enter_game", ladder.slug, _("Organisers: scan to enter a result"))
    return way_in | {
        "title": ladder,
        "subtitle": night,
        "ladder": ladder,
        "season": scope.season,
        "leaderboard": Leaderboard(scope)[:LADDER_ROWS],
        "boards": _boards([Schedule(night)]) if night else [],
        "games": _latest(ladder, ladder.games.all()),
    }


def of_tournament(event: Tournament) -> dict[str, Any]:
    parts = [event, *event.parts.select_related("ladder", "parent").in_order_of_parts()]
    schedules = [Schedule(part) for part in parts if not part.rules.is_divided]
    charts = [chart for schedule in schedules if (chart := Chart.of(schedule, has_chances=False))]
    tables = [] if charts else [schedule.table for schedule in schedules if len(schedule.table)]
    boards = _boards(schedules)
    is_crowded = sum(len(group) for _heading, group in boards) > MOST_BESIDE_A_BRACKET
    is_won = any(chart.champion for chart in charts) and not boards
    results = _prompt("tournament", event.slug, _("Scan for the results"))
    return (results if is_won else _way_in(event)) | {
        "title": event,
        "subtitle": event.ladder,
        "ladder": event.ladder,
        "charts": [] if is_crowded else [chart for chart in charts if chart.last_rounds],
        "tables": [(table, table[: TABLE_ROWS // len(tables)]) for table in tables],
        "boards": boards,
        "games": _latest(event.ladder, Game.objects.filter(tournament__in=parts)),
    }


def _prompt(route: str, slug: str, words: str) -> dict[str, Any]:
    return {"report_at": reverse(route, args=[slug]), "prompt": words}


def _way_in(tournament: Tournament) -> dict[str, Any]:
    if tournament.takes_signups and awaits_draw(tournament):
        words = _("Scan to sign up")
    elif takes_check_ins(tournament):
        words = _("Scan to check in")
    elif players_report(tournament.ladder.kind):
        words = _("Scan to report your game")
    else:
        words = _("Scan to find your table")
    return _prompt("play_tournament", tournament.slug, words)


def _boards(schedules: list[Schedule]) -> list[tuple[str, list[Board]]]:
    """Those being played, under headings."""
    groups = []
    for schedule in schedules:
        tournament, rules = schedule.tournament, schedule.tournament.rules
        if rules.is_casual:
            in_play = (board for board in open_boards(schedule) if not reported_on(board))
            groups.append(("", sorted(in_play, key=lambda board: board.number)))
            continue
        for round in rules.rounds_in_play(schedule):
            heading = f"{tournament.label} · {round.name}" if len(schedules) > 1 else round.name
            groups.append((heading, schedule.waiting_boards(round.number)[:MOST_BOARDS]))
    return [(heading, boards) for heading, boards in groups if boards]


def _latest(ladder: Ladder, games: GameQuerySet) -> list[Game]:
    ids = games.counted().newest_first().values_list("pk", flat=True)[:LATEST_GAMES]
    return Game.objects.listed(list(ids), [ladder])
