import json
from typing import Any

from django.core.management import CommandParser
from rich import box
from rich.console import Console
from rich.table import Column, Table

from desk.exports.standings import leaderboard_export, rows_of
from desk.exports.writers import csv_pieces
from ladder.ratings.leaderboards import Leaderboard
from ladder.scopes import Scope
from laureate.ops.commands import SiteCommand, ladder_called


class Command(SiteCommand):
    help = "Print a ladder's leaderboard."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--all", action="store_true", help="add idle players")
        parser.add_argument(
            "--format",
            choices=["table", "csv", "json"],
            default="table",
            help="CSV and JSON are unrounded",
        )

    def handle(self, slug: str, format: str, **options: Any) -> None:
        leaderboard = Leaderboard(Scope(ladder_called(slug)), with_idle=options["all"])
        if leaderboard.ladder.stale_marks.exists():
            self.stderr.write(f"Some results are not rated yet. `recalculate {slug}` rates them.")
        export = leaderboard_export(leaderboard)
        if format == "csv":
            for piece in csv_pieces(export):
                self.stdout.write(piece)
        elif format == "json":
            rows = [dict(zip(export.columns, row, strict=True)) for row in export.rows]
            self.stdout.write(json.dumps(rows, ensure_ascii=False, indent=2))
        elif len(leaderboard):
            self.print_table(leaderboard)
        else:
            self.stdout.write(
                f"{leaderboard.ladder} has no rated games yet. import_results adds some."
            )

    def print_table(self, leaderboard: Leaderboard) -> None:
        ladder = leaderboard.ladder
        table = Table(
            Column("rank", justify="right"),
            Column("player", overflow="fold"),
            Column("rating", justify="right"),
            Column("games", justify="right"),
            Column(ladder.kind.record_title.lower(), justify="right"),
            "",
            title=str(ladder),
            box=box.SIMPLE_HEAD,
        )
        for row in rows_of(leaderboard):
            standing = row.tier.name if row.tier else "provisional" if row.is_provisional else ""
            table.add_row(
                str(row.rank or ""),
                str(row.player),
                ladder.show(row.rating),
                str(row.games),
                ladder.kind.record_in_words(row.wins, row.draws, row.losses),
                "idle" if row.is_idle else standing,
            )
        # A name is text, whatever brackets or colons it holds.
        console = Console(markup=False, emoji=False, force_terminal=self.stdout.isatty())
        with console.capture() as printed:
            console.print(table)
        self.stdout.write(printed.get())
