"""What sixty seasons cost."""

from benchmarks.sites import Run
from benchmarks.table import compare, show


def report(run: Run) -> None:
    without, within = run.large, run.large_with_seasons
    none, many = without("seasons", "recalculations"), within("seasons", "recalculations")
    for work, key in (("`recalculate`", "command"), ("Recalculation in a worker", "warm")):
        compare(f"{work}: 60 seasons ÷ none", many[key], none[key], most=2)
    show("Memory, with and without", f"{many['megabytes']:.0f}, {none['megabytes']:.0f} MB")
    none, many = without("seasons", "new_game"), within("seasons", "new_game")
    compare("New game by API: 60 seasons ÷ none", many, none, most=1.5)
    for name, (season, all_time) in within("seasons", "tables").items():
        compare(f"{name} ÷ all time", season, all_time, most=1)
