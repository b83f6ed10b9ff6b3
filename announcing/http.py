"""Every request that leaves the site. Import this where it is used: httpx costs megabytes."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from http import HTTPStatus
from ssl import SSLContext
from threading import Event, Timer
from typing import Any

import httpx
from django.utils import timezone
from django.utils.http import parse_http_date_safe

from announcing.addresses import NotPublic, resolve
from announcing.models import Problem
from announcing.outcomes import Delivered, Gone, Outcome, Retry

SECONDS_TO_CONNECT = 5
SECONDS_TO_ANSWER = 15
MOST_IPS_TRIED = 4
LONGEST_BODY = 100_000
# A compressed answer could unpack to any size.
HEADERS = {"User-Agent": "Laureate", "Accept-Encoding": "identity"}


@dataclass(frozen=True)
class Reply:
    """An answer, or without a status the problem that prevented one."""

    status: int | None = None
    headers: httpx.Headers = field(default_factory=httpx.Headers)
    body: bytes = b""
    problem: str = ""

    def outcome(self) -> Outcome:
        """What HTTP itself makes of it. A transport may know better."""
        if self.status is None:
            return Retry(problem=self.problem)
        if httpx.codes.is_success(self.status):
            return Delivered(status=self.status)
        if self.status == HTTPStatus.GONE:
            return Gone(status=self.status, problem=Problem.REFUSED)
        problem = Problem.REDIRECTED if httpx.codes.is_redirect(self.status) else Problem.REFUSED
        return Retry(status=self.status, problem=problem, after=self.retry_after)

    @property
    def retry_after(self) -> float:
        text = self.headers.get("Retry-After", "")
        if text.replace(".", "", 1).isdecimal():
            return float(text)
        return max((parse_http_date_safe(text) or 0) - timezone.now().timestamp(), 0)


def request(method: str, address: str, *, is_trusted: bool = False, **options: Any) -> Reply:
    """`options` are httpx's. Unless it is trusted, the address must be public HTTPS."""
    url = httpx.URL(address)
    if url.scheme != "https" and not is_trusted:
        return Reply(problem=Problem.NOT_PUBLIC)
    try:
        for ip in resolve(url.raw_host.decode(), is_trusted=is_trusted)[:MOST_IPS_TRIED]:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return _exchange(method, url, ip, options)
    except NotPublic:
        return Reply(problem=Problem.NOT_PUBLIC)
    except (httpx.TimeoutException, TimeoutError):
        return Reply(problem=Problem.TIMED_OUT)
    except (httpx.HTTPError, OSError):
        pass
    return Reply(problem=Problem.UNREACHABLE)


def _exchange(method: str, url: httpx.URL, ip: str, options: dict[str, Any]) -> Reply:
    client = httpx.Client(
        headers=HEADERS | {"Host": url.netloc.decode()},
        timeout=httpx.Timeout(SECONDS_TO_ANSWER, connect=SECONDS_TO_CONNECT),
        verify=_certificates(),
        trust_env=False,  # A proxy would choose the IP address for itself.
    )
    with client, _deadline() as trace:
        extensions = {"sni_hostname": url.raw_host.decode(), "trace": trace}
        with client.stream(method, url.copy_with(host=ip), extensions=extensions, **options) as got:
            return Reply(got.status_code, got.headers, _start_of(got))


def _start_of(response: httpx.Response) -> bytes:
    body = bytearray()
    with suppress(httpx.TransportError):  # Its status stands, whatever becomes of the rest.
        for chunk in response.iter_raw():
            body += chunk
            if len(body) > LONGEST_BODY:
                break
    return bytes(body)


@contextmanager
def _deadline() -> Iterator[Any]:
    """httpx times each read alone, so a trickle of bytes could hold a thread for ever."""
    has_passed = Event()

    def hang_up(connection: socket.socket) -> None:
        has_passed.set()
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)

    def trace(step: str, info: dict[str, Any]) -> None:
        if step == "connection.connect_tcp.complete":
            # A copy, because starting TLS detaches the original.
            connection = stack.enter_context(info["return_value"].get_extra_info("socket").dup())
            timer = Timer(SECONDS_TO_ANSWER, hang_up, [connection])
            timer.start()
            stack.callback(timer.cancel)

    with ExitStack() as stack:
        try:
            yield trace
        except httpx.TransportError as error:
            if has_passed.is_set():
                raise TimeoutError from error
            raise


@cache
def _certificates() -> SSLContext:
    return httpx.create_ssl_context()
