import pytest

from ladder.models import Game
from tests.builders import player
from tests.laureate.web.results.sending import send
from tournaments.actions import edit_tournament
from tournaments.round_actions import pair_round, set_boards

ENTER, PAIRINGS = (f"/tournaments/open/rounds/1/{page}/" for page in ("enter", "pairings"))
CHANGED = "has changed since you opened it"


@pytest.fixture(autouse=True)
def paired(swiss):
    pair_round(swiss, 1, by=None)


def pair_anew(swiss):
    pairs = [(player("Ann"), player("Bob")), (player("Cy"), player("Di"))]
    set_boards(swiss, 1, pairs, by=None)


def test_two_organisers_enter_different_boards_at_once_but_not_the_same(organiser):
    one, other = organiser.get(ENTER), organiser.get(ENTER)
    send(one, {"row-0-result": "side1"})
    refused = send(other, {"row-0-result": "side2", "row-1-result": "draw"})
    assert CHANGED in refused.text
    assert "1 result is saved" in send(refused, {"row-0-result": ""}).text
    assert [game.outcome for game in Game.objects.oldest_first()] == ["side1", "draw"]


def test_a_round_screen_from_before_a_change_of_pairings_saves_nothing(organiser, swiss):
    screen = organiser.get(ENTER)
    pair_anew(swiss)
    refused = send(screen, {"row-0-score1": "431", "row-0-score2": "390"})
    assert CHANGED in refused.text
    assert 'value="431"' in refused.text
    assert CHANGED in send(refused).text
    assert not Game.objects.exists()


def test_a_free_row_asks_before_it_breaks_up_a_board(organiser):
    typed = {"row-2-player1": "Ann", "row-2-player2": "Bob", "row-2-result": "draw"}
    assert "Ann is paired with somebody else, on board 1" in send(organiser.get(ENTER), typed).text
    assert not Game.objects.exists()


def test_pairings_do_not_overwrite_another_organisers(organiser, swiss):
    page = organiser.get(PAIRINGS)
    pair_anew(swiss)
    assert CHANGED in send(page).text
    assert str(swiss.boards.first()) == "Ann – Bob"


def test_details_do_not_overwrite_another_organisers(organiser, swiss):
    page = organiser.get("/tournaments/open/edit/")
    edit_tournament(swiss, rounds=7, by=None)
    assert CHANGED in send(page, {"name": "Cup"}).text
    swiss.refresh_from_db()
    assert (swiss.name, swiss.rounds) == ("Open", 7)
