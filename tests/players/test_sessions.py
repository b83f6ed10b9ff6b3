from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from tests.builders import make_account
from tests.laureate.web.members.visitors import signed_in

pytestmark = pytest.mark.django_db


def test_a_session_from_djangos_own_store_lasts_until_it_expires(settings):
    own, settings.SESSION_ENGINE = settings.SESSION_ENGINE, "django.contrib.sessions.backends.db"
    cookies = signed_in(make_account("ann")).cookies
    settings.SESSION_ENGINE, browser = own, Client()
    browser.cookies = cookies
    assert browser.get("/me/").status_code == 200
    with time_machine.travel(timezone.now() + timedelta(seconds=settings.SESSION_COOKIE_AGE + 1)):
        assert browser.get("/me/").status_code == 302
