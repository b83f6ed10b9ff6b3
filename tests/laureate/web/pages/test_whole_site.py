"""Walks the demo by its links, as each kind of visitor."""

from collections import Counter
from html.parser import HTMLParser
from io import StringIO
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.core.management import call_command
from django.test import Client
from django.urls import resolve

from ladder.models import Game, Ladder
from players.models import Account
from tests.builders import assert_fresh
from tournaments.models import Tournament

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
LOOKS = [(1280, "light"), (390, "dark")]
# Only the violations leave the browser: Axe's whole report is slow to carry over.
VIOLATIONS = """async (rules) => {
    const report = await axe.run({runOnly: rules, resultTypes: ["violations"]});
    return report.violations.map((fault) => `${fault.id} in ${fault.nodes[0].html}`);
}"""
GRAPHS_FIT = """() => [...document.querySelectorAll(".graph")].every(
    (graph) => graph.querySelector("svg").clientWidth <= graph.clientWidth + 1)"""
WHAT_STICKS_OUT = """() => [
    ...(document.documentElement.scrollWidth > innerWidth ? ["the page"] : []),
    ...[...document.querySelectorAll(".button, .card, h1, nav, dt")]
        .filter((each) => getComputedStyle(each).overflowX === "visible")
        .filter((each) => each.clientWidth && each.scrollWidth > each.clientWidth + 1)
        .map((each) => each.innerText.slice(0, 40)),
]"""
LINES_OF_A_WORD = """(link, word) => {
    const text = link.querySelector("span:not(.avatar)").firstChild, range = new Range();
    range.setStart(text, text.data.indexOf(word));
    range.setEnd(text, text.data.indexOf(word) + word.length);
    return range.getClientRects().length;
}"""
NOT_OURS = ("/admin/", "/api/v1/")
ALIKE_ON_EVERY_LADDER = {
    *("import", "ladder_embed", "ladder_name", "ladder_organisers", "ladder_share"),
    *("ladder_tiers", "tuning", "webhooks"),
}
# By who looks: views that are so many links deep that a change could cut the walk off from them.
OUTLYING = {
    None: {"choose_language", "player_honours", "season_review", "tournament_screen"},
    "ase": {"queue", "report_board", "report_played"},
    "admin": {
        *("backups", "club_look", "club_night", "deal", "draw_knockout", "edit_season"),
        *("ladder_screen", "match_lengths", "night_result", "seed_bracket", "start_next"),
    },
}


class Links(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found += [
            url for name, url in attributes if url and name in ("href", "src", "data-src")
        ]


def kind_of(address):
    """Pages of one kind differ only in their figures: the same view, query, system or format."""
    parts = urlsplit(address)
    if parts.path.startswith("/static/"):
        return parts.path
    match, query = resolve(parts.path), parse_qs(parts.query, keep_blank_values=True)
    values = match.kwargs
    if match.route.startswith("games/"):
        game = Game.objects.get(pk=values["pk"])
        about = (game.ladder.preset, bool(game.outcome))
    elif match.route.startswith("tournaments/<"):
        about = (Tournament.objects.get(slug=values["slug"]).format, values.get("format"))
    elif match.url_name in ALIKE_ON_EVERY_LADDER:
        about = ()
    else:
        ladders = Ladder.objects.filter(slug__in=[values.get("slug"), *query.get("ladder", [])])
        about = (ladders[0].preset if ladders else None, values.get("format"))
    return match.route, about, frozenset(query) - {"page", "ladder", "range", "next"}


def crawl(client, starts):
    """Follows links, two of each kind, and returns one page of each kind."""
    waiting, seen, kinds, pages = [(start, "") for start in starts], set(), Counter(), {}
    for address, referrer in waiting:
        address = address.removeprefix("http://testserver")
        if address in seen or urlsplit(address).netloc:
            continue
        seen.add(address)
        kinds[kind := kind_of(address)] += 1
        if kinds[kind] > 2:
            continue
        response = client.get(address, follow=True)
        assert response.status_code == 200, f"{referrer} links to {address}"
        if response["Content-Type"].startswith("text/html") and not address.startswith(NOT_OURS):
            landed = response.redirect_chain[-1][0] if response.redirect_chain else address
            pages.setdefault(kind_of(landed), landed)
            links = Links(response.text).found
            waiting += [
                (urldefrag(urljoin(landed, link)).url, landed)
                for link in links
                if not link.startswith(("data:", "mailto:"))
            ]
        else:
            b"".join(response)
    return pages


def faults_on(page, address):
    page.goto(address)
    for graph in page.locator(".graph").all():
        graph.locator(".main-svg").first.wait_for()
    page.evaluate(AXE_SCRIPT)
    for width, scheme in LOOKS:
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(color_scheme=scheme)
        page.wait_for_function(GRAPHS_FIT)
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            yield f"{address} scrolls sideways at {width} px"
        for fault in page.evaluate(VIOLATIONS, WCAG_22_AA):
            yield f"{address} at {width} px, {scheme}: {fault}"


@pytest.fixture
def demo(transactional_db):
    call_command("seed_demo", stdout=(output := StringIO()))
    return output.getvalue()


def test_the_demo_has_every_system_and_prints_logins_that_work(demo, client):
    assert set(Ladder.objects.values_list("preset", flat=True)) >= {
        "word",
        "backgammon",
        "mafia",
        "galaxy",
    }
    password = demo.split("password ")[1].split()[0]
    assert client.login(username="organiser", password=password)
    call_command("seed_demo", stdout=(again := StringIO()))
    assert password in again.getvalue()
    assert_fresh()


@pytest.mark.browser
@pytest.mark.database_independent
@pytest.mark.parametrize("username", [None, "ase", "admin"])
def test_every_page_is_sound(demo, page, sign_in, username):
    starts = [
        "/",
        "/players/maximiliana-featherstonehaugh-cholmondel/",
        "/players/?q=преображенская",
    ]
    client, public = Client(), crawl(Client(), starts)
    if username:
        account = Account.objects.get(username=username)
        client.force_login(account)
        sign_in(page, account)
    pages = crawl(client, starts) if username else public
    faults = []
    page.on(
        "console",
        lambda message: message.type == "error" and faults.append(f"{page.url}: {message.text}"),
    )
    # Of the pages that a visitor sees too, one for each view shows what signing in adds.
    addresses = {
        kind[0] if username and kind in public else kind: address for kind, address in pages.items()
    }
    for address in addresses.values():
        faults += faults_on(page, address)
    assert OUTLYING[username] <= {resolve(urlsplit(each).path).url_name for each in pages.values()}
    assert faults == []


@pytest.mark.browser
@pytest.mark.parametrize(
    "language", ["ru", pytest.param("de", marks=pytest.mark.database_independent)]
)
def test_the_longest_words_fit_a_phone(demo, open_page, sign_in, language):
    """One language is walked on each database, which shows that no link is broken on either."""
    page = open_page(locale=language, viewport={"width": 390, "height": 900})
    faults = []
    for username in ("admin", "ase"):
        (client := Client()).force_login(account := Account.objects.get(username=username))
        sign_in(page, account)
        pages = crawl(client, ["/"])
        for address in {kind[0]: address for kind, address in pages.items()}.values():
            page.goto(address)
            assert page.get_attribute("html", "lang") == language
            faults += [f"{address}: {text}" for text in page.evaluate(WHAT_STICKS_OUT)]
    assert faults == []


@pytest.mark.browser
def test_a_long_surname_stays_whole_on_the_leaderboard(demo, page):
    page.goto("/ladders/word-english/?all=1")
    page.evaluate("document.fonts.ready")
    link = page.locator(".leaderboard .person", has_text="Преображенская")
    for width in (360, 390, 1024, 1280):
        page.set_viewport_size({"width": width, "height": 900})
        assert link.evaluate(LINES_OF_A_WORD, "Преображенская") == 1


@pytest.mark.browser
def test_a_point_on_the_graph_leads_to_its_game(demo, page):
    page.goto("/players/ase-holm/?ladder=word-english")
    diamond = page.locator(".graph .point").first
    diamond.scroll_into_view_if_needed()
    box = diamond.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_url("**/games/*/")
    assert "Åse Holm" in page.inner_text("h1")
