"""Whatever is kept, each reader gets the page that would have been drawn for them just then."""

import gzip
import re
from datetime import UTC, date, datetime, timedelta
from random import Random
from unittest.mock import patch

import pytest
import time_machine
from django.contrib.messages import INFO
from django.contrib.messages.storage.base import Message
from django.contrib.messages.storage.cookie import CookieStorage
from django.db import connection
from django.middleware.csrf import _unmask_cipher_token
from django.test import Client, RequestFactory
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from core.lru import SizedCache
from desk.admission import unlink_player
from desk.erasing import erase_account, erase_player
from desk.honours.refreshing import refresh_honours
from desk.look import change_look
from desk.merging import merge_players
from ladder.actions.corrections import void_game
from ladder.actions.ladders import rename_ladder
from ladder.actions.players import rename_player
from ladder.actions.seasons import add_season, begin_due_seasons, plan_seasons
from ladder.actions.settings import change_settings
from ladder.models import Game, Ladder
from ladder.replay.scheduling import recalculate
from matchmaking.matches import invite
from players.models import Account, Club, Player
from tests.builders import make_account, make_ladder, play, player
from tests.laureate.web.members.visitors import signed_in
from tests.laureate.web.results.sending import send
from tests.tournaments.builders import make_tournament
from tournaments.actions import enter
from tournaments.models import Tournament

pytestmark = pytest.mark.usefixtures("db", "page_cache")

# Midnight in Kathmandu, which ends January's season, is two minutes later.
START = datetime(2024, 1, 31, 18, 13, tzinfo=UTC)
PAGES = [
    "/",
    "/ladders/duel/",
    "/ladders/duel/?all=1",
    "/ladders/duel/?season=current",
    "/ladders/duel/honours/",
    "/players/ann/",
    "/rivalries/ann/bo/",
    "/tournaments/cup/",
]
TOKEN = re.compile(r'name="csrfmiddlewaretoken" value="(\w+)"')


@pytest.fixture
def clock():
    with time_machine.travel(START, tick=False) as clock:
        Club.objects.create(time_zone="Asia/Kathmandu")
        ladder = make_ladder(established_games=1, idle_days=20)
        for one, other in (("Ann", "Bo"), ("Bo", "Ann"), ("Cy", "Ann")):
            play(ladder, one, other)
        add_season(ladder, first_day=date(2024, 1, 1), last_day=date(2024, 1, 31), by=None)
        plan_seasons(ladder, repeat=1, by=None)
        make_tournament(ladder, "Cup", ["Ann"], date(2024, 1, 31), format="swiss", signup_open=True)
        play(ladder, "Cy", "Ann", tournament_id=Tournament.objects.get().pk, at=START)
        make_account("ann", plays_as="Ann")
        make_account("bo", plays_as="Bo")
        make_account("root", admin=True)
        yield clock


def text_of(response):
    is_packed = response.get("Content-Encoding") == "gzip"
    return (gzip.decompress(response.content) if is_packed else response.content).decode()


def seen(response):
    """The headers that are left out depend on random padding and on tokens."""
    headers = {k: v for k, v in response.items() if k not in ("Content-Length", "ETag")}
    return response.status_code, headers, TOKEN.sub("", text_of(response))


def drawn_afresh(client, address, **options):
    with patch.object(SizedCache, "get", return_value=None), patch.object(SizedCache, "set"):
        return client.get(address, **options)


def change_site(**values):
    admin = signed_in(Account.objects.get(username="root"))
    send(admin.get("/desk/site/"), values)
    assert Club.objects.filter(**values).exists()


def changes(random, clock):
    def ladder():
        return Ladder.objects.get()

    def newcomer():
        name = f"New {random.randrange(10**6)}"
        play(ladder(), name, "Ann", at=timezone.now())
        return name

    def to_the_next_midnight():
        today = timezone.localtime(timezone=Club.current().zone)
        midnight = today.replace(hour=0, minute=0, second=0) + timedelta(days=1)
        clock.move_to((midnight - timedelta(seconds=1)).astimezone(UTC))
        yield
        clock.shift(1)
        yield

    def steps(*actions):
        """Pages are read between one and the next."""
        for action in actions:
            action()
            yield

    def with_newcomer(action):
        name = newcomer()
        yield
        action(player(name))
        yield

    def queued_recalculation():
        with patch("ladder.replay.scheduling.catch_up"):
            recalculate(ladder())
        yield
        recalculate(ladder())
        yield

    tiers = {"tiers": [["Tin", 0], ["Gold", random.randrange(1300, 1500)]]}
    return [
        to_the_next_midnight(),
        queued_recalculation(),
        with_newcomer(lambda new: merge_players(new, player("Cy"), by=None)),
        with_newcomer(lambda new: erase_player(new, by=None)),
        with_newcomer(lambda new: enter(Tournament.objects.get(), [new], by=None)),
        with_newcomer(lambda new: rename_player(new, f"{new} II", by=None)),
        steps(lambda: void_game(Game.objects.counted().latest("pk"), by=None)),
        steps(lambda: change_settings(ladder(), tiers, by=None)),
        steps(lambda: rename_ladder(ladder(), title="Go", language="", board="9×9", by=None)),
        steps(lambda: change_settings(ladder(), {"decimals": 1}, by=None)),
        steps(lambda: change_site(time_zone="Pacific/Auckland")),
        steps(lambda: change_look({"welcome": "Hello"}, by=None)),
        steps(
            lambda: change_look({"welcome": "Ask zelda"}, by=None),
            lambda: erase_account(make_account("zelda")),
        ),
        steps(lambda: unlink_player(Account.objects.get(username="ann"))),
        steps(lambda: change_site(name="Rooks"), lambda: change_site(language="de")),
        steps(lambda: change_site(members_only=True), lambda: change_site(members_only=False)),
        steps(lambda: clock.shift(timedelta(days=40)), begin_due_seasons, refresh_honours),
    ]


def test_no_page_is_stale_after_any_change_or_any_wait(clock):
    random, visitor, tags = Random(1), Client(), {}
    member = signed_in(Account.objects.get(username="bo"))

    def check():
        for address in PAGES:
            fresh = seen(drawn_afresh(visitor, address))
            kept = visitor.get(address)
            assert seen(kept) == fresh
            tag, earlier = tags.get(address, ('""', None))
            if visitor.get(address, headers={"If-None-Match": tag}).status_code == 304:
                assert earlier == fresh
            tags[address] = kept.get("ETag", '""'), fresh
        member.force_login(Account.objects.get(username="bo"))  # Weeks may have passed.
        for address in ("/ladders/duel/", "/players/ann/", "/rivalries/ann/bo/"):
            assert seen(member.get(address)) == seen(drawn_afresh(member, address))

    first, *others = changes(random, clock)
    check()
    for change in [first, *random.sample(others, len(others))]:
        for _step in change:
            check()


def with_message(client, text):
    storage = CookieStorage(RequestFactory().get("/"))
    client.cookies["messages"] = storage._encode([Message(INFO, text)])


@pytest.mark.parametrize("members_only", [False, True])
def test_no_reader_gets_what_was_drawn_for_another(clock, members_only):
    change_site(members_only=members_only)
    invite(Ladder.objects.get(), player("Ann"), player("Bo"), rated=True)
    random, picked, with_session = Random(1), Client(), Client()
    picked.cookies["django_language"] = "ru"
    with_session.session.save()
    members = [signed_in(account) for account in Account.objects.all()]
    readers = [Client(), Client(), Client(), picked, with_session, *members]
    varied = {
        "Host": ["localhost", "127.0.0.1:8000"],
        "Accept-Language": ["", "de-AT,en;q=0.5", "fr"],
        "Accept-Encoding": ["", "gzip, br"],
        "HX-Request": ["", "true"],
    }
    for number in range(40 if members_only else 160):
        reader = random.choice(readers)
        address = random.choice([PAGES[1], *PAGES[5:], PAGES[6], PAGES[3]])
        headers = {name: random.choice(values) for name, values in varied.items()}
        options = {"headers": headers, "secure": random.random() < 0.2}
        has_message, replies = random.random() < 0.15, []
        for get in (Client.get, drawn_afresh):
            reader.cookies.pop("messages", None)
            if has_message:
                with_message(reader, f"For reader {number} only")
            replies.append(get(reader, address, **options))
        assert seen(replies[0]) == seen(replies[1])
        for token in TOKEN.findall(text_of(replies[0])):
            assert _unmask_cipher_token(token) == reader.cookies["csrftoken"].value
        if members_only and reader not in members:
            assert replies[0].status_code == 302


def test_a_kept_page_takes_one_query_whatever_the_browser_calls_its_language(client, clock):
    first = client.get("/ladders/duel/", headers={"Accept-Language": "de-AT"})
    with CaptureQueriesContext(connection) as queries:
        again = Client().get("/ladders/duel/", headers={"Accept-Language": "de,en;q=0.3"})
    assert (again.templates, again.content) == ([], first.content)
    assert len(queries) <= 1


@pytest.mark.parametrize("username", [None, "ann"])
def test_a_browser_that_has_the_page_gets_304(clock, username):
    browser = signed_in(Account.objects.get(username=username)) if username else Client()
    known = {"If-None-Match": browser.get("/players/ann/")["ETag"]}
    assert browser.get("/players/ann/", headers=known).status_code == 304
    rename_player(Player.objects.get(slug="bo"), "Bob", by=None)
    assert browser.get("/players/ann/", headers=known).status_code == 200


def test_the_cache_keeps_to_its_size_and_holds_on_to_what_is_read(client, clock, page_cache):
    page_cache.most_bytes = 50_000
    for number in range(12):
        client.get("/")
        client.get(f"/?{number}={'x' * 2000}")
        assert 0 < page_cache.bytes <= 50_000
    assert not client.get("/").templates
    assert client.get(f"/?0={'x' * 2000}").templates


def test_members_share_what_is_not_their_own(clock):
    ann, bo = (signed_in(Account.objects.get(username=name)) for name in ("ann", "bo"))
    drawn = [[each.name for each in member.get("/players/cy/").templates] for member in (ann, bo)]
    assert ["pages/_game_table.html" in names for names in drawn] == [True, False]
