from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections


def database() -> Any:
    """This thread's connection, with what `core.sqlite3` or `core.postgresql` adds to Django's."""
    return connections[DEFAULT_DB_ALIAS]
