"""One secret key for all the machines that serve a site, with no folder in common."""

from django.conf import settings
from django.db import connection

from core.models import SecretKey


def adopt_shared_secret_key() -> None:
    """On PostgreSQL, the key in the first machine's data folder becomes every machine's."""
    if connection.vendor == "postgresql" and not settings.CHOSEN_SECRET_KEY:
        shared, _ = SecretKey.objects.get_or_create(pk=1, defaults={"text": settings.SECRET_KEY})
        settings.SECRET_KEY = shared.text
