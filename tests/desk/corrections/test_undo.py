from dataclasses import replace

import pytest

from desk.merging import merge_players
from ladder.actions.corrections import correct_game, restore_game, swap_games, void_game
from ladder.actions.names import add_player_name, move_name, remove_name, split_games
from ladder.actions.players import rename_player, set_ai
from ladder.actions.settings import change_k, change_settings
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.actions.voiding import void_games_of
from ladder.models import Change, StartingRating
from players.enrolment import create_player
from players.lookup import find_name
from tests.builders import add_name, assert_fresh, day, duel, make_ladder, play, player, ratings
from tests.desk.corrections.record import record
from tournaments.editions import add_tournament

pytestmark = pytest.mark.usefixtures("organiser")


@pytest.fixture
def ladder(ladder):
    cup = add_tournament(ladder, "Cup", day(0).date(), day(9).date())
    add_name(player("Ann"), "Annie", "alias")
    play(ladder, "Annie", "Bob", at=day(0), tournament_id=cup.pk)
    return ladder


def first(ladder):
    return ladder.games.earliest("pk")


def edit(ladder, **changes):
    return correct_game(first(ladder), replace(first(ladder).as_draft(), **changes), by=None)


def seed(ladder, name, rating):
    start = StartingRating(player=player(name), rating=rating)
    return set_starting_ratings(ladder, [start], by=None)


def undone(client, change):
    """Presses Undo, and confirms if there is a preview."""
    response = client.post(change.get_absolute_url())
    assert response.status_code == 302, response.context["form"].errors
    if response.url.startswith("/previews/"):
        response = client.post(response.url)
    reversal = Change.objects.get(undoes=change)
    assert response.url == reversal.get_absolute_url()
    return reversal


CHANGES = {
    "entry": lambda ladder: play(ladder, "Di", "Ann").changes.get(),
    "edit": lambda ladder: correct_game(first(ladder), duel("Di", "Bob", at=day(5)), by=None),
    "void": lambda ladder: void_game(first(ladder), by=None),
    "order": lambda ladder: swap_games(first(ladder), ladder.games.latest("pk"), by=None),
    "k": lambda ladder: change_k(ladder.tournaments.get(), 3, by=None),
    "settings": lambda ladder: change_settings(ladder, {"start_rating": 1000}, by=None),
    "start": lambda ladder: seed(ladder, "Ann", 1900),
    "void all": lambda ladder: void_games_of(player("Bob"), by=None),
    "rename": lambda ladder: rename_player(player("Ann"), "Anna", qualifier="Oslo", by=None),
    "respell": lambda ladder: rename_player(player("Ann"), "ANN", by=None),
    "promote": lambda ladder: rename_player(player("Ann"), "Annie", by=None),
    "add name": lambda ladder: add_player_name(player("Ann"), "Zerg", "character", by=None),
    "remove name": lambda ladder: remove_name(find_name("Annie"), by=None),
    "move name": lambda ladder: move_name(find_name("Annie"), player("Di"), by=None),
    "split": lambda ladder: split_games(player("Ann"), [first(ladder).pk], player("Di"), by=None),
    "merge": lambda ladder: merge_players(player("Ann"), player("Di"), by=None),
    "ai": lambda ladder: set_ai(player("Bob"), True, by=None),
}


@pytest.mark.parametrize("kind", CHANGES)
def test_a_change_can_be_undone_and_so_can_its_undo(client, ladder, kind):
    before = record(), ratings(ladder)
    change = CHANGES[kind](ladder)
    after = record(), ratings(ladder)
    assert after != before
    for expected in (before, after, before):
        change = undone(client, change)
        assert (record(since=expected[0]), ratings(ladder)) == expected
        assert "%(" not in client.get(change.get_absolute_url()).context["entry"].title
    assert_fresh()


LATER = {
    "entry": (
        lambda ladder: correct_game(ladder.games.latest("pk"), duel("Di", "Ann", "draw"), by=None),
        "was “Di beat Ann”",
    ),
    "edit": (lambda ladder: edit(ladder, k=2), "K was “—”, and is now “2”"),
    "void": (lambda ladder: restore_game(first(ladder), by=None), "not void"),
    "order": (lambda ladder: edit(ladder, played_at=day(7)), "moved again"),
    "k": (
        lambda ladder: change_k(ladder.tournaments.get(), 2, by=None),
        "K was “3”, and is now “2”",
    ),
    "settings": (
        lambda ladder: change_settings(ladder, {"start_rating": 900}, by=None),
        "Starting rating was “1000”, and is now “900”",
    ),
    "start": (lambda ladder: seed(ladder, "Ann", 1200), "starting rating of Ann has changed"),
    "void all": (lambda ladder: restore_game(first(ladder), by=None), "has been restored since"),
    "rename": (lambda ladder: rename_player(player("Ann"), "Jo", by=None), "is now “Jo (Oslo)”"),
    "move name": (lambda ladder: play(ladder, "Annie", "Ann"), "both played in game"),
    "split": (lambda ladder: edit(ladder, seats=duel("Cy", "Bob").seats), "no longer played"),
    "merge": (
        lambda ladder: merge_players(player("Di"), create_player("Ed"), by=None),
        "Di has been merged into Ed",
    ),
}


@pytest.mark.parametrize("kind", LATER)
def test_an_undo_is_refused_saying_what_has_changed_since(client, ladder, kind):
    change = CHANGES[kind](ladder)
    later, words = LATER[kind]
    later(ladder)
    before = record()
    assert words in client.post(change.get_absolute_url()).text
    assert record() == before


def test_two_edits_can_be_undone_in_reverse_order(client, ladder):
    before = record()
    edits = [edit(ladder, outcome="draw"), edit(ladder, played_at=day(8))]
    for change in reversed(edits):
        undone(client, change)
    assert record() == before


def test_an_edit_can_be_undone_after_its_players_were_merged_and_renamed(client, ladder):
    change = edit(ladder, outcome="draw")
    merge_players(player("Ann"), player("Di"), by=None)
    rename_player(player("Bob"), "Rob", by=None)
    undone(client, change)
    assert first(ladder).headline == "Di beat Rob"


def test_an_edit_of_a_game_with_an_ai_can_be_undone(client, ladder):
    set_ai(player("Ann"), True, by=None)
    undone(client, edit(ladder, outcome="draw"))
    assert first(ladder).headline == "Ann (AI) beat Bob"


def test_a_double_click_undoes_once(client, ladder):
    change = edit(ladder, outcome="draw")
    reversal = undone(client, change)
    assert client.post(change.get_absolute_url()).url == reversal.get_absolute_url()
    assert Change.objects.latest("pk") == reversal


def test_undoing_a_change_to_a_player_takes_the_right_to_all_their_ladders(client):
    change = rename_player(player("Ann"), "Anna", by=None)
    play(make_ladder(slug="other"), "Anna", "Ed")
    assert client.post(change.get_absolute_url()).status_code == 403
