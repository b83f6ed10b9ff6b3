import pytest
from django.test import Client
from django.utils import timezone

from tests.builders import make_account, make_ladder
from tests.laureate.api.conftest import Api, key_for_every_ladder
from tests.tournaments.brackets import CUP, NAMES
from tests.tournaments.builders import make_tournament


@pytest.fixture
def ladder(db):
    return make_ladder("word")


@pytest.fixture
def organiser(client, ladder):
    """A client that is signed in as the ladder's organiser."""
    client.force_login(make_account("olga", organises=[ladder]))
    return client


@pytest.fixture
def swiss(ladder):
    entrants = ["Ann", "Bob", "Cy", "Di", "Eve"]
    return make_tournament(ladder, "Open", entrants, timezone.localdate(), format="swiss", rounds=3)


@pytest.fixture
def api(ladder):
    return Api(Client(), key_for_every_ladder())


@pytest.fixture
def draw(ladder, api):
    """Draws a bracket whose seeds are in the order of the alphabet."""

    def draw(size=4, format="knockout", **details):
        today = timezone.localdate()
        cup = make_tournament(ladder, "Cup", NAMES[:size], today, format=format, **details)
        api.post(f"{CUP}rounds/", {"seeds": NAMES[:size]})
        return cup

    return draw
