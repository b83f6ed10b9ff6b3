import errno
import os
import socket
import sys
from argparse import ArgumentParser
from contextlib import closing
from http.client import HTTPConnection
from typing import Any, NoReturn

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command

from core.locks import exclusive
from laureate.ops import services
from laureate.ops.commands import migrate_if_needed
from laureate.ops.first_administrator import has_administrator, welcome_path
from laureate.ops.outages import exiting_on_outage
from laureate.ops.secret_key import adopt_shared_secret_key
from laureate.ops.static_files import publish_static_files
from laureate.ops.supervisor import Service, Supervisor

LOOPBACK = "127.0.0.1"


class Command(BaseCommand):
    help = "Migrates, then serves the site with its workers until Ctrl-C."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="serve a made-up community")
        parser.add_argument("--host", default=LOOPBACK, help="listen here (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="(default: %(default)s)")
        parser.add_argument("--only", choices=["web", "worker"], help="run one half of the site")

    def handle(self, *, demo: bool, host: str, port: int, only: str | None, **options: Any) -> None:
        if demo and not settings.DEMO:
            start_again_as_demo()
        address = None if only == "worker" else free_address(host, port)
        settings.LOCAL_URL = f"http://{'[::1]' if ':' in host else LOOPBACK}:{port}"
        with Supervisor() as supervisor:
            # In a fork, so that what migrating leaves in memory is not there for good.
            status = supervisor.run_once(Service("preparation", self.prepare_or_exit))
            if supervisor.is_stopping:
                return
            if status:
                sys.exit(status)
            adopt_shared_secret_key()
            if address:
                self.start_web_server(supervisor, address, port)
            if only != "web":
                supervisor.start(services.worker())
            if only == "worker":
                self.stdout.write("Laureate’s workers are running (Ctrl-C stops them).")
                self.stdout.flush()
            supervisor.watch()
        services.leave_database_whole()

    def start_web_server(self, supervisor: Supervisor, address: str, port: int) -> None:
        if not settings.DEBUG:
            publish_static_files()
        invitation = "" if has_administrator() else welcome_path()
        web = supervisor.start(services.web_server(address, port))
        supervisor.watch(lambda: web.has_ended() or answers(address, port))
        if web.process.exitcode:
            raise CommandError("The web server could not start. Its error is above.")
        self.announce(address, invitation)

    def prepare_or_exit(self) -> None:
        try:
            with exiting_on_outage():
                self.prepare_database()
        except CommandError as error:
            self.stderr.write(f"CommandError: {error}")
            sys.exit(error.returncode)

    def prepare_database(self) -> None:
        migrate_if_needed()
        with exclusive("migrations", wait=True):
            # In case a first start was stopped between its last migration and this step.
            call_command("createcachetable", verbosity=0)
        if settings.DEMO:
            call_command("seed_demo")

    def announce(self, address: str, invitation: str) -> None:
        url = settings.PUBLIC_URL or settings.LOCAL_URL
        self.stdout.write(f"Laureate is running at {url}/ (Ctrl-C stops it).", self.style.SUCCESS)
        self.stdout.write(f"Its data folder is {settings.DATA_DIR}")
        if address not in (LOOPBACK, "::1") and not settings.PUBLIC_URL:
            self.stdout.write(
                "Other machines are refused until LAUREATE_PUBLIC_URL names the address they use.",
                self.style.WARNING,
            )
        if invitation:
            self.stdout.write(
                f"\nCreate its administrator with this one-time link:\n{url}{invitation}"
            )
        self.stdout.flush()


def start_again_as_demo() -> NoReturn:
    """This process has already read the settings of the real site."""
    os.execve(sys.executable, sys.orig_argv, os.environ | {"LAUREATE_DEMO": "true"})


def free_address(host: str, port: int) -> str:
    """The host as a number. Granian itself would share a taken port without a word."""
    if not 0 < port < 65536:
        raise CommandError(f"--port must be between 1 and 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as server:
            return str(server.getsockname()[0])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            advice = "Stop the program that uses it, or choose another: --port N, or make PORT=N."
            raise CommandError(f"Port {port} is taken. {advice}") from error
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}") from error


def answers(address: str, port: int) -> bool:
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(address, address)
    try:
        with closing(HTTPConnection(host, port, timeout=1)) as server:
            server.request("GET", "/health/live/")
            server.getresponse().read()
    except OSError:
        return False
    return True
