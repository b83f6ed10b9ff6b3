"""Pages that show honours, and working them out."""

from benchmarks.sites import SMALL, Run
from benchmarks.table import compare, ms, show


def report(run: Run) -> None:
    small = run.with_seasons(*SMALL)("honours", "reads")
    for name, large in run.large_with_seasons("honours", "reads").items():
        compare(f"{name}, with 60 seasons: large ÷ small", large, small[name], most=2)
    for name, seconds in run.large_with_seasons("honours", "refreshes").items():
        show(name, ms(seconds))
