"""What else happens while an import is being stored."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from django.core.management import CommandError
from django.db import connection

from desk import tasks
from desk.imports.storing import clearing, storing
from desk.merging import merge_players
from ladder.actions.storing import store_hidden_games
from ladder.actions.undoing import undo
from ladder.models import Change, Game
from players.enrolment import create_player
from tests.builders import DATA, assert_fresh, board, make_ladder, play, player
from tests.desk.imports.running import assert_nothing_stored, run_import
from tests.ladder.ratings.test_examples import assert_expected

pytestmark = pytest.mark.django_db(transaction=True)
EXAMPLE = DATA / "examples" / "word.csv"


@pytest.fixture
def halfway(monkeypatch):
    """Has something happen once, when half of the example's games are stored."""

    def arrange(event):
        slices = count(1)

        def store(*arguments):
            if next(slices) == 2:
                event()
            return store_hidden_games(*arguments)

        monkeypatch.setattr("desk.games.SEATS_AT_A_TIME", 240)
        monkeypatch.setattr("desk.games.store_hidden_games", store)

    return arrange


def press_ctrl_c():
    raise KeyboardInterrupt


def in_another_connection(work):
    try:
        return work()
    finally:
        connection.close()


def test_the_site_takes_results_meanwhile_and_shows_none_of_the_import(halfway):
    ladder = make_ladder("word")

    def enter_a_result():
        with ThreadPoolExecutor() as pool:
            pool.submit(in_another_connection, lambda: play(ladder, "Ann", "Bo")).result()
        assert (Game.objects.count(), Game.including_unpublished.count()) == (1, 121)
        assert board(ladder).keys() == {"Ann", "Bo"}

    halfway(enter_a_result)
    run_import(ladder, EXAMPLE)
    assert ladder.games.count() == 241
    assert_fresh()


def test_an_interrupted_import_leaves_nothing(halfway):
    halfway(press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        run_import(make_ladder("word"), EXAMPLE)
    assert_nothing_stored()


@pytest.mark.parametrize("then", ["sweep", "import again"])
def test_what_a_killed_import_left_is_cleared_away(halfway, monkeypatch, then):
    ladder = make_ladder("word")
    halfway(press_ctrl_c)
    with monkeypatch.context() as killed, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        killed.setattr(storing, "clear_leftovers", lambda: None)
        run_import(ladder, EXAMPLE)
    assert Game.including_unpublished.count() == 120
    if then == "sweep":
        tasks.sweep()
        assert_nothing_stored()
    else:
        run_import(ladder, EXAMPLE)
        assert Game.including_unpublished.count() == 240
        assert_expected(ladder)


def test_a_merge_meanwhile_stops_the_import(halfway):
    ladder, other = make_ladder("word"), create_player("Other")
    create_player("Lars")
    halfway(lambda: merge_players(player("Lars"), other, by=None))
    with pytest.raises(CommandError, match="changed during the import"):
        run_import(ladder, EXAMPLE)
    assert not Game.including_unpublished.exists()


def test_two_imports_of_one_file_at_once_store_it_once():
    ladder = make_ladder("word")
    with ThreadPoolExecutor() as pool:
        list(pool.map(in_another_connection, [lambda: run_import(ladder, EXAMPLE)] * 2))
    assert ladder.games.count() == 240
    assert_expected(ladder)


def test_a_large_import_is_hidden_at_once_and_deleted_by_the_worker(monkeypatch):
    monkeypatch.setattr(clearing, "GAMES_AT_A_TIME", 100)
    ladder = make_ladder("word")
    run_import(ladder, EXAMPLE)
    undo(Change.objects.get(action="import.published"), by=None)
    assert (Game.objects.count(), Game.including_unpublished.count()) == (0, 240)
    tasks.sweep()
    assert_nothing_stored()
    assert_fresh()
