"""Mail through a real server, which insists on STARTTLS and a password."""

import re
import socket
import ssl
from email import message_from_bytes, policy

import environ
import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.test import Client

from players.models import Account, Club
from tests.laureate.web.members.test_accounts import (
    NEW_PASSWORD,
    link_in,
    log_in,
    reset_by,
    sign_up,
)
from tests.laureate.web.members.visitors import words

pytestmark = pytest.mark.django_db

ADDRESS = "ann@example.org"


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(message_from_bytes(envelope.content, policy=policy.default).get_content())
        return "250 OK"


def check_password(server, session, envelope, mechanism, given):
    return AuthResult(success=tuple(given) == (b"club", b"p@ss"), handled=False)


@pytest.fixture
def inbox(with_mail, settings, monkeypatch, tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    rules = {"require_starttls": True, "auth_required": True, "authenticator": check_password}
    server = Controller(inbox := Inbox(), "127.0.0.1", port, tls_context=tls, **rules)
    server.start()
    settings.EMAIL_URL = f"smtp+tls://club:p%40ss@127.0.0.1:{port}"
    for name, value in environ.Env.email_url_config(settings.EMAIL_URL).items():
        setattr(settings, name, value)
    yield inbox
    server.stop()


def ask_for_reset():
    return Client().post("/accounts/password/reset/", {"email": ADDRESS}, follow=True)


def test_a_confirmation_and_a_reset_arrive(client, inbox):
    assert "Confirmation email sent" in sign_up(client, email=ADDRESS)
    assert "have confirmed" in words(client.post(link_in(inbox[0]), follow=True))
    assert "We have sent" in words(ask_for_reset())
    reset_by(link_in(inbox[1]))
    assert "My page" in log_in(ADDRESS, NEW_PASSWORD["password1"])


@pytest.mark.parametrize("fault", ["password", "certificate"])
def test_a_failed_mail_is_not_reported_as_sent(client, inbox, settings, monkeypatch, fault):
    with monkeypatch.context() as broken:
        if fault == "password":
            settings.EMAIL_HOST_PASSWORD = "wrong"
        else:
            broken.delenv("SSL_CERT_FILE")
        welcome, reset = sign_up(client, email=ADDRESS), ask_for_reset()
    assert "What waits for me" in welcome
    assert f'value="{ADDRESS}"' in reset.text
    for page in (welcome, words(reset)):
        assert "could not be sent" in page
        assert "email sent" not in page
        assert "We have sent" not in page
    assert inbox == []

    settings.EMAIL_HOST_PASSWORD = "p@ss"
    client.post("/accounts/email/", {"action_send": "", "email": ADDRESS})
    assert len(inbox) == 1


def test_an_address_belongs_to_one_account(client, inbox):
    sign_up(client, email=ADDRESS)
    other = Client()
    assert "already registered" in sign_up(other, "bo", "Bo", email=ADDRESS.upper())
    assert Account.objects.count() == 1
    sign_up(other, "bo", "Bo")
    page = other.post("/accounts/email/", {"action_add": "", "email": ADDRESS}, follow=True)
    assert "already" in words(page)
    assert len(inbox) == 1


def test_the_old_address_stays_until_a_new_one_is_confirmed(client, inbox):
    sign_up(client, email=ADDRESS)
    client.post(link_in(inbox[0]))
    page = client.post("/accounts/email/", {"action_add": "", "email": "a@b.example"}, follow=True)
    assert f"Your address is {ADDRESS}. To confirm a@b.example," in words(page)
    client.post(link_in(inbox[1]))
    assert "Your address is a@b.example." in words(client.get("/accounts/email/"))


def ask_for_code(client):
    return words(client.post("/accounts/login/code/", {"email": ADDRESS}, follow=True))


def enter_code(client, text):
    code = re.search(r"^[A-Z\d-]{6,}(?=\r?$)", text, re.MULTILINE)[0]
    return words(client.post("/accounts/login/code/confirm/", {"code": code}, follow=True))


def test_a_code_signs_in_once_and_only_at_a_confirmed_address(client, inbox):
    sign_up(client, email=ADDRESS)
    Club.objects.update(members_only=True)
    assert "Sign in with a code" in words(Client().get("/", follow=True))
    assert "Enter your code" in ask_for_code(Client())
    assert "Your sign-in code" not in inbox[1]

    client.post(link_in(inbox[0]))
    ask_for_code(phone := Client())
    assert "Your sign-in code" in inbox[2]
    assert "Incorrect code" in enter_code(phone, "AAAA-AAAA")
    assert "What waits for me" in enter_code(phone, inbox[2])
    ask_for_code(other := Client())
    assert "Incorrect code" in enter_code(other, inbox[2])


def test_a_code_that_could_not_be_sent_is_not_asked_for(client, inbox, settings):
    settings.EMAIL_HOST_PASSWORD = "wrong"
    page = ask_for_code(client)
    assert "could not be sent" in page
    assert "has been sent" not in page
    assert client.get("/accounts/login/").status_code == 200


def test_a_site_without_mail_offers_no_code(client):
    assert "with a code" not in words(client.get("/accounts/login/"))
    assert "sends no e-mail" in ask_for_code(client)
