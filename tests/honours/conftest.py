import pytest

from tests.api.conftest import Api
from tests.builders import make_ladder


@pytest.fixture
def public(client, db):
    return Api(client)


@pytest.fixture
def ladder(db):
    return make_ladder("duel", established_games=1)
