"""Reading and recording on the large league, against the small one."""

from benchmarks.sites import Run
from benchmarks.table import ms, show


def report(run: Run) -> None:
    small, large = run.small("pages", "reads"), run.large("pages", "reads")
    for name, read in large.items():
        few, many = small[name]["seconds"], read["seconds"]
        times = f"{ms(many)}, {ms(few)}; {read['queries']} and {small[name]['queries']} queries"
        show(f"{name}: large ÷ small", times, many / few, most=2)
    small, large = run.small("pages", "writes"), run.large("pages", "writes")
    for way, many in large.items():
        target = 1.5 if way in ("API", "form") else 0
        show(
            f"New game, {way}: large ÷ small",
            f"{ms(many)}, {ms(small[way])}",
            many / small[way],
            most=target,
        )
