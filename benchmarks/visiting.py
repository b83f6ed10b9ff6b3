"""Requests that go through Django's real WSGI handler, with no network in between."""

from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template import Context, Engine
from django.test import Client, RequestFactory, override_settings
from django.urls import path
from django.views.generic import ListView

from ladder.actions.keys import create_key
from ladder.models import Ladder
from players.models import Account, Player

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


class PlainList(ListView):
    """The yardstick: 50 players, and none of the site's middleware or templates."""

    queryset = Player.objects.order_by("pk")[:50]
    page = Engine().from_string(
        "<ol>{% for player in object_list %}"
        '<li><a href="/players/{{ player.slug }}/">{{ player.name }}</a></li>{% endfor %}</ol>'
    )

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        return HttpResponse(self.page.render(Context(context)))


urlpatterns = [path("", PlainList.as_view())]


class PlainHandler(WSGIHandler):
    def __init__(self) -> None:
        with override_settings(MIDDLEWARE=[]):
            super().__init__()

    def get_response(self, request: HttpRequest) -> HttpResponseBase:
        request.urlconf = __name__  # type: ignore[attr-defined]
        return super().get_response(request)
