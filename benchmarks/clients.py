"""Clients that keep a server busy. They share its cores, so they are one loop over bare sockets."""

import re
import selectors
import socket
import statistics
import time
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

CLIENTS = 8
BROWSER = {"Accept-Encoding": "gzip", "Accept-Language": "en-GB,en;q=0.9"}
HEAD = re.compile(rb"HTTP/1.1 (\d+).*?\r\ncontent-length: (\d+).*?\r\n\r\n", re.I | re.S)


class Load(NamedTuple):
    rate: float  # Requests a second.
    median: float
    p99: float


def request(address: str, headers: dict[str, str], json: str | None = None) -> bytes:
    """A GET, or with JSON a POST."""
    method, body = ("GET", b"") if json is None else ("POST", json.encode())
    if body:
        headers = headers | {"Content-Type": "application/json", "Content-Length": str(len(body))}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"{method} {address} HTTP/1.1\r\nHost: localhost\r\n{lines}\r\n".encode() + body


@dataclass
class Client:
    connection: socket.socket
    asked_at: float = 0
    received: bytes = b""

    def ask(self, message: bytes) -> None:
        self.asked_at, self.received = time.perf_counter(), b""
        self.connection.sendall(message)

    def has_whole_reply(self) -> bool:
        piece = self.connection.recv(1 << 16)
        assert piece, "The server closed the connection"
        self.received += piece
        if not (head := HEAD.match(self.received)):
            return False
        assert int(head[1]) < 300, self.received
        return len(self.received) == head.end() + int(head[2])


def keep_busy(port: int, requests: Iterable[bytes], seconds: float, clients: int = CLIENTS) -> Load:
    """Each client sends the next of the requests as soon as it has its reply."""
    upcoming, waits, started = cycle(requests), [], time.perf_counter()
    with ExitStack() as stack, selectors.DefaultSelector() as selector:
        for _ in range(clients):
            client = Client(stack.enter_context(socket.create_connection(("127.0.0.1", port))))
            selector.register(client.connection, selectors.EVENT_READ, client)
            client.ask(next(upcoming))
        while selector.get_map():
            for key, _events in selector.select():
                if key.data.has_whole_reply():
                    now = time.perf_counter()
                    waits.append(now - key.data.asked_at)
                    if now < started + seconds:
                        key.data.ask(next(upcoming))
                    else:
                        selector.unregister(key.fileobj)
    rate = len(waits) / (time.perf_counter() - started)
    p99 = statistics.quantiles(waits, n=100, method="inclusive")[-1]
    return Load(rate, statistics.median(waits), p99)
