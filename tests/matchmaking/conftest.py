from datetime import timedelta

import pytest
import time_machine

from tests.builders import day


@pytest.fixture
def wait():
    """Stops the clock, and gives the function that moves it on."""
    with time_machine.travel(day(100), tick=False) as traveller:
        yield lambda **span: traveller.shift(timedelta(**span))
