"""Importing a large file, and the same file again."""

from benchmarks.sites import Run
from benchmarks.table import ms, show

BULK_CREATE_SAMPLE = 200_000


def show_import(work: str, taken: dict[str, float]) -> None:
    times = f"{ms(taken['seconds'])}, {taken['megabytes']:.0f} MB"
    show(f"{work}, memory ÷ 1 GB", times, taken["megabytes"] / 1000, most=1)


def report(run: Run) -> None:
    site, sample = run.new_site(), min(run.games, BULK_CREATE_SAMPLE)
    site("importing", "write_file", run.games, run.players, run.seed)
    ours = site("importing", "import_file")
    theirs = run.new_site()("importing", "bulk_create_rate", sample, run.players, run.seed)
    rates = f"{ours['rate']:,.0f} and {theirs:,.0f} games a second"
    times = f"{rates}; {ms(ours['seconds'])}, {ours['megabytes']:.0f} MB"
    show("Import ÷ `bulk_create`", times, ours["rate"] / theirs, least=3)
    show_import("The same file again", site("importing", "import_file"))
    scored = run.new_site()
    scored("importing", "write_scored_file", run.games, run.players, run.seed)
    for work in ("Importing tournaments with varied scores", "The same file again"):
        show_import(work, scored("importing", "import_file"))
