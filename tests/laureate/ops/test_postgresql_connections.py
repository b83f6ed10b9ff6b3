"""A thread keeps its connection from one request to the next."""

import gc
import tracemalloc
from contextlib import closing

import pytest
from django.db import close_old_connections, connection

from core.versions import site_version
from players.models import Logo

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def lasting_connection(transactional_db, monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", None)
    connection.close()
    yield
    connection.close()


def process_of_a_request():
    close_old_connections()
    site_version()
    return connection.connection.info.backend_pid


def test_a_connection_that_the_server_has_ended_fails_no_request():
    [ended] = {process_of_a_request() for _ in range(3)}
    with closing(connection.copy()) as other:
        other.cursor().execute("SELECT pg_terminate_backend(%s, 10000)", [ended])
    assert process_of_a_request() != ended


def test_a_statement_is_prepared_once():
    for _ in range(3):
        process_of_a_request()
    uses = "SELECT generic_plans + custom_plans FROM pg_prepared_statements"
    assert connection.cursor().execute(uses).fetchall() == [(3,)]


def test_a_connection_keeps_nothing_of_what_was_sent_through_it():
    process_of_a_request()
    tracemalloc.start()
    for number in range(10):
        Logo.objects.filter(image=bytes([number]) * 2**20).exists()
    gc.collect()
    kept, _peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 2**21
