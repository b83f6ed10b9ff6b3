"""What the settings take from outside. A wrong variable stops the start, and is named."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.exceptions import ImproperlyConfigured


def _matching(name: str, pattern: str, expected: str) -> str:
    value = os.environ.get(name, "").strip()
    if value and not re.fullmatch(pattern, value, re.ASCII | re.IGNORECASE):
        # The value stays out of the message, because it may hold a password.
        raise ImproperlyConfigured(f"{name} must be {expected}.")
    return value


def count(name: str, default: int, least: int = 1) -> int:
    pattern = rf"[{least}-9]|[1-9]\d{{1,8}}"
    return int(_matching(name, pattern, f"a whole number of at least {least}") or default)


def public_url() -> str:
    pattern = r"https?://([a-z\d.-]+|\[[a-f\d:]+\])(:\d{1,5})?/?"
    expected = "an address with no path, such as https://ladder.example.org"
    return _matching("LAUREATE_PUBLIC_URL", pattern, expected).rstrip("/").lower()


def database_url() -> str:
    expected = "an address such as postgres://user:password@host:5432/name"
    return _matching("DATABASE_URL", r"(postgres|postgresql|sqlite)://.*/.+", expected)


def redis_url() -> str:
    expected = "an address such as redis://host:6379/0"
    return _matching("REDIS_URL", r"(redis|rediss|redis\+socket)://.+", expected)


def discord_bot_token() -> str:
    expected = "the token from the Bot page of your Discord application"
    return _matching("LAUREATE_DISCORD_BOT_TOKEN", r"[\w.-]+", expected)


def discord_public_key() -> str:
    expected = "the 64 characters of your Discord application's public key"
    return _matching("LAUREATE_DISCORD_PUBLIC_KEY", r"[a-f\d]{64}", expected)


def log_level() -> str:
    levels = ["debug", "info", "warning", "error"]
    expected = f"one of {', '.join(levels)}"
    return (_matching("LAUREATE_LOG_LEVEL", "|".join(levels), expected) or "info").upper()


def stored_key(path: Path) -> str:
    """The secret key in `path`, made on first use and readable by its owner alone."""
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one key.
        with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text().strip()
