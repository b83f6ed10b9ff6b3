import pytest

from ladder.actions.keys import create_key
from ladder.models import Change, Game, Ladder
from laureate.api.models import StoredReply
from matchmaking.models import Match
from tests.builders import make_account, player
from tests.laureate.api.conftest import Api

ANN, BO, CY = ({"player": name} for name in ("Ann", "Bo", "Cy"))


@pytest.fixture(autouse=True)
def accounts_of_the_game(api):
    for name in ("Ann", "Bo", "Cy"):
        api.post("players/", {"name": name})


@pytest.fixture
def invited(api):
    return f"matches/{api.post('ladders/word/invitations/', ANN | {'opponent': 'Bo'})['id']}/"


@pytest.fixture
def agreed(api, invited):
    api.post(f"{invited}accept/", BO, 200)
    return invited


@pytest.fixture
def reported(api, agreed):
    sides = [{"score": 300}, {"score": 410}]
    return f"reports/{api.post(f'{agreed}reports/', BO | {'sides': sides})['id']}/"


def test_an_invitation_waits_for_the_one_who_was_invited(api, invited):
    [match] = api.get("matches/", player="bo")["results"]
    assert (match["state"], match["awaits"]) == ("invited", [player("Bo").pk])
    assert [side["win_chance"] for side in match["sides"]] == [0.5, 0.5]
    assert api.get("matches/", player="cy")["results"] == []
    for other in (ANN, CY):
        assert api.refusal("POST", f"{invited}accept/", other) == "player"
    assert api.post(f"{invited}decline/", BO, 200)["state"] == "declined"
    api.refusal("POST", f"{invited}accept/", BO, 409)
    assert api.get("matches/")["results"] == []
    assert len(api.get("matches/", state="declined")["results"]) == 1


def test_only_a_key_of_the_ladder_reads_its_matches(api, public, client, invited):
    stranger = Api(client, create_key("Other", [Ladder.objects.get(slug="teams")], by=None)[1])
    public.refusal("GET", invited, status=401)
    public.refusal("GET", "matches/", status=401)
    stranger.refusal("GET", invited, status=403)
    assert stranger.get("matches/", player="ann")["results"] == []


def test_a_report_counts_once_it_is_confirmed(api, agreed, reported):
    assert api.get(agreed)["report"]["headline"] == "Bo beat Ann, 410–300"
    api.refusal("POST", f"{agreed}reports/", ANN | {"outcome": "side1"}, 409)
    api.refusal("POST", f"{reported}confirm/", BO)
    game = api.post(f"{reported}confirm/", ANN, 200)
    assert game["seats"][1]["rating_after"] == pytest.approx(1662.212)
    assert api.get(agreed)["game"] == game["id"]
    assert not Change.objects.filter(action__startswith="match", api_key=None).exists()


def test_a_withdrawn_report_leaves_the_game_to_be_played(api, agreed, reported):
    api.refusal("POST", f"{reported}withdraw/", ANN, 409)
    assert api.post(f"{reported}withdraw/", BO, 200)["state"] == "agreed"
    api.refusal("POST", f"{reported}confirm/", ANN, 404)


def test_a_dispute_ends_by_a_result(api, agreed, reported):
    assert api.post(f"{reported}dispute/", ANN | {"objection": "No"}, 200)["state"] == "referred"
    api.post(f"{agreed}result/", {"outcome": "side1", "seats": [ANN, BO]})
    assert Game.objects.get().headline == "Ann beat Bo"
    assert Match.objects.get().is_news_to_player2


def test_giving_in_after_a_dispute_is_no_ruling(api, reported):
    api.post(f"{reported}dispute/", ANN | {"objection": "No"}, 200)
    api.post(f"{reported}confirm/", ANN, 200)
    assert not Match.objects.get().is_news_to_player2


def test_nobody_wins_their_own_dispute_through_their_key(api, client, reported):
    word = Ladder.objects.get(slug="word")
    make_account("olga", organises=[word])
    own = create_key("Bo’s", [word], by=make_account("bo", plays_as="Bo", organises=[word]))[1]
    api.post(f"{reported}dispute/", ANN | {"objection": "No"}, 200)
    Api(client, own).refusal("POST", f"{reported}confirm/", ANN)
    assert not Game.objects.exists()


def test_a_loser_cannot_call_off_a_defeat(api, agreed):
    assert api.post(f"{agreed}call-off/", ANN, 200)["state"] == "called_off"
    api.refusal("POST", f"{agreed}reports/", ANN | {"outcome": "side1"}, 409)
    assert api.post(f"{agreed}reports/", BO | {"outcome": "side2"})["state"] == "reported"


def test_a_game_that_was_not_arranged_is_reported_once(api):
    told = ANN | {"opponent": "Bo", "outcome": "side1", "rated": False}
    report = api.post("ladders/word/reports/", told)["report"]
    assert api.refusal("POST", "ladders/word/reports/", told, 409) == "is_another"
    assert not api.post(f"reports/{report['id']}/confirm/", BO, 200)["rated"]


def test_a_table_is_reported_and_changed_by_its_seats(api):
    seats = [ANN | {"score": 3}, BO | {"score": 9}]
    match = api.post("ladders/placings/reports/", ANN | {"seats": seats})
    seats.append(CY | {"score": 5})
    report = api.post(f"matches/{match['id']}/reports/", ANN | {"seats": seats})
    assert [seat["place"] for seat in report["seats"]] == [3, 1, 2]
    assert len(api.post(f"reports/{report['id']}/confirm/", CY, 200)["seats"]) == 3


def test_a_stored_reply_keeps_no_name(api, agreed):
    once = {"headers": {"Idempotency-Key": "1"}}
    first = api.post(f"{agreed}reports/", ANN | {"outcome": "side1"}, **once)
    assert api.post(f"{agreed}reports/", ANN | {"outcome": "side1"}, **once) == first
    assert "Ann" not in StoredReply.objects.get().body
