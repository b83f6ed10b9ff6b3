"""Builds the leagues on each database, and prints each ratio with the times behind it."""

import argparse
import pkgutil
import tempfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from benchmarks import parts
from benchmarks.sites import BASELINE, Run, Site, check_out
from benchmarks.table import heading
from tests.laureate.ops.servers import Postgres
from tests.laureate.ops.site import plain_environment

# The day's backup would otherwise start with the site, and share the cores with what is measured.
UNDISTURBED = {"LAUREATE_API_PUBLIC_RATE": "0", "LAUREATE_BACKUP_DAYS": "0"}


def measure(title: str, new_database: Callable[[], str], options: argparse.Namespace) -> None:
    heading(title)
    with tempfile.TemporaryDirectory(prefix="laureate-bench-") as folder:

        def new_site() -> Site:
            own = {
                "LAUREATE_DATA_DIR": tempfile.mkdtemp(dir=folder),
                "DATABASE_URL": new_database(),
            }
            return Site(plain_environment() | own | UNDISTURBED)

        baseline = check_out(options.baseline, Path(folder, "baseline"))
        run = Run(new_site, options.games, options.players, options.seed, baseline)
        for part in options.parts:
            import_module(f"benchmarks.parts.{part}").report(run)


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(parts.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument("--players", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--parts", nargs="+", choices=names, default=names)
    parser.add_argument("--database", choices=["sqlite", "postgresql"])
    parser.add_argument(
        "--baseline", default=BASELINE, help="the commit to compare with (default: %(default)s)"
    )
    options = parser.parse_args()
    if options.database != "postgresql":
        measure("SQLite", lambda: "", options)
    if options.database != "sqlite":
        with Postgres(durable=True) as postgres:
            measure("PostgreSQL", postgres.new_database, options)


if __name__ == "__main__":
    main()
