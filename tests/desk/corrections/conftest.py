import pytest

from tests.builders import day, make_account, make_ladder, play


@pytest.fixture
def ladder(db):
    """Only Ann and Bob are in the first game, but all four depend on it."""
    ladder = make_ladder()
    for number, pair in enumerate([("Ann", "Bob"), ("Bob", "Cy"), ("Cy", "Di")]):
        play(ladder, *pair, at=day(number))
    return ladder


@pytest.fixture
def organiser(client, ladder):
    account = make_account("olga", organises=[ladder])
    client.force_login(account)
    return account
