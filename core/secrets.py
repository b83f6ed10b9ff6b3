"""Secrets that the site has to use again, and so cannot keep as digests."""

import base64
from typing import TYPE_CHECKING

from django.db import models
from django.utils.crypto import salted_hmac

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


class SecretField(models.TextField[str, str]):
    """`export_site` seals it, so that only a site with the same secret key reads it back."""


def seal(secret: str) -> str:
    return secret and _cipher().encrypt(secret.encode()).decode()


def unseal(sealed: str) -> str:
    """Nothing, if another secret key sealed it."""
    from cryptography.fernet import InvalidToken

    try:
        return _cipher().decrypt(sealed).decode()
    except InvalidToken:
        return ""


def _cipher() -> "Fernet":
    from cryptography.fernet import Fernet  # Only exports and imports need its memory.

    key = salted_hmac("laureate.secrets", "export", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
