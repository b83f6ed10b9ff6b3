"""The processes that make up a site. Each is a fork of `up`, and shares what that has imported."""

import os
import warnings
from contextlib import suppress
from functools import partial
from importlib import import_module

from django.conf import settings
from django.db import DatabaseError, connection
from django.template.loader import get_template
from django.urls import reverse
from django.utils.module_loading import import_string
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server import MPServer
from granian.server.mp import WorkerProcess

from laureate.celery import app
from laureate.ops.clock import Clock
from laureate.ops.gateway import Gateway
from laureate.ops.pool import OnDemandPool
from laureate.ops.refreshing import Refresher
from laureate.ops.supervisor import Service
from laureate.web.templatetags.fragments import load_macros

WEB_THREADS = 4  # With more, a write waits so long for its turn on the core that others queue.
WEB_SQLITE_CACHE_KB = 1024  # For each thread. The system's own cache has the rest.
COMMON_TEMPLATES = ("base.html", "pages/home.html", "pages/leaderboard.html", "pages/profile.html")


def web_server(host: str, port: int) -> Service:
    _load_what_pages_need()
    return Service("web server", partial(_serve, host, port), ends_by_itself=True)


def _load_what_pages_need() -> None:
    """Or each web process would, and keep a copy of its own."""
    for module in ("laureate.wsgi", "plotly.io.json", "numpy.ma"):
        import_module(module)
    reverse("home")  # This compiles every address.
    for name in COMMON_TEMPLATES:
        get_template(name)
    load_macros()


def _serve(host: str, port: int) -> None:
    _limit_sqlite_cache()
    WorkerProcess._spawn_method = "fork"  # Granian would start each process afresh.
    server = MPServer(
        settings.WSGI_APPLICATION,
        address=host,
        port=port,
        interface=Interfaces.RSGI,
        websockets=False,
        workers=settings.WEB_PROCESSES,
        respawn_failed_workers=True,
        respawn_interval=1,
        log_level=LogLevels.error,
        process_name="laureate web server",
    )
    Refresher(server).start()
    server.serve(target_loader=_gateway)


def _gateway(target: str) -> Gateway:
    _open_sqlite()  # For good: on a full disk, SQLite could not make the files that readers need.
    return Gateway(import_string(target), WEB_THREADS)


def _open_sqlite() -> None:
    if connection.vendor == "sqlite":
        with suppress(DatabaseError):  # Requests will report it.
            connection.ensure_connection()


def leave_database_whole() -> None:
    """The last connection to close moves SQLite's WAL into its file, which a killed one cannot."""
    _open_sqlite()
    connection.close()


def _limit_sqlite_cache() -> None:
    if connection.vendor == "sqlite":
        options = connection.settings_dict["OPTIONS"]
        options["init_command"] += f"; PRAGMA cache_size=-{WEB_SQLITE_CACHE_KB}"


def worker() -> Service:
    """It is killed without notice: every task is safe to repeat, so none is worth waiting for."""
    return Service("worker", _work)


def _work() -> None:
    # Celery warns root at length, because of pickled messages. Ours are JSON.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    os.environ["CELERY_SKIP_CHECKS"] = "true"
    app.steps["consumer"].add(Clock)
    app.Worker(
        pool_cls=OnDemandPool,
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()
