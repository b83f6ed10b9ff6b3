from datetime import date, timedelta
from itertools import chain

import pytest
from django.urls import reverse
from django.utils import timezone
from hypothesis import given, settings, strategies as st

from core.refusals import Conflict, Refusal
from desk.board_reports import match_on, report_board
from desk.merging import merge_players
from desk.reports import confirm, send_played_game
from ladder.actions.naming import SeatResolver
from ladder.actions.undoing import undo
from ladder.models import Game
from matchmaking.models import Match, Report
from players.models import Player
from tests.builders import (
    assert_fresh,
    duel,
    find_or_create_name,
    make_account,
    play,
    player,
    ratings,
)
from tests.tournaments.leagues import (
    divided,
    lineup,
    play_out,
    rated_event,
    shown,
    submit,
    undo_last,
)
from tournaments.actions import delete_tournament, edit_tournament, enter, withdraw
from tournaments.final_places import final_places
from tournaments.leagues.actions import change_event_k, pair_divisions
from tournaments.leagues.dealing import deal, divisions_of
from tournaments.leagues.promotion import moved, next_days, next_lineup
from tournaments.models import Tournament
from tournaments.placing import board_awaiting
from tournaments.round_actions import give_byes, set_boards
from tournaments.rounds import Schedule

DEAL, NEXT = "/tournaments/league/divisions/", "/tournaments/league/next/"


def place(name):
    return f"place{player(name).pk}"


def redeal(event, *divisions):
    return deal(event, [list(map(player, names)) for names in divisions], by=None)


def names(rows):
    return "".join(row["name"] for row in rows)


@pytest.fixture
def played(ladder):
    event = divided(ladder, "ABCD", "EFGH", "IJKL", movers=1)
    pair_divisions(event, by=None)
    play_out(event)
    return event


def test_the_page_deals_by_rating_and_takes_changes_by_hand(ladder, organiser):
    event = rated_event(ladder, "GFEDCBA")
    page = submit(organiser, f"{DEAL}?kind=divisions&count=2", **{place("D"): 2})
    assert "Division 2" in page.text
    assert lineup(event) == ["ABC", "DEFG"]
    assert [each.format for each in divisions_of(event)] == ["round_robin"] * 2


def test_groups_are_dealt_in_a_snake(ladder, api):
    rated_event(ladder, "HGFEDCBA")
    reply = api.call(200, "PUT", "tournaments/league/divisions/", {"kind": "groups", "count": 3})
    groups = {each["label"]: "".join(sorted(names(each["players"]))) for each in reply["results"]}
    assert groups == {"Group A": "AFG", "Group B": "BEH", "Group C": "CD"}
    assert api.get("tournaments/league-group-b/")["parent"] == "league"
    assert not Tournament.objects.giving_titles().exists()


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ({"count": 3}, "needs two entrants"),
        ({}, "either"),
        ({"divisions": [["A", "B"], ["C"]]}, "Division 2 needs at least two"),
        ({"divisions": [["A", "B"], ["C", "A"]]}, "A is in the list twice"),
        ({"count": 2, "format": "tables"}, "finishing places"),
    ],
)
def test_an_impossible_dealing_is_refused_whole(ladder, api, body, complaint):
    rated_event(ladder, "ABCD")
    assert complaint in str(api.call(400, "PUT", "tournaments/league/divisions/", body))
    assert Tournament.objects.get().format == "unpaired"


def test_a_result_finds_its_division_and_its_round(ladder, api, organiser):
    event = divided(ladder, "ABC", "DEF")
    api.post("tournaments/league/divisions/rounds/", status=200)
    game = api.record("D", "F", tournament="League")
    assert game["tournament"] == "league-division-2"
    assert game["round"] is not None

    seats = {"seat1-player": "A", "seat2-player": "B", "outcome": "side1"}
    page = submit(organiser, "/ladders/word/enter/?tournament=league", **seats)
    assert Game.objects.latest("pk").tournament.slug == "league-division-1"
    assert shown(page)["tournament"] == "league"

    assert api.record("C", "D", tournament="league")["tournament"] == "league"
    assert "Other games" in organiser.get(event.get_absolute_url()).text
    assert len(api.everything("games/", tournament="league")) == 3


def test_players_own_first_game_counts_in_a_division_without_pairings(ladder, client):

    divided(ladder, "AB", "CD", format="unpaired")
    for name in "AB":
        make_account(name, plays_as=name)
    for outcome in ("side1", "side2"):
        pair = Match(ladder=ladder, player1=player("A"), player2=player("B"), origin="table")
        report = Report(match=pair, side=1, played_at=timezone.now(), outcome=outcome)
        match = send_played_game(report, is_another=True)
        confirm(match, player("B"), match.report.pk, match.lookalikes_key)
    slugs = Game.objects.order_by("pk").values_list("tournament__slug", flat=True)
    assert list(slugs) == ["league-division-1", None]


def test_a_latecomer_waits_and_is_then_fitted_in(ladder, organiser):
    event = divided(ladder, "ABC", "DEF")
    pair_divisions(event, by=None)
    play(ladder, "D", "E", tournament_id=event.pk)
    page = organiser.post("/tournaments/league/run/", {"player": "+ Z"}, follow=True)
    assert "Waiting for a place: Z." in page.text

    submit(organiser, DEAL, **{place("Z"): 2, place("F"): 1})
    assert lineup(event) == ["ABCF", "DEZ"]
    play_out(event)
    assert [each.games.count() for each in divisions_of(event)] == [6, 3]
    assert Schedule(event).is_finished


def test_whoever_has_played_in_a_division_cannot_be_moved(played):
    with pytest.raises(Refusal, match="D has played in Division 1"):
        redeal(played, "ABC", "DEFGH", "IJKL")
    with pytest.raises(Refusal, match="cannot be deleted"):
        delete_tournament(played, by=None)
    assert lineup(played) == ["ABCD", "EFGH", "IJKL"]


def test_undoing_dealings_leads_back_to_the_undivided_tournament(ladder):
    event = rated_event(ladder, "ABCDEF", format="swiss", rounds=3)
    first = redeal(event, "ABC", "DEF")
    redeal(event, "AB", "CD", "EF")
    with pytest.raises(Conflict):
        undo(first, by=None)
    undo_last("tournament.dealt")
    assert lineup(event) == ["ABC", "DEF"]
    undo(first, by=None)
    only = Tournament.objects.get()
    assert (only.format, only.rounds, only.entries.count()) == ("swiss", 3, 6)
    undo_last("tournament.dealt")
    assert [(each.format, each.rounds) for each in divisions_of(event)] == [("swiss", 3)] * 2


def test_the_next_one_is_shown_first_with_leavers_and_newcomers(played, organiser):
    address = f"{NEXT}?movers=1&leavers={player('B').pk}&names=Z&create=on"
    assert "Division 2, place 1" in organiser.get(address).text
    assert not Player.objects.filter(name="Z").exists()

    submit(organiser, address, name="Spring")
    following = Tournament.objects.get(name="Spring")
    assert lineup(following) == ["ACDE", "FGHI", "JKLZ"]
    assert (following.previous, following.movers) == (played, 1)
    assert "started already" in organiser.get(NEXT, follow=True).text

    undo_last("tournament.next_started")
    assert Tournament.objects.count() == 4


def test_a_result_after_the_look_stops_the_next_one(played, organiser, api):
    seen = shown(organiser.get(NEXT))
    last = Game.objects.filter(seats__player=player("C")).get(seats__player=player("D"))
    api.patch(f"games/{last.pk}/", {"outcome": "side2"})
    assert "has changed since" in organiser.post(NEXT, seen).text
    assert not Tournament.objects.exclude(previous=None).exists()


def test_the_api_previews_and_starts_the_next_one(played, api):
    withdraw(played, player("L"), by=None)
    proposal = api.get("tournaments/league/next/", movers=2)
    assert list(map(names, proposal["divisions"])) == ["ABEF", "CDIJ", "GHK"]
    reply = api.post("tournaments/league/next/", {"newcomers": ["Z"], "create_players": True})
    assert lineup(Tournament.objects.get(slug=reply["slug"])) == ["ABCE", "DFGI", "HJKZ"]
    api.post("tournaments/league/next/", {"name": "Again"}, status=409)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.integers(2, 7), min_size=1, max_size=5), st.integers(0, 4), st.data())
def test_everyone_who_stays_gets_one_place_and_no_leaver_costs_anybody_theirs(sizes, movers, data):
    standings = [[100 * n + place for place in range(size)] for n, size in enumerate(sizes)]
    leavers = data.draw(st.sets(st.sampled_from(list(chain(*standings)))))
    full, after = moved(standings, movers), moved(standings, movers, leavers, [998, 999])
    assert list(map(len, full)) == sizes
    assert sorted(chain(*after)) == sorted({*chain(*standings), 998, 999} - leavers)
    assert min(map(len, after)) >= 2
    earned = {pk: n for n, ids in enumerate(full) for pk in ids}
    assert all(abs(n - pk // 100) <= 1 for pk, n in earned.items())
    assert all(n <= earned.get(pk, n) for n, ids in enumerate(after) for pk in ids)


def test_a_league_of_whole_months_is_followed_by_whole_months():
    event = Tournament(starts_on=date(2023, 11, 1), ends_on=date(2023, 12, 31))
    assert next_days(event) == (date(2024, 1, 1), date(2024, 2, 29))


def test_divisions_follow_their_event_s_name_and_k(played, api):
    before = ratings(played.ladder)
    api.patch("tournaments/league/", {"k": 2, "name": "Boxes"})
    played.refresh_from_db()
    assert {(each.label, each.k) for each in divisions_of(played)} == {
        (f"Division {n}", 2) for n in (1, 2, 3)
    }
    assert ratings(played.ladder) != before
    undo_last("event.k")
    assert ratings(played.ladder) == before
    assert_fresh()
    with pytest.raises(Refusal):
        edit_tournament(played, format="swiss", by=None)


def test_one_page_and_one_download_hold_every_division(played, client):
    page = client.get("/tournaments/league/").text
    assert (page.count('"Goes up"'), page.count('"Goes down"')) == (2, 2)
    assert "Division" not in client.get("/tournaments/").text
    download = client.get(reverse("export_tournament", args=["league", "csv"]))
    lines = b"".join(download).decode("utf-8-sig").splitlines()
    assert lines[0].startswith("division,place,player")
    assert lines[5].startswith("Division 2,1,E,3")


def test_a_merged_player_keeps_their_division(ladder):
    event = divided(ladder, "AB", "CD")
    enter(event, [find_or_create_name("Z").player], by=None)
    merge_players(player("C"), player("Z"), by=None)
    assert lineup(event) == ["AB", "DZ"]
    undo_last("player.merged")
    assert lineup(event) == ["AB", "CD"]


def test_saving_after_a_change_of_choices_shows_what_they_give_first(ladder, organiser):
    event = rated_event(ladder, "ABCDEF")
    page = submit(organiser, DEAL, kind="groups", count=3, format="swiss")
    assert "Nothing is saved yet" in page.text
    assert not event.parts.exists()

    organiser.post(DEAL, shown(page))
    assert lineup(event) == ["AF", "BE", "CD"]
    assert {(each.label[:5], each.format) for each in divisions_of(event)} == {("Group", "swiss")}


def test_a_ticked_leaver_is_never_ignored_and_the_typed_name_stays(played, organiser):
    page = submit(organiser, NEXT, leavers=player("B").pk, name="Spring")
    assert not Tournament.objects.filter(name="Spring").exists()
    organiser.post(NEXT, shown(page))
    assert lineup(Tournament.objects.get(name="Spring")) == ["ACDE", "FGHI", "JKL"]


def test_a_division_with_unplayed_games_gives_its_places_after_its_last_day(ladder):
    event = divided(ladder, "ABC", "DEF")
    pair_divisions(event, by=None)
    play(ladder, "B", "A", tournament_id=event.pk)
    assert final_places(divisions_of(event)[0]) == {}
    edit_tournament(event, starts_on=date(2024, 1, 1), ends_on=date(2024, 1, 31), by=None)
    assert final_places(divisions_of(event)[0])[player("B").pk] == 1


def test_whoever_leaves_the_event_can_be_brought_back_to_their_division(ladder, organiser):
    event = divided(ladder, "ABC", "DEF")
    pair_divisions(event, by=None)
    page = organiser.post("/tournaments/league/entries/e/", follow=True)
    assert "still have games to play in Division 2" in page.text
    assert "Bring back" in page.text
    assert lineup(event) == ["ABC", "DF"]
    organiser.post("/tournaments/league/entries/e/", {"back": ""})
    assert lineup(event) == ["ABC", "DEF"]


def test_entering_a_division_enters_its_event_but_never_a_second_division(ladder, api):
    event, entries = divided(ladder, "AB", "CD"), "tournaments/league-division-1/entries/"
    assert "C plays in Division 2" in str(api.post(entries, {"players": ["C"]}, status=409))
    enter(divisions_of(event)[0], [find_or_create_name("Z").player], by=None)
    assert lineup(event) == ["ABZ", "CD"]
    assert event.entries.filter(player=player("Z")).exists()


def test_an_event_prints_the_rounds_of_all_its_divisions(ladder, client):
    pair_divisions(divided(ladder, "ABCD", "EFG"), by=None)
    page = client.get("/tournaments/league/sheets/").text
    assert (page.count("Round 3"), page.count("League, Division 2")) == (2, 1)


def test_a_division_is_deleted_only_with_its_event(ladder, api):
    divided(ladder, "AB", "CD", "EF")
    api.call(400, "DELETE", "tournaments/league-division-2/")
    api.call(204, "DELETE", "tournaments/league/")
    assert not Tournament.objects.exists()


def test_the_latest_tournament_is_the_league_and_none_of_its_divisions(ladder, organiser):
    event = divided(ladder, "ABCD", "EFGH")
    page = organiser.get(reverse("desk_ladder", args=[ladder.slug]))
    assert list(page.context["tournaments"]) == [event]
    assert "Division" not in organiser.get(ladder.get_absolute_url()).text


def test_an_event_takes_no_bye_that_no_table_would_count(ladder):
    event = divided(ladder, "ABC", "DEF", format="swiss")
    with pytest.raises(Refusal, match="Pair each division"):
        give_byes(event, 1, [(player("A"), 1)], by=None)


def test_pairing_by_hand_enters_the_event_but_never_a_second_division(ladder):
    event = divided(ladder, "AB", "CD")
    top, newcomer = divisions_of(event)[0], find_or_create_name("Z").player
    with pytest.raises(Conflict, match="C plays in Division 2"):
        set_boards(top, 1, [(player("A"), player("C"))], by=None)
    set_boards(top, 1, [(player("A"), newcomer)], by=None)
    assert lineup(event) == ["ABZ", "CD"]
    assert event.entries.filter(player=newcomer).exists()


def test_a_division_keeps_its_own_k_in_the_next_one(ladder, api):
    event = divided(ladder, "AB", "CD")
    change_event_k(divisions_of(event)[0], 2, by=None)
    api.call(201, "POST", "tournaments/league/next/", {"name": "Spring"})
    assert [each.k for each in divisions_of(Tournament.objects.get(name="Spring"))] == [2, 1]


def test_whoever_was_erased_while_waiting_gets_no_place_in_the_next_one(ladder):
    event = divided(ladder, "AB", "CD")
    enter(event, [find_or_create_name("Z").player], by=None)
    Player.objects.filter(pk=player("Z").pk).update(is_erased=True)
    assert set(chain(*next_lineup(event, 0))) == {player(name).pk for name in "ABCD"}


def test_a_division_can_stop_trusting_reports_that_its_event_trusts(ladder):
    event = edit_tournament(divided(ladder, "AB", "CD"), trusts_reports=True, by=None)
    edit_tournament(divisions_of(event)[0], trusts_reports=False, by=None)
    pair_divisions(event, by=None)
    for division in divisions_of(event):
        board = division.boards.get()
        report_board(Report(match=match_on(board, board.first), side=1, outcome="side1"), by=None)
    assert [each.games.count() for each in divisions_of(event)] == [0, 1]


def test_a_game_after_a_division_has_ended_leaves_its_table_alone(ladder):
    event = divided(ladder, "AB", "CD")
    pair_divisions(event, by=None)
    game = duel("A", "B", at=timezone.now())
    SeatResolver(ladder, None).resolve(game.seats)
    assert board_awaiting(ladder, game).tournament.label == "Division 1"
    game.played_at += timedelta(days=2)
    assert board_awaiting(ladder, game) is None
