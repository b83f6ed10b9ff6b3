import pytest

from tests.builders import make_ladder
from tests.laureate.api.conftest import Api


@pytest.fixture
def public(client, db):
    return Api(client)


@pytest.fixture
def ladder(db):
    return make_ladder("duel", established_games=1)
