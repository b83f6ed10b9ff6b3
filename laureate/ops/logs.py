import logging


def without_addresses(record: logging.LogRecord) -> bool:
    """Logs a request's route in place of its path, which may hold a name or a secret link."""
    path = getattr(getattr(record, "request", None), "path", None)
    if path and isinstance(record.args, tuple):
        request = record.__dict__["request"]
        route = f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"
        logged = path.encode("unicode_escape").decode()  # As Django writes it.
        record.args = tuple(route if value == logged else value for value in record.args)
    return True
