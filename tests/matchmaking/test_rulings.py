import pytest
from django.test import Client

from ladder.actions.keys import create_key
from ladder.models import Game
from matchmaking.models import Match
from players.models import Account
from tests.builders import make_account
from tests.laureate.api.conftest import Api
from tests.laureate.web.members.visitors import words
from tests.matchmaking.playing import answer, enter, fill_in, ruling_page, send, state

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("wait")]
OWN = "another organiser has to decide"


@pytest.fixture
def disputed(ann, bo, paired):
    send(ann, paired, outcome="side1")
    answer(bo, "dispute", objection="I won")
    return paired


def promote(name, ladder):
    account = Account.objects.get(username=name)
    account.ladders.add(ladder)
    return account


@pytest.mark.parametrize("name", ["ann", "bo"])
@pytest.mark.parametrize("is_admin", [False, True])
def test_no_door_lets_an_organiser_decide_their_own_game(ladder, disputed, request, name, is_admin):
    own, client = promote(name, ladder), request.getfixturevalue(name)
    page = ruling_page(client)
    make_account("olga", admin=is_admin, organises=[] if is_admin else [ladder])
    assert OWN in fill_in(page, outcome="side2")
    assert OWN in fill_in(page, dismiss="")
    assert OWN in words(client.get("/desk/disputes/"))
    assert "to decide" not in words(client.get("/desk/"))
    assert "already reported" in enter(client, "Ann", "Bo")

    api = Api(Client(), create_key("Bot", [ladder], by=own)[1])
    result = {"outcome": "side1", "seats": [{"player": "Ann"}, {"player": "Bo"}]}
    api.refusal("POST", f"pairings/{Match.objects.get().pk}/result/", result)
    assert not Game.objects.exists()
    api.post("games/", result | {"ladder": "word"})
    assert (state(), Match.objects.get().counted_lookalikes) == ("referred", [Game.objects.get()])


def test_an_organiser_decides_their_own_game_if_nobody_else_can(ladder, ann, disputed):
    promote("ann", ladder)
    promote("bo", ladder)
    make_account("olga", organises=[ladder])
    Account.objects.filter(username="olga").update(is_active=False)
    assert "Recorded: Ann beat Bo" in fill_in(ruling_page(ann))


def test_an_organiser_may_concede(ladder, bo, organiser, disputed):
    promote("bo", ladder)
    answer(bo, "confirm")
    assert state() == "finished"


@pytest.mark.parametrize(
    ("ruling", "told"),
    [
        ({"outcome": "side2"}, "changed this result. Ann had reported: Ann beat Bo"),
        ({"outcome": "side1"}, "stands as reported"),
        ({"dismiss": ""}, "decided not to count"),
    ],
)
def test_both_players_are_told_of_a_ruling(ann, bo, organiser, disputed, ruling, told):
    fill_in(ruling_page(organiser), **ruling)
    for client in (ann, bo):
        page = words(client.get("/me/"))
        assert ("1 to answer" in page, "have decided your game" in page) == (True, True)
        assert told in words(client.get(disputed))
        assert "to answer" not in words(client.get("/me/"))


@pytest.mark.parametrize("ruling", [{}, {"dismiss": ""}])
def test_a_stale_page_rules_on_no_other_report(ann, bo, organiser, paired, ruling):
    send(ann, paired, outcome="side1")
    page = ruling_page(organiser)
    fill_in(ann.get(paired), outcome="draw")
    answer(bo, "dispute")
    assert "changed since you opened it" in fill_in(page, **ruling)
    assert state() == "referred"


def test_a_stale_page_neither_replaces_nor_calls_off_ones_report(ann, paired):
    page = ann.get(paired)
    send(ann, paired, outcome="side1")
    assert "changed since you opened it" in fill_in(page, outcome="draw")
    answer(ann, "call_off")
    assert Match.objects.get().report.outcome == "side1"
