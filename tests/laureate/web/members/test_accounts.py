import re

import pytest
from django.core import mail
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.urls.resolvers import RoutePattern

from players.models import Account, Club
from tests.builders import PASSWORD, make_account, make_ladder, play, player
from tests.laureate.web.members.visitors import signed_in, words

pytestmark = pytest.mark.django_db

NEW_PASSWORD = {"password1": "a new long password", "password2": "a new long password"}


@pytest.fixture
def admin():
    return signed_in(make_account("root", admin=True))


def sign_up(client, username="ann", name="Ann", **data):
    data |= {"username": username, "name": name, "password1": PASSWORD, "password2": PASSWORD}
    return words(client.post("/accounts/signup/", data, follow=True))


def log_in(login, password=PASSWORD):
    data = {"login": login, "password": password}
    return words(Client().post("/accounts/login/", data, follow=True))


def link_in(text):
    return re.search(r'http://testserver(/[^\s"]+/)', text)[1]


def reset_by(link):
    client = Client()
    return words(client.post(client.get(link).get("Location", link), NEW_PASSWORD, follow=True))


def test_sign_up_takes_the_current_invitation_link(client, admin):
    assert "by invitation" in sign_up(client)
    old = link_in(admin.post("/desk/members/", {"action": "renew"}, follow=True).text)
    client.get(old)
    new = link_in(admin.post("/desk/members/", {"action": "renew"}, follow=True).text)
    assert "by invitation" in sign_up(client)
    assert "no longer works" in words(client.get(old))
    client.get(new)
    assert "What waits for me" in sign_up(client)
    assert player("Ann").account.username == "ann"

    admin.post("/desk/members/", {"action": "end"})
    assert Client().get(new).status_code == 404
    Club.objects.update(open_signup=True)
    assert "What waits for me" in sign_up(Client(), "bo", "Bo")


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        ({"username": "ann@example.org"}, "Use only letters"),
        ({"name": "\u200b"}, "cannot be empty"),
        ({"name": "A\0"}, "Null characters"),
        ({"name": "A" * 81}, "at most 80"),
    ],
)
def test_a_bad_sign_up_makes_no_account(client, data, complaint):
    Club(open_signup=True).save()
    assert complaint in sign_up(client, **data)
    assert not Account.objects.exists()


def test_without_mail_the_administrator_issues_a_link_that_works_once(client, admin):
    ann = make_account("ann")
    assert "ask the site’s administrator" in words(client.get("/accounts/password/reset/"))
    link = link_in(admin.post(f"/desk/members/{ann.pk}/", {"action": "reset"}).text)
    assert "Password successfully changed" in reset_by(link)
    assert "no longer works" in reset_by(link)
    assert "My page" in log_in("ann", NEW_PASSWORD["password1"])
    assert mail.outbox == []


def test_with_mail_an_address_is_confirmed_and_resets_a_password(client, with_mail):
    assert "Username or e-mail address" in words(client.get("/accounts/login/"))
    sign_up(client, email="ann@example.org")
    assert mail.outbox[0].subject.startswith("[Harbour]")
    assert "have confirmed" in words(client.post(link_in(mail.outbox[0].body), follow=True))
    assert "ann@example.org" in client.get("/accounts/email/").text
    Client().post("/accounts/password/reset/", {"email": "ann@example.org"})
    reset_by(link_in(mail.outbox[1].body))
    assert "My page" in log_in("ann@example.org", NEW_PASSWORD["password1"])
    for url in ("/players/ann/", "/players/", "/changes/"):
        assert "ann@example.org" not in Client().get(url, follow=True).text


@pytest.mark.parametrize("by_link", [True, False])
def test_a_new_password_ends_a_lockout(admin, by_link):
    ann = make_account("ann")
    for _ in range(5):
        log_in("Ann", "wrong")
    assert "Too many failed" in log_in("ann")
    if by_link:
        reset_by(link_in(admin.post(f"/desk/members/{ann.pk}/", {"action": "reset"}).text))
    else:  # As `changepassword` does.
        ann.set_password(NEW_PASSWORD["password1"])
        ann.save()
    assert "My page" in log_in("ann", NEW_PASSWORD["password1"])


@pytest.mark.parametrize("in_admin", [False, True])
def test_a_session_does_not_outlive_a_suspension(admin, in_admin):
    ann = make_account("ann")
    session = signed_in(ann)
    for action, ticks in (("suspend", {}), ("readmit", {"is_active": "on"})):
        if in_admin:
            admin.post(f"/admin/players/account/{ann.pk}/change/", {"username": "ann"} | ticks)
        else:
            admin.post(f"/desk/members/{ann.pk}/", {"action": action})
    assert session.get("/me/").status_code == 302
    assert "My page" in log_in("ann")


def test_guessing_passwords_is_limited_and_the_admin_is_no_way_round(client):
    make_account("root", admin=True)
    for _ in range(5):
        log_in("root", "wrong")
    assert "Too many failed" in log_in("root")
    response = client.post("/admin/login/", {"username": "root", "password": PASSWORD})
    assert response.url.startswith("/accounts/login/")
    assert "_auth_user_id" not in client.session


def test_a_flood_of_sign_ups_is_refused_in_the_sites_look(client):
    Club(open_signup=True).save()
    responses = [client.post("/accounts/signup/") for _ in range(21)]
    assert [response.status_code for response in responses[-2:]] == [200, 429]
    assert "Too many tries" in words(responses[-1])


def test_only_the_administrator_sees_and_changes_members():
    olga = make_account("olga", organises=[make_ladder()])
    for url in ("/desk/members/", f"/desk/members/{olga.pk}/"):
        assert signed_in(olga).get(url).status_code == 403
        assert signed_in(olga).post(url, {"action": "promote"}).status_code == 403


def test_the_administrator_finds_suspends_unlinks_and_promotes(admin):
    ann = make_account("ann", plays_as="Åse")
    session, url = signed_in(ann), f"/desk/members/{ann.pk}/"
    assert "1 account" in words(admin.get("/desk/members/?q=ase"))
    assert "0 accounts" in words(admin.get("/desk/members/?q=%00"))
    admin.post(url, {"action": "suspend"})
    assert session.get("/me/").status_code == 302
    assert "suspended" in log_in("ann")
    for action in ("readmit", "unlink", "promote"):
        admin.post(url, {"action": action})
    assert player("Åse").account is None
    page = signed_in(ann).post(url, {"action": "demote"}, follow=True)
    assert "Only another administrator" in words(page)


def addresses(patterns, prefix="/"):
    """One for every route of the site's own, filled in with things that exist."""
    for route in patterns:
        if not isinstance(route.pattern, RoutePattern):
            continue
        path = re.sub("<int:.*?>", "1", str(route.pattern))
        path = re.sub("<uuid:.*?>", "00000000-0000-0000-0000-000000000000", path)
        path = re.sub("<sheet:.*?>", "csv", path)
        path = prefix + re.sub("<.*?>", "ann", path)
        yield from addresses(route.url_patterns, path) if isinstance(route, URLResolver) else [path]


def test_members_only_closes_every_route_but_the_ways_in(client, admin):
    play(make_ladder(slug="ann"), "Ann", "Zebedee")
    assert "Zebedee" in client.get("/ladders/ann/").text
    Club(members_only=True).save()

    still_open = set()
    for url in addresses(get_resolver().url_patterns):
        response = client.get(url)
        assert b"Zebedee" not in response.getvalue()
        if "/login/?next=" not in response.get("Location", "") and response.status_code != 401:
            still_open.add(url.split("/")[1])
    ways_in = {"accounts", "join", "link", "welcome"}
    assert still_open - {"api"} == ways_in | {"unsubscribe", "language", "health", "discord"}
    assert "members only" in words(client.get("/", follow=True))
    assert "My page" in log_in("root")
    page = admin.get("/ladders/ann/")
    assert "Zebedee" in page.text
    assert "private" in page["Cache-Control"]


@pytest.mark.parametrize("has_mail", [False, True])
def test_every_account_page_has_the_sites_look(request, client, admin, has_mail):
    if has_mail:
        request.getfixturevalue("with_mail")
    urls = [url for url in addresses(get_resolver().url_patterns) if url.startswith("/accounts/")]
    for url in [*urls, "/accounts/confirm-email/x/", "/accounts/password/reset/key/1-x/"]:
        for visitor in (client, admin):
            assert 'class="masthead"' in visitor.get(url, follow=True).text, url
