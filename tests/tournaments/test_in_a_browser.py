import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ladder.models import Game
from tests.builders import assert_fresh, make_account, make_ladder
from tests.tournaments.builders import make_tournament
from tournaments.round_actions import pair_round

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def type_in(page, *entries):
    """Types each entry wherever the focus is, and presses Enter after it."""
    for entry in entries:
        page.keyboard.type(entry)
        page.keyboard.press("Enter")


def assert_sound(page):
    assert Axe().run(page).response["violations"] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def pair(page, number):
    """After a round is saved, the focus waits on the button for the next."""
    expect(page.get_by_role("button", name=f"Pair round {number}")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Round {number}")
    expect(page.locator("[name=row-0-score1]")).to_be_focused()


def test_an_empty_site_runs_a_swiss_word_game_tournament(page, sign_in):
    sign_in(page, make_account("root", admin=True))
    page.goto("/tournaments/")
    page.get_by_role("link", name="New ladder").click()
    page.get_by_role("radio", name="Word game").check()
    page.get_by_label("Name of the game").fill("Words")
    page.get_by_role("button", name="Create").click()
    page.get_by_role("link", name="New tournament").click()
    page.get_by_label("Name", exact=True).fill("Winter Open")
    page.get_by_label("Swiss").check()
    page.get_by_label("Rounds").fill("3")
    page.get_by_label("K", exact=True).fill("1.5")
    page.get_by_role("button", name="Create the tournament").click()

    page.get_by_text("Paste a list of names").click()
    page.get_by_label("Names, one to a line").fill("Ann\nBob\nCy\nDi\nEve")
    page.get_by_label("Add unknown names").check()
    page.get_by_role("button", name="Enter them all").click()
    assert_sound(page)
    page.get_by_role("button", name="Pair round 1").click()

    expect(page.get_by_label("Ann, score")).to_be_focused()
    assert_sound(page)
    type_in(page, "431", "390", "350", "402", "", "")
    saved = page.get_by_role("listitem").filter(has_text="431–390")
    expect(saved).to_contain_text("Ann +243")  # 1.5 times a newcomer's 162.
    expect(saved).to_contain_text("Cy −243")
    page.reload()

    pair(page, 2)
    type_in(page, "", "1", "d", "", "")  # Without scores: a win, and a draw.
    pair(page, 3)
    type_in(page, "400", "300", "500")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Give both scores, or neither.")).to_be_visible()
    expect(page.locator("[name=row-1-score2]")).to_be_focused()
    page.keyboard.type("499")
    page.get_by_role("button", name="Save the results").dblclick()
    page.get_by_role("link", name="See the table").click()

    expect(page.locator(".figures")).to_contain_text("Finished")
    points = page.locator(".standings tbody td b").all_inner_texts()
    assert sum(float(text.replace("½", ".5")) for text in points) == 6 + 3
    games = Game.objects.with_seats().oldest_first()
    assert [game.outcome for game in games] == ["side1", "side2", "side1", "draw", "side1", "side1"]
    assert len({frozenset(seat.player_id for seat in game.seats.all()) for game in games}) == 6
    assert_fresh()
    assert_sound(page)


def test_a_phone_enters_free_rows_and_gets_more_as_it_needs_them(open_page, sign_in):
    make_tournament(make_ladder("backgammon"), "Open")
    page = open_page(viewport={"width": 390, "height": 800}, color_scheme="dark")
    sign_in(page, make_account("root", admin=True))
    page.goto("/tournaments/open/rounds/1/enter/")
    for number in range(5):
        type_in(page, f"+ Left {number}", "", f"+ Right {number}", "00" if number else "1")
    assert_sound(page)
    type_in(page, "", "")
    expect(page.get_by_role("status")).to_have_text("5 results are saved.")
    headlines = [game.headline for game in Game.objects.oldest_first()]
    assert (headlines[0], headlines[4]) == ("Left 0 beat Right 0", "Right 4 gammoned Left 4")
    assert_sound(page)


def test_back_puts_no_result_on_another_board(page, sign_in):
    cup = make_tournament(make_ladder("duel"), "Open", "ABCDEF", format="swiss")
    pair_round(cup, 1, by=None)
    sign_in(page, make_account("root", admin=True))
    page.goto("/tournaments/open/rounds/1/enter/")

    def save(board, result):
        page.get_by_role("group", name=board).get_by_label("Result").select_option(result)
        page.get_by_role("button", name="Save the results").click()
        expect(page.get_by_role("status")).to_have_text("1 result is saved.")

    save("Board 1", "side1")
    page.go_back()
    save("Board 3", "draw")
    assert [game.headline for game in Game.objects.oldest_first()] == ["A beat D", "C drew with F"]
