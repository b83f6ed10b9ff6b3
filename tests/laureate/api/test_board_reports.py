import pytest
from django.utils import timezone

from ladder.models import Game
from tests.builders import make_account, player
from tests.tournaments.builders import make_tournament
from tournaments.round_actions import set_boards

REPORTS = "tournaments/open/reports/"


@pytest.fixture
def tournament(api, word):
    for name in ("Ann", "Bo"):
        make_account(name.lower(), plays_as=name)
    return make_tournament(word, "Open", ["Ann", "Bo", "Cy"], timezone.localdate(), format="swiss")


@pytest.fixture
def drawn(tournament):
    set_boards(tournament, 1, [(player("Ann"), player("Bo"))], by=None)


def test_entrants_check_in_and_the_rest_are_left_out(api, public, tournament):
    api.post("tournaments/open/check-ins/", {"players": ["Ann", "Bo", "Cy"]}, 200)
    api.delete("tournaments/open/check-ins/cy/")
    assert [each["name"] for each in api.get("tournaments/open/check-ins/")["absent"]] == ["Cy"]
    public.refusal("GET", "tournaments/open/check-ins/", status=401)
    (left_out,) = api.post("tournaments/open/leave-out/", status=200)["left_out"]
    assert left_out["name"] == "Cy"


def test_a_report_counts_once_the_opponent_confirms_it(api, drawn):
    report = api.post(REPORTS, {"player": "Bo", "sides": [{"score": 300}, {"score": 410}]})
    assert (report["state"], report["headline"]) == ("reported", "Bo beat Ann, 410–300")
    assert api.get(REPORTS)["results"] == [report]
    api.refusal("POST", REPORTS, {"player": "Ann", "outcome": "side1"}, 409)
    for outsider in ("Bo", "Cy"):
        api.refusal("POST", f"reports/{report['id']}/confirm/", {"player": outsider})
    confirmed = api.post(f"reports/{report['id']}/confirm/", {"player": "Ann"}, 200)
    assert confirmed["round"] == 1
    assert api.refusal("POST", REPORTS, {"player": "Ann", "outcome": "side1"}, 409) == "round"


def test_a_disputed_report_is_closed_by_recording_the_boards_game(api, drawn):
    report = api.post(REPORTS, {"player": "Ann", "outcome": "side1"})
    objection = {"player": "Bo", "objection": "I won"}
    assert api.post(f"reports/{report['id']}/dispute/", objection, 200)["state"] == "referred"
    api.record("Bo", "Ann", tournament="open")
    assert api.get(REPORTS)["results"] == []


def test_a_trusted_no_show_is_a_forfeit_at_once(api, drawn):
    assert api.patch("tournaments/open/", {"trusts_reports": True})["trusts_reports"]
    assert api.post(REPORTS, {"player": "Bo", "round": 1, "no_show": True})["state"] == "finished"
    assert (Game.objects.get().outcome, Game.objects.get().unrated) == ("side2", "forfeit")
