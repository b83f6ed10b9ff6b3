"""The real server, over loopback."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple

from tests.laureate.ops.servers import free_port, wait_until


class Server(NamedTuple):
    port: int
    pid: int  # Of `up`, whose descendants are the rest of the site.


@contextmanager
def running_site(
    environment: dict[str, str] | None = None, code: Path | None = None
) -> Iterator[Server]:
    """Runs `up`, by default for this process's own site, and waits until it answers."""
    port, quiet = free_port(), subprocess.DEVNULL
    command = [sys.executable, "manage.py", "up", f"--port={port}"]
    with subprocess.Popen(command, env=environment, cwd=code, stdout=quiet, stderr=quiet) as up:
        try:
            wait_until(lambda: _answers(port), "the site is up")
            yield Server(port, up.pid)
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


def get(connection: HTTPConnection, address: str, headers: dict[str, str] | None = None) -> bytes:
    connection.request("GET", address, headers=headers or {})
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
