from datetime import timedelta

import pytest
import time_machine

from matchmaking.models import Match
from tests.builders import day, make_account, make_ladder
from tests.laureate.web.members.visitors import signed_in


@pytest.fixture
def wait():
    """Stops the clock, and gives the function that moves it on."""
    with time_machine.travel(day(100), tick=False) as traveller:
        yield lambda **span: traveller.shift(timedelta(**span))


@pytest.fixture(autouse=True)
def long_sessions(settings):
    settings.SESSION_COOKIE_AGE *= 100


@pytest.fixture
def ladder():
    return make_ladder("word")


@pytest.fixture
def ann(ladder):
    return signed_in(make_account("ann", plays_as="Ann"))


@pytest.fixture
def bo(ladder):
    return signed_in(make_account("bo", plays_as="Bo"))


@pytest.fixture
def organiser(ladder):
    return signed_in(make_account("olga", organises=[ladder]))


@pytest.fixture
def paired(ann, bo):
    """The address of their match, in which Ann is side 1."""
    ann.post("/ladders/word/queue/")
    bo.post("/ladders/word/queue/")
    return Match.objects.get().get_absolute_url()
