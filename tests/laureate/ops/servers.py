"""Throwaway PostgreSQL and Redis servers on loopback.

`python -m tests.laureate.ops.servers COMMAND…` runs a command with DATABASE_URL and REDIS_URL set.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import redis

from tests.conftest import require_program

PATIENCE = 120  # Seconds. Only a test that is about to fail waits this long.


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting until {what}"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Postgres:
    def __init__(self, durable=False):
        # Autovacuum would note tables as empty while a test's rows are uncommitted, and the plans
        # made from that take minutes.
        self.settings = [] if durable else ["--fsync=off", "--autovacuum=off"]
        # Debian keeps the server's programs off the PATH.
        folders = [*sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)]
        path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
        self.programs = Path(require_program("initdb", path)).parent
        self.port = free_port()
        self.user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.

    def __enter__(self):
        self.folder = tempfile.mkdtemp(prefix="laureate-postgres-")
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        assert self._spawn("initdb", "--no-locale", *options).wait() == 0
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)

    def _spawn(self, program, *options, **streams):
        return subprocess.Popen(
            [self.programs / program, "-D", self.folder, *options],
            user=self.user,
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            **streams,
        )

    def start(self):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", *self.settings]
        self.process = self._spawn("postgres", *options, stderr=subprocess.DEVNULL)
        wait_until(self._answers, "PostgreSQL answers")

    def stop(self):
        """As abruptly as a crash: the next start has to recover."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, "PostgreSQL could not start"
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True

    def url(self, database="postgres"):
        return f"postgres://postgres@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"site_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis:
    def __init__(self, *options):
        self.program, self.options = require_program("redis-server"), options
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", *self.options]
        self.process = subprocess.Popen([self.program, *options], stdout=subprocess.DEVNULL)
        wait_until(self._answers, "Redis answers")

    def stop(self):
        """Every message in it is lost."""
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, "Redis could not start"
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


if __name__ == "__main__":
    with Postgres() as postgres, Redis() as broker:
        urls = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
