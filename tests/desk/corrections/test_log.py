from dataclasses import replace
from itertools import pairwise

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from desk.games import submit_game, submit_games
from ladder.actions.corrections import correct_game, restore_game, void_game
from ladder.actions.ladders import appoint_organiser, rename_ladder
from ladder.actions.naming import seat_for
from ladder.actions.players import rename_player
from ladder.actions.settings import change_settings
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.actions.undoing import undo
from ladder.events.log import PAGE_SIZE
from ladder.kinds.drafts import GameDraft
from ladder.kinds.roles import USUAL_NAMES as ROLES
from ladder.models import Change, Ladder, StartingRating
from ladder.replay import scheduling
from players.enrolment import create_player
from tests.builders import (
    assert_fresh,
    day,
    duel,
    mafia_game,
    make_account,
    make_ladder,
    play,
    player,
    seat,
    work,
)
from tests.laureate.web.results.sending import send
from tournaments.actions import create_tournament, edit_tournament, enter

pytestmark = pytest.mark.usefixtures("organiser")


def titles(client, **filters):
    return [entry.title for entry in client.get("/changes/", filters).context["entries"]]


def test_a_correction_says_who_what_why_and_who_moved(client, ladder, organiser):
    game = ladder.games.earliest("pk")
    draft = replace(game.as_draft(), outcome="side2", k=2)
    change = correct_game(game, draft, by=organiser, reason="Sheet <misread>")
    response = client.get(change.get_absolute_url())
    assert response.context["differences"] == [
        ("Result", "Ann beat Bob", "Bob beat Ann"),
        ("K", "—", "2"),
    ]
    assert {str(move.player) for move in response.context["moves"][0].largest} >= {"Bob", "Di"}
    assert "olga" in response.text
    assert "Sheet &lt;misread&gt;" in response.text


def test_a_pending_change_refreshes_itself_until_it_knows_who_moved(client, ladder, monkeypatch):
    monkeypatch.setattr(scheduling, "MOST_SEATS_IN_A_REQUEST", 2)
    address = void_game(ladder.games.earliest("pk"), by=None).get_absolute_url()
    assert client.get(address).has_header("Refresh")
    work()
    response = client.get(address)
    assert not response.has_header("Refresh")
    assert "4 ratings moved" in response.text


def test_settings_and_starting_ratings_read_as_their_forms_do(client, ladder):
    tiers = change_settings(ladder, {"tiers": "Low:0,High:1600", "decimals": 1}, by=None)
    assert set(client.get(tiers.get_absolute_url()).context["differences"]) == {
        ("Decimals shown", "0", "1"),
        ("Tiers", "—", "Low 0, High 1600"),
    }
    start = StartingRating(player=player("Ann"), rating=1800, deviation=60, games=12)
    starts = set_starting_ratings(ladder, [start], by=None)
    assert client.get(starts.get_absolute_url()).context["differences"] == [
        ("Ann", "none", "1800.0 ±60, 12 earlier games")
    ]


def test_an_entry_that_is_older_than_a_field_or_a_setting_is_shown_and_undone(client, ladder):
    game = ladder.games.earliest("pk")
    change = correct_game(game, replace(game.as_draft(), outcome="draw"), by=None)
    for state in (change.details["before"], change.details["after"]):
        del state["gammon"], state["seats"][0]["brilliancy"]
    del change.details["version"]
    change.details["withdrawn_field"] = 1
    change.save()
    older = {name: value for name, value in ladder.settings.items() if name != "tau"}
    Ladder.objects.update(settings=older)

    assert [row.label for row in client.get(change.get_absolute_url()).context["differences"]] == [
        "Result"
    ]
    assert "Volatility constraint" in client.get(f"/ladders/{ladder.slug}/rules/").text
    client.post(change.get_absolute_url())
    assert ladder.games.get(pk=game.pk).outcome == game.outcome
    assert_fresh()


def test_a_change_that_has_no_undo_says_so(client, ladder):
    created = Change.objects.get(action="ladder.created")
    assert "cannot be undone" in client.post(created.get_absolute_url()).text


def test_the_log_filters_by_ladder_game_and_player(client, ladder, organiser):
    other = make_ladder(slug="other")
    organiser.ladders.add(other)
    elsewhere, first = play(other, "Ann", "Ed"), ladder.games.earliest("pk")
    rename_player(player("Ann"), "Anna", by=None)
    renamed, entered = "Renamed Ann to Anna", f"Entered game {elsewhere.pk}"
    assert titles(client, ladder="other") == [renamed, entered, "Created the ladder"]
    assert titles(client, game=elsewhere.pk) == [entered]
    assert titles(client, player="anna") == [renamed, entered, f"Entered game {first.pk}"]
    assert titles(client, player="Ann", ladder="other") == [renamed, entered]


@pytest.mark.parametrize("field", ["ladder", "game", "player", "kind", "before"])
@pytest.mark.parametrize("value", ["\0", "9" * 30, "-1"])
def test_a_filter_that_makes_no_sense_is_an_error_on_the_form(client, field, value):
    assert list(client.get("/changes/", {field: value}).context["form"].errors) == [field]


@pytest.mark.parametrize("filters", [{}, {"ladder": "duel"}, {"player": "Ann"}])
def test_pages_leave_nothing_out_and_take_as_many_queries_at_any_depth(client, ladder, filters):
    submit_games(ladder, [duel("Ann", "Bob", at=day(9))] * (2 * PAGE_SIZE + 5), by=None)
    seen, queries, page = [], [], {}
    while page is not None:
        with CaptureQueriesContext(connection) as captured:
            context = client.get("/changes/", filters | page).context
        queries.append(len(captured))
        seen += [entry.change.pk for entry in context["entries"]]
        page = context["older"] and {"before": context["older"]}
    expected = Change.objects.order_by("-pk")
    expected = (
        expected.filter(game__seats__player=player("Ann")) if "player" in filters else expected
    )
    assert seen == [change.pk for change in expected]
    assert len(queries) == 3
    assert len(set(queries)) == 1
    assert queries[0] < 25


def test_organisers_see_only_their_own_ladders_and_the_players_they_may_change(client):
    other = make_ladder(slug="other")
    foreign = play(other, "Ed", "Flo").changes.get()
    newcomer = rename_player(create_player("Gus"), "Gustav", by=None)
    assert titles(client)[0] == "Renamed Gus to Gustav"
    assert titles(client, game=foreign.game_id) == titles(client, player="Ed") == []
    assert client.get(foreign.get_absolute_url()).status_code == 404
    play(other, "Gustav", "Flo")
    assert client.get(newcomer.get_absolute_url()).status_code == 404


def test_the_log_is_for_organisers(client):
    client.force_login(make_account("pat", plays_as="Ann"))
    assert client.get("/changes/").status_code == 403
    assert client.get(Change.objects.latest("pk").get_absolute_url()).status_code == 403
    client.logout()
    assert client.get("/changes/").url.startswith("/accounts/login/")


def test_changes_to_ladders_tournaments_and_organisers_read_well(client, ladder, organiser):
    rename_ladder(ladder, title="Chess", language="", board="", by=None)
    renamed = Change.objects.latest("pk")
    cup = create_tournament(ladder, "Cup", day(0).date(), by=None)
    edit_tournament(cup, format="round_robin", by=None)
    edited = Change.objects.latest("pk")
    enter(cup, [player("Ann"), player("Bob")], by=None)
    appoint_organiser(ladder, make_account("omar"), by=None)
    assert titles(client)[:5] == [
        "Made omar an organiser",
        "Entered Ann, Bob in Cup",
        "Edited Cup",
        "Created the tournament Cup",
        "Renamed the ladder",
    ]
    for change, row in {
        renamed: ("Game", "Duel", "Chess"),
        edited: ("Pairing", "Results only", "Round robin"),
    }.items():
        assert client.get(change.get_absolute_url()).context["differences"] == [row]


def test_moves_that_several_changes_share_are_said_to_be_shared(client, ladder, monkeypatch):
    monkeypatch.setattr(scheduling, "MOST_SEATS_IN_A_REQUEST", 1)
    changes = [void_game(game, by=None) for game in ladder.games.order_by("pk")[:2]]
    work()
    alone = restore_game(changes[0].game, by=None)
    work()
    for change in [*changes, alone]:
        assert ("include theirs" in client.get(change.get_absolute_url()).text) == (change != alone)


def differences(client, change):
    return client.get(change.get_absolute_url()).context["differences"]


def test_a_race_that_goes_to_another_player_names_both(client, organiser):
    organiser.ladders.add(galaxy := make_ladder("galaxy"))
    races = [seat_for("Ann", "Zerg", fate="winner", population=9), seat("Bob", fate="eliminated")]
    game = submit_game(galaxy, GameDraft(day(0), races), by=None)
    send(client.get(f"/games/{game.pk}/edit/"), {"seat1-player": "Cy", "seat1-population": 8})
    assert differences(client, game.changes.latest("pk")) == [
        ("Players", "Zerg (Ann), Bob", "Zerg (Cy), Bob"),
        ("Zerg (Cy): population", "9", "8"),
    ]


@pytest.mark.parametrize(("old", "new"), list(pairwise(ROLES)))
def test_a_corrected_role_is_shown(client, organiser, old, new):
    organiser.ladders.add(mafia := make_ladder("mafia"))
    table = {"Ann": old, "Bob": "citizen", "Cy": "mafioso"}
    game = submit_game(mafia, mafia_game(table), by=None)
    send(client.get(f"/games/{game.pk}/edit/"), {"seat1-role": new})
    assert differences(client, game.changes.latest("pk")) == [("Ann: role", ROLES[old], ROLES[new])]


def test_two_editions_of_a_tournament_are_told_apart(client, ladder):
    old, new = (create_tournament(ladder, "Cup", day(n).date(), by=None) for n in (-300, 0))
    game = play(ladder, "Ann", "Bob", tournament_id=old.pk)
    change = correct_game(game, replace(game.as_draft(), tournament_id=new.pk), by=None)
    assert differences(client, change) == [("Tournament", "Cup (7 Mar 2023)", "Cup (1 Jan 2024)")]


def test_a_starting_rating_is_logged_unrounded(client, ladder):
    for rating in (1600, 1600.25):
        start = StartingRating(player=player("Ann"), rating=rating)
        change = set_starting_ratings(ladder, [start], by=None)
    assert differences(client, change) == [("Ann", "1600", "1600.25")]


def test_an_undo_is_headed_as_one(client, ladder):
    game = ladder.games.earliest("pk")
    change = correct_game(game, replace(game.as_draft(), outcome="draw"), by=None)
    page = client.post(change.get_absolute_url(), follow=True)
    assert titles(client)[:2] == [f"Undid a change to game {game.pk}", f"Corrected game {game.pk}"]
    assert f'This undoes <a href="{change.get_absolute_url()}">' in page.text
    assert "A change to this game was undone" in client.get(game.get_absolute_url()).text


def test_the_log_filters_by_kind_of_change(client, ladder):
    game = ladder.games.earliest("pk")
    undo(void_game(game, by=None), by=None)
    rename_player(player("Di"), "Diana", by=None)
    submit_games(ladder, [duel("Ann", "Bob", at=day(9))] * (PAGE_SIZE + 1), by=None)
    voids = [f"Restored game {game.pk}", f"Voided game {game.pk}"]
    for others in ({}, {"ladder": "duel"}, {"player": "Ann"}, {"game": game.pk}):
        assert titles(client, kind="voids", **others) == voids
    assert titles(client, kind="voids", player="Cy") == []
    assert titles(client, kind="undos") == voids[:1]
    assert titles(client, kind="players") == ["Renamed Di to Diana"]
    older = client.get("/changes/?kind=results").context["older"]
    assert len(titles(client, kind="results", before=older)) == 4


def test_moves_too_small_for_the_ladders_decimals_are_shown_with_more(client, organiser):
    organiser.ladders.add(mafia := make_ladder("mafia"))
    table = dict.fromkeys("ABCDEF", "citizen") | {"G": "mafioso", "H": "boss", "I": "maniac"}
    game = submit_game(mafia, mafia_game(table, killed="A", k=0.5), by=None)
    page = send(client.get(f"/games/{game.pk}/edit/"), {"seat1-role": "doctor"})
    moves = {str(move.player): move for move in page.context["moves"][0].largest}
    assert (moves["A"].before, moves["A"].after, moves["A"].change) == ("1506.0", "1506.3", "+0.3")
    assert all(move.before != move.after for move in moves.values())
