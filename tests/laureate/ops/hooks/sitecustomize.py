"""Python loads this into every process of a test site, so that a fault can land at a chosen moment.

A gate is a file that holds a piece of SQL, or a value. The first process of the right kind to run
such a statement signs the gate with its id, and stands still until it is removed.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

from django.db.backends.signals import connection_created
from setproctitle import getproctitle

KINDS = ("web", "ratings", "jobs", "sweeps")


def kind():
    return next((kind for kind in KINDS if getproctitle().startswith(f"laureate {kind}")), None)


def stop_at_gate(execute, sql, params, *arguments):
    result = execute(sql, params, *arguments)
    gate = Path(os.environ["TEST_GATES"], kind())
    with suppress(FileNotFoundError):
        if gate.read_text() in f"{sql} {params}":
            signed = gate.rename(gate.with_suffix(f".{os.getpid()}"))
            while signed.exists():
                time.sleep(0.02)
    return result


def watch(connection, **kwargs):
    if kind() and stop_at_gate not in connection.execute_wrappers:
        connection.execute_wrappers.append(stop_at_gate)


connection_created.connect(watch)
