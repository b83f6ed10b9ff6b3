from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from unittest.mock import Mock

from django.db import connection
from django.test import Client

from laureate.api import reference, schema


def test_first_requests_that_arrive_together_generate_one_schema(transactional_db, monkeypatch):
    pages = ["schema", "docs"] * 3
    together, generator = Barrier(len(pages)), Mock(wraps=schema.SchemaGenerator)
    monkeypatch.setattr(schema, "SchemaGenerator", generator)
    schema._generated.cache_clear()
    reference._contents.cache_clear()

    def status_of(page):
        together.wait()
        try:
            return Client().get(f"/api/v1/{page}/").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(pages)) as threads:
        assert set(threads.map(status_of, pages)) == {200}
    assert generator.call_count == 1
