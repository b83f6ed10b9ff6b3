"""The club's zone depends neither on the host's files nor on the names that PostgreSQL knows."""

import zoneinfo
from datetime import UTC, datetime
from importlib.resources import files

import pytest

from players.models import Club
from tests.builders import make_account, make_ladder, play

pytestmark = pytest.mark.django_db


@pytest.fixture
def host_zones(tmp_path):
    """The host's folder of zones, empty."""
    zoneinfo.reset_tzpath([str(tmp_path)])
    zoneinfo.ZoneInfo.clear_cache()
    yield tmp_path
    zoneinfo.reset_tzpath()


@pytest.mark.parametrize("zone", ["US/Eastern", "Unknown_to_PostgreSQL"])
def test_pages_keep_the_clubs_time(client, host_zones, zone):
    eastern = files("tzdata").joinpath("zoneinfo/US/Eastern").read_bytes()
    (host_zones / "Unknown_to_PostgreSQL").write_bytes(eastern)
    Club.objects.create(time_zone=zone)
    ladder = make_ladder(slug="duel")
    game = play(ladder, "Ann", "Bo", at=datetime(2024, 1, 2, 3, 4, tzinfo=UTC))
    client.force_login(make_account("root", admin=True))
    assert "22:04" in client.get(game.get_absolute_url()).text
    assert "Europe/Kyiv" in client.get("/desk/site/").text
    for address in [
        *("/", "/players/ann/", "/rivalries/ann/bo/", "/changes/", "/api/v1/games/"),
        *("/ladders/duel/?as_of=2024-01-01", "/ladders/duel/games/", "/admin/players/account/"),
    ]:
        assert client.get(address).status_code == 200, address
