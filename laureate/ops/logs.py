import logging
import time

from django.db import DatabaseError

SECONDS_BETWEEN_REPEATS = 60


def without_addresses(record: logging.LogRecord) -> bool:
    """Logs a request's route in place of its path, which may hold a name or a secret link."""
    path = getattr(getattr(record, "request", None), "path", None)
    if path and isinstance(record.args, tuple):
        request = record.__dict__["request"]
        route = f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"
        logged = path.encode("unicode_escape").decode()  # As Django writes it.
        record.args = tuple(route if value == logged else value for value in record.args)
    return True


class WithoutRepeats(logging.Filter):
    """While the database is away, every sweep and request fails alike: gigabytes in a day."""

    def __init__(self) -> None:
        super().__init__()
        self.logged_at: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info and record.exc_info[1]
        if not isinstance(error, DatabaseError):
            return True
        now = time.monotonic()
        recent = {
            text: at for text, at in self.logged_at.items() if now - at < SECONDS_BETWEEN_REPEATS
        }
        self.logged_at = {str(error): now} | recent
        return str(error) not in recent
