"""A Celery broker that needs no server: a folder for each queue, and a file for each message.

Kombu's own `filesystem://` writes in place, so a worker can read half a message and crash, and a
process killed while binding a queue leaves a table that nobody can read again.
"""

import json
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils.json import dumps

SECONDS_BETWEEN_LOOKS = 0.05


class Channel(virtual.Channel):
    from_transport_options = ("folder",)
    folder: str
    do_restore = False  # The sweep sends again whatever a stopped worker left undone.

    def _folder(self, queue: str) -> Path:
        folder = Path(self.folder, queue)
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _put(self, queue: str, message: dict[str, Any], **options: Any) -> None:
        draft = self._folder(queue) / f"{time.time_ns()}-{uuid.uuid4()}.draft"
        try:
            draft.write_text(dumps(message))
            draft.rename(draft.with_suffix(".json"))
        except OSError:  # A full disk would gain an empty file at every beat of the clock.
            draft.unlink(missing_ok=True)
            raise

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for file in sorted(self._folder(queue).glob("*.json")):
            # Another worker may take the file first, and a power cut may have emptied it.
            with suppress(FileNotFoundError, ValueError):
                content = file.read_bytes()
                file.unlink()
                return json.loads(content)
        raise Empty


class Transport(virtual.Transport):
    Channel = Channel
    cycle: Any
    driver_type = driver_name = "folder"
    # With an event loop, Celery gives each process a pipe of its own. Without one they share a
    # lock, and killing the idle process that holds it stops the whole worker for good.
    implements = virtual.Transport.implements.extend(asynchronous=True)

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        loop.call_repeatedly(SECONDS_BETWEEN_LOOKS, self._deliver_what_waits)

    def _deliver_what_waits(self) -> None:
        with suppress(Empty):
            while True:
                self.cycle.get(self._deliver)
