from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from pathlib import Path
from shlex import quote
from typing import Any

from django.core.management import CommandError, CommandParser
from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from core.refusals import Refusal
from desk.imports import findings
from desk.imports.answers import ADD, CORRECT, EDITED, LEAVE, SEPARATE, WHITE, Answers
from desk.imports.cells.dates import ORDERS, order_names
from desk.imports.parsing.names import turned
from desk.imports.planning.plans import Plan, without_collector
from desk.imports.previews import Preview, carry_out, preview
from desk.imports.progress import OnProgress
from desk.imports.readers.sheets import Source
from desk.imports.storing.storing import importing
from ladder.replay.scheduling import catch_up
from laureate.ops.commands import SiteCommand, ladder_called

HINTS = {
    "columns": "Say so with --map FIELD=COLUMN, as in --map player1=Home --map score=3.",
    "owner": "Give --owner NAME.",
    "date": "Give --date YYYY-MM-DD.",
}
TAKEN_AS = {
    EDITED: "This was taken for an earlier sheet, edited. If not, give --earlier separate.",
    SEPARATE: "This is like an earlier sheet, but was taken for a separate one. "
    "If it is that sheet edited, give --earlier edited.",
}


class Command(SiteCommand):
    help = "Import results, starting ratings or aliases from sheets or other programs’ files."

    def add_arguments(self, parser: CommandParser) -> None:
        def several(flag: str, metavar: str, help: str) -> None:
            parser.add_argument(flag, action="append", default=[], metavar=metavar, help=help)

        def switch(flag: str, help: str) -> None:
            parser.add_argument(flag, action="store_true", help=help)

        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--ladder", required=True, metavar="SLUG")
        several("--map", "FIELD=COLUMN", "read a column, given by heading or number, as this field")
        switch("--dry-run", "show what would happen, and store nothing")
        switch("--skip-invalid", "import the good rows even if some are bad")
        parser.add_argument("--date-order", choices=ORDERS, default="", help="for 03/04/2025")
        parser.add_argument(
            "--date", default="", help="the date of rows without one, or “above” for the one above"
        )
        several("--sheet", "NAME", "a sheet of the workbook to read")
        several("--name", "NAME=PLAYER", "whom a name in the file means")
        switch("--turn-names", "read “Finch, Harold” as Harold Finch")
        several("--meaning", "VALUE=MEANING", "what an unknown result means, as in resigned=loss")
        several("--leave-out", "NAME", "a tournament or division of the file not to import")
        parser.add_argument("--owner", default="", help="whose log it is, if it does not say")
        parser.add_argument("--game", default="", help="which game to take from a BG Stats file")
        parser.add_argument("--grid", default="", help="what a cross-table's numbers are, if asked")
        parser.add_argument("--tournament", default="", help="another name for a file's tournament")
        parser.add_argument("--codes", default="", metavar="WIN/DRAW/LOSS", help="such as 2/1/0")
        parser.add_argument(
            "--first-score",
            choices=("1", "2", WHITE),
            default="",
            help="the side that has the 3 in 3-1",
        )
        parser.add_argument("--encoding", default="", help="such as cp1251")
        parser.add_argument(
            "--changed",
            choices=(LEAVE, CORRECT, ADD),
            default=LEAVE,
            help="what to do with rows that have changed or moved since they were imported",
        )
        switch("--void-missing", "void the games of rows that have left the sheet")
        parser.add_argument(
            "--earlier",
            choices=(EDITED, SEPARATE),
            default="",
            help="whether this is a sheet that came in before, edited, or a separate one",
        )
        switch("--add-lookalikes", "add rows even if the ladder has games just like them")

    def handle(self, files: list[Path], ladder: str, dry_run: bool, **options: Any) -> None:
        # Everything from the file is printed as it is, never as markup.
        self.console = Console(file=self.stdout._out, markup=False, emoji=False, highlight=False)
        sources = [Source(path.name, path) for path in map(Path, files)]
        if missing := next((path for _name, path in sources if not path.is_file()), None):
            raise CommandError(f"There is no file “{missing}”.")
        target, answers = ladder_called(ladder), _answers(options)
        work = self._rehearse if dry_run else self._import
        try:
            with self._progress() as on_progress:
                with without_collector():
                    shown = work(Plan(target, sources, answers, by=None), on_progress)
                if not dry_run:
                    on_progress("Rating the games", 0, 1)
                    catch_up(target.pk)
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}.") from error
        self._print(shown, dry_run, options["skip_invalid"])

    @contextmanager
    def _progress(self) -> Iterator[OnProgress]:
        console = Console(stderr=True)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
            task = progress.add_task("Opening the file")
            yield lambda stage, done, total: progress.update(
                task, description=stage, completed=done, total=total
            )

    def _rehearse(self, plan: Plan, on_progress: OnProgress) -> Preview:
        shown = preview(plan, on_progress)
        try:
            plan.check_ready()
        except Refusal as refusal:
            shown.obstacle = shown.obstacle or refusal.message
        return shown

    def _import(self, plan: Plan, on_progress: OnProgress) -> Preview:
        with importing():
            return carry_out(plan, on_progress, on_planned=partial(print_notes, self.console))

    def _print(self, shown: Preview, dry_run: bool, skip_invalid: bool) -> None:
        if dry_run or shown.asks == "columns":
            print_columns(self.console, shown)
        if dry_run:
            print_outlook(self.console, shown)
            print_notes(self.console, shown)
        print_findings(self.console, shown, with_bad=not shown.obstacle)
        if shown.obstacle:
            bad = finding_lines(shown, findings.BAD)
            hints = [how_to_answer(shown), *how_to_explain(shown)]
            if bad and not skip_invalid and not shown.is_skewed:
                hints.append("--skip-invalid imports the rest.")
            if shown.counts.get(findings.UNDATED):
                hints.append(
                    "--date YYYY-MM-DD fills in dates, and --date above takes the row above’s."
                )
            raise CommandError("\n".join(filter(None, [shown.obstacle, *bad, *hints])))

        if shown.counts.get(findings.CHANGED) and not shown.counts["corrections"]:
            self.stdout.write(
                "--changed correct corrects those games, and --changed add adds them."
            )
        if shown.counts.get(findings.MOVED) and not shown.counts["moves"]:
            self.stdout.write("--changed correct rates those games in the sheet’s order.")
        taken = shown.counts["voids"] + shown.counts["old_byes"]
        if shown.counts.get(findings.MISSING, 0) > taken:
            self.stdout.write("--void-missing voids the games of the rows that have left.")
        if shown.earlier:
            self.stdout.write(TAKEN_AS[shown.earlier])
        if shown.counts.get(findings.LOOKALIKE):
            self.stdout.write("If they are other games after all, give --add-lookalikes.")
        if dry_run:
            added = findings.additions(shown.counts) or "nothing"
            text = f"This would import {added}. {findings.omissions(shown.counts)}".strip()
            self.stdout.write(f"{text} Nothing was stored.")
        else:
            self.stdout.write(findings.outcome(shown.counts))


def _answers(options: dict[str, Any]) -> Answers:
    def pairs(flag: str, form: str) -> list[list[str]]:
        for text in options[flag]:
            if "=" not in text:
                raise CommandError(f"--{flag} takes {form}, not “{text}”.")
        # Under an ASCII locale, other letters arrive as escaped bytes.
        texts = (
            raw.encode(errors="surrogateescape").decode(errors="replace") for raw in options[flag]
        )
        return [[part.strip() for part in text.split("=", 1)] for text in texts]

    alike = options.keys() & {field.name for field in fields(Answers)}
    return Answers(
        columns=pairs("map", "FIELD=COLUMN"),
        names=dict(pairs("name", "NAME=PLAYER")),
        meanings=dict(pairs("meaning", "VALUE=MEANING")),
        sheets=options["sheet"],
        **{name: options[name] for name in alike},
    )


def how_to_answer(shown: Preview) -> str:
    flag = "--" + {"sheets": "sheet"}.get(shown.asks, shown.asks).replace("_", "-")
    choices = [
        f"  {flag} {quote(value)}" + (f"  ({label})" if label != value else "")
        for value, label in shown.choices
    ]
    choices += [
        f'  --name "{namesake["name"]}={candidate}"'
        for namesake in shown.namesakes + shown.strays
        for candidate in namesake["like"]
    ]
    return "\n".join(choices) or HINTS.get(shown.asks, "")


def how_to_explain(shown: Preview) -> Iterator[str]:
    """The ways out for rows that fail alike."""
    if shown.advice:
        yield from shown.advice
        yield "--map FIELD=COLUMN reads a column another way. --map ignore=COLUMN leaves it out."
    unknown = [value for value in shown.values if not value["meaning"]]
    for value in unknown:
        yield f"What does “{value['cell']}” mean?  --meaning {quote(value['cell'] + '=MEANING')}"
    if choices := {key: label for value in unknown for key, label in value["choices"]}:
        yield "The ladder remembers your answers. MEANING is one of:"
        yield from (f"  {key}  ({label})" for key, label in choices.items())


def print_notes(console: Console, shown: Preview) -> None:
    meant = [f"{value['cell']}={value['meaning']}" for value in shown.values if value["meaning"]]
    notes = shown.notes + [f"Results: {', '.join(meant)}. --meaning changes them."] * bool(meant)
    if any(turned(new["name"]) for new in shown.newcomers):
        notes.append("--turn-names would read names such as “Finch, Harold” as Harold Finch.")
    for note in notes:
        console.print(note, soft_wrap=True)


def finding_lines(shown: Preview, category: str) -> list[str]:
    found = shown.findings.get(category, [])
    lines = [
        (f"{each['sheet']}, line {each['line']}: " if each["line"] else "")
        + each["text"]
        + (f" (game {each['game']})" if each["game"] else "")
        + "".join(f"\n    {label}: {old} → {new}" for label, old, new in each["changes"])
        for each in found
    ]
    more = shown.counts.get(category, 0) - len(found)
    return lines + [f"… and {more:,} more"] * (more > 0)


def print_columns(console: Console, shown: Preview) -> None:
    for table in shown.tables:
        if "format" in table:
            console.print(f"{table['name']}: {table['format']}", style="bold")
            continue
        rows = (
            [c["heading"], c["field"] or "–", ", ".join(c["examples"])] for c in table["columns"]
        )
        _print_table(console, table["name"], ["Column", "Read as", "For example"], rows)
    if shown.date_order:
        console.print(f"Dates: {order_names()[shown.date_order].lower()}.")


def print_findings(console: Console, shown: Preview, *, with_bad: bool) -> None:
    for category, title in findings.titles().items():
        if category in shown.findings and (with_bad or category != findings.BAD):
            _print_list(console, title, finding_lines(shown, category))
    alike = [
        f"{new['name']}: like {', '.join(new['like'])}" for new in shown.newcomers if new["like"]
    ]
    if alike:
        _print_list(console, "New players whose names resemble others", alike)


def print_outlook(console: Console, shown: Preview) -> None:
    if shown.games:
        games = ([g["line"], g["when"], g["headline"], g["terms"]] for g in shown.games)
        _print_table(console, "The first games", ["Line", "Played", "Result", ""], games)
    if shown.tournaments:
        lines = [t["label"] + " (left out)" * t["is_left_out"] for t in shown.tournaments]
        _print_list(console, "Tournaments, which --leave-out can name", lines)
    if shown.newcomers:
        _print_list(console, "New players", [", ".join(new["name"] for new in shown.newcomers)])
    if shown.leaders:
        rows = ([r["rank"] or "–", r["name"], r["rating"], r["games"]] for r in shown.leaders)
        title = "The leaderboard that would result"
        _print_table(console, title, ["#", "Player", "Rating", "Games"], rows)


def _print_list(console: Console, title: str, lines: list[str]) -> None:
    console.print(f"{title}:", style="bold")
    for line in lines:
        console.print(f"  {line}", soft_wrap=True)


def _print_table(
    console: Console, title: str, headings: list[str], rows: Iterable[list[object]]
) -> None:
    console.print(title, style="bold")
    table = Table(*headings, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    console.print(table)
