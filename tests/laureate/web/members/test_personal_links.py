from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from desk.erasing import erase_player
from desk.member_requests import approve, ask_for_player
from desk.merging import merge_players
from desk.sign_in_methods import can_sign_in
from ladder.actions.undoing import undo
from ladder.models import Change
from players.models import Account, Club, PersonalLink
from tests.builders import make_account, make_ladder, play, player
from tests.laureate.web.members.test_accounts import NEW_PASSWORD, link_in, log_in
from tests.laureate.web.members.visitors import signed_in, words

pytestmark = pytest.mark.django_db

PAGE = "/players/ann/link/"


@pytest.fixture
def olga():
    ladder = make_ladder()
    play(ladder, "Ann", "Bo")
    play(ladder, "Annie", "Bo")
    return make_account("olga", organises=[ladder])


def hand_out(organiser):
    return link_in(signed_in(organiser).post(PAGE, follow=True).text)


def use(link, client=None):
    return words((client or Client()).post(link, follow=True))


def test_one_press_makes_the_account_and_claims_the_player(client, olga):
    link = hand_out(olga)
    for preview in (Client().head, Client().get):
        assert preview(link).status_code == 200
    assert "Are you Ann?" in words(client.get(link))
    assert "Add a way to sign in" in use(link, client)
    assert player("Ann").account.username == "ann"
    assert "no longer works" in use(link)

    assert "Add a way to sign in" in words(client.get("/me/"))
    client.post("/accounts/password/set/", NEW_PASSWORD)
    assert "Add a way to sign in" not in words(client.get("/me/"))
    assert "What waits for me" in log_in("ann", NEW_PASSWORD["password1"])
    log = words(signed_in(olga).get("/changes/"))
    assert "Made a personal link for Ann" in log
    assert "Signed in with the personal link of Ann" in log


def test_a_double_tap_signs_in_that_browser_and_no_other(olga):
    link, first, second, other = hand_out(olga), Client(), Client(), Client()
    first.get(link)
    other.get(link)
    second.cookies["csrftoken"] = first.cookies["csrftoken"].value
    for tap in (first, second):
        assert "You now play as Ann" in use(link, tap)
    assert "no longer works" in use(link, other)
    assert Change.objects.filter(action="link.used").count() == 1


def test_the_secret_is_shown_once_and_kept_nowhere(olga):
    organiser = signed_in(olga)
    assert PAGE in organiser.get("/players/ann/manage/").text
    page = organiser.post(PAGE, follow=True).text
    assert "data:image/svg+xml" in page
    secret = link_in(page).split("/")[2]
    later = organiser.get(PAGE).text
    assert "has not been used" in later
    kept = [later, *organiser.session.items(), *PersonalLink.objects.values()]
    assert secret not in str([*kept, *Change.objects.values()])


def claimed_by_request(olga):
    ask_for_player(claimant := make_account("claimant"), player("Ann"))
    approve(claimant.member_requests.get(), by=olga)
    Account.objects.filter(pk=claimant.pk).update(password="!")


def merged_with_a_member(olga):
    make_account("annie", plays_as="Annie")
    Account.objects.filter(username="annie").update(password="!")
    merge_players(player("Annie"), player("Ann"), by=olga)


ENDINGS = {
    "revoked": lambda olga: signed_in(olga).post(PAGE, {"revoke": ""}),
    "replaced": hand_out,
    "undone": lambda olga: undo(Change.objects.get(action="link.made"), by=olga),
    "claimed": claimed_by_request,
    "merged away": lambda olga: merge_players(player("Ann"), player("Annie"), by=olga),
    "merged with a member": merged_with_a_member,
    "erased": lambda olga: erase_player(player("Ann"), by=None),
    "its maker has no right": lambda olga: olga.ladders.clear(),
    "its maker is suspended": lambda olga: Account.objects.update(is_active=False),
    "the site has closed": lambda olga: Club(members_only=True).save(),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_link_stops_working(client, olga, ending):
    link = hand_out(olga)
    ENDINGS[ending](olga)
    assert "no longer works" in use(link, client)
    assert "_auth_user_id" not in client.session


def test_a_link_lasts_a_week(client, olga, time_machine):
    link, start = hand_out(olga), timezone.now()
    for days, status in [(6.9, 200), (7, 404)]:
        time_machine.move_to(start + timedelta(days=days))
        assert client.get(link).status_code == status


def test_on_a_closed_site_only_the_administrator_lets_people_in(olga):
    Club(members_only=True).save()
    assert "the administrator makes" in words(signed_in(olga).post(PAGE, follow=True))
    assert not PersonalLink.objects.exists()
    assert "You now play as Ann" in use(hand_out(make_account("root", admin=True)))


def test_it_goes_to_a_signed_in_account_only_if_that_needs_a_player(olga):
    link = hand_out(olga)
    for account in (olga, make_account("bo", plays_as="Bo")):
        assert "not for the account" in use(link, signed_in(account))
    ask_for_player(waiting := make_account("waiting"), player("Ann"))
    assert "What waits for me" in use(link, signed_in(waiting))
    assert player("Ann").account == waiting
    assert not waiting.member_requests.exists()


def test_a_taken_username_is_left_to_its_owner(olga):
    owner = make_account("Ann")
    use(hand_out(olga))
    assert player("Ann").account.username.lower() != owner.username.lower()


def test_a_member_with_no_way_in_gets_a_new_link(client, olga):
    use(hand_out(olga), lost_phone := Client())
    account = player("Ann").account
    use(hand_out(olga), client)
    assert client.get("/me/").wsgi_request.user == account
    assert lost_phone.get("/me/").status_code == 302
    assert "erased" in words(client.post("/me/erase/", {"understood": "on"}, follow=True))


def test_whoever_had_the_last_link_cannot_come_back_by_mail(client, olga, with_mail, mailoutbox):
    use(hand_out(olga), stranger := Client())
    stranger.post("/accounts/email/", {"email": "stranger@example.org", "action_add": ""})
    confirmation = link_in(mailoutbox[-1].body)
    use(hand_out(olga), client)
    stranger.post("/accounts/password/reset/", {"email": "stranger@example.org"})
    assert "/reset/key/" not in mailoutbox[-1].body
    stranger.post(confirmation)
    assert not can_sign_in(player("Ann").account)


@pytest.mark.parametrize("gain", ["password", "ladder", "site"])
def test_no_link_opens_an_account_that_has_a_way_in_or_rights(client, olga, gain):
    use(hand_out(olga), client)
    link, account = hand_out(olga), player("Ann").account
    if gain == "password":
        client.post("/accounts/password/set/", NEW_PASSWORD)
    elif gain == "ladder":
        account.ladders.add(make_ladder("word"))
    else:
        Account.objects.filter(pk=account.pk).update(is_superuser=True)
    assert "no longer works" in use(link)
    assert "has an account already" in words(signed_in(olga).post(PAGE, follow=True))
