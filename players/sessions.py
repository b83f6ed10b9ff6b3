from datetime import datetime
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from core.prepared import prepared
from players.models import Account


class SessionStore(db.SessionStore):
    """Django's, with a quicker query. The class's name salts what is stored, so it has to stay."""

    def load(self) -> dict[str, Any]:
        rows = _data_of.rows(self.session_key, timezone.now())
        return self.decode(rows[0][0]) if rows else super().load()


@prepared
def _data_of(key: str | None, now: datetime) -> QuerySet[Session, Any]:
    return Session.objects.filter(pk=key, expire_date__gt=now).values_list("session_data")


def end_sessions(account: Account) -> None:
    """Signs the account out everywhere. Django only ignores an inactive account's sessions."""
    for session in list(Session.objects.all()):
        if session.get_decoded().get(SESSION_KEY) == str(account.pk):
            session.delete()
