import io
from datetime import date

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from desk.erasing import erase_player
from desk.games import submit_games
from desk.honours import places
from desk.merging import merge_players
from desk.tasks import sweep_honours
from ladder.actions.corrections import correct_game, void_game
from ladder.actions.undoing import undo
from ladder.models import Change
from players.models import Club, Player
from tests.builders import day, duel, find_or_create_name, make_ladder, play, player, seat
from tests.laureate.web.pages.reading import text_at
from tests.tournaments.builders import finish_round, make_tournament
from tournaments.actions import delete_tournament, edit_tournament
from tournaments.brackets.actions import draw_bracket
from tournaments.leagues.actions import pair_divisions
from tournaments.leagues.dealing import deal, divisions_of
from tournaments.leagues.stages import draw_knockout
from tournaments.models import Tournament
from tournaments.night.actions import start_night
from tournaments.round_actions import pair_round
from tournaments.teams.actions import enter_team


@pytest.fixture(params=["read from the record", "stored"])
def roll(request, public):
    """The roll is the same before the worker has stored a change, and after."""
    sweep_honours()

    def roll(slug="duel"):
        if request.param == "stored":
            sweep_honours()
        lines = public.everything(f"ladders/{slug}/honours/", limit=2)
        sweep_honours()
        return [(line["name"], line["place"], line["player"]["name"]) for line in lines]

    return roll


def hold(ladder, name="Open", names=("Ann", "Bo", "Cy", "Di"), **details):
    """Everyone meets, and the players finish in the order given."""
    tournament = make_tournament(ladder, name, **details)
    drafts = [
        duel(one, other, tournament_id=tournament.pk)
        for index, one in enumerate(names)
        for other in names[index + 1 :]
    ]
    return tournament, submit_games(ladder, drafts, by=None)


def podium(*names, of="Open"):
    return [(of, place, name) for place, name in enumerate(names, 1)]


def test_profiles_show_honours_and_every_other_place(ladder, client, public):
    hold(ladder, entrants=["Ann", "Absent"])
    assert "All honours 1st × 1 1st Open" in text_at(client, "/players/ann/")
    assert "Honours" not in text_at(client, "/players/di/")
    assert "4th · 3 games" in text_at(client, "/players/di/")
    assert "4th Open" in text_at(client, "/players/di/honours/")
    [line] = public.get("players/di/honours/")["results"]
    assert (line["slug"], line["place"], line["is_honour"]) == ("open", 4, False)
    assert "No places yet" in text_at(client, "/players/absent/honours/")


def test_a_correction_a_void_and_their_undo_put_the_right_names_on_the_roll(ladder, roll):
    tournament, games = hold(ladder)
    assert roll() == podium("Ann", "Bo", "Cy")
    change = correct_game(games[0], duel("Bo", "Ann", tournament_id=tournament.pk), by=None)
    assert roll() == podium("Bo", "Ann", "Cy")
    undo(change, by=None)
    assert roll() == podium("Ann", "Bo", "Cy")
    void_game(games[-1], by=None)
    assert roll() == [*podium("Ann", "Bo", "Cy"), ("Open", 3, "Di")]


def test_a_game_that_moves_between_tournaments_changes_both(ladder, roll):
    _, [game] = hold(ladder, names=["Ann", "Bo"])
    plate = make_tournament(ladder, "Plate")
    assert roll() == podium("Ann", "Bo")
    correct_game(game, duel("Ann", "Bo", tournament_id=plate.pk), by=None)
    assert roll() == podium("Ann", "Bo", of="Plate")


def test_honours_follow_a_merge_its_undo_and_an_erasure(ladder, roll):
    hold(ladder, names=["Ann", "Bo"])
    assert roll() == podium("Ann", "Bo")
    merge = merge_players(player("Ann"), find_or_create_name("Anna").player, by=None)
    assert roll() == podium("Anna", "Bo")
    undo(merge, by=None)
    assert roll() == podium("Ann", "Bo")
    erase_player(ann := player("Ann"), by=None)
    assert roll() == podium(f"Former player {ann.pk}", "Bo")


def test_an_import_gives_honours_and_its_undo_leaves_nothing(ladder, roll, tmp_path):
    file = tmp_path / "results.csv"
    file.write_text("date,tournament,player1,player2,result\n2024-01-01,Open,Ann,Bo,1-0\n")
    call_command("import_results", file, ladder="duel", stdout=io.StringIO())
    assert roll() == podium("Ann", "Bo")
    undo(Change.objects.get(action="import.published"), by=None)
    assert roll() == []
    assert (Player.objects.count(), Tournament.objects.count()) == (0, 0)


def test_a_tournament_without_rounds_is_won_at_the_clubs_midnight(ladder, roll, time_machine):
    Club.objects.create(time_zone="Asia/Tokyo")
    time_machine.move_to(day(0).replace(hour=14, minute=59))
    tournament, _ = hold(ladder, names=["Ann", "Bo"])
    assert roll() == []
    time_machine.move_to(day(0).replace(hour=15, minute=1))
    assert roll() == podium("Ann", "Bo")
    edit_tournament(tournament, ends_on=date(2024, 1, 5), by=None)
    assert roll() == []


def test_a_knockout_is_won_by_its_final_and_both_beaten_semi_finalists_are_third(ladder, roll):
    cup = make_tournament(ladder, "Cup", ["Ann", "Bo", "Cy", "Di"], format="knockout")
    draw_bracket(cup, by=None)
    finish_round(cup, 1)
    assert roll() == []
    [final] = finish_round(cup, 2)
    winner, loser = map(str, final.by_side)
    assert roll()[:2] == podium(winner, loser, of="Cup")
    assert [place for _name, place, _player in roll()] == [1, 2, 3, 3]


def test_every_member_of_a_fixed_team_has_its_honour(roll):
    ladder = make_ladder("teams")
    cup = make_tournament(ladder, "Cup", format="round_robin", team_size=2)
    for names in (["Ann", "Bo"], ["Cy", "Di"]):
        enter_team(cup, [find_or_create_name(name).player for name in names], by=None)
    pair_round(cup, 1, by=None)
    game = duel("Cy", "Ann", tournament_id=cup.pk, round=1)
    game.seats += [seat("Di", side=1), seat("Bo", side=2)]
    submit_games(ladder, [game], by=None)
    assert roll("teams") == [
        ("Cup", 1, "Cy"),
        ("Cup", 1, "Di"),
        ("Cup", 2, "Ann"),
        ("Cup", 2, "Bo"),
    ]


def divided(ladder, kind):
    event = make_tournament(ladder, "Open", ["Ann", "Bo", "Cy", "Di"], format="round_robin")
    pairs = [[player("Ann"), player("Bo")], [player("Cy"), player("Di")]]
    deal(event, pairs, kind=kind, by=None)
    pair_divisions(event, by=None)
    for part, (winner, loser) in zip(divisions_of(event), pairs, strict=True):
        play(ladder, winner.name, loser.name, tournament_id=part.pk, round=1)
    return event


def test_each_division_has_its_own_winner(ladder, roll):
    divided(ladder, "divisions")
    assert sorted(roll()) == [
        *podium("Ann", "Bo", of="Open, Division 1"),
        *podium("Cy", "Di", of="Open, Division 2"),
    ]


def test_groups_give_places_and_only_their_knockout_a_title(ladder, roll, public):
    event = divided(ladder, "groups")
    assert roll() == []
    knockout = draw_knockout(event, 1, by=None)
    play(ladder, "Cy", "Ann", tournament_id=knockout.pk, round=1)
    assert roll() == podium("Cy", "Ann", of=knockout.name)
    lines = public.get("players/ann/honours/")["results"]
    assert [(line["place"], line["is_honour"]) for line in lines] == [(2, True), (1, False)]


def test_a_table_gives_no_title_while_a_knockout_follows_it(ladder, roll):
    event, _ = hold(ladder)
    assert roll() == podium("Ann", "Bo", "Cy")
    knockout = draw_knockout(event, 2, by=None)
    assert roll() == []
    delete_tournament(knockout, by=None)
    assert roll() == podium("Ann", "Bo", "Cy")


def test_a_club_night_gives_no_place(ladder, public, time_machine):
    time_machine.move_to(day(0))
    play(ladder, "Ann", "Bo", tournament_id=start_night(ladder, by=None).pk)
    time_machine.move_to(day(3))
    assert public.get("players/ann/honours/")["results"] == []


def test_undoing_an_import_takes_its_games_out_of_an_earlier_tournament(ladder, roll, tmp_path):
    hold(ladder, names=["Ann", "Bo"])
    file = tmp_path / "results.csv"
    file.write_text("date,tournament,player1,player2,result\n" + "2024-01-01,Open,Bo,Ann,1-0\n" * 2)
    call_command("import_results", file, ladder="duel", stdout=io.StringIO())
    assert roll() == podium("Bo", "Ann")
    undo(Change.objects.get(action="import.published"), by=None)
    assert roll() == podium("Ann", "Bo")


def test_the_roll_can_be_downloaded(ladder, client):
    hold(ladder, "=Open", ["Ann", "Bo"])
    assert b"".join(client.get("/ladders/duel/honours.csv")).decode("utf-8-sig").split() == [
        "kind,name,last_day,place,player",
        "tournament,'=Open,2024-01-01,1,Ann",
        "tournament,'=Open,2024-01-01,2,Bo",
    ]


def test_pages_turn_through_stored_and_changed_tournaments_in_order(ladder, public):
    cups = [
        hold(ladder, f"Cup {n}", ["Ann", "Bo"], starts_on=date(2024, 1, n)) for n in range(1, 7)
    ]
    sweep_honours()
    for tournament, [game] in cups[1::3]:
        correct_game(game, duel("Bo", "Ann", tournament_id=tournament.pk), by=None)
    before = public.everything("ladders/duel/honours/", limit=1)
    sweep_honours()
    assert before == public.get("ladders/duel/honours/")["results"]
    assert [line["player"]["name"] for line in before[::2]] == ["Ann", "Bo", "Ann"] * 2


def test_what_is_too_much_for_a_reader_is_pending_until_it_is_stored(ladder, public, monkeypatch):
    monkeypatch.setattr(places, "MOST_GAMES", 5)
    hold(ladder)
    assert public.get("players/ann/honours/") == {"next": None, "pending": True, "results": []}
    sweep_honours()
    reply = public.get("players/ann/honours/")
    assert (reply["pending"], len(reply["results"])) == (False, 1)


def test_pages_ask_no_more_of_the_database_for_more_tournaments(ladder, client):
    def queries():
        sweep_honours()
        play(ladder, "Cy", "Di")
        for _warm in range(2):
            with CaptureQueriesContext(connection) as asked:
                client.get("/players/ann/")
                client.get("/ladders/duel/honours/")
        return len(asked)

    hold(ladder, names=["Ann", "Bo"])
    hold(ladder, "Plate", ["Ann", "Bo"])
    few = queries()
    for number in range(5):
        hold(ladder, f"Cup {number}", ["Ann", "Bo"])
    assert queries() == few
