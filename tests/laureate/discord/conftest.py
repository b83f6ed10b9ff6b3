from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from laureate.discord import views
from tests.builders import make_ladder
from tests.laureate.discord.users import PUBLIC_KEY, User


@pytest.fixture
def application(settings):
    settings.DISCORD_PUBLIC_KEY = PUBLIC_KEY
    settings.PUBLIC_URL = "https://club.example"


@pytest.fixture
def same_thread(application, db, monkeypatch):
    """Answers within the test's own transaction. `test_deferring` has the real threads."""
    monkeypatch.setattr(views, "answerers", SimpleNamespace(submit=lambda work, *args: work(*args)))
    monkeypatch.setattr(views, "connection", Mock())


@pytest.fixture
def ladder(db):
    return make_ladder("duel", established_games=1)


@pytest.fixture
def ann(ladder):
    return User("Ann")


@pytest.fixture
def bo(ladder):
    return User("Bo")
