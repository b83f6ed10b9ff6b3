"""A mixed load, and the rest of what users wait for."""

from benchmarks.sites import SMALL, Run
from benchmarks.table import ms, show


def report(run: Run) -> None:
    for name, site, players in (
        ("small", run.small, SMALL[1]),
        ("large", run.large, run.players),
    ):
        load = site("load", "mixed", players)
        waits = f"median {ms(load['median'])}, p99 {ms(load['p99'])}"
        times = f"{load['rate']:.0f} requests a second, {waits}"
        show(f"Mixed load, {name}", times)
    show("Start-up, until the first page", ms(load["start-up"]))
    for name, seconds in run.large("others", "waits").items():
        show(name, ms(seconds))
