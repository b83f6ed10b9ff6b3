import pytest
from django.db import connection

from ladder.actions.keys import create_key
from ladder.models import Game
from tests.builders import assert_fresh, make_ladder, play


@pytest.mark.django_db(transaction=True)
def test_a_full_sqlite_file_refuses_whole_games_and_takes_them_later(client):
    ladder = make_ladder()
    play(ladder, "Ann", "Bo")
    headers = {"Authorization": f"Bearer {create_key('Server', [ladder], by=None)[1]}"}
    seats = [{"player": "Ann", "side": 1}, {"player": "Bo", "side": 2}]
    games = [{"outcome": "draw", "seats": seats, "note": "x" * 100}] * 500

    def post():
        body = {"ladder": ladder.slug, "games": games}
        return client.post("/api/v1/games/batch/", body, "application/json", headers=headers)

    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")  # It stops at the present size.
        refused = post()
        cursor.execute("PRAGMA max_page_count = 1000000")
    assert (refused.status_code, "disk is full" in refused.text) == (503, True)
    assert Game.objects.count() == 1
    assert post().status_code == 201
    assert_fresh()
