"""On PostgreSQL, a backup is a `pg_dump` archive."""

import os
import re
import subprocess
from collections.abc import Collection
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.conf import settings
from django.db import connection

from core.refusals import Refusal

OPENING = b"PGDMP"
PREAMBLE = re.compile(rb"(?:(?:--|\\|SET |SELECT pg_catalog\.set_config).*\n|\n)*")
SETTING = re.compile(rb"^SET (\w+) = .*", re.MULTILINE)
LONGEST_PREAMBLE = 2**16


def dump(draft: Path, left_empty: Collection[str]) -> None:
    exclusions = [f"--exclude-table-data={table}" for table in left_empty]
    _run_on_server("pg_dump", "--format=custom", f"--file={draft}", *exclusions)


def load(source: Path) -> None:
    """All or nothing. It goes through a script, which can be fitted to an older server."""
    # The empty tables may be newer than the backup's, and would stand in their way.
    own = {*connection.introspection.django_table_names(), "django_migrations", "cache"}
    drops = [
        f"--command=DROP TABLE {connection.ops.quote_name(table)} CASCADE"
        for table in own.intersection(connection.introspection.table_names())
    ]
    with NamedTemporaryFile(dir=settings.DATA_DIR, prefix=".restore-") as script:
        _write_script(source, Path(script.name))
        _blank_unknown_settings(Path(script.name))
        options = ["--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1"]
        _run_on_server("psql", *options, *drops, f"--file={script.name}")


def _write_script(source: Path, script: Path) -> None:
    try:
        _run(["pg_restore", "--no-owner", "--no-privileges", f"--file={script}", str(source)])
    except Refusal as refusal:
        if "unsupported version" not in refusal.message:
            raise
        raise Refusal(
            f"{source} was made by a newer pg_dump. Install client programs that are as new: "
            "the server can stay as it is."
        ) from refusal


def _blank_unknown_settings(script: Path) -> None:
    """A script opens with its own version's settings, such as 17's `transaction_timeout`."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT lower(name) FROM pg_settings")
        known = {name.encode() for (name,) in cursor}

    def kept_or_blanked(setting: re.Match[bytes]) -> bytes:
        return setting[0] if setting[1] in known else b" " * len(setting[0])

    with script.open("r+b") as file:
        preamble = PREAMBLE.match(file.read(LONGEST_PREAMBLE))
        assert preamble
        file.seek(0)
        file.write(SETTING.sub(kept_or_blanked, preamble[0]))


def _run_on_server(program: str, *options: str) -> None:
    # What `dbshell` gives psql, which keeps the password off the command line.
    (_, *server, name), secrets = connection.client.settings_to_cmd_args_env(
        connection.settings_dict, []
    )
    _run([program, *server, f"--dbname={name}", "--no-password", *options], secrets)


def _run(command: list[str], variables: dict[str, str] | None = None) -> None:
    environment = os.environ | (variables or {})
    try:
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
    except FileNotFoundError as error:
        raise Refusal(f"{command[0]} is missing. Install PostgreSQL’s client programs.") from error
    if done.returncode:
        raise Refusal(done.stderr.strip())
