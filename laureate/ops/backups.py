"""Exact copies of the database, in each database's own format."""

import os
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import connection, transaction

from core.models import SecretKey
from core.refusals import Refusal
from ladder.models import Ladder
from players.models import Account, Player

OPENINGS = {"sqlite": b"SQLite format 3\0", "postgresql": b"PGDMP"}
LEFT_OUT = [f"--exclude-table-data={table}" for table in ("cache", SecretKey._meta.db_table)]


def back_up(target: Path) -> None:
    """Copies one moment of a live site."""
    with private_draft(target) as draft:
        if connection.vendor == "postgresql":
            _run_client("pg_dump", "--format=custom", f"--file={draft}", *LEFT_OUT)
        else:
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(draft)])


@contextmanager
def private_draft(target: Path) -> Iterator[Path]:
    """A file for a copy of the site. It replaces `target` only once it is finished."""
    if _is_empty():
        # Most likely a scheduled job lacks the site's environment, and would replace a good copy.
        raise Refusal(
            "This site holds nothing to back up. Check LAUREATE_DATA_DIR and DATABASE_URL."
        )
    if target.resolve() in _own_files() or (target.exists() and not target.is_file()):
        raise Refusal(f"A backup cannot take the place of {target}. Name another file.")
    with TemporaryDirectory(dir=target.parent, prefix=".backup-") as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        yield draft
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(target)


def restore(source: Path) -> None:
    """Fills an empty site, so that a restore can never destroy anything."""
    with source.open("rb") as file:
        if not file.read(16).startswith(OPENINGS[connection.vendor]):
            raise Refusal(
                f"{source} is not a backup of a site on {connection.display_name}. "
                "To move between databases, use export_site and import_site."
            )
    if not _is_empty():
        raise Refusal(
            "This site already holds accounts, players or ladders. "
            "Restore into a new data folder, or a new database."
        )
    if connection.vendor == "postgresql":
        _restore_postgresql(source)
    else:
        _restore_sqlite(source)


def _restore_postgresql(source: Path) -> None:
    # The empty tables may be newer than the backup's, and would stand in their way.
    own = {*connection.introspection.django_table_names(), "django_migrations", "cache"}
    with transaction.atomic(), connection.cursor() as cursor:
        for table in own.intersection(connection.introspection.table_names()):
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
    options = ["--single-transaction", "--no-owner", "--no-privileges"]
    _run_client("pg_restore", *options, str(source.resolve()))


def _restore_sqlite(source: Path) -> None:
    with closing(sqlite3.connect(f"{source.resolve().as_uri()}?immutable=1", uri=True)) as copy:
        try:
            copy.execute(f"SELECT 1 FROM {Ladder._meta.db_table}")
            (verdict,) = copy.execute("PRAGMA quick_check(1)").fetchone()
        except sqlite3.DatabaseError as error:
            verdict = error
        if verdict != "ok":
            raise Refusal(f"{source} is damaged, or not one of Laureate’s backups: {verdict}")
        copy.backup(connection.connection)


def _is_empty() -> bool:
    tables = connection.introspection.table_names()
    return not any(
        model._meta.db_table in tables and model._base_manager.exists()
        for model in (Account, Ladder, Player)
    )


def _own_files() -> list[Path]:
    database = Path(connection.settings_dict["NAME"]).resolve()
    parts = [Path(f"{database}{ending}") for ending in ("", "-wal", "-shm")]
    return [*parts, settings.DATA_DIR / "secret_key"]


def _run_client(program: str, *options: str) -> None:
    # What `dbshell` gives psql, which keeps the password off the command line.
    (_, *server, name), secrets = connection.client.settings_to_cmd_args_env(
        connection.settings_dict, []
    )
    command = [program, *server, f"--dbname={name}", "--no-password", *options]
    try:
        done = subprocess.run(
            command, env=os.environ | (secrets or {}), capture_output=True, text=True
        )
    except FileNotFoundError as error:
        raise Refusal(f"{program} is missing. Install PostgreSQL’s client programs.") from error
    if done.returncode:
        raise Refusal(done.stderr.strip())
