from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session

from players.models import Account


def end_sessions(account: Account) -> None:
    """Signs the account out everywhere. Django only ignores an inactive account's sessions."""
    for session in list(Session.objects.all()):
        if session.get_decoded().get(SESSION_KEY) == str(account.pk):
            session.delete()
