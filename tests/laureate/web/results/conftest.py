import pytest

from tests.builders import make_account, make_ladder


@pytest.fixture
def organise(client, db):
    """Makes a ladder, and signs the client in as its organiser."""

    def organise(preset="duel", **settings):
        ladder = make_ladder(preset, **settings)
        client.force_login(make_account(f"{preset}-organiser", organises=[ladder]))
        return ladder

    return organise
