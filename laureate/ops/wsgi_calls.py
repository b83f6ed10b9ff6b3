"""One call of a WSGI application, as PEP 3333 describes it."""

import io
import sys
from contextlib import closing
from typing import Any, NamedTuple
from wsgiref.types import WSGIApplication, WSGIEnvironment
from wsgiref.util import FileWrapper

from django.db import close_old_connections
from granian.rsgi import Scope

COMMON = {
    "SCRIPT_NAME": "",
    "wsgi.errors": sys.stderr,
    "wsgi.file_wrapper": FileWrapper,
    "wsgi.multiprocess": True,
    "wsgi.multithread": True,
    "wsgi.run_once": False,
    "wsgi.version": (1, 0),
}


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes | FileWrapper  # A file is still open, and its sender closes it.

    @property
    def length(self) -> int:
        return int(dict(self.headers).get("Content-Length", 0))


def environ_of(scope: Scope) -> WSGIEnvironment:
    host, _, port = scope.server.rpartition(":")
    environ: WSGIEnvironment = COMMON | {
        "REQUEST_METHOD": scope.method,
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "SERVER_NAME": host,
        "SERVER_PORT": port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "wsgi.input": io.BytesIO(),
        "wsgi.url_scheme": scope.scheme,
    }
    for name, value in scope.headers.items():
        if "_" in name:  # It could pass for a header that the proxy writes with hyphens.
            continue
        key = name.upper().replace("-", "_")
        if key in ("CONTENT_LENGTH", "CONTENT_TYPE"):
            environ[key] = value
        elif (key := f"HTTP_{key}") in environ:
            environ[key] += f"; {value}" if key == "HTTP_COOKIE" else f",{value}"
        else:
            environ[key] = value
    if scope.authority:  # HTTP/2 has this in place of a header.
        environ["HTTP_HOST"] = scope.authority
    return environ


def call(application: WSGIApplication, environ: WSGIEnvironment) -> Reply:
    """Afterwards, sending the reply needs nothing of this thread or of the database."""
    started: list[Any] = []

    def start_response(status: str, headers: list[tuple[str, str]], error: Any = None) -> Any:
        started[:] = int(status[:3]), headers

    body: Any = application(environ, start_response)
    if isinstance(body, FileWrapper):
        close_old_connections()
    elif hasattr(body, "close"):
        with closing(body):
            body = b"".join(body)
    else:
        body = b"".join(body)
    status, headers = started
    return Reply(status, headers, body)
