import pytest
from playwright.sync_api import expect

from players.models import Club
from tests.builders import make_ladder, play


@pytest.fixture
def ladder(db):
    ladder = make_ladder(established_games=0)
    for number in range(6):
        play(ladder, f"<b>Winner {number}", f"Loser {number}")
    return ladder


def test_only_the_embedded_leaderboard_may_be_framed_and_it_needs_no_cookie(client, ladder):
    embed, share = client.get("/ladders/duel/embed/"), client.get("/ladders/duel/share/")
    assert "frame-ancestors *" in embed["Content-Security-Policy"]
    assert "X-Frame-Options" not in embed
    assert not embed.cookies
    assert "&lt;b&gt;Winner 0" in embed.text
    assert "frame-ancestors 'none'" in share["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("rows", "shown"), [("3", 3), ("100", 12), ("0", 10), ("9" * 50, 10), ("%00", 10)]
)
def test_the_embedding_site_picks_how_many_players_show(client, ladder, rows, shown):
    assert client.get(f"/ladders/duel/embed/?rows={rows}").text.count('scope="row"') == shown


def test_a_refused_option_is_explained(client, ladder):
    assert "less than or equal to 100" in client.get("/ladders/duel/share/?rows=101").text


@pytest.mark.browser
def test_the_snippet_follows_the_options_and_fills_its_frame_on_another_page(open_page, ladder):
    page = open_page()
    page.goto("/ladders/duel/share/")
    page.get_by_label("Players shown").fill("4")
    expect(page.frame_locator("iframe").locator("tbody tr")).to_have_count(4)
    snippet = page.get_by_label("Paste this").input_value()

    page.route("**/club", lambda route: route.fulfill(body=snippet, content_type="text/html"))
    page.goto("/club")
    frame = page.frame_locator("iframe")
    expect(frame.locator("tbody tr")).to_have_count(4)
    assert frame.locator("html").evaluate("html => html.scrollHeight <= innerHeight")


@pytest.mark.parametrize(
    "address",
    ["/ladders/duel/embed/", "/rivalries/loser-0/loser-1/card.png", "/ladders/duel/games.csv"],
)
def test_a_members_only_site_shares_nothing_with_outsiders(client, ladder, address):
    assert client.head(address).status_code == 200
    Club.objects.update_or_create(defaults={"members_only": True})
    assert client.get(address).url.startswith("/accounts/login/")
