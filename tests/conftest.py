import gc
import os
import shutil
import sqlite3

import pytest
from django.db.backends.signals import connection_created
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def lower_variable_limit(connection, **kwargs):
    """Debian's SQLite allows 250,000 query variables, but most builds 32,766."""
    if connection.vendor == "sqlite":
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 32_766)


connection_created.connect(lower_variable_limit)

# At its usual pace the garbage collector takes an eighth of a run, going over the same modules.
gc.set_threshold(50_000, 20, 100)


def pytest_addoption(parser):
    parser.addoption(
        "--database-dependent",
        action="store_true",
        help="Runs only the tests whose result can depend on the kind of database.",
    )


def depends_on_the_database(test):
    """pytest-django keeps the database from any test that does not ask for it."""
    has_fixture = not {"django_db_setup", "live_server"}.isdisjoint(test.fixturenames)
    asks_for_it = has_fixture or test.get_closest_marker("django_db")
    return asks_for_it and not test.get_closest_marker("database_independent")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--database-dependent"):
        others = [test for test in items if not depends_on_the_database(test)]
        config.hook.pytest_deselected(items=others)
        items[:] = filter(depends_on_the_database, items)


def require_program(name, path=None):
    """The program's path. Without it the test is skipped."""
    return shutil.which(name, path=path) or pytest.skip(f"{name} is not installed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a skip fails, unless it is for other people's files, which are not in the project."""
    report = yield
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        if not reason.endswith("are not here"):
            report.outcome, report.longrepr = "failed", f"CI allows no skips. {reason}"
    return report


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = require_program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser, live_server):
    """Opens pages, each in a browser of its own. A script error in any fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(browser.new_context(base_url=live_server.url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture
def sign_in(client, live_server):
    """Signs a browser page in without going through the form."""

    def sign_in(page, account):
        client.cookies.clear()
        client.force_login(account)
        session = client.cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])

    return sign_in


@pytest.fixture
def discord(settings):
    """A stand-in for Discord and Slack. A request that Discord's API forbids fails the test."""
    from tests.laureate.discord.stand_in import BOT_TOKEN, StandIn

    with StandIn() as stand_in:
        settings.DISCORD_API_URL = f"{stand_in.url}/discord"
        settings.SLACK_HOOKS_URL = f"{stand_in.url}/slack"
        settings.DISCORD_BOT_TOKEN = BOT_TOKEN
        yield stand_in
    assert stand_in.faults == []


@pytest.fixture
def page_cache(settings):
    """Pages are kept as on a real site."""
    from laureate.web.pages.caching import page_cache

    settings.PAGE_CACHE_BYTES = 8_000_000
    page_cache.cache_clear()
    yield page_cache()
    page_cache.cache_clear()
