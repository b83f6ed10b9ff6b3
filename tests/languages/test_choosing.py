"""Whose language a page, a reply and a job are in."""

import re

import pytest
from django.test import Client
from django.utils.translation import gettext, override

from players.models import Account, Club
from tests.builders import PASSWORD, make_account, make_ladder, play, work

pytestmark = pytest.mark.django_db


def language_of(client, browser=""):
    page = client.get("/", headers={"Accept-Language": browser})
    language = re.search(r'<html lang="(.*?)"', page.text)[1]
    with override(language):
        assert f">{gettext('Find a game')}<" in page.text
    assert page["Content-Language"] == language
    return language


@pytest.mark.parametrize(
    ("browser", "expected"),
    [
        ("de-AT,de;q=0.9,en;q=0.8", "de"),
        ("en-US,de;q=0.5", "en-gb"),
        ("fr,ru;q=0.3", "ru"),
        ("no", "nb"),
        ("nn-NO", "nb"),
        ("pt-PT", "pt-br"),
        ("de;q=0", "nl"),
        ("fr,*", "nl"),
        ("../../x", "nl"),
        ("", "nl"),
    ],
)
def test_the_browser_decides_and_otherwise_the_sites_default(client, browser, expected):
    Club.objects.create(language="nl")
    assert language_of(client, browser) == expected


def test_a_visitor_can_pick_a_language_and_go_back_to_the_browsers(client):
    picked = client.post("/language/", {"language": "ru", "next": "/players/"})
    assert picked.url == "/players/"
    assert language_of(client, "de") == "ru"
    assert client.post("/language/", {"language": "", "next": "//elsewhere.example/"}).url == "/"
    assert language_of(client, "de") == "de"


def test_every_language_is_offered_under_its_own_name_even_on_a_closed_site(client):
    Club.objects.create(members_only=True)
    page = client.get("/language/", headers={"Accept-Language": "de"}).text
    assert all(f">{name}<" in page for name in ("English", "Русский", "Norsk bokmål"))


def test_a_members_choice_follows_them_to_another_browser(client):
    account = make_account("ann")
    client.force_login(account)
    client.post("/language/", {"language": "nb"})
    (other := Client()).force_login(account)
    assert language_of(other, "de") == "nb"


def test_mail_follows_the_choice_then_the_browser_at_sign_in_then_the_site(client):
    Club.objects.create(language="nl")
    assert make_account("ann").reading_language == "nl"
    login = {"login": "ann", "password": PASSWORD}
    client.post("/accounts/login/", login, headers={"Accept-Language": "ru"})
    assert Account.objects.get().reading_language == "ru"
    client.post("/language/", {"language": "de"})
    assert Account.objects.get().reading_language == "de"


def test_a_program_gets_english_unless_it_asks(client):
    Club.objects.create(language="ru")
    address = "/api/v1/ladders/none/"
    assert "There is no ladder" in client.get(address).text
    assert "There is no ladder" not in client.get(address, headers={"Accept-Language": "de"}).text


def test_a_job_answers_in_the_language_of_whoever_started_it(client):
    ladder = make_ladder()
    play(ladder, "Ann", "Bob")
    client.force_login(make_account("olga", organises=[ladder]))
    client.post("/ladders/duel/tuning/", headers={"Accept-Language": "ru"})
    work()
    assert re.fullmatch("[а-яё ]+", ladder.jobs.get().stage.lower())
