"""Builds the leagues on each database, and prints each ratio with the times behind it."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from tests.running.servers import Postgres
from tests.running.site import plain_environment

SMALL = (10_000, 200)
SEATS = {"mafia": 10, "galaxy": 20, "placings": 4}
BULK_CREATE_SAMPLE = 200_000


@dataclass
class Site:
    environment: dict[str, str]
    code: Path | None = None  # Another checkout to run, in place of this one.

    def __call__(self, module: str, function: str, *arguments: Any) -> Any:
        command = [
            sys.executable,
            "-m",
            "benchmarks.step",
            module,
            function,
            *map(json.dumps, arguments),
        ]
        output = subprocess.check_output(command, env=self.environment, cwd=self.code)
        return json.loads(output.splitlines()[-1])


def show(
    work: str, times: str, ratio: float | None = None, *, least: float = 0, most: float = 0
) -> None:
    verdict = ""
    if ratio is not None and (least or most):
        met = ratio >= least if least else ratio <= most
        verdict = f"{'≥' if least else '≤'} {least or most:g}{'' if met else ', **missed**'}"
    print(
        f"| {work} | {times} | {'' if ratio is None else f'{ratio:.3g}'} | {verdict} |", flush=True
    )


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def compare(work: str, seconds: float, yardstick: float, *, most: float) -> None:
    show(work, f"{ms(seconds)}, {ms(yardstick)}", seconds / yardstick, most=most)


def show_import(work: str, taken: dict[str, float]) -> None:
    times = f"{ms(taken['seconds'])}, {taken['megabytes']:.0f} MB"
    show(f"{work}, memory ÷ 1 GB", times, taken["megabytes"] / 1000, most=1)


@dataclass
class Run:
    new_site: Callable[[], Site]
    games: int
    players: int
    seed: int
    baseline: Path | None

    @cached_property
    def small(self) -> Site:
        return self.league("duel", *SMALL)

    @cached_property
    def large(self) -> Site:
        return self.league("duel", self.games, self.players)

    @cached_property
    def large_with_seasons(self) -> Site:
        return self.with_seasons(self.games, self.players)

    def with_seasons(self, games: int, players: int) -> Site:
        site = self.league("duel", games, players)
        site("seasons", "lay_over")
        return site

    def league(self, preset: str, games: int, players: int, code: Path | None = None) -> Site:
        site = replace(self.new_site(), code=code)
        site("replays", "store_league", preset, games, players, self.seed)
        return site

    def replays(self) -> None:
        peers = self.large("peers", "games_a_second", self.games, self.players, self.seed)
        peer = self.games / max(peers.values())
        show(
            "Peers, games a second",
            "; ".join(f"{name} {rate:,.0f}" for name, rate in peers.items()),
        )
        arithmetic = self.large("replays", "arithmetic", "duel")
        show(
            "Arithmetic: fastest peer ÷ ours",
            f"{ms(peer)}, {ms(arithmetic)}",
            peer / arithmetic,
            least=40,
        )
        whole = self.large("replays", "recalculation", "duel")
        cold = f"{ms(whole['cold'])} cold, {whole['megabytes']:.0f} MB"
        times = f"{ms(peer)}, {ms(whole['warm'])}; {cold}"
        show("Recalculation: peer's arithmetic ÷ ours", times, peer / whole["warm"], least=3)
        for preset, seats in SEATS.items():
            site = self.league(preset, 2 * self.games // seats, self.players)
            own = site("replays", "recalculation", preset)
            times = f"{ms(own['warm'])}, {own['megabytes']:.0f} MB"
            show(f"As many `{preset}` seats ÷ Glicko-2", times, own["warm"] / whole["warm"], most=2)
        show("Recording a race of 200", ms(site("replays", "long_race", "placings")))
        late = self.large("replays", "late_correction", "duel")
        show("1,000th game from the end ÷ recalculation", ms(late), late / whole["warm"], most=0.05)

    def pages(self) -> None:
        small, large = self.small("pages", "reads"), self.large("pages", "reads")
        plain = large.pop("Plain list")["seconds"]
        for name, read in large.items():
            few, many = small[name]["seconds"], read["seconds"]
            times = f"{ms(many)}, {ms(few)}; {read['queries']} and {small[name]['queries']} queries"
            show(f"{name}: large ÷ small", times, many / few, most=2)
        for name in ("Leaderboard", "Profile", "Rivalry"):
            page = large[name]["seconds"]
            show(f"{name} ÷ plain list", f"{ms(page)}, {ms(plain)}", page / plain, most=6)
        small, large = self.small("pages", "writes"), self.large("pages", "writes")
        for way, many in large.items():
            target = 1.5 if way in ("API", "form") else 0
            show(
                f"New game, {way}: large ÷ small",
                f"{ms(many)}, {ms(small[way])}",
                many / small[way],
                most=target,
            )

    def others(self) -> None:
        for name, site, players in (
            ("small", self.small, SMALL[1]),
            ("large", self.large, self.players),
        ):
            load = site("load", "mixed", players)
            waits = f"median {ms(load['median'])}, p99 {ms(load['p99'])}"
            times = f"{load['rate']:.0f} requests a second, {waits}"
            show(f"Mixed load, {name}", times)
        show("Start-up, until the first page", ms(load["start-up"]))
        for name, seconds in self.large("others", "waits").items():
            show(name, ms(seconds))

    def seasons(self) -> None:
        without, within = self.large, self.large_with_seasons
        none, many = without("seasons", "recalculations"), within("seasons", "recalculations")
        for work, key in (("`recalculate`", "command"), ("Recalculation in a worker", "warm")):
            compare(f"{work}: 60 seasons ÷ none", many[key], none[key], most=2)
        show("Memory, with and without", f"{many['megabytes']:.0f}, {none['megabytes']:.0f} MB")
        none, many = without("seasons", "new_game"), within("seasons", "new_game")
        compare("New game by API: 60 seasons ÷ none", many, none, most=1.5)
        for name, (season, all_time) in within("seasons", "tables").items():
            compare(f"{name} ÷ all time", season, all_time, most=1)

    def honours(self) -> None:
        small = self.with_seasons(*SMALL)("honours", "reads")
        for name, large in self.large_with_seasons("honours", "reads").items():
            compare(f"{name}, with 60 seasons: large ÷ small", large, small[name], most=2)
        for name, seconds in self.large_with_seasons("honours", "refreshes").items():
            show(name, ms(seconds))

    def brackets(self) -> None:
        small, large = (self.new_site()("brackets", "costs", size) for size in (16, 512))
        for name, cost in large.items():
            few, many = small[name]["seconds"], cost["seconds"]
            times = f"{ms(many)}, {ms(few)}; {cost['queries']} and {small[name]['queries']} queries"
            show(f"{name}: bracket of 512 ÷ 16", times, many / few)

    def screens(self) -> None:
        for name, wait in self.new_site()("screens", "waits").items():
            times = f"{ms(wait['with'])}, {ms(wait['without'])}"
            show(f"{name}: 20 screens ÷ none", times, wait["with"] / wait["without"], most=1.5)

    def end_screen(self) -> None:
        for name, size in (("small", SMALL), ("large", (self.games, self.players))):
            site = getattr(self, name)
            if not self.baseline:
                show(f"End screen, {name}", ms(site("end_screen", "recording")))
                continue
            earlier = self.league("duel", *size, code=self.baseline)
            full, plain = site("end_screen", "recording"), earlier("pages", "writes")["API"]
            work = f"End screen ÷ the baseline's plain reply, {name}"
            show(work, f"{ms(full)}, {ms(plain)}", full / plain, most=1)

    def importing(self) -> None:
        site, sample = self.new_site(), min(self.games, BULK_CREATE_SAMPLE)
        site("importing", "write_file", self.games, self.players, self.seed)
        ours = site("importing", "import_file")
        theirs = self.new_site()("importing", "bulk_create_rate", sample, self.players, self.seed)
        rates = f"{ours['rate']:,.0f} and {theirs:,.0f} games a second"
        times = f"{rates}; {ms(ours['seconds'])}, {ours['megabytes']:.0f} MB"
        show("Import ÷ `bulk_create`", times, ours["rate"] / theirs, least=3)
        show_import("The same file again", site("importing", "import_file"))
        scored = self.new_site()
        scored("importing", "write_scored_file", self.games, self.players, self.seed)
        for work in ("Importing tournaments with varied scores", "The same file again"):
            show_import(work, scored("importing", "import_file"))


def measure(title: str, new_database: Callable[[], str], options: argparse.Namespace) -> None:
    print(f"\n### {title}\n\n| Work | Times | Ratio | Target |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory(prefix="laureate-bench-") as folder:

        def new_site() -> Site:
            own = {
                "LAUREATE_DATA_DIR": tempfile.mkdtemp(dir=folder),
                "DATABASE_URL": new_database(),
            }
            return Site(plain_environment() | own | {"LAUREATE_API_PUBLIC_RATE": "0"})

        run = Run(new_site, options.games, options.players, options.seed, options.baseline)
        for part in options.parts:
            getattr(run, part)()


def main() -> None:
    parts = [
        "replays",
        "pages",
        "others",
        "seasons",
        "end_screen",
        "honours",
        "brackets",
        "screens",
        "importing",
    ]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument("--players", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--database", choices=["sqlite", "postgresql"])
    parser.add_argument(
        "--baseline",
        type=lambda text: Path(text).resolve(),
        help="a checkout of an earlier commit, for end_screen to compare with",
    )
    options = parser.parse_args()
    os.chdir(Path(__file__).parents[1])
    if options.database != "postgresql":
        measure("SQLite", lambda: "", options)
    if options.database != "sqlite":
        with Postgres(durable=True) as postgres:
            measure("PostgreSQL", postgres.new_database, options)


if __name__ == "__main__":
    main()
