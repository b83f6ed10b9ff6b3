"""What open screens cost everybody else."""

from benchmarks.sites import Run
from benchmarks.table import ms, show


def report(run: Run) -> None:
    for name, wait in run.new_site()("screens", "waits").items():
        times = f"{ms(wait['with'])}, {ms(wait['without'])}"
        show(f"{name}: 20 screens ÷ none", times, wait["with"] / wait["without"], most=1.5)
