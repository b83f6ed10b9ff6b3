"""The cache table counts sign-ins by the visitor's IP address, which it must not keep."""

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.crypto import salted_hmac


def disguised_key(key: str, prefix: str = "", version: int = 1) -> str:
    """Made with the secret key, because a plain hash of an address is soon guessed."""
    return salted_hmac("cache", f"{prefix}:{version}:{key}", algorithm="sha256").hexdigest()


def delete_expired_entries() -> None:
    """Django deletes one only when it is asked for again, or when the table is full."""
    table = connection.ops.quote_name(str(settings.CACHES["default"]["LOCATION"]))
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table} WHERE expires < %s", [now])
