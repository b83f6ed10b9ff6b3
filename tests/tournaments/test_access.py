"""Writes that work for the organiser alone. `test_who_may` sees that no route is left out."""

import pytest

from core.models import Job
from ladder.models import Change
from tests.builders import make_account, make_ladder, play
from tests.laureate.web.results.sending import form_of
from tests.tournaments.builders import formset, make_tournament
from tournaments.actions import edit_tournament
from tournaments.round_actions import pair_round

DETAILS = {"name": "Other", "starts_on": "2024-02-01", "format": "swiss", "k": "2"}
AT = "/tournaments/open"
WRITES = {
    "new_tournament": ("/ladders/word/tournaments/new/", DETAILS),
    "edit_tournament": (f"{AT}/edit/", DETAILS),
    "tournament_k": (f"{AT}/k/", DETAILS),
    "join_or_split": (f"{AT}/join-or-split/", {"split": "", "name": "Late", "from_round": 2}),
    "delete_tournament": (f"{AT}/delete/", {}),
    "run_tournament": (f"{AT}/run/", {"player": "+ Zed"}),
    "change_entry": (f"{AT}/entries/ann/", {}),
    "reorder_tournaments": (f"{AT}/order/blitz/", {"after": ""}),
    "pair_round": (f"{AT}/rounds/2/pair/", {}),
    "unpair_round": (f"{AT}/rounds/1/unpair/", {}),
    "edit_pairings": (f"{AT}/rounds/1/pairings/", formset({"first": "Ann", "second": "Bob"})),
    "enter_round": (
        f"{AT}/rounds/1/enter/",
        formset({"player1": "Ann", "player2": "Bob", "result": "draw", "confirmed": "on"}),
    ),
}


def writes_made():
    return Change.objects.count() + Job.objects.count()


@pytest.mark.parametrize("route", WRITES)
def test_only_the_ladders_organiser_may_write(client, swiss, route):
    edit_tournament(swiss, format="round_robin", signup_open=True, by=None)
    if route == "join_or_split":  # One with pairings cannot be split.
        for number in (1, 2):
            play(swiss.ladder, "Ann", "Bob", tournament_id=swiss.pk, round=number)
    else:
        pair_round(swiss, 1, by=None)
    if route == "reorder_tournaments":
        for each in (swiss, make_tournament(swiss.ladder, "Blitz")):
            play(swiss.ladder, "Ann", "Bob", tournament_id=each.pk)
    outsiders = [
        make_account("ann", plays_as="Ann"),
        make_account("otto", organises=[make_ladder("duel")]),
    ]
    (path, data), before = WRITES[route], writes_made()

    assert client.post(path, data).url.startswith("/accounts/login/")
    for account in outsiders:
        client.force_login(account)
        assert client.post(path, data).status_code == 403
        assert client.get(path).status_code in (403, 405)
    assert writes_made() == before

    client.force_login(make_account("olga", organises=[swiss.ladder]))
    if route.startswith("edit_"):
        data = data | {"version": form_of(client.get(path))[1]["version"]}
    client.post(path, data)
    assert writes_made() > before


def test_signing_up_takes_an_account_with_a_player(client, swiss):
    edit_tournament(swiss, signup_open=True, by=None)
    assert client.post(f"{AT}/sign-up/").url.startswith("/accounts/login/")
    client.force_login(make_account("otto", organises=[make_ladder("duel")]))
    assert client.post(f"{AT}/sign-up/", {"player": "+ Zed"}).status_code == 403
    assert swiss.entries.count() == 5
