import json
from itertools import chain
from typing import Any

from django.core.management import CommandError, CommandParser

from core.bulk import batched
from desk.exports.standings import leaderboard_export, rows_of
from desk.exports.writers import Export, csv_pieces
from ladder.models import Ladder, Season
from ladder.ratings.leaderboards import Leaderboard, LeaderboardRow
from ladder.scopes import Scope
from ladder.seasons import ALL_TIME, season_among, seasons_of
from laureate.ops.commands import SiteCommand, ladder_called
from laureate.ops.text_tables import text_table


def _season(ladder: Ladder, slug: str) -> Season | None:
    seasons = seasons_of(ladder)
    season = season_among(seasons, slug)
    if season is None and slug != ALL_TIME:
        latest = ", ".join(each.slug for each in seasons[-12:])
        advice = f"The latest are: {latest}." if seasons else "It has no seasons."
        raise CommandError(f"{ladder} has no season “{slug}”. {advice}")
    return season


def _indented_json(export: Export) -> str:
    """As with `indent=2`, which would take three times as long."""
    if not (cells := list(chain.from_iterable(export.rows))):
        return "[]"
    # No value in JSON has a raw line break.
    values = json.dumps(cells, ensure_ascii=False, separators=("\n", ""))[1:-1].split("\n")
    row = "  {\n" + ",\n".join(f'    "{name}": %s' for name in export.columns) + "\n  }"
    rows = [row % tuple(own) for own in batched(values, len(export.columns))]
    return "[\n" + ",\n".join(rows) + "\n]"


def _standing(row: LeaderboardRow) -> str:
    if row.is_idle:
        return "idle"
    if row.is_provisional:
        return "provisional"
    return tier.name if (tier := row.tier) else ""


class Command(SiteCommand):
    help = "Print a ladder's leaderboard."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--season", default=ALL_TIME, help="a season's slug, or current")
        parser.add_argument("--all", action="store_true", help="add idle players")
        parser.add_argument(
            "--format",
            choices=["table", "csv", "json"],
            default="table",
            help="CSV and JSON are unrounded",
        )

    def handle(self, slug: str, format: str, **options: Any) -> None:
        ladder = ladder_called(slug)
        season = _season(ladder, options["season"])
        leaderboard = Leaderboard(Scope(ladder, season), with_idle=options["all"])
        if leaderboard.ladder.stale_marks.exists():
            self.stderr.write(f"Some results are not rated yet. `recalculate {slug}` rates them.")
        export = leaderboard_export(leaderboard)
        if format == "csv":
            for piece in csv_pieces(export):
                self.stdout.write(piece)
        elif format == "json":
            self.stdout.write(_indented_json(export))
        elif len(leaderboard):
            self.print_table(leaderboard)
        elif season:
            self.stdout.write(f"{ladder} has no rated games in {season}.")
        else:
            self.stdout.write(
                f"{leaderboard.ladder} has no rated games yet. import_results adds some."
            )

    def print_table(self, leaderboard: Leaderboard) -> None:
        ladder, season = leaderboard.ladder, leaderboard.season
        kind = ladder.kind
        score = season.ranked_by if season else "rating"
        headings = ("rank", "player", score, "games", kind.record_title.lower(), "")
        rows = [
            (
                str(row.rank or ""),
                str(row.player),
                row.shown_score,
                str(row.games),
                kind.record_in_words(row.wins, row.draws, row.losses),
                _standing(row),
            )
            for row in rows_of(leaderboard)
        ]
        self.stdout.write(f"{ladder} · {season}\n\n" if season else f"{ladder}\n\n")
        self.stdout.write(text_table(headings, rows, alignments="><>>><"))
