import pytest
from playwright.sync_api import expect

from core.locks import write_lock
from ladder.actions.storing import store_games
from ladder.replay.scheduling import recalculate
from tests.builders import day, duel, make_account, make_ladder, play, ratings, work

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def ladder(page, sign_in):
    """A history too long for a request to replay."""
    ladder = make_ladder()
    play(ladder, "Ann", "Bob")
    later = [
        duel("Bob", "Cy", at=day(1)),
        duel("Di", "Cy", at=day(1)),
        duel("Ed", "Flo", at=day(2)),
    ]
    with write_lock():
        store_games(ladder, later[:2] + later[2:] * 1100)
    recalculate(ladder)
    sign_in(page, make_account("olga", organises=[ladder]))
    return ladder


def test_correcting_the_first_game_moves_a_player_who_was_not_in_it_and_undo_moves_them_back(
    page, ladder
):
    before = ratings(ladder)
    page.goto(f"/games/{ladder.games.earliest('pk').pk}/edit/")
    page.locator("[name=outcome][value=side2]").check(force=True)
    page.get_by_role("button", name="Save").first.click()
    expect(page.get_by_text("Ratings are being worked out")).to_be_visible()
    work()
    bystander = page.get_by_role("row").filter(has_text="Cy")
    expect(bystander).to_contain_text(ladder.show(ratings(ladder)["Cy"]), timeout=15_000)
    assert ladder.show(ratings(ladder)["Cy"]) != ladder.show(before["Cy"])

    page.get_by_role("button", name="Undo this change").click()
    expect(page.get_by_text("Ratings are being worked out")).to_be_visible()
    work()
    assert ratings(ladder) == pytest.approx(before)


def test_a_long_merge_is_previewed_and_applied_with_pages_that_move_on_by_themselves(page, ladder):
    page.goto("/players/di/manage/?into=Ann")
    page.get_by_role("button", name="Preview the merge").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    work()
    page.get_by_label("Reason").fill("One person")
    page.get_by_role("button", name="Apply the change").click()
    expect(page.get_by_role("heading", name="Merged Di into Ann")).to_be_visible()
    work()
    expect(page.get_by_text("ratings moved")).to_be_visible(timeout=15_000)
    assert "Di" not in ratings(ladder)
