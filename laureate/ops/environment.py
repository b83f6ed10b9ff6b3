"""What the settings take from outside. A wrong variable stops the start, and is named."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

FLAGS = re.ASCII | re.IGNORECASE
STARTTLS_PORT = 587
# The parts of a URL. None after the password has an @, so a password may hold anything.
SIGN_IN = r"(?:(?P<user>[^:/?#]*?)(?::(?P<password>.*?))?@)??"
PORT = r"(?:[1-5]?\d{1,4}|6[0-4]\d{3}|65[0-4]\d\d|655[0-2]\d|6553[0-5])"
HOST = rf"(?:[^\s/?#@:,\[\]]*|\[[a-f\d:.]+\])(?::{PORT})?"
PATH = r"/[^?#@]+"
QUERY = r"(?:\?\w+=[^#]*|\?)?"


def _matching(name: str, pattern: str, expected: str) -> str:
    value = os.environ.get(name, "").strip()
    if value and not re.fullmatch(pattern, value, FLAGS):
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


def _server_url(name: str, schemes: str, place: str, example: str) -> str:
    """The URL, with its user and password escaped whether or not the owner escaped them."""
    pattern = rf"(?P<scheme>{schemes})://{SIGN_IN}(?P<server>{place}{QUERY})"
    expected = f"an address such as {example}"
    parts = re.fullmatch(pattern, _matching(name, pattern, expected), FLAGS)
    if not parts:
        return ""
    typed = [part for part in parts.group("user", "password") if part is not None]
    sign_in = ":".join(quote(part, safe="%") for part in typed)
    return f"{parts['scheme'].lower()}://{sign_in}{'@' if sign_in else ''}{parts['server']}"


def database_url() -> str:
    place = rf"(?<=sqlite://)/.+|{HOST}(?:,{HOST})*{PATH}"
    example = "postgres://user:password@host:5432/name"
    return _server_url("DATABASE_URL", "postgres|postgresql|sqlite", f"(?:{place})", example)


def redis_url() -> str:
    place = rf"(?:{HOST}(?:/\d*)?|{PATH})"
    return _server_url("REDIS_URL", r"redis|rediss|redis\+socket", place, "redis://host:6379/0")


def email_url() -> str:
    name, schemes = (
        "LAUREATE_EMAIL_URL",
        r"smtps?|smtp\+(?:tls|ssl)|(?:console|file|memory|dummy)mail",
    )
    url = _server_url(name, schemes, rf"{HOST}(?:/|{PATH})?", "smtps://user:password@host:465")
    parts = urlsplit(url)
    if not unquote(parts.netloc.rpartition("@")[0]).isascii():  # smtplib cannot send any other.
        raise ImproperlyConfigured(f"{name} must be given a user and password in ASCII.")
    # django-environ takes smtps for STARTTLS, which is right only on that one's own port.
    if parts.scheme == "smtps" and parts.port != STARTTLS_PORT:
        return url.replace("smtps", "smtp+ssl", 1)
    return url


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


def private_database(path: Path) -> None:
    """Makes SQLite's file for its owner alone. Even to read it, SQLite writes beside it."""
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    for each in (path.parent, path):
        if not os.access(each, os.R_OK | os.W_OK):
            raise PermissionError(f"this user cannot write to {each}")


def sign_in_providers() -> dict[str, dict[str, Any]]:
    """Those that are set up, as allauth takes them. None is asked for an e-mail address."""
    providers = {}
    if os.environ.get("LAUREATE_DISCORD_CLIENT_SECRET", "").strip():
        app = _client("LAUREATE_DISCORD") | {"provider_id": "discord", "name": "Discord"}
        providers["discord"] = {"APP": app, "SCOPE": ["identify"]}
    if issuer := _issuer():
        # A member's id means something only at one provider, so accounts are stored by its host.
        host = urlsplit(issuer).hostname
        app = _client("LAUREATE_OIDC") | {
            "provider_id": host,
            "name": os.environ.get("LAUREATE_OIDC_NAME", "").strip() or host,
            "settings": {"server_url": issuer, "oauth_pkce_enabled": True},
        }
        providers["openid_connect"] = {"APP": app, "SCOPE": ["openid", "profile"]}
    return providers


def _issuer() -> str:
    """Only TLS vouches for a provider's answers, so plain HTTP must stay on this machine."""
    pattern = r"(https://[a-z\d.-]+|http://(localhost|127\.0\.0\.1))(:\d{1,5})?(/\S*)?"
    expected = "an https address, such as https://id.example.org/realms/club"
    return _matching("LAUREATE_OIDC_ISSUER", pattern, expected).rstrip("/")


def _client(prefix: str) -> dict[str, Any]:
    names = {"client_id": f"{prefix}_CLIENT_ID", "secret": f"{prefix}_CLIENT_SECRET"}
    for name in names.values():
        if not os.environ.get(name, "").strip():
            raise ImproperlyConfigured(f"{name} must be set too.")
    return {key: os.environ[name].strip() for key, name in names.items()}


def stored_key(path: Path) -> str:
    """The secret key in `path`, made on first use and readable by its owner alone."""
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one key.
        with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text().strip()
