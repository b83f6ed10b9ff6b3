import re

from ladder.presets import PRESETS
from tests.builders import make_account


def test_new_ladder_offers_every_preset_once_under_who_plays_whom(client, db):
    client.force_login(make_account("admin", admin=True))
    page = client.get("/desk/ladders/new/").text
    assert sorted(re.findall(r'name="preset" value="(\w+)"', page)) == sorted(PRESETS)
    assert 'value="placings"' in page.partition("Three or more players or teams")[2]
