import pytest
from playwright.sync_api import expect

from desk.admission import renew_invitation
from players.models import Club
from tests.builders import PASSWORD, make_ladder

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def sign_up_and_queue(page, name):
    page.goto(f"/join/{Club.current().invitation_code}/")
    page.get_by_label("Your name as a player").fill(name)
    page.get_by_label("Username").fill(name.lower())
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password (again)").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    page.get_by_role("link", name="Find a game").click()
    page.get_by_role("button", name="Join the queue").click()


@pytest.mark.parametrize("has_scripts", [True, False])
def test_two_strangers_go_from_sign_up_to_their_rivalry_card(open_page, has_scripts):
    make_ladder("word")
    renew_invitation()
    ann, bo = (open_page(java_script_enabled=has_scripts) for _ in range(2))
    complaints = []
    ann.on("console", lambda message: complaints.append(message.text))

    sign_up_and_queue(ann, "Ann")
    expect(ann.get_by_text("±200")).to_be_visible()
    sign_up_and_queue(bo, "Борис")
    expect(ann.get_by_role("heading", name="You and Борис")).to_be_visible(timeout=20_000)

    ann.get_by_label("I won").check()
    ann.get_by_label("My score").fill("431")
    ann.get_by_label("Борис’s score").fill("380")
    ann.get_by_role("button", name="Report the result").click()
    expect(ann.get_by_text("Waiting for Борис to confirm")).to_be_visible()
    if has_scripts:
        bo.get_by_role("link", name="Have a look").click()
    else:
        bo.reload()
    bo.get_by_role("button", name="Confirm the result").click()
    expect(bo.get_by_text("−162")).to_be_visible()
    if not has_scripts:
        ann.reload()

    expect(ann.get_by_text("+162")).to_be_visible(timeout=20_000)
    expect(ann.get_by_role("heading", name="Ann beat Борис, 431–380")).to_be_visible()
    expect(ann.get_by_role("region", name="Rivalry")).to_contain_text("1–0")
    expect(bo.get_by_role("region", name="Rivalry")).to_contain_text("0–1")
    assert complaints == []
