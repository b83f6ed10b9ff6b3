import pytest

from core.refusals import Refusal
from desk.games import submit_game
from ladder.actions.settings import change_settings
from tests.builders import duel, make_ladder

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("used", "unused"), [("gammons", "brilliancy"), ("brilliancy", "gammons")])
def test_only_what_no_game_uses_can_be_switched_off(used, unused):
    ladder = make_ladder(gammons=True, brilliancy=True)
    draft = duel("Ann", "Bo", gammon=used == "gammons")
    draft.seats[0].brilliancy = 80 if used == "brilliancy" else None
    game = submit_game(ladder, draft, by=None)

    with pytest.raises(Refusal, match=f"game {game.pk} uses it"):
        change_settings(ladder, {used: False}, by=None)
    assert change_settings(ladder, {unused: False}, by=None).details["after"] == {unused: False}
