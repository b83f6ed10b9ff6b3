"""Requests that go through Django's real WSGI handler, with no network in between."""

from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.test import Client, RequestFactory

from ladder.actions.keys import create_key
from ladder.models import Ladder
from players.models import Account

CSRF_TOKEN = "b" * 32
factory = RequestFactory(SERVER_NAME="localhost")


def send(handler: WSGIHandler, request: Any) -> int:
    """Returns the size of the reply."""
    response = handler(request.environ, lambda status, headers: None)  # type: ignore[arg-type]
    size = sum(map(len, response))  # type: ignore[call-overload]
    response.close()
    assert response.status_code < 400, f"{request.path} answered {response.status_code}"
    return size


def as_organiser() -> dict[str, str]:
    return as_account(Account.objects.get_or_create(username="bench", is_superuser=True)[0])


def as_account(account: Account) -> dict[str, str]:
    """Headers that its browser would send once signed in."""
    client = Client()
    client.force_login(account)
    cookies = f"sessionid={client.cookies['sessionid'].value}; csrftoken={CSRF_TOKEN}"
    return {"Cookie": cookies, "X-CSRFToken": CSRF_TOKEN}


def as_bot() -> dict[str, str]:
    return {"Authorization": f"Bearer {create_key('bench', Ladder.objects.all(), by=None)[1]}"}
