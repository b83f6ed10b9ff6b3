"""The real server, over loopback."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from typing import Any

from tests.running.servers import free_port, wait_until


@contextmanager
def running_site() -> Iterator[int]:
    """Gives its port, once it answers."""
    port, quiet = free_port(), subprocess.DEVNULL
    command = [sys.executable, "manage.py", "up", f"--port={port}"]
    with subprocess.Popen(command, stdout=quiet, stderr=quiet) as up:
        try:
            wait_until(lambda: _answers(port), "the site is up")
            yield port
        finally:
            up.terminate()


def _answers(port: int) -> bool:
    try:
        get(connect(port), "/")
    except (ConnectionError, AssertionError):
        return False
    return True


def connect(port: int) -> HTTPConnection:
    return HTTPConnection("127.0.0.1", port)


def get(connection: HTTPConnection, address: str) -> bytes:
    connection.request("GET", address)
    return _reply(connection)


def post_game(connection: HTTPConnection, game: dict[str, Any], bot: dict[str, str]) -> bytes:
    headers = bot | {"Content-Type": "application/json"}
    connection.request("POST", "/api/v1/games/", json.dumps(game), headers)
    return _reply(connection)


def _reply(connection: HTTPConnection) -> bytes:
    response = connection.getresponse()
    body = response.read()
    assert response.status < 300, response.status
    return body
