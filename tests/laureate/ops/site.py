"""A real site in a temporary folder, started as its owner would start it."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import requests

from tests.laureate.ops.servers import PATIENCE, free_port, wait_until

CHECKOUT = Path(__file__).parents[3]


def plain_environment():
    """This machine's environment, without anything that points at the tests' own site."""
    ours = ("LAUREATE_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "PYTHONPATH")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)}


def descendants(pid):
    """The command lines of the living processes below one, by their ids."""
    listing = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True)
    rows = [line.split(maxsplit=3) for line in listing.splitlines()]

    def below(parent):
        for child, its_parent, state, *command in rows:
            if its_parent == parent and not state.startswith("Z"):
                yield int(child), "".join(command)
                yield from below(child)

    return dict(below(str(pid)))


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


class Site:
    def __init__(self, folder, program=(sys.executable, CHECKOUT / "manage.py"), **variables):
        self.folder, self.program = folder, program
        self.data, self.gates, self.log_file = folder / "data", folder / "gates", folder / "log"
        self.gates.mkdir(parents=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = plain_environment() | {
            "LAUREATE_DATA_DIR": str(self.data),
            "PYTHONPATH": str(Path(__file__).parent / "hooks"),
            "LAUREATE_DISCORD_API_URL": "",
            "LAUREATE_SLACK_HOOKS_URL": "",
            "TEST_GATES": str(self.gates),
            **variables,
        }

    def attempt(self, *arguments):
        return subprocess.run(
            [*self.program, *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=2 * PATIENCE,
        )

    def command(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def python(self, code):
        return self.command("shell", "--no-imports", "--command", code)

    @property
    def log(self):
        return self.log_file.read_text()

    @contextmanager
    def running(self, *options):
        with self.log_file.open("a") as log:
            earlier = len(self.log)
            up = subprocess.Popen(
                [*self.program, "up", f"--port={self.port}", *options],
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        try:
            wait_until(lambda: "running" in self.log[earlier:] or up.poll(), "the site is up")
            assert up.poll() is None, self.log
            yield up
        finally:
            up.terminate()
            up.wait()

    def request(self, method, path, session=None, **options):
        return (session or requests).request(method, self.url + path, timeout=PATIENCE, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def answers(self):
        try:
            return self.get("/").ok
        except requests.ConnectionError:
            return False

    def submit(self, session, path, fields, **options):
        """Opens a page, and sends its form."""
        page = self.get(path, session=session)
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
        fields = {"csrfmiddlewaretoken": token, **fields}
        return self.request("POST", path, session, data=fields, **options)

    def query(self, sql):
        """The first column of what the database holds, asked without going through the site."""
        if url := self.environment.get("DATABASE_URL"):
            connection = psycopg.connect(url, autocommit=True)
        else:
            file = self.data / "laureate.sqlite3"
            connection = sqlite3.connect(file, timeout=PATIENCE, isolation_level=None)
        with closing(connection):
            cursor = connection.execute(sql)
            return [row[0] for row in cursor] if cursor.description else []

    @contextmanager
    def gate(self, kind, sql):
        """Yields a function that waits until a process has run this SQL, and returns its id."""
        (self.gates / "draft").write_text(sql)
        (self.gates / "draft").rename(self.gates / kind)

        def held():
            files = wait_until(lambda: [*self.gates.glob(f"{kind}.*")], f"{kind} runs {sql}")
            return int(files[0].suffix[1:])

        try:
            yield held
        finally:
            self.open_gates()

    def open_gates(self):
        while files := [*self.gates.iterdir()]:
            files[0].unlink(missing_ok=True)
