"""A form that was left open never stores what nobody meant, and never loses what was typed."""

import pytest
from django.test import Client

from desk.merging import merge_players
from ladder.actions.names import move_name, split_games
from ladder.actions.players import rename_player
from ladder.actions.settings import change_settings
from ladder.actions.undoing import undo
from ladder.models import Change, Ladder
from players.lookup import find_name
from players.models import Player
from tests.builders import assert_fresh, day, make_account, make_ladder, play, player
from tests.laureate.web.results.sending import form_of, send


@pytest.fixture(autouse=True)
def word(client, db):
    client.force_login(make_account("root", admin=True))
    ladder = make_ladder("word")
    play(ladder, "Ann", "Bob")
    return ladder


@pytest.mark.parametrize(
    ("address", "action", "field", "button"),
    [
        ("/ladders/word/manage/tiers/", None, "tier1-name", {}),
        ("/ladders/word/manage/name/", None, "title", {}),
        ("/desk/site/", None, "name", {}),
        ("/players/ann/manage/", "#rename", "name", {"do": "rename"}),
    ],
)
def test_a_form_does_not_save_over_what_another_saved(client, address, action, field, button):
    def save(page, text):
        return client.post(address, form_of(page, action)[1] | button | {field: text})

    mine, theirs = client.get(address), client.get(address)
    assert 'autocomplete="off">' in mine.text
    assert save(theirs, "Theirs").status_code == 302
    refused = save(mine, "Mine")
    assert "has changed since you opened it" in refused.text
    assert form_of(refused, action)[1][field] == "Mine"
    assert save(refused, "Mine").status_code == 200
    assert form_of(client.get(address, follow=True), action)[1][field] == "Theirs"


def test_a_preview_shows_what_it_replaces_and_applies_only_over_that(client, word):
    preview = send(client.get("/ladders/word/manage/settings/"), {"tau": "0.6"})
    assert [row[1:] for row in preview.context["job"].result["differences"]] == [["0.5", "0.6"]]
    change_settings(word, {"tau": 0.9}, by=None)
    assert "has changed since" in send(preview).text
    assert Ladder.objects.get().settings["tau"] == 0.9


def test_saving_settings_keeps_one_that_another_changed_meanwhile(client, word):
    page = client.get("/ladders/word/manage/settings/")
    change_settings(word, {"idle_days": 99}, by=None)
    send(send(page, {"tau": "0.6"}))
    settings = Ladder.objects.get().settings
    assert (settings["tau"], settings["idle_days"]) == (0.6, 99)


def test_an_alias_is_added_although_the_player_was_renamed_meanwhile(client):
    rename_player(player("Ann"), "Anna", by=None)
    client.post("/players/ann/manage/", {"do": "add", "name": "Nan", "kind": "alias"})
    assert player("Nan").name == "Anna"


def test_a_split_keeps_the_ticks_of_every_page(client, word, monkeypatch):
    monkeypatch.setattr("laureate.web.corrections.players.GAMES_PER_PAGE", 2)
    older, _middle, newer = (str(play(word, "Ann", "Cy", at=day(n)).pk) for n in (1, 2, 3))
    split = "/players/ann/split/"
    second = client.post(split + "?page=2", {"game": newer, "to": "+ Di"})
    first = client.post(split + "?page=1", form_of(second)[1] | {"game": older})
    typed = form_of(first)[1]
    assert (typed["game"], typed["games"], typed["to"]) == (newer, older, "+ Di")
    send(client.post(split, typed | {"do": "split"}, follow=True))
    assert {str(seat.game_id) for seat in player("Di").seats.all()} == {older, newer}


def test_an_undone_move_leaves_no_namesake_and_can_be_redone(word):
    play(word, "Rob", "Cy")
    merge = merge_players(player("Bob"), player("Rob"), by=None)
    moved = move_name(find_name("Bob"), None, by=None)
    redone = undo(undo(moved, by=None), by=None)
    assert (player("Bob").name, player("Bob").seats.count()) == ("Bob", 1)
    undone = undo(redone, by=None)
    assert player("Bob").name == "Rob"
    undo(merge, by=None)
    assert (player("Bob").slug, player("Bob").seats.count()) == ("bob", 1)
    assert_fresh()
    root = Client()
    root.force_login(make_account("other", admin=True))
    assert "Another player is called “Bob” now" in root.post(undone.get_absolute_url(), {}).text
    assert all(root.get(c.get_absolute_url()).status_code == 200 for c in Change.objects.all())


@pytest.mark.parametrize("has_played_since", [False, True])
def test_an_undone_split_keeps_its_new_player_only_if_they_have_played(word, has_played_since):
    split = split_games(player("Ann"), [word.games.get().pk], "Ann (Oslo)", by=None)
    if has_played_since:
        play(word, "Ann (Oslo)", "Cy")
    undo(split, by=None)
    assert Player.objects.current().filter(name="Ann").count() == 1 + has_played_since
