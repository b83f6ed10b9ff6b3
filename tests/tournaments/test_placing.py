from django.utils import timezone

from ladder.models import Game
from tests.builders import assert_fresh, play
from tests.laureate.api.conftest import Api, game, key_for_every_ladder
from tests.laureate.web.results.sending import form_of, seats, send
from tests.tournaments.builders import finish_round, make_tournament
from tournaments.round_actions import pair_round
from tournaments.rounds import Schedule


def paired_ahead(ladder, entrants, **details):
    today = timezone.localdate()
    league = make_tournament(ladder, "League", entrants, today, format="round_robin", **details)
    pair_round(league, 1, by=None, to_end=True)
    return league


def test_a_game_without_a_round_settles_its_pairing(organiser, ladder):
    league = paired_ahead(ladder, ["Ann", "Bob", "Cy", "Di"])
    pairing = league.boards.filter(round=3).first()
    typed = seats(pairing.second.name, pairing.first.name) | {"outcome": "side1"}

    page = send(organiser.get("/ladders/word/enter/?tournament=league"), typed)

    assert Game.objects.get().round == 3
    assert pairing.pk not in Schedule(league).waiting_ids
    assert form_of(page)[1]["round"] == ""
    asked = send(page, typed)
    assert "already entered" in asked.text
    send(asked, {"is_another": "on"})
    assert Game.objects.latest("pk").round is None


def test_a_game_that_fits_two_pairings_settles_neither(client, ladder):
    league = paired_ahead(ladder, ["Anna", "Bob"], rounds=2)
    pair_round(league, 2, by=None)
    api = Api(client, key_for_every_ladder())

    assert api.record(tournament="league")["round"] is None
    assert api.record(tournament="league", round=1)["round"] == 1
    assert api.record(tournament="league")["round"] == 2


def test_a_batch_settles_a_pairing_once(client, ladder):
    paired_ahead(ladder, ["Anna", "Bob"])
    one = {"tournament": "league", "outcome": "draw", "seats": game()["seats"]}

    api = Api(client, key_for_every_ladder())
    stored = api.post("games/batch/", {"ladder": "word", "games": [one, one]})["results"]

    assert [each["round"] for each in stored] == [1, None]


def test_a_game_that_is_moved_into_a_tournament_settles_its_pairing(organiser, ladder):
    paired_ahead(ladder, ["Ann", "Bob"])
    played = play(ladder, "Ann", "Bob", at=timezone.now())
    send(organiser.get(f"/games/{played.pk}/edit/"), {"tournament": "league"})
    assert Game.objects.get().round == 1


def test_brilliancy_can_be_added_to_a_game_from_a_round(organiser, swiss):
    pair_round(swiss, 1, by=None)
    played = finish_round(swiss, 1)[0]

    send(organiser.get(f"/games/{played.pk}/edit/"), {"seat1-brilliancy": "71.5"})

    played = Game.objects.get(pk=played.pk)
    assert [seat.brilliancy for seat in played.seats.all()] == [71.5, None]
    assert (played.tournament_id, played.round) == (swiss.pk, 1)
    assert_fresh()
