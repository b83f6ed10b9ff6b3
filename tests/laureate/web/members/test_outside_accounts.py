"""Signing in with Discord and OpenID Connect, against a provider that the tests start."""

import os
import re
import subprocess
import sys
from datetime import timedelta
from html import unescape
from threading import Thread

import pytest
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount, SocialToken
from allauth.socialaccount.providers import registry
from allauth.socialaccount.providers.discord.provider import DiscordProvider
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from desk.admission import renew_invitation
from ladder.actions.players import add_player
from ladder.models import Change
from laureate.ops.environment import sign_in_providers
from players.models import Account, Club
from tests.builders import make_account, player
from tests.laureate.web.members import provider_urls
from tests.laureate.web.members.provider import CLIENT_ID, SECRET, Provider
from tests.laureate.web.members.test_accounts import link_in, reset_by
from tests.laureate.web.members.visitors import signed_in, words

pytestmark = pytest.mark.django_db

OIDC = "127.0.0.1"
either_provider = pytest.mark.parametrize("provider_id", ["discord", OIDC])


@pytest.fixture
def provider(settings, monkeypatch):
    server = Provider()
    for prefix in ("LAUREATE_DISCORD", "LAUREATE_OIDC"):
        monkeypatch.setenv(f"{prefix}_CLIENT_ID", CLIENT_ID)
        monkeypatch.setenv(f"{prefix}_CLIENT_SECRET", SECRET)
    monkeypatch.setenv("LAUREATE_OIDC_ISSUER", server.url + "/")
    monkeypatch.setenv("LAUREATE_OIDC_NAME", "Harbour ID")
    paths = {"authorize_url": "/authorize", "access_token_url": "/token", "profile_url": "/user"}
    for name, path in paths.items():
        monkeypatch.setattr(DiscordProvider.oauth2_adapter_class, name, server.url + path)
    for each in (DiscordProvider, OpenIDConnectProvider):
        monkeypatch.setitem(registry.provider_map, each.id, each)
    settings.SOCIALACCOUNT_PROVIDERS = sign_in_providers()
    settings.ROOT_URLCONF = provider_urls.__name__
    Club.objects.update_or_create(defaults={"open_signup": True})
    Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.shutdown()
    server.server_close()


def way_out(page):
    return unescape(re.search(r'content="0;url=([^"]+)"', page.text)[1])


def round_trip(client, provider, provider_id="discord", consents=True, **data):
    leaving = client.post(f"/accounts/with/{provider_id}/", data)
    if leaving.status_code != 200:
        return leaving
    return client.get(provider.answer(way_out(leaving), consents), follow=True)


def finish(client, **data):
    data = {"username": "ann", "name": "Ann"} | data
    return words(client.post("/accounts/3rdparty/signup/", data, follow=True))


def join(client, provider, provider_id="discord"):
    round_trip(client, provider, provider_id)
    return finish(client)


def unlink(client, address="/me/sign-in/"):
    data = {"action": "unlink_outside", "provider": "discord"}
    return words(client.post(address, data, follow=True))


@either_provider
def test_a_newcomer_joins_and_comes_back_without_a_password(client, provider, provider_id):
    assert 'value="annika"' in round_trip(client, provider, provider_id).text
    assert "email" not in provider.asked["scope"]
    assert "What waits for me" in finish(client)
    assert not player("Ann").account.has_usable_password()
    assert "example.org" not in str([*SocialAccount.objects.values(), *Account.objects.values()])
    assert not SocialToken.objects.exists()

    back = round_trip(Client(), provider, provider_id, next="/me/data/")
    assert (back.wsgi_request.path, back.wsgi_request.user.username) == ("/me/data/", "ann")
    elsewhere = round_trip(Client(), provider, provider_id, next="//localhost:1/")
    assert elsewhere.wsgi_request.path == "/me/"


@either_provider
def test_a_matching_address_joins_nobody(client, with_mail, provider, provider_id):
    owner = make_account("owner", plays_as="Owner")
    EmailAddress.objects.create(user=owner, email="ann@example.org", verified=True, primary=True)
    assert round_trip(client, provider, provider_id).wsgi_request.user.is_anonymous
    assert "already registered" in finish(client, email="ann@example.org")
    assert not SocialAccount.objects.exists()
    finish(client)
    assert SocialAccount.objects.get().user.username == "ann"
    assert EmailAddress.objects.get().user == owner


@pytest.mark.parametrize("is_confirmed", [True, False])
def test_a_typed_address_is_no_way_into_its_owners_account(
    client, with_mail, provider, mailoutbox, is_confirmed
):
    round_trip(client, provider)
    finish(client, email="ann@example.org")
    EmailAddress.objects.update(verified=is_confirmed)
    Client().post("/accounts/password/reset/", {"email": "ann@example.org"})
    reset_by(link_in(mailoutbox[-1].body))
    assert round_trip(Client(), provider).wsgi_request.user.is_authenticated == is_confirmed


def test_one_id_at_two_providers_is_two_people(client, provider):
    join(client, provider)
    assert round_trip(Client(), provider, OIDC).wsgi_request.user.is_anonymous


def test_a_closed_site_takes_its_invitation(client, provider):
    Club.objects.update(open_signup=False, members_only=True)
    assert "Sign in with Harbour ID" in words(client.get("/", follow=True))
    assert "by invitation" in words(round_trip(client, provider))
    for is_replaced in (True, False):
        renew_invitation()
        client.get(f"/join/{Club.current().invitation_code}/")
        round_trip(client, provider)
        if is_replaced:
            renew_invitation()
        assert ("by invitation" in finish(client)) == is_replaced
    assert "What waits for me" in words(round_trip(Client(), provider))


def test_a_known_name_is_claimed_and_waits_for_approval(client, provider):
    ann = add_player("Ann", by=None)
    round_trip(client, provider)
    assert "Say if that is you" in finish(client)
    assert "Your claim is with the organisers" in finish(client, who=ann.pk)


def test_two_unfinished_sign_ups_make_one_account(client, provider):
    round_trip(client, provider)
    join(Client(), provider)
    assert "signed up meanwhile" in finish(client, username="bo", name="Bo")
    assert Account.objects.count() == 1


def test_a_suspended_member_stays_out(client, provider):
    join(client, provider)
    Account.objects.update(is_active=False)
    assert "suspended" in words(round_trip(Client(), provider))


@pytest.mark.parametrize(
    ("provider_id", "path"),
    [
        ("discord", "/token"),
        ("discord", "/user"),
        (OIDC, "/.well-known/openid-configuration"),
        (OIDC, "/token"),
        (OIDC, "/user"),
    ],
)
def test_a_failing_provider_is_explained(client, provider, caplog, provider_id, path):
    provider.failing = path
    assert "did not confirm who you are" in words(round_trip(client, provider, provider_id))
    assert "failed: HTTPError" in caplog.text
    assert SECRET not in caplog.text


def test_a_provider_that_fails_halfway_is_explained(client, provider):
    leaving = client.post(f"/accounts/with/{OIDC}/")
    provider.failing = "/.well-known/openid-configuration"
    assert "did not confirm who you are" in words(client.get(provider.answer(way_out(leaving))))


def test_changing_ones_mind_at_the_provider_changes_nothing(client, provider):
    assert "You stopped" in words(round_trip(client, provider, consents=False))


def test_a_member_links_one_account_of_their_own_and_unlinks_it(provider):
    ann, bo = signed_in(make_account("ann")), signed_in(make_account("bo"))
    assert "Discord annika Unlink" in words(round_trip(ann, provider, process="connect"))
    assert "Another member has linked" in words(round_trip(bo, provider, process="connect"))
    unlink(bo)
    assert round_trip(Client(), provider).wsgi_request.user.username == "ann"
    provider.becomes("2", "second")
    assert "Unlink that one first" in words(round_trip(ann, provider, process="connect"))
    assert "Discord Not linked" in unlink(ann)

    log = words(signed_in(make_account("root", admin=True)).get("/changes/"))
    assert "Linked Discord to the account ann" in log
    assert "Unlinked Discord from the account ann" in log


def test_only_the_administrator_takes_away_the_last_way_in(client, provider):
    join(client, provider)
    assert "only way to sign in" in unlink(client)
    admin, page = signed_in(make_account("root", admin=True)), "/desk/members/%d/"
    page %= player("Ann").account_id
    assert "Discord annika" in words(admin.get(page))
    unlink(admin, page)
    assert not SocialAccount.objects.exists()


def test_a_member_without_a_password_takes_their_data_and_leaves(client, provider, time_machine):
    join(client, provider)
    (linked,) = client.get("/me/data.json").json()["account"]["outside_accounts"]
    assert (linked["uid"], linked["extra_data"]["username"]) == ("80351110224678912", "annika")
    Change.objects.update(reason="annika is 80351110224678912")

    time_machine.move_to(timezone.now() + timedelta(hours=1))
    asked = client.post("/me/erase/", {"understood": "on"}, follow=True)
    assert "sign in once more" in words(asked)
    assert 'name="next" value="/me/erase/"' in asked.text
    round_trip(client, provider, next="/me/erase/")
    assert "erased" in words(client.post("/me/erase/", {"understood": "on"}, follow=True))
    assert not SocialAccount.objects.exists()
    assert {change.reason for change in Change.objects.all()} == {"", "[erased] is [erased]"}


@pytest.mark.processes
def test_a_site_without_providers_offers_and_loads_none(client, tmp_path):
    assert "Sign in with" not in words(client.get("/accounts/login/"))
    assert client.post("/accounts/with/discord/").status_code == 404
    script = "import sys, laureate.wsgi, laureate.urls; print(*sys.modules)"
    environment = os.environ | {"LAUREATE_DATA_DIR": str(tmp_path)}
    loaded = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert not re.findall(r"providers\.(?:discord|openid_connect)|\bjwt\b|\boauthlib\b", loaded)


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("OIDC_ISSUER", "http://id.example.org", "LAUREATE_OIDC_ISSUER must be an https"),
        ("OIDC_ISSUER", "https://id.example.org", "LAUREATE_OIDC_CLIENT_ID must be set"),
        ("DISCORD_CLIENT_SECRET", "secret", "LAUREATE_DISCORD_CLIENT_ID must be set"),
    ],
)
def test_a_wrong_variable_is_named(monkeypatch, name, value, complaint):
    monkeypatch.setenv(f"LAUREATE_{name}", value)
    with pytest.raises(ImproperlyConfigured, match=complaint):
        sign_in_providers()


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("name", "has_scripts"), [("Discord", True), ("Harbour ID", False)])
def test_a_browser_is_let_out_to_the_provider_and_back(provider, open_page, name, has_scripts):
    page = open_page(java_script_enabled=has_scripts)
    assert "form-action 'self'" in page.goto("/me/").headers["content-security-policy"]
    page.get_by_role("button", name=f"Sign in with {name}").click()
    page.get_by_role("link", name="Allow").click()
    page.get_by_label("Your name as a player").fill("Ann")
    page.get_by_role("button", name="Sign up").click()
    expect(page.get_by_text("You are signed in as annika.")).to_be_visible()
