"""The processes that make up a site. Each is a fork of `up`, and shares what that has imported."""

import logging
import os
import warnings
from functools import partial
from importlib import import_module
from typing import Any

from billiard.compat import mem_rss
from celery import beat
from django.conf import settings
from django.db import connection
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server import MPServer
from granian.server.mp import WorkerProcess

from laureate.celery import app
from laureate.ops.supervisor import Service

logger = logging.getLogger(__name__)

WEB_THREADS = 4  # With more, a write waits so long for its turn on the core that others queue.
WEB_SQLITE_CACHE_KB = 1024  # For each thread. The system's own cache has the rest.
WORKER_GROWTH_KB = 20 * 1024  # A process that a task leaves larger by this is replaced.


def web_server(host: str, port: int) -> Service:
    for module in ("laureate.wsgi", settings.ROOT_URLCONF):
        import_module(module)
    return Service("web server", partial(_serve, host, port), ends_by_itself=True)


def _serve(host: str, port: int) -> None:
    _configure_database_for_threads()
    WorkerProcess._spawn_method = "fork"  # Granian would start each process afresh.
    server = MPServer(
        "laureate.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=settings.WEB_PROCESSES,
        blocking_threads=WEB_THREADS,
        respawn_failed_workers=True,
        log_level=LogLevels.error,
        process_name="laureate web server",
    )
    server.serve()


def _configure_database_for_threads() -> None:
    database = connection.settings_dict
    if connection.vendor == "postgresql":
        # Only here, because Celery would close a pool around every task.
        database["OPTIONS"]["pool"] = {"min_size": 1, "max_size": WEB_THREADS, "timeout": 10}
        database["CONN_MAX_AGE"] = 0
    else:
        database["OPTIONS"]["init_command"] += f"; PRAGMA cache_size=-{WEB_SQLITE_CACHE_KB}"


def worker(queue: str) -> Service:
    """It is killed without notice: every task is safe to repeat, so none is worth waiting for."""
    os.environ["CELERY_SKIP_CHECKS"] = "true"
    app.loader.import_default_modules()
    app.finalize()
    for module in ("celery.apps.worker", "celery.concurrency.prefork", "celery.worker.consumer"):
        import_module(module)
    return Service(f"worker for {queue}", partial(_work, queue))


def _work(queue: str) -> None:
    # Celery warns root at length, because of pickled messages. Ours are JSON.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    consumer = app.Worker(
        queues=[queue],
        hostname=f"{queue}@laureate",
        concurrency=settings.WORKER_PROCESSES,
        max_memory_per_child=mem_rss() + WORKER_GROWTH_KB,
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    consumer.start()


class Scheduler(beat.Scheduler):
    """Keeps no file, which a crash could leave broken, and logs a missed beat in one line."""

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        try:
            self.apply_async(entry, producer=producer, advance=False)
        except beat.SchedulingError as error:
            logger.warning("The clock missed a beat. %s", error)


def clock() -> Service:
    return Service("clock", _keep_time)


def _keep_time() -> None:
    """This process never forks, so it is the place for threads that use the database."""
    beat.Service(app, scheduler_cls=Scheduler).start()
