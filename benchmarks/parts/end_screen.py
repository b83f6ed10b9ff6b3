"""A game's full reply, against the baseline's bare one."""

from benchmarks.sites import Run
from benchmarks.table import compare


def report(run: Run) -> None:
    for name, site, earlier in (
        ("small", run.small, run.baseline.small),
        ("large", run.large, run.baseline.large),
    ):
        full, plain = site("end_screen", "recording"), earlier("pages", "writes")["API"]
        compare(f"End screen ÷ the baseline's plain reply, {name}", full, plain, most=1)
