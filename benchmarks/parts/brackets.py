"""A large bracket against a small one."""

from benchmarks.sites import Run
from benchmarks.table import ms, show


def report(run: Run) -> None:
    small, large = (run.new_site()("brackets", "costs", size) for size in (16, 512))
    for name, cost in large.items():
        few, many = small[name]["seconds"], cost["seconds"]
        times = f"{ms(many)}, {ms(few)}; {cost['queries']} and {small[name]['queries']} queries"
        show(f"{name}: bracket of 512 ÷ 16", times, many / few)
