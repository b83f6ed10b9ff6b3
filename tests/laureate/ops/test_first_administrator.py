from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
import time_machine
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from laureate.ops.first_administrator import AdministratorForm, welcome_path
from players.models import Account, Club
from tests.builders import PASSWORD, make_account

pytestmark = pytest.mark.django_db


def fields(username="ada", again=PASSWORD):
    return {"username": username, "password1": PASSWORD, "password2": again}


@pytest.mark.parametrize("members_only", [False, True])
def test_the_link_makes_an_administrator_and_signs_them_in(client, members_only):
    Club.objects.create(members_only=members_only)
    assert client.post(welcome_path(), fields()).url == reverse("desk")
    assert Account.objects.get().is_superuser
    assert client.get("/admin/").status_code == 200


def test_the_link_is_dead_once_there_is_an_administrator(client):
    link = welcome_path()
    make_account("grace", admin=True)
    assert "already has its administrator" in client.post(link, fields()).text
    assert Account.objects.get().username == "grace"


@pytest.mark.parametrize("query", ["", "?key=", "?key=a:b:c", "?key=%00%ff:é"])
def test_a_made_up_link_is_refused(client, query):
    assert client.post(f"/welcome/{query}", fields()).status_code == 403
    assert not Account.objects.exists()


def test_a_link_lasts_a_day(client):
    link = welcome_path()
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert "prints a new one" in client.get(link).text


def test_a_slip_keeps_the_link_and_the_name(client):
    link = welcome_path()
    assert 'value="ada"' in client.post(link, fields(again="another")).text
    assert client.post(link, fields()).status_code == 302


def test_an_address_is_no_username_because_others_would_see_it(client):
    assert "Use only letters" in client.post(welcome_path(), fields("ada@example.org")).text
    assert not Account.objects.exists()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("names", [["ada", "grace"], ["ada", "ada"]])
def test_two_who_use_the_link_at_once_make_one_administrator(monkeypatch, names):
    both_are_valid, validate = Barrier(2, timeout=60), AdministratorForm.is_valid

    def validate_together(form):
        verdict = validate(form)
        both_are_valid.wait()
        return verdict

    def post(name):
        try:
            return Client().post(welcome_path(), fields(name)).status_code
        finally:
            connection.close()

    monkeypatch.setattr(AdministratorForm, "is_valid", validate_together)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(post, names)) == [200, 302]
    assert Account.objects.count() == 1
