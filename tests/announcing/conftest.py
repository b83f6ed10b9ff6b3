import socket
from io import StringIO

import pytest
from django.core.management import call_command

from announcing.models import Receiver
from tests.announcing.receiver import Listener
from tests.builders import make_ladder

PUBLIC_IP = "93.184.216.34"


class Network:
    """Looks names up in `hosts`. It opens no connection but to a test's own listener."""

    def __init__(self, monkeypatch):
        self.hosts = {"bot.example": [PUBLIC_IP], "127.0.0.1": ["127.0.0.1"]}
        self.own, self.tried = set(), []
        self._connect = socket.create_connection
        monkeypatch.setattr("announcing.addresses.getaddrinfo", self.look_up)
        monkeypatch.setattr(socket, "create_connection", self.connect)

    def look_up(self, host, *arguments, **options):
        if host not in self.hosts:
            raise socket.gaierror
        return [(0, 0, 0, "", (ip, 0)) for ip in self.hosts[host]]

    def connect(self, address, *arguments, **options):
        self.tried.append(address)
        if address not in self.own:
            raise ConnectionRefusedError
        return self._connect(address, *arguments, **options)


@pytest.fixture
def network(monkeypatch):
    return Network(monkeypatch)


@pytest.fixture
def listen(network):
    started = []

    def listen(**options):
        started.append(Listener(**options))
        network.own.add(("127.0.0.1", started[-1].port))
        return started[-1]

    yield listen
    for each in started:
        each.stop()


@pytest.fixture
def listener(listen):
    return listen()


@pytest.fixture
def ladder(db):
    return make_ladder("word")


def connect(url, *options):
    """As on the server's command line. The webhook also has what was `printed`."""
    out = StringIO()
    call_command("add_webhook", url, *options, stdout=out)
    webhook = Receiver.objects.latest("pk")
    webhook.printed = out.getvalue()
    return webhook


@pytest.fixture
def webhook(ladder, listener):
    return connect(listener.url, "--ladder=word", "--events", "results", "corrections", "imports")
