import random

import pytest

from core.versions import site_version
from desk.merging import merge_players
from desk.tasks import sweep_matches as sweep
from ladder.actions.keys import create_key
from ladder.actions.settings import change_settings
from ladder.events.log import latest_changes
from matchmaking.models import Match, QueueEntry
from tests.builders import make_account, make_ladder, player
from tests.laureate.api.conftest import Api, fresh_rate_limits  # noqa: F401
from tests.laureate.web.members.visitors import words
from tests.laureate.web.results.sending import Forms
from tests.matchmaking.test_queue import rate

pytestmark = pytest.mark.django_db
QUEUE = "ladders/word/queue/"


@pytest.fixture
def ladder():
    return make_ladder("word", turn_based_games=2)


@pytest.fixture
def api(client, ladder):
    return Api(client, create_key("Game", [ladder], by=None)[1])


def join(api, *names):
    """The last one's answer."""
    return [api.post(QUEUE, {"player": name, "create_players": True}, 200) for name in names][-1]


def test_the_feed_brings_pairings_that_nobody_polled_for(api, client, ladder, wait):
    rate(ladder, Ann=1500, Bo=2000)
    join(api, "Ann", "Bo")
    cursor, version = api.get("changes/")["latest"], site_version()
    wait(days=6)
    sweep()

    [change] = api.get("changes/", after=cursor)["results"]
    assert change["action"] == "match.paired"
    assert api.get(f"pairings/{change['match']['id']}/") == change["match"]
    assert api.get(f"{QUEUE}ann/")["status"] == "absent"
    assert site_version() == version
    assert change["id"] not in [c.pk for c in latest_changes(make_account("root", admin=True))]
    for secret in (None, create_key("Other", [make_ladder("duel")], by=None)[1]):
        feed = Api(client, secret).get("changes/", after=cursor, ladder="word")
        assert feed["results"] == []


def test_an_entry_lasts_a_week_and_a_game_for_months(api, wait):
    join(api, "Ann", "Bo", "Cy")
    wait(days=89)
    sweep()
    assert (QueueEntry.objects.count(), Match.objects.get().state) == (0, "agreed")
    wait(days=1)
    sweep()
    assert Match.objects.get().state == "expired"


def test_a_live_entry_can_stay_without_polls(client, wait):
    api = Api(client, create_key("Game", [make_ladder("word")], by=None)[1])
    api.post(QUEUE, {"player": "Ann", "create_players": True, "stay_seconds": 600}, 200)
    wait(minutes=9)
    sweep()
    assert join(api, "Bo")["status"] == "paired"


def test_who_has_walked_away_gets_no_game_once_the_ladder_is_live(api, ladder, wait):
    join(api, "Ann")
    wait(hours=1)
    change_settings(ladder, {"turn_based_games": 0}, by=None)
    assert join(api, "Bo")["status"] == "waiting"
    assert api.get(f"{QUEUE}ann/")["status"] == "absent"


def test_a_player_over_the_limit_keeps_their_games_and_is_given_no_more(api, ladder):
    first = join(api, "Ann", "Bo")["pairing"]
    report = api.post(f"matches/{first}/reports/", {"player": "Ann", "outcome": "side1"})
    join(api, "Ann", "Cy", "Ann", "Di")
    api.post(f"reports/{report['id']}/withdraw/", {"player": "Ann"}, 200)
    assert Match.objects.of(player("Ann")).going().count() == 3

    api.post(f"matches/{first}/call-off/", {"player": "Ann"}, 200)
    api.refusal("POST", QUEUE, {"player": "Ann"}, 409)


def test_two_who_are_playing_meet_again_only_afterwards(api):
    pairing = join(api, "Ann", "Bo")["pairing"]
    api.delete(f"{QUEUE}ann/")
    assert join(api, "Ann", "Bo")["status"] == "waiting"
    seats = [{"player": "Ann"}, {"player": "Bo"}]
    api.post(f"pairings/{pairing}/result/", {"outcome": "draw", "seats": seats})
    sweep()
    assert [match["id"] for match in api.get("matches/", player="ann")["results"]] == [pairing + 1]


def test_nobody_goes_over_the_limit_whatever_they_do(api, ladder):
    names, dice = ["Ann", "Bo", "Cy", "Di", "Ed"], random.Random(20)
    rate(ladder, **dict.fromkeys(names, 1500))
    statuses = set()
    for _step in range(60):
        one, other = dice.sample(names, 2)
        if (roll := dice.random()) < 0.6:
            statuses.add(api.send("POST", QUEUE, {"player": one}).status_code)
        elif roll < 0.8:
            sent = api.post("ladders/word/invitations/", {"player": one, "opponent": other})
            api.send("POST", f"matches/{sent['id']}/accept/", {"player": other})
            api.send("POST", f"matches/{sent['id']}/decline/", {"player": other})
        elif match := Match.objects.of(player(one)).going().first():
            api.post(f"matches/{match.pk}/call-off/", {"player": one}, 200)
        assert all(Match.objects.of(player(name)).going().count() <= 2 for name in names)
        paired = [match.player_ids for match in Match.objects.going().filter(origin="queue")]
        assert len(paired) == len(set(paired))
    assert statuses == {200, 409}


def test_a_merge_keeps_the_games_going(api, ladder):
    rate(ladder, Annie=1500)
    join(api, "Ann", "Bo")
    merge_players(player("Ann"), player("Annie"), by=None)
    assert Match.objects.of(player("Annie")).going().count() == 1


def test_a_double_click_asks_for_one_game(api, ann):
    join(api, "Bo")
    _address, values = Forms(ann.get(f"/{QUEUE}").text).found[-1]
    for _click in range(2):
        ann.post(f"/{QUEUE}", values)
    assert (Match.objects.count(), QueueEntry.objects.count()) == (1, 0)


def test_the_queues_page_lists_the_games_going(api, ann):
    for name in ("Bo", "Cy"):
        join(api, name)
        assert "Time to play" in words(ann.post(f"/{QUEUE}", follow=True))
    page = words(ann.get(f"/{QUEUE}"))
    assert "2 of 2" in page
    assert "Join the queue" not in page


def test_the_queues_page_says_so_when_a_waiting_player_has_run_out_of_room(api, ann):
    ann.post(f"/{QUEUE}")
    for name in ("Bo", "Cy"):
        api.post("players/", {"name": name})
        sent = api.post("ladders/word/invitations/", {"player": name, "opponent": "Ann"})
        api.post(f"matches/{sent['id']}/accept/", {"player": "Ann"}, 200)
    page = words(ann.get(f"/{QUEUE}"))
    assert "You keep your place" in page
    assert "Looking for an opponent" not in page
