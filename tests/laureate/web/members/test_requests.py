import pytest
from django.test import Client

from desk.member_requests import MOST_REQUESTS
from players.enrolment import create_player
from players.models import Club, MemberRequest
from tests.builders import PASSWORD, assert_fresh, board, make_account, make_ladder, play, player
from tests.laureate.web.members.test_accounts import sign_up
from tests.laureate.web.members.visitors import signed_in, words
from tests.laureate.web.results.sending import send

pytestmark = pytest.mark.django_db


@pytest.fixture
def ladder():
    Club(open_signup=True).save()
    ladder = make_ladder()
    play(ladder, "Ann", "Bo")
    return ladder


@pytest.fixture
def organiser(ladder):
    return signed_in(make_account("olga", organises=[ladder]))


def decide(client, verdict="approve"):
    url = f"/desk/requests/{MemberRequest.objects.earliest('pk').pk}/"
    return words(client.post(url, {verdict: ""}, follow=True))


def ask(client, text, kind="alias"):
    return words(client.post("/me/names/", {"text": text, "kind": kind}, follow=True))


def test_signing_up_under_a_taken_name_is_a_claim(client, organiser):
    assert "Say if that is you" in sign_up(client, name="ANN")
    assert "claim is with the organisers" in sign_up(client, name="ANN", who=player("Ann").pk)
    assert player("Ann").account is None
    assert "ann says they are Ann" in words(organiser.get("/desk/requests/"))
    decide(organiser)
    assert "Duel 1–0–0" in words(client.get("/me/"))


def test_being_asked_about_a_name_does_not_cost_the_password(client, ladder):
    typed = {"username": "ann", "name": "Ann", "password1": PASSWORD, "password2": PASSWORD}
    asked = client.post("/accounts/signup/", typed)
    assert "no-store" in asked["Cache-Control"]
    assert "claim is with the organisers" in words(send(asked, {"who": player("Ann").pk}))


def test_a_namesake_adds_a_qualifier(client, ladder):
    assert "Add something that tells you apart" in sign_up(client, who="namesake")
    assert "Ann (Oslo)" in sign_up(client, who="namesake", qualifier="Oslo")
    assert not MemberRequest.objects.exists()


def test_a_player_with_an_account_and_an_ai_cannot_be_claimed(client, ladder):
    make_account("first", plays_as="Ann")
    create_player("Robot", is_ai=True)
    assert "tells you apart" in sign_up(client, who=player("Ann").pk)
    sign_up(client, name="Annie")
    for slug in ("ann", "robot"):
        assert "cannot be claimed" in words(client.post(f"/players/{slug}/claim/", follow=True))
    assert not MemberRequest.objects.exists()


def test_claiming_an_old_player_brings_the_new_games_along(client, ladder, organiser):
    sign_up(client, name="Annie")
    play(ladder, "Annie", "Bo")
    assert client.get("/me/claim/", {"player": "Ann"}).url == "/players/ann/claim/"
    client.post("/players/ann/claim/")
    assert "Approving merges Ann into Annie" in words(organiser.get("/desk/requests/"))
    decide(organiser)
    assert player("Annie") == player("Ann")
    assert player("Ann").account.username == "ann"
    assert board(ladder)["Annie"].games == 2
    assert_fresh()


def test_a_claimant_can_choose_the_claimed_name_and_change_back(client, ladder, organiser):
    sign_up(client, name="Annie")
    send(client.get("/players/ann/claim/"), {"name": "claimed"})
    assert "Approving merges Annie into Ann" in words(organiser.get("/desk/requests/"))
    decide(organiser)
    assert player("Annie").name == "Ann"
    assert "has been changed" in words(send(client.get("/me/name/"), {"name": "Annie"}))
    assert player("Ann").name == "Annie"


def test_a_new_name_waits_for_approval_and_cannot_be_somebody_elses(organiser):
    ann = signed_in(make_account("ann", plays_as="Ann"))
    stale = ann.get("/me/name/")
    refused = send(ann.get("/me/name/"), {"name": "Bo"})
    assert "already a player called" in words(refused)
    assert not MemberRequest.objects.exists()
    assert "awaiting approval" in words(send(refused, {"qualifier": "Oslo"}))
    assert str(player("Ann")) == "Ann"
    assert "the new name “Bo (Oslo)”" in words(organiser.get("/desk/requests/"))
    decide(organiser)
    assert str(player("Ann")) == "Bo (Oslo)"
    assert "has changed since" in words(send(stale, {"name": "Ann"}))


def test_signing_up_without_an_accent_asks_about_the_player_who_has_it(client, ladder):
    play(ladder, "Åse Berg", "Bo")
    assert "Yes, I am Åse Berg" in sign_up(client, name="Ase Berg")
    sign_up(client, name="Ase Berg", who=player("Åse Berg").pk)
    assert MemberRequest.objects.get().player == player("Åse Berg")
    sign_up(Client(), "other", name="Ase Berg", who="namesake")
    assert player("Ase Berg").account.username == "other"


@pytest.mark.parametrize(
    ("is_claiming", "warning"),
    [(True, "The name Ann stays public"), (False, "No player is linked")],
)
def test_leaving_without_a_player_says_that_the_name_stays(client, ladder, is_claiming, warning):
    sign_up(client, who=player("Ann").pk)
    if not is_claiming:
        client.post(f"/me/requests/{MemberRequest.objects.get().pk}/withdraw/")
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    asked = client.get("/me/erase/")
    assert warning in words(asked)
    page = words(send(asked, {"understood": "on"}))
    assert "Your account has been deleted" in page
    assert warning in page
    assert "have been erased" not in page


def test_a_claim_on_ones_own_opponent_is_refused_with_the_reason(client, ladder, organiser):
    sign_up(client, name="Annie")
    play(ladder, "Annie", "Ann")
    client.post("/players/ann/claim/")
    assert "both played in game" in decide(organiser)
    assert player("Ann").account is None


def test_of_two_claims_on_a_player_only_one_succeeds(organiser):
    for username in ("first", "second"):
        signed_in(make_account(username)).post("/players/ann/claim/")
    decide(organiser)
    assert "cannot be claimed" in decide(organiser)
    assert player("Ann").account.username == "first"


def test_a_declined_claimant_can_start_afresh(client, organiser):
    sign_up(client, who=player("Ann").pk)
    decide(organiser, "decline")
    assert "Claim · declined" in words(client.get("/me/"))
    client.post("/me/player/", {"name": "Annika"})
    assert player("Annika").account.username == "ann"


def test_it_takes_an_organiser_of_all_the_players_ladders(client, organiser):
    play(make_ladder("word"), "Ann", "Bo")
    sign_up(client, who=player("Ann").pk)
    assert "Nothing to decide" in words(organiser.get("/desk/requests/"))
    assert "every ladder" in decide(organiser)
    assert "Only organisers" in decide(client)
    assert player("Ann").account is None


@pytest.mark.parametrize("kind", ["alias", "character"])
def test_a_further_name_works_only_once_approved(organiser, kind):
    ann = signed_in(make_account("ann", plays_as="Ann"))
    assert "already have the name" in ask(ann, "ann", kind)
    assert "awaiting approval" in ask(ann, "Zed", kind)
    assert player("Ann").names.count() == 1
    decide(organiser)
    assert player("Zed").names.get(text="Zed").kind == kind
    assert f"Zed{kind}" in words(ann.get("/me/"))


def test_organisers_are_told_when_a_name_has_become_somebody_elses(organiser):
    ann = signed_in(make_account("ann", plays_as="Ann"))
    assert "already a name of Bo" in ask(ann, "bo")
    ask(ann, "cy")
    create_player("Cy")
    assert "Cy has this name already" in words(organiser.get("/desk/requests/"))


def test_requests_are_limited_and_only_their_maker_withdraws_them(organiser):
    ann = signed_in(make_account("ann", plays_as="Ann"))
    pages = [ask(ann, f"Name {number}") for number in range(MOST_REQUESTS + 1)]
    assert "requests at a time" in pages[-1]
    url = f"/me/requests/{MemberRequest.objects.first().pk}/withdraw/"
    organiser.post(url)
    assert MemberRequest.objects.count() == MOST_REQUESTS
    ann.post(url)
    assert MemberRequest.objects.count() == MOST_REQUESTS - 1
    assert "ann withdrew a request" in words(organiser.get("/changes/"))


def test_an_organiser_is_told_of_the_requests_that_they_can_decide(client, organiser):
    other = signed_in(make_account("omar", organises=[make_ladder("word")]))
    assert "to decide" not in words(organiser.get("/desk/"))
    sign_up(client, name="Ann", who=player("Ann").pk)

    assert "something to decide" in organiser.get("/").text
    assert "1 request to decide" in words(organiser.get("/desk/"))
    assert "to decide" not in other.get("/desk/").text
    decide(organiser)
    assert "to decide" not in organiser.get("/desk/").text


def test_a_member_with_a_player_can_claim_another_from_its_profile(ladder):
    member = signed_in(make_account("cy", plays_as="Cy"))
    assert "This is me" in words(member.get("/players/ann/"))
    assert "This is me" not in words(member.get("/players/cy/"))
