import json
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event

import pytest
from django.core.management import call_command
from django.db import connection

from core.locks import write_lock
from desk.member_requests import ask_for_player
from desk.merging import merge_players
from ladder.actions.corrections import swap_games, void_game
from ladder.actions.ladders import appoint_organiser
from ladder.actions.settings import change_settings
from ladder.actions.undoing import undo
from ladder.actions.voiding import void_games_of
from ladder.events.base import EVENTS, Audience, actions_for
from ladder.models import Change
from ladder.replay import scheduling
from tests.builders import DATA, make_account, make_ladder, play, player, work
from tests.laureate.api.conftest import as_listed


def since(caller, cursor, **query):
    return caller.everything("changes/", after=cursor, **query)


def actions(changes):
    return [change["action"] for change in changes]


def test_a_bot_hears_of_each_game_on_its_ladder_once(api):
    for name in ("Anna", "Bob", "Cleo", "Dan"):
        api.post("players/", {"name": name})
    cursor = api.get("changes/", limit=1)["latest"]
    first = as_listed(api.record())
    api.record(ladder="teams")
    api.record("Cleo", "Dan")

    page = api.get("changes/", after=cursor, ladder="word", limit=1)
    assert [(c["game"], c["headline"]) for c in page["results"]] == [(first, "Anna beat Bob")]
    page = api.get(page["next"])
    assert ([c["headline"] for c in page["results"]], page["next"]) == (["Cleo beat Dan"], None)
    assert since(api, page["cursor"]) == []


def test_a_mirror_learns_what_a_wide_change_touched(public, word):
    one, other = play(word, "Anna", "Bob"), play(word, "Annie", "Cleo")
    cursor = public.get("changes/")["cursor"]

    swap_games(one, other, by=None)
    merge_players(player("Annie"), player("Anna"), by=None)
    void_games_of(player("Anna"), by=None)
    change_settings(word, {"tau": 0.6}, by=None)

    swapped, merged, voided, settings = since(public, cursor, ladder="word")
    assert (swapped["game"]["id"], swapped["games"]) == (one.pk, [other.pk])
    assert (merged["action"], merged["games"]) == ("player.merged", [other.pk])
    assert len(merged["players"]) == 2
    assert voided["games"] == [one.pk, other.pk]
    assert (settings["action"], settings["ladders"]) == ("ladder.settings", ["word"])


def test_a_change_is_pending_until_its_ratings_are_out(public, word, monkeypatch):
    cursor = public.get("changes/")["cursor"]
    monkeypatch.setattr(scheduling, "MOST_SEATS_IN_A_REQUEST", 0)
    play(word, "Anna", "Bob")
    assert [change["pending"] for change in since(public, cursor)] == [True]
    work()
    assert [change["pending"] for change in since(public, cursor)] == [False]


def test_the_feed_tells_neither_who_nor_why_nor_private_actions(api, public, word):
    api.record()
    void_game(play(word, "Anna", "Bob"), by=make_account("olga"), reason="Anna cheated")
    appoint_organiser(word, make_account("otto"), by=None)
    ask_for_player(make_account("anna"), player("Anna"))
    for name in ("Anna", "Bob"):
        api.post("ladders/word/queue/", {"player": name}, status=200)

    feed = since(public, 0)

    assert {*actions(feed)} == {"ladder.created", "game.recorded", "game.voided", "player.created"}
    assert not [secret for secret in ("olga", "cheated", "Bot") if secret in json.dumps(feed)]


@pytest.mark.django_db(transaction=True)
def test_a_slow_transaction_is_not_overtaken_and_then_missed(public, word):
    """On PostgreSQL, this fails unless writers take turns."""
    duel, has_an_id, may_commit = make_ladder("duel"), Event(), Event()
    play(duel, "Cleo", "Dan")
    cursor = public.get("changes/")["cursor"]

    def write(ladder, *players, is_slow=False):
        try:
            with write_lock():
                play(ladder, *players)
                if is_slow:
                    has_an_id.set()
                    may_commit.wait(60)
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(write, word, "Anna", "Bob", is_slow=True)
        assert has_an_id.wait(60)
        quick = pool.submit(write, duel, "Cleo", "Dan")
        wait([quick], timeout=1)  # Its chance to overtake.
        meanwhile = public.get("changes/", after=cursor)
        may_commit.set()
        slow.result(), quick.result()

    heard = meanwhile["results"] + since(public, meanwhile["cursor"])
    assert [change["headline"] for change in heard] == ["Anna beat Bob", "Cleo beat Dan"]


def test_a_mirror_follows_an_import_and_its_undoing(public, word):
    play(word, "Anna", "Bob")
    cursor = public.get("changes/")["cursor"]
    call_command("import_results", str(DATA / "examples" / "word.csv"), "--ladder", "word")

    [published] = since(public, cursor)
    path = f"imports/{published['batch']}/games/"
    imported = public.everything(path, limit=100)
    assert published["action"] == "import.published"
    assert [game["batch"] for game in imported] == [published["batch"]] * 240

    undo(Change.objects.get(pk=published["id"]), by=None)

    [undone] = since(public, published["id"])
    assert (undone["action"], undone["batch"]) == ("import.undone", published["batch"])
    assert public.refusal("GET", path, status=404) is None
    assert len(public.everything("games/", status="any")) == 1


def test_no_logged_action_is_kept_from_mirrors_by_oversight():
    private = EVENTS.keys() - set(actions_for(Audience.PUBLIC))
    quiet = {"tournament.checked_in", "tournament.checked_out", "player.external_id"}
    nouns = {action.partition(".")[0] for action in private - quiet}
    assert nouns == {
        *("account", "key", "link", "organiser", "match", "queue", "request", "site", "webhook")
    }
