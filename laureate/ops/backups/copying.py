"""Making a backup, and filling an empty site from one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection

from core.models import SecretKey
from core.refusals import Refusal
from desk.imports.models import Upload, UploadPart
from ladder.models import Ladder
from laureate.ops.backups import postgresql, sqlite
from players.models import Account, Player

FORMATS = {"sqlite": sqlite, "postgresql": postgresql}
DRAFT_PREFIX = ".backup-"
# Sessions and the key would open the live site to whoever has a backup. The rest soon expires.
LEFT_EMPTY = {"cache"} | {
    model._meta.db_table for model in (Session, SecretKey, Upload, UploadPart)
}


def back_up(target: Path) -> None:
    """Copies one moment of a live site, which may be waiting for its migrations."""
    left_empty = LEFT_EMPTY.intersection(connection.introspection.table_names())
    with private_draft(target) as draft:
        FORMATS[connection.vendor].dump(draft, left_empty)


@contextmanager
def private_draft(target: Path) -> Iterator[Path]:
    """A file for a copy of the site. It replaces `target` only once it is finished."""
    if site_is_empty():
        # Most likely a scheduled job lacks the site's environment, and would replace a good copy.
        raise Refusal(
            "This site holds nothing to back up. Check LAUREATE_DATA_DIR and DATABASE_URL."
        )
    if target.resolve() in _own_files() or (target.exists() and not target.is_file()):
        raise Refusal(f"A backup cannot take the place of {target}. Name another file.")
    with TemporaryDirectory(dir=target.parent, prefix=DRAFT_PREFIX) as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        yield draft
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(target)


def restore(source: Path) -> None:
    """Fills an empty site, so that a restore can never destroy anything."""
    format = FORMATS[connection.vendor]
    with source.open("rb") as file:
        if file.read(len(format.OPENING)) != format.OPENING:
            raise Refusal(
                f"{source} is not a backup of a site on {connection.display_name}. "
                "To move between databases, use export_site and import_site."
            )
    if not site_is_empty():
        raise Refusal(
            "This site already holds accounts, players or ladders. "
            "Restore into a new data folder, or a new database."
        )
    format.load(source.resolve())


def site_is_empty() -> bool:
    tables = connection.introspection.table_names()
    return not any(
        model._meta.db_table in tables and model._base_manager.exists()
        for model in (Account, Ladder, Player)
    )


def _own_files() -> list[Path]:
    database = Path(connection.settings_dict["NAME"]).resolve()
    parts = [
        Path(f"{database}{ending}") for ending in ("", "-wal", "-shm", "-writer", "-writer-next")
    ]
    return [*parts, settings.DATA_DIR / "secret_key"]
