"""A whole evening, on a phone and a television, in which the organiser types no result."""

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from ladder.models import Game
from tests.builders import assert_fresh, make_account
from tests.tournaments.brackets import CUP, NAMES, places
from tests.tournaments.builders import make_tournament
from tests.tournaments.test_in_a_browser import assert_sound

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]
PHONE = {"width": 390, "height": 800}
TELEVISION = {"width": 1920, "height": 1080}


class Evening:
    """One phone is handed round, and whoever holds it is signed in."""

    def __init__(self, phone, sign_in, accounts):
        self.phone, self.sign_in, self.accounts = phone, sign_in, accounts

    def open(self, name, address):
        self.sign_in(self.phone, self.accounts[name])
        self.phone.goto(address)

    def press(self, words, role="button"):
        self.phone.get_by_role("main").get_by_role(role, name=words).click()

    def report(self, name, result):
        self.open(name, f"/{CUP}play/")  # Where the screen's code leads.
        self.phone.get_by_label(result, exact=True).check()
        self.press("Report the result")

    def play(self, winner, loser):
        self.report(winner, "I won")
        self.open(loser, f"/{CUP}play/")
        self.press("Confirm the result")


def test_a_double_knockout_runs_from_sign_up_to_champion(ladder, api, open_page, sign_in):
    names = NAMES[:4]
    accounts = {name: make_account(name.lower(), plays_as=name) for name in names}
    accounts["Olga"] = make_account("olga", organises=[ladder])
    today = timezone.localdate()
    make_tournament(ladder, "Cup", (), today, format="double_knockout", signup_open=True)
    phone, television = open_page(viewport=PHONE), open_page(viewport=TELEVISION)
    evening = Evening(phone, sign_in, accounts)
    television.goto(f"/{CUP}screen/")
    expect(television.get_by_text("Scan to sign up")).to_be_visible()

    for name in names:
        evening.open(name, f"/{CUP}")
        evening.press("Sign up as")
        evening.press("Check in on my page", "link")
        evening.press("Check in")
    evening.open("Olga", f"/{CUP}run/")
    evening.press("Draw the bracket by rating")

    evening.play("Bob", "Cy")
    evening.report("Ann", "Di did not come")
    evening.open("Olga", f"/{CUP}run/")
    evening.press("Decide", "link")
    evening.press("Record")
    evening.open("Olga", f"/{CUP}run/")
    evening.press("Withdraw Di")

    evening.play("Ann", "Bob")
    evening.open("Olga", f"/games/{Game.objects.earliest('pk').pk}/edit/")
    phone.locator("[name=outcome][value=side2]").check()
    evening.press("Save changes")
    expect(phone.get_by_role("main")).to_contain_text("Ann beat Bob (game")
    evening.press("Go ahead")

    for winner, loser in [("Ann", "Cy"), ("Cy", "Bob"), ("Cy", "Ann"), ("Cy", "Ann")]:
        evening.play(winner, loser)
    television.get_by_text("Champion: Cy").wait_for()
    assert places(api) == {"Cy": 1, "Ann": 2, "Bob": 3, "Di": 4}
    assert Game.objects.counted().count() == 7
    assert_fresh()
    evening.open("Cy", f"/{CUP}")
    assert_sound(phone)
