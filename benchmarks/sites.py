"""The sites that are measured: this checkout's, and those of the baseline."""

import json
import subprocess
import sys
import tarfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any

from benchmarks.serving import Server, running_site

ROOT = Path(__file__).resolve().parents[1]
BASELINE = "4d5ced9"  # Version 1.0.0.
SMALL = (10_000, 200)


def check_out(commit: str, folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder)
    return folder


@dataclass
class Site:
    environment: dict[str, str]
    code: Path = ROOT

    def __call__(self, module: str, function: str, *arguments: Any) -> Any:
        """Calls a function of the `benchmarks` package in the site's own checkout."""
        output = self.python("-m", "benchmarks.step", module, function, *map(json.dumps, arguments))
        return json.loads(output.splitlines()[-1])

    def manage(self, *arguments: str) -> bytes:
        return self.python("manage.py", *arguments)

    def python(self, *arguments: str) -> bytes:
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, env=self.environment, cwd=self.code)

    def up(self) -> AbstractContextManager[Server]:
        return running_site(self.environment, self.code)


@dataclass
class Run:
    """The sites on one database. Each is built when first used, and then shared by all parts."""

    new_site: Callable[[], Site]
    games: int
    players: int
    seed: int
    baseline_code: Path

    @cached_property
    def baseline(self) -> "Run":
        """The same sites, built and served by the baseline: `run.baseline.small`."""
        return replace(self, new_site=lambda: replace(self.new_site(), code=self.baseline_code))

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

    def league(self, preset: str, games: int, players: int) -> Site:
        site = self.new_site()
        site("replays", "store_league", preset, games, players, self.seed)
        return site
