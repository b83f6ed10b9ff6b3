from dataclasses import replace
from datetime import UTC, datetime

import pytest

from desk.games import submit_game
from ladder.actions.naming import seat_for
from ladder.kinds.drafts import GameDraft
from ladder.models import Change, Game
from players.enrolment import create_player
from players.models import Club
from tests.builders import (
    add_name,
    assert_fresh,
    conquest_game,
    day,
    mafia_game,
    play,
    player,
    ratings,
    seat,
)
from tests.laureate.web.results.sending import form_of, seats, send

# In the hour that Oslo's clocks repeat, the second time round.
AWKWARD = datetime(2024, 10, 27, 1, 30, 12, 345678, tzinfo=UTC)


@pytest.fixture
def edit(client):
    return lambda game: client.get(f"/games/{game.pk}/edit/")


def stored(game):
    return Game.objects.get(pk=game.pk).as_draft()


def word_game():
    namesake = create_player("Ada", qualifier="Oslo").main_name
    create_player("Ada", qualifier="Leeds")
    alias = add_name(create_player("Bo"), "Bobby", "alias")
    taken = [seat_for(alias, side=2, score=0.1), seat_for(namesake, side=1, brilliancy=55.55)]
    return GameDraft(AWKWARD, taken, "side2", first=2, k=0, round=0, external_id="x-1")


def team_game():
    taken = [seat("Ada", side=1, score=4), seat("Bo", side=1, score=6), seat("Cy", side=2)]
    return GameDraft(AWKWARD, taken, "draw", unrated="local")


def mafia_table():
    roles = {"Ada": "boss", "Bo": "doctor", "Cy": "maniac"}
    return mafia_game(roles, "omon1", AWKWARD, killed=["Bo"])


def galaxy_game():
    race = add_name(create_player("Ada"), "Zerg", "character")
    handover = {"handover_name_id": seat("Di").name_id, "handover_turn": 20}
    taken = [
        seat_for(race, fate="winner", population=10**15, joined_at=day(1), **handover),
        seat("Bo", fate="eliminated"),
    ]
    return GameDraft(AWKWARD, taken, started_at=day(0).replace(second=7))


@pytest.mark.parametrize(
    ("preset", "draft"),
    [("word", word_game), ("teams", team_game), ("mafia", mafia_table), ("galaxy", galaxy_game)],
)
def test_an_edit_changes_only_what_was_typed(organise, edit, preset, draft):
    Club.objects.create(time_zone="Europe/Oslo")
    game = submit_game(organise(preset), draft(), by=None)
    before = stored(game)
    assert "Nothing has changed" in send(edit(game)).text
    send(edit(game), {"round": 7})
    assert stored(game) == replace(before, round=7)


def test_a_correction_applies_at_once_and_leads_to_its_change(organise, edit):
    ladder = organise()
    page = send(edit(play(ladder, "Ada", "Bo")), {"outcome": "side2", "reason": "Misread"})
    change = Change.objects.get(action="game.corrected", reason="Misread")
    assert page.redirect_chain[0][0] == change.get_absolute_url()
    assert ratings(ladder)["Bo"] == pytest.approx(1662.212, abs=1e-3)


def test_a_game_is_back_dated_but_never_left_without_a_date(organise, edit):
    game = play(organise(), "Ada", "Bo")
    page = send(edit(game), {"played_at_day": "", "played_at_time": ""})
    assert page.context["form"].errors["played_at"]
    send(page, {"played_at_day": "2020-05-06", "played_at_time": "07:08"})
    assert stored(game).played_at == datetime(2020, 5, 6, 7, 8, tzinfo=UTC)


def test_the_second_of_two_editors_is_told_and_keeps_their_text(organise, edit):
    game = play(organise(), "Ada", "Bo")
    first, second = edit(game), edit(game)
    send(first, {"outcome": "draw"})
    refused = send(second, {"seat1-score": "12"})
    assert "this has changed since you opened it" in refused.text
    assert form_of(refused)[1]["seat1-score"] == "12"
    assert "has changed since" in send(refused).text
    assert "has changed since" in send(second, action=f"/games/{game.pk}/void/").text
    assert (stored(game).outcome, stored(game).seats[0].score) == ("draw", None)


def test_a_game_is_voided_and_restored(organise, edit):
    ladder = organise()
    game = play(ladder, "Ada", "Bo")
    before = ratings(ladder)
    send(edit(game), action=f"/games/{game.pk}/void/")
    assert ratings(ladder) == {}
    send(edit(game), action=f"/games/{game.pk}/restore/")
    assert ratings(ladder) == before


def test_games_with_one_time_swap_once_on_a_double_click(organise, edit):
    ladder = organise()
    first, second = play(ladder, "Ada", "Bo"), play(ladder, "Ada", "Bo", "side2")
    later = play(ladder, "Cy", "Di", at=day(1))
    page, action = edit(first), f"/games/{first.pk}/reorder/"
    for _click in range(2):
        send(page, {"other": second.pk}, action=action)
    assert "Only games with the same time" in send(page, {"other": later.pk}, action=action).text
    assert list(ladder.games.oldest_first()) == [second, first, later]
    assert_fresh()


@pytest.fixture
def open_game(organise):
    races = dict.fromkeys(["Ada", "Bo", "Cy"], ("", None))
    return submit_game(organise("galaxy"), conquest_game(races), by=None)


@pytest.mark.parametrize(("turn", "rated"), [(14, "Di"), (15, "Ada")])
def test_a_handover_moves_the_result_only_before_turn_15(client, edit, open_game, turn, rated):
    page = client.get(f"/games/{open_game.pk}/hand-over/")
    send(page, {"seat": 0, "player": "+ Di", "turn": turn})
    send(edit(open_game), seats(fate=["winner"], population=[900]))
    game = stored(open_game)
    assert (game.outcome, game.started_at) == ("finished", day(0))
    assert (game.seats[0].player_id, game.seats[0].handover_turn) == (player(rated).pk, turn)
    assert ratings(open_game.ladder)[rated] > 1


def test_a_mistaken_handover_is_forgotten(client, edit, open_game):
    page = client.get(f"/games/{open_game.pk}/hand-over/")
    assert "is already in this game" in send(page, {"player": "Ada", "turn": 20}).text
    send(page, {"player": "+ Di", "turn": 20})
    send(edit(open_game), {"seat1-forget_handover": "on"})
    assert stored(open_game).seats[0].handover_name_id is None


def test_a_final_turn_without_a_winner_is_refused(edit, open_game):
    assert "Name a winner" in send(edit(open_game), {"played_at_day": "2024-06-01"}).text


@pytest.mark.parametrize(
    ("answer", "outcome"), [({"outcome": "side2"}, "side2"), ({"despite_scores": "on"}, "side1")]
)
def test_turning_the_scores_round_asks_about_the_result(organise, edit, answer, outcome):
    taken = [seat("Ada", side=1, score=431), seat("Bo", side=2, score=388)]
    game = submit_game(organise("word"), GameDraft(day(1), taken, "side1"), by=None)

    asked = send(edit(game), {"seat1-score": 388, "seat2-score": 431})
    assert "The new scores suggest another result" in asked.text
    assert stored(game).seats[0].score == 431

    send(asked, answer)
    assert (stored(game).outcome, stored(game).seats[0].score) == (outcome, 388)
    assert "What changed" in send(edit(game), {"seat1-score": 380}).text
