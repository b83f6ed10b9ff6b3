"""Setting up a tournament, its entrants and its pairings, through the pages."""

from datetime import date

import pytest

from desk.merging import merge_players
from ladder.actions.corrections import void_game
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.actions.undoing import undo
from ladder.models import Change, StartingRating
from players.models import Player
from tests.builders import assert_fresh, make_account, make_ladder, play, player, ratings
from tests.laureate.web.results.sending import form_of
from tests.tournaments.builders import boards, finish_round, formset, make_tournament, rows
from tournaments.actions import edit_tournament
from tournaments.models import Tournament
from tournaments.tables import Table

NEW = "/ladders/word/tournaments/new/"
DETAILS = {"name": "Winter Open", "starts_on": "2024-02-01", "format": "swiss", "k": "1.5"}


def press(client, path, **data):
    return client.post(f"/tournaments/open/{path}/", data or {"once": ""}, follow=True).text


def edit(client, path, **data):
    """Opens an editing page, and sends it with only this in it."""
    version = form_of(client.get(f"/tournaments/open/{path}/"))[1]["version"]
    return press(client, path, version=version, **data)


def pair(client, number, **data):
    return client.post(f"/tournaments/open/rounds/{number}/pair/", data, follow=True).text


def test_a_tournament_is_created_once_however_often_the_form_is_sent(organiser):
    for _click in range(2):
        response = organiser.post(NEW, DETAILS | {"once": "a"})
        assert response.url == "/tournaments/winter-open/run/"
    made = Tournament.objects.get()
    assert (made.k, made.format, made.ends_on) == (1.5, "swiss", date(2024, 2, 1))


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"ends_on": "2024-01-31"}, "cannot be before the first"),
        ({"starts_on": "0001-01-01"}, "The year must be from"),
        ({"ends_on": "9999-12-31"}, "The year must be from"),
        ({"k": "11"}, "less than or equal to 10"),
        ({"k": "nan"}, "Enter a number"),
        ({"rounds": "9" * 30}, "less than or equal to 1000"),
        ({"name": "Winter Open\x01"}, "control characters"),
    ],
)
def test_bad_details_are_explained_and_kept(organiser, fault, reason):
    page = organiser.post(NEW, DETAILS | fault).text
    assert reason in page
    assert 'value="Winter Open' in page
    assert not Tournament.objects.exists()


def test_renaming_keeps_the_address(organiser, swiss):
    edit(organiser, "edit", **DETAILS)
    assert "<h1>Winter Open" in organiser.get("/tournaments/open/").text


def test_a_new_k_is_previewed_before_it_moves_anyone(organiser, swiss):
    play(swiss.ladder, "Ann", "Bob", tournament_id=swiss.pk)
    preview = organiser.post("/tournaments/open/k/", {"k": "2"}).url
    assert "1824" in organiser.get(preview).text
    assert round(ratings(swiss.ladder)["Ann"]) == 1662
    organiser.post(preview, {"reason": ""})
    assert rows(swiss)["Ann"].shown_change == "+324"
    assert_fresh()
    assert "Nothing has changed" in press(organiser, "k", k="2")


def test_only_a_tournament_without_games_can_be_deleted(organiser, swiss, ladder):
    play(ladder, "Ann", "Bob", tournament_id=swiss.pk)
    assert "cannot be deleted" in press(organiser, "delete")
    make_tournament(ladder, "Spare", ["Ann"])
    organiser.post("/tournaments/spare/delete/")
    assert list(Tournament.objects.all()) == [swiss]


def test_a_pasted_list_shows_near_matches_before_it_makes_new_players(organiser, swiss):
    assert "Did you mean “Ann”?" in press(organiser, "run", names="Anne\n\nbob\nZed")
    assert Player.objects.count() == 5
    assert "2 players are entered" in press(organiser, "run", names="Anne\nbob\nZed", create="on")
    assert len(rows(swiss)) == 7


def test_the_first_round_is_seeded_by_rating(organiser, swiss):
    start = StartingRating(player=player("Eve"), rating=2000)
    set_starting_ratings(swiss.ladder, [start], by=None)
    pair(organiser, 1)
    assert boards(swiss, 1) == ["Eve – Bob", "Cy – Ann"]
    assert [str(bye) for bye in swiss.byes.all()] == ["Di, round 1"]


def test_a_round_is_paired_once_and_the_next_waits_for_its_results(organiser, swiss):
    pair(organiser, 1)
    assert "the next round is 2" in pair(organiser, 1)
    assert "Round 1 needs all of its results first" in pair(organiser, 2)
    assert swiss.boards.count() == 2


def test_a_swiss_takes_late_entries_and_withdrawals_and_stops_after_its_rounds(organiser, swiss):
    pair(organiser, 1)
    finish_round(swiss, 1)
    press(organiser, "run", player="+ Fay")
    press(organiser, "entries/ann")
    for number in (2, 3):
        pair(organiser, number)
        assert "Ann" not in str(boards(swiss, number))
        finish_round(swiss, number)
    assert (rows(swiss)["Ann"].points, rows(swiss)["Ann"].is_withdrawn) == (1, True)
    assert rows(swiss)["Fay"].played + rows(swiss)["Fay"].byes == 2
    assert max(row.byes for row in rows(swiss).values()) == 1
    assert "That was the last round" in pair(organiser, 4)
    press(organiser, "entries/ann", back="")
    assert not rows(swiss)["Ann"].is_withdrawn


def test_withdrawing_before_play_removes_the_entry_and_afterwards_warns(organiser, swiss):
    press(organiser, "entries/eve")
    assert "Eve" not in rows(swiss)
    pair(organiser, 1)
    assert "still paired in round 1" in press(organiser, "entries/ann")


def test_a_voided_games_board_is_offered_for_another_result(organiser, swiss):
    pair(organiser, 1)
    void_game(finish_round(swiss, 1)[0], by=None)
    page = organiser.get("/tournaments/open/rounds/1/enter/")
    assert [row["player1"].value() for row in page.context["rows"]] == ["Ann", None]


def test_only_an_unplayed_round_can_be_undone(organiser, swiss):
    pair(organiser, 1)
    finish_round(swiss, 1)
    pair(organiser, 2)
    assert "Round 1 has results" in press(organiser, "rounds/1/unpair")
    press(organiser, "rounds/2/unpair")
    assert {row.round for row in [*swiss.boards.all(), *swiss.byes.all()]} == {1}


def test_pairings_changed_by_hand_leave_played_boards_alone(organiser, swiss):
    pair(organiser, 1)
    play(swiss.ladder, "Ann", "Cy", tournament_id=swiss.pk, round=1)
    for wanted, reason in [
        ({"first": "Bob", "second": "Bob"}, "Bob is in round 1 twice"),
        ({"first": "+ Zed", "second": "Ann"}, "Ann already has a game in round 1"),
    ]:
        assert reason in edit(organiser, "rounds/1/pairings", **formset(wanted))
    assert Player.objects.count() == 5
    changed = formset({"first": "Eve", "second": "Bob"}, {}, {"second": "Di", "bye": "0.5"})
    edit(organiser, "rounds/1/pairings", **changed)
    assert boards(swiss, 1) == ["Ann – Cy", "Eve – Bob"]
    assert (rows(swiss)["Di"].points, rows(swiss)["Eve"].points) == (0.5, 0)


def test_a_rematch_and_players_left_out_by_hand_are_pointed_out(organiser, swiss):
    pair(organiser, 1)
    finish_round(swiss, 1)
    page = edit(organiser, "rounds/2/pairings", **formset({"first": "Cy", "second": "Ann"}))
    assert "have met before: Cy – Ann" in page
    assert "Not paired: Bob, Di, Eve." in page


def test_a_bye_given_ahead_keeps_its_player_out_of_the_pairing(organiser, swiss):
    edit(organiser, "rounds/1/pairings", **formset({"first": "Ann", "bye": "0.5"}))
    pair(organiser, 1)
    assert boards(swiss, 1) == ["Bob – Di", "Eve – Cy"]
    assert list(swiss.byes.values_list("player__name", "points")) == [("Ann", 0.5)]


def test_a_round_robin_can_be_paired_to_its_end_and_rests_score_nothing(organiser, swiss):
    edit_tournament(swiss, format="round_robin", rounds=None, by=None)
    pair(organiser, 1, to_end="")
    assert len({frozenset((p.first_id, p.second_id)) for p in swiss.boards.all()}) == 10
    assert sum(row.points for row in rows(swiss).values()) == 0
    for number in range(1, 6):
        finish_round(swiss, number)
    assert {(row.points, row.played, row.byes) for row in rows(swiss).values()} == {(2, 4, 1)}
    assert "Everyone has met" in pair(organiser, 6)


def test_other_systems_enter_a_round_with_their_own_form(client, db):
    make_tournament(make_ladder("mafia"), "Open")
    client.force_login(make_account("root", admin=True))
    response = client.get("/tournaments/open/rounds/2/enter/")
    assert response.url == "/ladders/mafia/enter/?tournament=open&round=2"
    assert client.get(response.url).context["form"]["round"].value() == 2
    assert "Swiss" not in client.get("/ladders/mafia/tournaments/new/").text
    assert "Choose how the tournament is paired" in pair(client, 1)


def test_a_player_signs_up_and_leaves_only_while_sign_up_is_open(client, swiss):
    account = make_account("zed", plays_as="Zed")
    client.force_login(account)
    assert "Sign-up is closed" in press(client, "sign-up")
    edit_tournament(swiss, signup_open=True, by=None)
    assert "Sign up as Zed" in client.get("/tournaments/open/").text
    press(client, "sign-up")
    assert "Zed" in rows(swiss)
    assert Change.objects.latest("pk").account == account
    press(client, "sign-up", leave="")
    assert "Zed" not in rows(swiss)
    press(client, "sign-up")
    edit_tournament(swiss, starts_on=date(2020, 1, 1), ends_on=date(2020, 1, 1), by=None)
    assert "Sign-up is closed" in press(client, "sign-up", leave="")
    assert "Zed" in rows(swiss)


def test_the_api_and_the_change_log_follow_a_round(organiser, swiss):
    pair(organiser, 1)
    play(swiss.ladder, "Cy", "Ann", tournament_id=swiss.pk, round=1)
    waiting = organiser.get("/api/v1/tournaments/open/boards/?unplayed=true").json()["results"]
    assert [board["first"]["name"] for board in waiting] == ["Di"]
    press(organiser, "entries/eve")
    log = organiser.get("/changes/").text
    assert "Paired round 1 of Open" in log
    assert "Withdrew Eve from Open" in log


def test_merging_two_entrants_and_undoing_it_carries_their_pairings_along(organiser, swiss):
    pair(organiser, 1)
    finish_round(swiss, 1)
    before = Table(swiss)[:]
    change = merge_players(player("Eve"), player("Cy"), by=None)
    assert (len(rows(swiss)), rows(swiss)["Cy"].points) == (4, 0)  # No bye beside a game.
    undo(change, by=None)
    assert Table(swiss)[:] == before


def test_a_paired_player_whose_only_game_is_voided_leaves_the_field(organiser, ladder):
    cup = make_tournament(ladder, "Open", format="round_robin")
    play(ladder, "Ann", "Bob", tournament_id=cup.pk, round=1)
    slip = play(ladder, "Cy", "Di", tournament_id=cup.pk, round=1)
    pair(organiser, 2)
    void_game(slip, by=None)
    assert set(rows(cup)) == {"Ann", "Bob"}
    for path in ("", "run/", "rounds/2/enter/", "rounds/2/pairings/", "rounds/2/sheet/"):
        assert organiser.get(f"/tournaments/open/{path}").status_code == 200
