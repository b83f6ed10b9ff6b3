"""A preview as text. Everything from the file is printed as it is, never as markup."""

from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from desk.imports import findings
from desk.imports.cells.dates import order_names
from desk.imports.previews import Preview
from desk.imports.wording import finding_titles

HINTS = {
    "columns": "Say so with --map FIELD=COLUMN, as in --map player1=Home --map score=3.",
    "date": "Give --date YYYY-MM-DD.",
}


def how_to_answer(shown: Preview) -> str:
    flag = "--" + {"sheets": "sheet"}.get(shown.asks, shown.asks).replace("_", "-")
    choices = [
        f"  {flag} {value}" + (f"  ({label})" if label != value else "")
        for value, label in shown.choices
    ]
    choices += [
        f'  --name "{namesake["name"]}={candidate}"'
        for namesake in shown.namesakes
        for candidate in namesake["like"]
    ]
    return "\n".join(choices) or HINTS.get(shown.asks, "")


def finding_lines(shown: Preview, category: str) -> list[str]:
    found = shown.findings.get(category, [])
    lines = [
        f"{each['sheet']}, line {each['line']}: {each['text']}"
        + (f" (game {each['game']})" if each["game"] else "")
        for each in found
    ]
    more = shown.counts.get(category, 0) - len(found)
    return lines + [f"… and {more:,} more"] * (more > 0)


def print_columns(console: Console, shown: Preview) -> None:
    for table in shown.tables:
        rows = (
            [c["heading"], c["field"] or "–", ", ".join(c["examples"])] for c in table["columns"]
        )
        _print_table(console, table["name"], ["Column", "Read as", "For example"], rows)
    if shown.date_order:
        console.print(f"Dates: {order_names()[shown.date_order].lower()}.")


def print_findings(console: Console, shown: Preview, *, with_bad: bool) -> None:
    for category, title in finding_titles().items():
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
