"""A webhook's receiver, on a free port of this machine."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    headers: dict
    body: bytes

    @property
    def entry(self):
        return json.loads(self.body)

    @property
    def id(self):
        return self.headers["webhook-id"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        listener, length = self.server.listener, int(self.headers["Content-Length"])
        body = self.rfile.read(length)
        if len(body) < length:
            return
        listener.requests.append(Request(self.path, dict(self.headers), body))
        answer = listener.answers.pop(0) if listener.answers else listener.usual_answer
        if callable(answer):
            answer(self)
            return
        status, headers = answer if isinstance(answer, tuple) else (answer, {})
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *arguments):
        pass


class Listener:
    """Gives `answers` in turn: a status, one with headers, or a function of the handler."""

    def __init__(self, tls=None):
        self.requests, self.answers, self.usual_answer = [], [], 204
        self.tls, self.port, self.has_stopped = tls, 0, Event()
        self.start()

    def start(self):
        self.has_stopped.clear()
        self.server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self.server.listener, self.port = self, self.server.server_port
        if self.tls:
            self.server.socket = self.tls.wrap_socket(self.server.socket, server_side=True)
        Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.has_stopped.set()
        self.server.shutdown()
        self.server.server_close()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/hook/private-path"

    @property
    def actions(self):
        return [request.entry["action"] for request in self.requests]

    @property
    def games(self):
        return [game["id"] for request in self.requests if (game := request.entry["game"])]
