from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings, strategies as st

from ladder.models import Game, Ladder
from ladder.presets import PRESETS
from ladder.replay import scheduling
from laureate.web.results.views import FORMS
from players.enrolment import create_player
from players.models import Club, Player
from tests.builders import add_name, assert_fresh, day, play, player, ratings, work
from tests.laureate.web.results.sending import ODD, form_of, seats, send
from tournaments.editions import add_tournament

ADA_BEATS_BO = seats("+ Ada", "+ Bo") | {"outcome": "side1"}


@pytest.fixture
def entry(client, organise):
    return lambda preset="duel": client.get(f"/ladders/{organise(preset).slug}/enter/")


def test_every_kind_has_a_form():
    assert {preset.kind.key for preset in PRESETS.values()} == set(FORMS)


def test_saving_shows_the_rating_changes_above_an_empty_form(entry):
    page = send(entry("word"), seats("+ Ada", "+ Bo", score=[388, 431], brilliancy=["", 71.5]))
    assert "Bo beat Ada, 431–388" in page.text
    assert "+162" in page.text
    assert "−162" in page.text
    assert form_of(page)[1]["seat1-player"] == ""
    assert [seat.brilliancy for seat in Game.objects.get().seats.all()] == [None, 71.5]


def test_a_gammon_by_the_first_player_is_rated_as_published(entry):
    send(entry("backgammon"), ADA_BEATS_BO | {"gammon": "on", "first": 1})
    assert ratings(Ladder.objects.get())["Ada"] == pytest.approx(1844.9456, abs=1e-4)


def test_a_form_that_is_sent_twice_stores_one_game(entry):
    page = entry()
    first, second = send(page, ADA_BEATS_BO), send(page, ADA_BEATS_BO)
    assert first.redirect_chain == second.redirect_chain != []
    assert Game.objects.count() == 1


def test_a_likely_duplicate_asks_first(entry):
    asked = send(send(entry(), ADA_BEATS_BO), ADA_BEATS_BO)
    assert "already entered" in asked.text
    assert Game.objects.count() == 1
    send(asked, {"is_another": "on"})
    assert Game.objects.count() == 2


def test_an_error_keeps_all_that_was_typed_and_makes_no_player(entry):
    add_name(create_player("Ada"), "Countess", "alias")
    typed = seats("Ada", "Countess", "+ Cy", "+ Di") | {"score1": "10", "score2": "7", "k": "1.5"}
    typed |= {"played_at_day": "2024-03-01", "played_at_time": "19:30", "outcome": "side1"}
    page = send(entry("teams"), typed)
    assert "are the same player" in page.context["form"].rows[1].errors["player"][0]
    assert typed.items() <= form_of(page)[1].items()
    assert Player.objects.count() == 1


def test_an_unknown_name_is_not_made_a_player_unasked(entry):
    create_player("Quinn")
    page = send(entry(), seats("Qiunn", "+ Bo") | {"outcome": "draw"})
    assert "Did you mean “Quinn”?" in page.text
    assert not Game.objects.exists()


def test_a_result_needs_an_outcome_or_both_scores(entry):
    assert "or the scores of both sides" in send(entry(), seats("+ Ada", "+ Bo", score=[3])).text


def test_a_date_alone_is_the_start_of_that_day_in_the_club_and_stays_for_the_next_game(entry):
    Club.objects.create(time_zone="Asia/Tokyo")
    page = send(entry(), ADA_BEATS_BO | {"played_at_day": "2024-03-02"})
    assert Game.objects.get().played_at == datetime(2024, 3, 1, 15, tzinfo=UTC)
    assert form_of(page)[1]["played_at_day"] == "2024-03-02"


def test_a_tournaments_link_fills_in_its_round_and_last_day_for_game_after_game(client, organise):
    tournament = add_tournament(organise(), "Open", date(2024, 3, 1), date(2024, 3, 2), k=1.5)
    page = send(client.get("/ladders/duel/enter/?tournament=open&round=3"), ADA_BEATS_BO)
    send(page, seats("+ Cy", "+ Di") | {"outcome": "draw"})
    stored = Game.objects.values_list("tournament", "round", "played_at__date")
    assert list(stored) == [(tournament.pk, 3, date(2024, 3, 2))] * 2


def test_another_ladders_tournament_is_refused(entry, organise):
    add_tournament(organise("word"), "Open", date(2024, 3, 1), date(2024, 3, 2))
    assert send(entry(), ADA_BEATS_BO | {"tournament": "open"}).context["form"].errors["tournament"]


def test_a_late_entry_in_a_long_history_is_pending_until_the_worker_is_done(entry, monkeypatch):
    page = entry()
    play(Ladder.objects.get(), "Ada", "Bo", at=day(5))
    monkeypatch.setattr(scheduling, "MOST_SEATS_IN_A_REQUEST", 2)
    page = send(page, ADA_BEATS_BO | {"played_at_day": "2023-01-01"})
    assert "being worked out again" in page.text
    work()
    assert "+162" in page.client.get(page.redirect_chain[0][0]).text


def test_more_rows_keep_what_was_typed_and_check_nothing(entry):
    typed = seats("Nobody", "+ Bo") | {"score1": "3", "played_at_day": "2024-03-02"}
    page = send(entry("teams"), typed | {"more": ""})
    assert typed.items() <= form_of(page)[1].items()
    assert "errorlist" not in page.text
    send(page, {"seat1-player": "+ Ada", "seat7-player": "+ Cy", "score2": "1"})
    assert Game.objects.get().headline == "Ada & Cy beat Bo, 3–1"


def test_a_mafia_table_keeps_its_players_but_not_their_roles(entry):
    typed = seats("+ Ada", "", "+ Bo", "+ Cy", role=["boss", "citizen", "doctor", "maniac"])
    values = form_of(send(entry("mafia"), typed | {"outcome": "town"}))[1]
    assert seats("Ada", "Bo", "Cy", role=["citizen"] * 3).items() <= values.items()
    assert "outcome" not in values


def test_a_refusal_is_shown_on_its_own_row_after_an_empty_one(entry):
    typed = seats("+ Ada", "", "+ Bo", role=["boss"]) | {"seat3-killed_by_maniac": "on"}
    rows = send(entry("mafia"), typed | {"outcome": "town"}).context["form"].rows
    assert "has no maniac" in rows[2].errors["killed_by_maniac"][0]


def test_a_role_without_a_player_is_not_dropped_unseen(entry):
    typed = seats("+ Ada", "+ Bo", role=["boss", "citizen", "mafioso"]) | {"outcome": "town"}
    assert "Name the player" in send(entry("mafia"), typed).text


def test_a_new_race_is_a_character_and_races_without_a_fate_are_eliminated(entry):
    typed = seats("+ Ada", "+ Bo", race=["Zerg"], fate=["winner"], population=[900])
    send(entry("galaxy"), typed)
    stored = [(str(seat), seat.fate) for seat in Game.objects.get().seats.all()]
    assert stored == [("Zerg", "winner"), ("Bo", "eliminated")]
    assert player("Zerg") == player("Ada")


def test_a_race_cannot_take_another_players_name(entry):
    create_player("Cy")
    assert "is already a name of" in send(entry("galaxy"), seats("+ A", "+ B", race=["cy"])).text


def test_a_game_of_two_hundred_races_fits_in_the_form(entry):
    page = entry("galaxy")
    page = send(page, {"row_count": 200, "more": ""})
    send(page, seats(*(f"+ Player {number}" for number in range(200))))
    assert Game.objects.get().seats.count() == 200


def test_an_archived_ladder_takes_no_game(entry):
    page = entry()
    Ladder.objects.update(is_archived=True)
    assert "takes no new games" in send(page, ADA_BEATS_BO).context["form"].errors["__all__"][0]


@pytest.mark.parametrize(
    ("preset", "sound"),
    [
        ("word", ADA_BEATS_BO),
        ("teams", ADA_BEATS_BO),
        ("mafia", seats("+ Ada", "+ Bo", role=["boss"]) | {"outcome": "town"}),
        ("galaxy", seats("+ Ada", "+ Bo", fate=["winner"], population=[5])),
    ],
)
def test_no_input_breaks_the_page(entry, preset, sound):
    Club.objects.create(time_zone="Pacific/Kiritimati")
    page = entry(preset)
    names = [name for name in form_of(page)[1] if not name.startswith("seat") or "1-" in name]

    @settings(max_examples=60)
    @given(st.dictionaries(st.sampled_from(names), st.sampled_from(ODD), min_size=1, max_size=2))
    def check(odd):
        assert send(page, sound | {"is_another": "on"} | odd).status_code == 200

    check()
    for text in ODD:
        query = dict.fromkeys(("saved", "dated", "tournament", "round"), text)
        assert page.client.get(page.request["PATH_INFO"], query).status_code == 200
    assert_fresh()
