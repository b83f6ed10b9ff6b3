import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from desk.games import submit_games
from ladder.models import Game, Ladder
from ladder.replay import scheduling
from tests.builders import assert_fresh, day, duel, make_account, make_ladder, ratings, work

pytestmark = pytest.mark.browser


@pytest.fixture
def page(open_page, sign_in):
    page = open_page(viewport={"width": 390, "height": 800})
    sign_in(page, make_account("root", admin=True))
    return page


def click(page, name, role="link"):
    page.get_by_role("main").get_by_role(role, name=name).first.click()


def field(page, label):
    return page.get_by_label(label, exact=True).and_(page.locator("input, select"))


def assert_usable(page):
    assert Axe().run(page).generate_snapshot() == ""
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def start_from_nothing(page, kind, title):
    page.goto("/desk/")
    click(page, "Name the site")
    field(page, "Site name").fill("Harbour Games Club")
    field(page, "Time zone").select_option("Europe/Oslo")
    click(page, "Save", "button")
    click(page, "Create a ladder")
    page.get_by_role("radio", name=kind).check()
    field(page, "Name of the game").fill(title)
    click(page, "Create", "button")
    click(page, "Enter the first result")


def test_an_empty_site_runs_a_mafia_evening_by_keyboard(page):
    start_from_nothing(page, "Mafia", "Friday Mafia")
    expect(field(page, "Player 1")).to_be_focused()
    table = {"Ada": "Boss", "Boris": "Doctor", "Chen": "Citizen", "Ulf": "Maniac"}
    for name, role in table.items():
        page.keyboard.type(name)
        expect(page.get_by_role("listbox").get_by_role("option", selected=True)).to_be_visible()
        page.keyboard.press("Tab")
        page.keyboard.type(role)
        page.keyboard.press("Tab")
        page.keyboard.press("Tab")
    field(page, "The town won").press("Space")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("1468 −32")
    assert_usable(page)

    expect(field(page, "Role 1")).to_be_focused()
    expect(field(page, "Player 4")).to_have_value("Ulf")
    field(page, "Role 4").select_option("Mafioso")
    field(page, "Killed by the maniac 1").check()
    field(page, "The mafia won").check()
    click(page, "Save game", "button")
    expect(field(page, "Killed by the maniac 1")).to_be_focused()
    assert_usable(page)
    page.keyboard.press("Space")
    page.get_by_role("button", name="Save game").dblclick()
    expect(page.get_by_role("status")).to_contain_text("The mafia won")
    page.reload()
    assert Game.objects.count() == 2
    assert ratings(Ladder.objects.get())["Ulf"] > 1500


def test_an_empty_site_opens_hands_over_and_finishes_a_4x_game(page):
    start_from_nothing(page, "4X game", "Galaxy")
    for number, (name, race) in enumerate({"Ada": "Zerg", "Bo": "Vogons", "Cy": ""}.items(), 1):
        field(page, f"Player {number}").fill(f"+ {name}")
        field(page, f"Race {number}").fill(race)
    click(page, "Save game", "button")
    expect(page.get_by_role("status")).to_contain_text("3 races at play")

    click(page, "Hand over or finish")
    click(page, "Hand over a race")
    field(page, "Race that changes hands").select_option(label="Vogons")
    field(page, "Taken over by").fill("+ Di")
    field(page, "At turn").fill("9")
    assert_usable(page)
    click(page, "Hand over", "button")
    page.wait_for_url("**/changes/*/")

    page.goto("/ladders/galaxy/manage/")
    click(page, "Hand over or finish")
    expect(page.get_by_text("Also run by Vogons")).to_be_visible()
    assert_usable(page)
    field(page, "Fate 2").select_option("Winner")
    field(page, "Population 2").fill("20000")
    click(page, "Save changes", "button")
    expect(page.get_by_role("row", name="Di 1.00 1.80")).to_be_visible()
    assert ratings(Ladder.objects.get()).keys() == {"Ada", "Cy", "Di"}


def test_correcting_the_first_of_many_games_moves_a_player_who_was_not_in_it(page):
    ladder = make_ladder("teams", factor=0.5)
    later = [duel("Bo", "Cy", ("side1", "side2")[n % 2], day(1 + n / 100)) for n in range(1100)]
    first, *_ = submit_games(ladder, [duel("Ada", "Bo", k=10), *later], by=None)
    work()
    before = ratings(ladder)["Cy"]

    page.goto(first.get_absolute_url())
    click(page, "Correct")
    field(page, "Side 2 won").check()
    click(page, "Save changes", "button")
    page.wait_for_url("**/changes/*/")
    work()
    after = ratings(ladder)["Cy"]
    assert after > before + 1
    expect(page.get_by_role("row", name="Cy")).to_contain_text(ladder.show_change(before, after))
    assert_fresh()


def test_a_game_is_entered_without_javascript(open_page, sign_in):
    page = open_page(java_script_enabled=False)
    sign_in(page, make_account("ada", organises=[make_ladder("duel")]))
    page.goto("/ladders/duel/enter/")
    field(page, "Player 1").fill("+ Ada")
    field(page, "Player 2").fill("+ Bo")
    field(page, "Draw").check()
    click(page, "Save game", "button")
    expect(page.get_by_role("status")).to_contain_text("Ada drew with Bo")


def test_pending_changes_arrive_while_the_next_game_is_being_typed(page, monkeypatch):
    submit_games(make_ladder("duel"), [duel("Ada", "Bo")], by=None)
    monkeypatch.setattr(scheduling, "MOST_SEATS_IN_A_REQUEST", 2)
    page.goto("/ladders/duel/enter/")
    field(page, "Player 1").fill("Ada")
    field(page, "Player 2").fill("Bo")
    field(page, "Player 2 won").check()
    page.get_by_text("Date, tournament and rating").click()
    field(page, "Date").fill("2020-01-01")
    click(page, "Save game", "button")
    expect(page.get_by_role("status")).to_contain_text("being worked out again")
    field(page, "Score 1").fill("431")
    work()
    expect(page.get_by_role("status")).to_contain_text("1662 +162")
    expect(field(page, "Score 1")).to_have_value("431")
