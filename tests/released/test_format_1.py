"""A well-used site that 1.0.0 stored opens with today's code. `format_1/make.py` tells its story.

Only commands, pages and the API are used here, so that no change within the code calls for one
here. The database is the one that the other tests run on.
"""

import json
import lzma
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import reduce
from html import unescape
from operator import getitem
from pathlib import Path

import pytest
import requests

from tests.laureate.ops.servers import Postgres, wait_until
from tests.laureate.ops.site import Site

# These start their own database, but of the run's kind, so `--database-dependent` must take them.
pytestmark = [pytest.mark.processes, pytest.mark.django_db]

STORED = Path(__file__).parent / "format_1"
OWN, OTHER = (
    ("postgresql", "sqlite") if os.environ.get("DATABASE_URL") else ("sqlite", "postgresql")
)


def text_of(html):
    return " ".join(unescape(re.sub(r"<[^>]+>", "", html)).split())


class OldSite:
    def __init__(self, site, source):
        self.site, self.source, self.session = site, source, requests.Session()
        # An export is for moving, so it comes from the other database.
        self.stored = STORED / (OTHER if source == "export" else OWN)
        self.expected = json.loads((self.stored / "expected.json").read_text())

    def unpacked(self, name, target):
        target.write_bytes(lzma.decompress((self.stored / f"{name}.xz").read_bytes()))
        return target

    def put_in_place(self, postgres):
        site, file = self.site, self.site.folder / "file"
        if self.source != "database":
            command = {"backup": "restore", "export": "import_site"}[self.source]
            site.command(command, self.unpacked(self.source, file))
            return
        shutil.copytree(self.stored / "uploads", site.data / "uploads")
        if postgres:  # Its own files suit only one version of the server.
            options = ["--no-owner", "--dbname", site.environment["DATABASE_URL"]]
            restore = [postgres.programs / "pg_restore", *options, self.unpacked("backup", file)]
            subprocess.run(restore, check=True)
        else:
            self.unpacked("database", site.data / "laureate.sqlite3")

    def page(self, address):
        response = self.site.get(address, session=self.session)
        assert response.status_code == 200, address
        return response

    def page_when_done(self, address):
        wait_until(lambda: "Refresh" not in self.page(address).headers, f"{address} is done")
        return self.page(address)

    def submit(self, address, **fields):
        response = self.site.submit(self.session, address, fields)
        assert response.status_code == 200, address
        assert response.history, f"{address} refuses: {text_of(response.text)}"
        return response.url.removeprefix(self.site.url)

    def api(self, address, body=None, **headers):
        headers["Authorization"] = f"Bearer {self.expected['key']}"
        method = "POST" if body else "GET"
        response = self.site.request(method, f"/api/v1/{address}", json=body, headers=headers)
        assert response.ok, response.text
        return response.json()

    def rows(self, address, fields):
        wait_until(lambda: not self.api(address).get("pending"), f"{address} is rated")
        results = self.api(address)["results"]
        return [[reduce(getitem, field.split("."), row) for field in fields] for row in results]

    def listings(self, key):
        return [self.rows(each["address"], each["fields"]) for each in self.expected[key]]

    def add_newcomers(self):
        """On a ladder whose ratings are not compared."""
        self.api("tournaments/", {"ladder": "later", "name": "New Cup", "starts_on": "2025-07-01"})
        seats = [{"player": "New One", "side": 1}, {"player": "New Two", "side": 2}]
        body = {"ladder": "later", "outcome": "side1", "seats": seats, "create_players": True}
        return self.api("games/", body)


@pytest.fixture(scope="module")
def postgres():
    with Postgres() if OWN == "postgresql" else nullcontext() as server:
        yield server


@pytest.fixture(scope="module", params=["database", "backup", "export"])
def old(request, postgres, tmp_path_factory):
    """The site, running. What it shows first is noted here, so that tests can go in any order."""
    variables = {"DATABASE_URL": postgres.new_database()} if postgres else {}
    site = Site(tmp_path_factory.mktemp("site"), LAUREATE_WEB_PROCESSES="1", **variables)
    old = OldSite(site, request.param)
    old.put_in_place(postgres)
    old.first_check = site.attempt("recalculate", "--check")
    with site.running(), old.session:
        old.submit("/accounts/login/", **old.expected["login"])
        old.first_listings = old.listings("listings")
        # Before the log is read: it would name newcomers who took the ids of deleted rows.
        old.new_game = old.add_newcomers()
        addresses = old.expected["titles"] | old.expected["words"]
        old.first_pages = {address: old.page(address).text for address in addresses}
        yield old


def assert_alike(listings, expected):
    def in_order(rows):
        """Leaderboards put idle players last, and who is idle depends on the day."""
        return sorted(rows, key=lambda row: row[:2])

    def roughly(value):
        return pytest.approx(value, abs=1e-6) if isinstance(value, float) else value

    for rows, listing in zip(listings, expected, strict=True):
        wanted = [list(map(roughly, row)) for row in in_order(listing["rows"])]
        assert in_order(rows) == wanted, listing["address"]


def test_ratings_and_tournaments_are_the_same(old):
    assert_alike(old.first_listings, old.expected["listings"])
    assert old.first_check.returncode == 0, old.first_check.stderr


def test_the_log_and_the_rules_have_the_same_titles(old):
    titles = {
        address: text_of(re.search(r"<h1.*?</h1>", old.first_pages[address], re.DOTALL)[0])
        for address in old.expected["titles"]
    }
    assert titles == old.expected["titles"]


def test_pages_still_say_what_changed_and_who_waits(old):
    for address, words in old.expected["words"].items():
        text = text_of(old.first_pages[address])
        assert [word for word in words if word not in text] == [], address


def test_new_rows_get_ids_that_the_old_site_never_used(old):
    used, player = old.expected["used_ids"], old.new_game["seats"][0]["player"]
    assert old.new_game["id"] > used["game"]
    assert player["id"] > used["player"]
    assert old.api(f"players/{player['slug']}/")["names"][0]["id"] > used["name"]
    assert not any("New One" in old.first_pages[address] for address in old.expected["titles"])


def test_the_key_works_and_a_retry_gets_its_old_reply(old):
    retry = old.expected["retry"]
    reply = old.api("games/", retry["body"], **{"Idempotency-Key": retry["key"]})
    assert reply["id"] == retry["id"]
    assert [seat["player"]["name"] for seat in reply["seats"]] == ["Quinn", "Ulf"]


def test_waiting_jobs_are_done(old):
    waiting = old.expected["waiting"]
    assert old.page_when_done(waiting["tuning"]).url.endswith("/tuning/")
    assert 'role="alert"' not in old.page_when_done(waiting["preview"]).text
    assert "/games/" in old.page_when_done(waiting["accuracy"]).text
    for address in waiting["uploads"]:
        page = old.page_when_done(address)
        if old.source == "database":
            assert "/import/" in page.url, text_of(page.text)
        else:  # 1.0.0 kept uploads in the data folder, and in neither kind of copy.
            assert "upload it again" in page.text
    games = old.api("games/?ladder=later")["results"]
    assert len(games) == (2 if old.source == "database" else 1)
    assert "Traceback" not in old.site.log


def test_the_same_sheets_add_nothing(old):
    def import_again(sheet):
        return old.site.command("import_results", sheet, f"--ladder={sheet.stem}")

    with ThreadPoolExecutor(2) as pool:
        reports = list(pool.map(import_again, (STORED / "sheets").iterdir()))
    assert len(reports) == 4
    assert sum("There was nothing new to import." in report for report in reports) == 3
    assert sum("The ladder was not changed." in report for report in reports) == 1
    # 1.0.0 took 5 and 5 against 2 and 4 for a defeat by 5–6, which is now offered for correction.
    [listed] = [line for report in reports for line in report.splitlines() if ", line " in line]
    assert (
        "table-football.csv, line 6: Piet Lam & Vera Lind beat Oda Sund & Rosa Eik, 10–6" in listed
    )


def test_old_previews_apply_and_old_changes_undo_as_they_did_then(old):
    expected = old.expected
    for preview in [*expected["previews"].values(), expected["waiting"]["preview"]]:
        old.page_when_done(preview)
        assert old.submit(preview).startswith("/changes/")
    for change in expected["undoable"]:
        if (address := old.submit(change)).startswith("/previews/"):
            old.page_when_done(address)
            address = old.submit(address)
        assert f'href="{change}"' in old.page(address).text
    # 1.0.0 left out of a peak the starting rating that one of these previews gives.
    [backgammon] = [
        each
        for each in expected["listings_afterwards"]
        if "backgammon/leaderboard" in each["address"]
    ]
    [quinn] = [row for row in backgammon["rows"] if row[0] == "Quinn"]
    quinn[backgammon["fields"].index("peak")] = 1650
    assert_alike(old.listings("listings_afterwards"), expected["listings_afterwards"])
    for address, words in expected["words_afterwards"].items():
        assert all(word in old.page(address).text for word in words)
    old.site.command("recalculate", "--check")
