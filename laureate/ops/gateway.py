"""Between Granian and Django: only the event loop ever waits for a client.

A thread gets a request once all of it has arrived, and is free again before the reply is sent.
Downloads are made by a thread of their own, so that pages never queue behind them. Nor can
writes take every thread, since they may all be waiting for one long transaction.
"""

import asyncio
import io
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from wsgiref.types import WSGIApplication, WSGIEnvironment
from wsgiref.util import FileWrapper

from django.conf import settings
from django.db import connection
from granian.rsgi import RSGIProtocolClosed, RSGIReadError, Scope

from laureate.ops.threads import Threads
from laureate.ops.wsgi_calls import Reply, call, environ_of
from laureate.web.turning_away import TURNED_AWAY

DOWNLOAD = re.compile(r"\.(csv|xlsx|pgn|trf|backup)$|^/me/data\.json$")
LIVENESS = ("/health/live/", "/health/live")
RECORDING = "/api/v1/games/"
PIECE = 64 * 2**10  # Also the largest request that stays in memory.
ROOM_ON_DISK = 512 * 2**20  # For uploads on their way in, and again for downloads on their way out.
SECONDS_OF_SILENCE = 120
SECONDS_OF_SILENCE_WHEN_FULL = 10  # For a download that keeps others from starting.
SECONDS_IN_THE_QUEUE = 120

Obstacle = HTTPStatus | OSError
Protocol = Any  # Granian does not export the type of its asyncio protocol.


class Room(dict[Protocol, int]):
    """The bytes that each request keeps in a temporary file."""

    @property
    def is_full(self) -> bool:
        return sum(self.values()) > ROOM_ON_DISK


class Gateway:
    """Serves a WSGI application through RSGI, Granian's asynchronous interface."""

    def __init__(self, application: WSGIApplication, threads: int) -> None:
        self.application = application
        self.page_threads = Threads(threads, "page")
        self.writing_turn = asyncio.Semaphore(max(threads - 1, 1))
        # Games are stored in turn anyway, and a second thread would keep the GIL from the writer.
        self.recording_turn = asyncio.Lock()
        self.download_thread = ThreadPoolExecutor(1, "download")
        self.download_turn = asyncio.Lock()
        self.uploads, self.downloads = Room(), Room()

    async def __call__(self, scope: Scope, protocol: Protocol) -> None:
        environ = environ_of(scope)
        # These three mean that the client has left or fallen silent.
        with suppress(RSGIProtocolClosed, RSGIReadError, TimeoutError), ExitStack() as cleanup:
            if length := int(environ.get("CONTENT_LENGTH", 0)):  # Or Django reads no body.
                body = cleanup.enter_context(
                    SpooledTemporaryFile(PIECE, dir=str(settings.DATA_DIR))
                )
                cleanup.callback(self.uploads.pop, protocol, 0)
                environ[TURNED_AWAY] = await self._receive(protocol, body, length)
                environ["wsgi.input"] = io.BytesIO() if environ[TURNED_AWAY] else body
            if DOWNLOAD.search(scope.path):
                cleanup.callback(self.downloads.pop, protocol, 0)
                reply = await self._make_download(protocol, environ)
            elif scope.path in LIVENESS:  # Every page's thread may be waiting for the database.
                reply = await asyncio.to_thread(call, self.application, environ)
            elif scope.method in ("GET", "HEAD"):
                reply = await self._make_page(environ)
            elif scope.path == RECORDING:
                async with self.recording_turn, self.writing_turn:
                    reply = await self._make_page(environ)
            else:
                async with self.writing_turn:
                    reply = await self._make_page(environ)
            if isinstance(reply.body, bytes):
                protocol.write_bytes(reply.status, reply.headers, reply.body)
            else:
                # Closing is also Django's signal to tidy up, which it must not do in a loop.
                cleanup.callback(asyncio.get_running_loop().run_in_executor, None, reply.body.close)
                await self._send_file(protocol, reply, reply.body)

    async def _receive(self, protocol: Protocol, body: IO[bytes], length: int) -> Obstacle | None:
        """Stores the request's body, or returns why not."""
        if length > ROOM_ON_DISK:
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        reader, is_over = protocol.reader(), False
        while not is_over:
            async with asyncio.timeout(SECONDS_OF_SILENCE):
                piece, is_over = await reader.read()
            if length > PIECE:
                self.uploads[protocol] = body.tell() + len(piece)
                if self.uploads.is_full:
                    return HTTPStatus.SERVICE_UNAVAILABLE
            try:
                body.write(piece)
                body.flush()
            except OSError as error:
                return error
        if body.tell() < length:
            raise RSGIReadError
        body.seek(0)
        return None

    async def _make_page(self, environ: WSGIEnvironment) -> Reply:
        return await self.page_threads.run(call, self.application, environ)

    async def _make_download(self, protocol: Protocol, environ: WSGIEnvironment) -> Reply:
        if await self._wait_for_turn(protocol):
            try:
                if not self.downloads.is_full:
                    loop = asyncio.get_running_loop()
                    reply = await loop.run_in_executor(self.download_thread, self._call, environ)
                    self.downloads[protocol] = reply.length
                    return reply
            finally:
                self.download_turn.release()
        return await self._make_page(environ | {TURNED_AWAY: HTTPStatus.SERVICE_UNAVAILABLE})

    async def _wait_for_turn(self, protocol: Protocol) -> bool:
        """Gives up after a while, or as soon as the client does."""
        turn = asyncio.create_task(self.download_turn.acquire())
        leaving = asyncio.ensure_future(protocol.watch())
        await asyncio.wait(
            [turn, leaving], timeout=SECONDS_IN_THE_QUEUE, return_when=asyncio.FIRST_COMPLETED
        )
        has_left = leaving.done()
        leaving.cancel()
        turn.cancel()
        if has_left and not turn.done():
            raise RSGIProtocolClosed
        return turn.done()

    def _call(self, environ: WSGIEnvironment) -> Reply:
        try:
            return call(self.application, environ)
        finally:
            connection.close()  # It is seldom needed, and its cache may now be large.

    async def _send_file(self, protocol: Protocol, reply: Reply, body: FileWrapper) -> None:
        writer = protocol.writer(reply.status, reply.headers)
        try:
            while piece := body.filelike.read(PIECE):
                async with asyncio.timeout(self._patience_with(protocol)):
                    await writer.write_bytes(piece)
        except (TimeoutError, OSError):
            writer.abort()
            raise

    def _patience_with(self, protocol: Protocol) -> float:
        is_in_the_way = protocol in self.downloads and self.downloads.is_full
        return SECONDS_OF_SILENCE_WHEN_FULL if is_in_the_way else SECONDS_OF_SILENCE
