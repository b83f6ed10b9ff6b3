import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from players.enrolment import create_player
from players.models import Player
from tests.builders import add_name

pytestmark = pytest.mark.urls("tests.laureate.web.results.picker_site")


@pytest.fixture(autouse=True)
def people(db):
    add_name(create_player("Åse Holm"), "Zerg Swarm", "character")
    create_player("Anna", qualifier="Oslo")
    create_player("Anna", qualifier="Bergen")
    create_player("Quinn")
    create_player("<img src=x onerror=alert(1)>")


@pytest.fixture
def box(page):
    page.goto("/pickers/")
    box = page.get_by_role("combobox", name="One")
    box.focus()
    return box


@pytest.mark.parametrize(
    ("typed", "taken"),
    [
        ("ase", "Åse Holm"),
        ("holm", "Åse Holm"),
        ("zerg", "Zerg Swarm"),
        ("QUINN", "Quinn"),
        ("anna (oslo)", "Anna (Oslo)"),
        ("Wilhelm Brandt", "+ Wilhelm Brandt"),
        ("+ Quin", "+ Quin"),
        ("Anna", None),
        ("Qiunn", None),
        ("", None),
    ],
)
def test_an_option_is_preferred_only_where_there_is_no_doubt(client, typed, taken):
    answer = client.get("/names/", {"q": typed, "create": ""}).json()
    preferred = answer["preferred"]
    assert (None if preferred is None else answer["options"][preferred]["value"]) == taken


def test_a_misspelling_resembles_the_whole_name_more_than_a_short_one_within_it(client):
    create_player("Q")
    create_player("Iun")
    options = client.get("/names/", {"q": "Qiunn"}).json()["options"]
    assert [option["value"] for option in options] == ["Quinn", "Iun"]


def test_near_matches_come_before_a_new_player(client):
    options = client.get("/names/", {"q": "Qiunn", "create": ""}).json()["options"]
    assert [option["value"] for option in options] == ["Quinn", "+ Qiunn"]


@pytest.mark.parametrize("typed", ["\0", "%", "\u200b", "x" * 5000, "+ ", "("])
def test_odd_text_finds_nobody(client, typed):
    assert client.get("/names/", {"q": typed}).json()["preferred"] is None


def test_a_new_namesake_gets_a_qualifier(client):
    client.post("/pickers/", {"one": "+ Quinn (Leeds)"})
    assert Player.objects.get(qualifier="Leeds").name == "Quinn"


def test_a_name_that_starts_with_a_plus_finds_its_player(client):
    create_player("+ Quinn")
    assert client.post("/pickers/", {"one": "+ Quinn"}).context["picked"] == "quinn-2"


@pytest.mark.browser
def test_tab_takes_the_highlighted_name_and_enter_sends_the_form(page, box):
    page.keyboard.type("zer")
    expect(page.get_by_role("option", selected=True)).to_contain_text("character of Åse Holm")
    assert Axe().run(page).violations_count == 0
    page.keyboard.press("Tab")
    page.keyboard.type("Quinn\n")
    expect(page.locator("output")).to_have_text("ase-holm quinn")


@pytest.mark.browser
def test_a_late_answer_never_replaces_what_was_typed(page, box):
    page.keyboard.type("Qui")
    expect(page.get_by_role("option", selected=True)).to_have_text("Quinn")
    held = []
    page.route("**/names/*", lambda route: held.append(route))
    with page.expect_request("**/names/?q=Quincy*"):
        page.keyboard.type("ncy")
        page.keyboard.press("Tab")
    page.keyboard.type("Anna")
    page.unroute("**/names/*")
    expect(page.get_by_text("nobody has this name")).to_be_visible()
    expect(box).to_have_value("Quincy")


@pytest.mark.browser
def test_namesakes_are_chosen_with_the_arrows(page, box):
    page.keyboard.type("Anna")
    expect(page.get_by_role("option")).to_have_text(["Anna (Oslo)", "Anna (Bergen)"])
    expect(page.get_by_role("option", selected=True)).to_have_count(0)
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(box).to_have_value("Anna (Bergen)")
    expect(page.locator("output")).to_be_empty()


@pytest.mark.browser
def test_a_phone_picks_by_touch_and_names_stay_text(open_page):
    page = open_page(viewport={"width": 390, "height": 700}, has_touch=True)
    page.goto("/pickers/")
    page.get_by_role("combobox", name="One").fill("<img")
    page.get_by_role("option", name="onerror").tap()
    expect(page.get_by_role("combobox", name="One")).to_have_value("<img src=x onerror=alert(1)>")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.browser
def test_a_whole_name_that_starts_no_other_opens_no_list(page, box):
    box.fill("Zerg Swarm")
    expect(page.get_by_text("character of Åse Holm")).to_be_visible()
    expect(box).to_have_attribute("aria-expanded", "false")
