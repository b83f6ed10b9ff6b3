"""Things break during an import that an organiser started on its page."""

import os
import signal
from datetime import timedelta
from itertools import count
from urllib.parse import urlsplit

import pytest
import requests

from desk.imports.readers.sheets import QUICK_BYTES
from tests.builders import PASSWORD, day
from tests.laureate.ops.league import PLAYERS
from tests.laureate.ops.servers import wait_until

pytestmark = pytest.mark.processes

ROWS = QUICK_BYTES // 30  # Too many for the request itself.
# Statements that mark a moment. Only the second is inside a transaction.
JOB_HAS_BEGUN = 'UPDATE "ladder_job" SET "attempts"'
GAMES_ARE_BEING_SHOWN = 'UPDATE "ladder_batch" SET "is_published"'
IMPORT_IS_ALL_BUT_DONE = "Rating the games"

weeks = count(1)


@pytest.fixture(scope="package")
def organiser(league):
    league.site.python(
        "from players.models import Account\n"
        f"Account.objects.create_superuser('ada', password={PASSWORD!r})"
    )
    browser = requests.Session()
    league.site.submit(browser, "/accounts/login/", {"login": "ada", "password": PASSWORD})
    return browser


class WebImport:
    """A file of new games for the west ladder, taken as far as its preview."""

    def __init__(self, league, browser):
        self.league, self.site, self.browser = league, league.site, browser
        start, rows = day(-7 * next(weeks)), ["played_at,player1,player2,result"]
        for number in range(ROWS):
            one, other = league.random.sample(PLAYERS, 2)
            rows.append(f"{start + timedelta(minutes=number):%F %T},{one},{other},1-0")
        files = {"file": ("games.csv", "\n".join(rows))}
        self.preview = self.outcome(
            self.site.submit(browser, "/ladders/west/import/", {}, files=files)
        )

    def start(self):
        columns = ["played_at", "player1", "player2", "result"]
        fields = {f"column_{place}": field for place, field in enumerate(columns)}
        return self.site.submit(self.browser, self.preview, {"import": "", **fields})

    def outcome(self, job_page):
        def moved_on():
            page = self.site.get(urlsplit(job_page.url).path, session=self.browser)
            return "Refresh" not in page.headers and urlsplit(page.url).path

        return wait_until(moved_on, "the job has ended")

    def assert_stored_once(self, job_page):
        assert self.outcome(job_page).endswith("/done/")
        stored = self.site.query("SELECT id FROM ladder_game WHERE ladder_id = 2")
        assert len(stored) == len(self.league.accepted["west"]) + ROWS
        self.league.accepted["west"] = list({*stored, *self.league.accepted["west"]})
        self.league.assert_whole()


def test_a_worker_killed_with_an_imports_games_stored_but_hidden(league, organiser):
    before, web_import = league.board("west"), WebImport(league, organiser)
    with league.site.gate("jobs", GAMES_ARE_BEING_SHOWN) as held:
        job_page = web_import.start()
        worker = held()
        assert league.board("west") == before
        (newest,) = league.site.get("/api/v1/games/?ladder=west&limit=1").json()["results"]
        assert newest["id"] in league.accepted["west"]
        os.killpg(os.getpgid(worker), signal.SIGKILL)
    league.post("west")
    web_import.assert_stored_once(job_page)


def test_a_worker_killed_just_before_it_reports_an_import_done(league, organiser):
    web_import = WebImport(league, organiser)
    with league.site.gate("jobs", IMPORT_IS_ALL_BUT_DONE) as held:
        job_page = web_import.start()
        os.kill(held(), signal.SIGKILL)
    web_import.assert_stored_once(job_page)


def test_an_import_delivered_twice_runs_once_and_holds_up_no_rating(league, organiser):
    web_import = WebImport(league, organiser)
    with league.site.gate("jobs", JOB_HAS_BEGUN) as held:
        job_page = web_import.start()
        held()
        job = job_page.url.split("/")[-2]
        league.site.python(f"from ladder.tasks import run; run.delay({job!r}); run.delay({job!r})")
        assert league.post("east", late=True)["pending"]
        league.wait_until_rated("east")
    web_import.assert_stored_once(job_page)
    assert league.site.log.count(f"Job {job} (import.run) starts") == 1
