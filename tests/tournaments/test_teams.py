import pytest
from django.core.management import CommandError
from django.test import Client
from django.utils import timezone

from core.refusals import Refusal
from desk.erasing import erase_player
from desk.merging import merge_players
from players.models import Player
from tests.builders import find_or_create_name, make_account, make_ladder, player
from tests.desk.imports.running import headlines, run_import
from tests.tournaments.builders import make_tournament
from tests.tournaments.leagues import shown, submit, undo_last
from tournaments.check_in import check_in, leave_out_absent
from tournaments.leagues.dealing import deal
from tournaments.leagues.promotion import next_lineup
from tournaments.models import Tournament
from tournaments.rounds import Schedule
from tournaments.tables import Table
from tournaments.teams.actions import enter_team

PAIRS = ("AB", "CD", "EF", "GH")


@pytest.fixture
def ladder(db):
    return make_ladder("teams", "word")


def cup(ladder, pairs=PAIRS, **details):
    details = {"format": "round_robin", "team_size": 2} | details
    tournament = make_tournament(ladder, "Cup", (), timezone.localdate(), **details)
    for pair in pairs:
        enter_team(tournament, [find_or_create_name(name).player for name in pair], by=None)
    return tournament


def record(api, winners, losers, **fields):
    sides = enumerate((winners, losers), 1)
    seats = [{"player": name, "side": side} for side, names in sides for name in names]
    return api.record(seats=seats, tournament="cup", **fields)


def table():
    return [(str(row.entrant), row.points) for row in Table(Tournament.objects.get(slug="cup"))]


def play_waiting(api, slug):
    """Whoever comes earlier in the alphabet wins."""
    while boards := api.everything(f"tournaments/{slug}/boards/", unplayed="true"):
        for board in boards:
            record(api, *sorted([each["name"] for each in side] for side in board["sides"]))


@pytest.mark.parametrize("format", ["swiss", "round_robin", "knockout", "double_knockout"])
def test_every_format_pairs_teams_and_gives_each_one_row(ladder, api, client, format):
    tournament = cup(ladder, (*PAIRS, "IJ"), format=format, rounds=5 if "robin" in format else 3)
    while api.get("tournaments/cup/rounds/")["next_round"]:
        api.post("tournaments/cup/rounds/")
        assert "A &amp; B" in client.get("/tournaments/cup/").text
        play_waiting(api, "cup")
    reply = api.get("tournaments/cup/table/")
    assert (reply["is_finished"], reply["count"]) == (True, 5)
    assert reply["results"][0]["team"]["name"] == "A & B"
    assert Table(tournament).row_of(player("B")).lost == 0


def test_teams_play_groups_and_a_knockout(ladder, api):
    cup(ladder)
    groups = {"kind": "groups", "divisions": [["B", "G"], ["C", "F"]]}
    api.call(200, "PUT", "tournaments/cup/divisions/", groups)
    api.post("tournaments/cup/divisions/rounds/", status=200)
    for group in "ab":
        play_waiting(api, f"cup-group-{group}")
    api.call(200, "PUT", "tournaments/cup/knockout/", {"qualifiers": 1})
    record(api, "CD", "AB")
    assert api.get("tournaments/cup-knockout/table/")["results"][0]["team"]["name"] == "C & D"


def test_teams_move_up_and_down_together(ladder, api):
    cup(ladder)
    api.call(200, "PUT", "tournaments/cup/divisions/", {"count": 2, "movers": 1})
    record(api, "AB", "CD")
    record(api, "GH", "EF")
    slug = api.post("tournaments/cup/next/", {"name": "Next"})["slug"]
    top = api.get(f"tournaments/{slug}-division-1/teams/")["results"]
    assert [team["name"] for team in top] == ["A & B", "G & H"]


def test_the_round_screen_takes_a_result_for_whole_teams(ladder, organiser):
    tournament = cup(ladder, PAIRS[:2])
    organiser.post("/tournaments/cup/rounds/1/pair/")
    address = "/tournaments/cup/rounds/1/enter/"
    assert "C &amp; D" in organiser.get(address).text
    submit(organiser, address, **{"row-0-score1": 10, "row-0-score2": 7})
    seats = tournament.games.get().seats.values_list("player__name", "score")
    assert sorted(seats) == [("A", 10), ("B", 10), ("C", 7), ("D", 7)]
    assert Table(tournament)[:1][0].shown_tie_breaks[0] == "+3"


def test_a_stand_in_plays_for_the_team_even_in_its_captain_s_place(ladder, api):
    cup(ladder, PAIRS[:2])
    api.post("tournaments/cup/rounds/")
    assert record(api, "ZD", "AB")["round"] == 1
    assert table() == [("C & D", 1), ("A & B", 0)]


def test_a_file_cannot_add_or_correct_a_game_to_count_for_two_teams(ladder, tmp_path):
    cup(ladder, PAIRS[:3], format="unpaired")

    def send(lineups, *options):
        rows = (f"{timezone.localdate()},Cup,{lineup}\n" for lineup in lineups)
        (path := tmp_path / "cup.csv").write_text(
            "Date,Tournament,Winners,Losers\n" + "".join(rows)
        )
        return run_import(ladder, path, *options)

    sound = ["A & B,C & D", "E & F,C & D", "A & B,E & F"]
    with pytest.raises(CommandError, match="bad rows"):
        send(["E & B,C & D", *sound])
    assert "E & B belong to different teams" in send(["E & B,C & D", *sound], "--skip-invalid")
    stored = headlines(ladder)
    assert stored == [lineup.replace(",", " beat ") for lineup in sound]

    edited = [sound[0], "E & B,C & D", sound[2]]
    said = send(edited, "--skip-invalid", "--changed", "correct", "--void-missing")
    assert "E & B belong to different teams" in said
    assert headlines(ladder) == stored


def test_a_side_that_could_count_for_two_teams_is_refused(ladder, api):
    cup(ladder, PAIRS[:3], format="unpaired")
    game = record(api, "AB", "CD")
    seats = [{"player": name, "side": 1 + at // 2} for at, name in enumerate("EBCD")]
    body = {"seats": seats, "outcome": "side1"}
    new = api.send("POST", "games/", body | {"ladder": "word", "tournament": "cup"})
    corrected = api.send("PATCH", f"games/{game['id']}/", body)
    for refused in (new, corrected):
        assert refused.status_code == 400
        assert "belong to different teams" in refused.text
    assert table()[0] == ("A & B", 1)


def test_pairs_that_nobody_entered_have_a_row_too(ladder, api):
    cup(ladder, (), format="unpaired")
    record(api, "AB", "CD")
    record(api, "BA", "EF")
    assert table() == [("A & B", 2), ("C & D", 0), ("E & F", 0)]


def test_a_player_signs_up_with_a_partner_who_can_withdraw_them_both(ladder):
    tournament = cup(ladder, PAIRS[:1], signup_open=True)
    cy, di = Client(), Client()
    cy.force_login(make_account("cy", plays_as="Cy"))
    di.force_login(make_account("di", plays_as="Di"))
    di.post("/tournaments/cup/sign-up/")
    assert "Looking for a team: Di" in cy.get("/tournaments/cup/").text
    assert len(Schedule(tournament).playing) == 1

    address = "/tournaments/cup/sign-up/team/"
    refused = submit(cy, address, player2="B", name="<Reds>")
    assert "B already plays for A &amp; B" in refused.text
    assert shown(refused)["name"] == "<Reds>"
    assert "&lt;Reds&gt;" in submit(cy, address, player2="Di", name="<Reds>").text
    di.post("/tournaments/cup/sign-up/", {"leave": ""})
    assert tournament.entries.count() == 2


def test_a_late_team_is_fitted_in_and_can_be_undone_or_brought_back(ladder, api, organiser):
    tournament = cup(ladder, PAIRS[:3])
    api.post("tournaments/cup/rounds/", {"to_end": True})
    submit(organiser, "/tournaments/cup/teams/", player1="+ G", player2="+ H")
    assert tournament.boards.seating(player("H")).count() == 3
    undo_last("tournament.team_entered")
    assert tournament.entries.filter(is_withdrawn=True).count() == 2
    api.post("tournaments/cup/entries/", {"players": ["H"]}, status=200)
    assert len(Schedule(tournament).playing) == 4


def test_team_sizes_are_held_to(ladder, api):
    cup(ladder)
    for players in (["X"], ["X", "X"], ["X", "Y", "Z"]):
        body = {"players": players, "create_players": True}
        assert api.refusal("POST", "tournaments/cup/teams/", body) == "players"
    assert api.refusal("PATCH", "tournaments/cup/", {"team_size": 3}) == "team_size"
    new = {"ladder": "word", "name": "Mixed", "starts_on": "2024-01-01", "format": "swiss"}
    assert api.refusal("POST", "tournaments/", new) == "format"


def test_only_the_details_of_a_tournament_ask_about_teams(ladder, organiser):
    assert "team_size" not in organiser.get("/ladders/word/tournaments/new/").text
    make_tournament(ladder, "Cup")
    submit(organiser, "/tournaments/cup/edit/", team_size=2, format="swiss")
    assert Tournament.objects.values_list("team_size", "format").get() == (2, "swiss")


def test_merging_keeps_a_team_whole(ladder, api):
    cup(ladder, PAIRS[:2])
    api.post("tournaments/cup/rounds/")
    with pytest.raises(Refusal, match="both entered in Cup"):
        merge_players(player("A"), player("C"), by=None)
    record(api, "AB", "CD")
    merge_players(player("A"), find_or_create_name("Z").player, by=None)
    assert table()[0] == ("Z & B", 1)
    undo_last("player.merged")
    assert table()[0] == ("A & B", 1)


def test_erasing_a_member_takes_the_team_s_name_too(ladder, api, client):
    tournament = cup(ladder, ())
    body = {"players": ["Ann", "Bob"], "name": "Bobcats", "create_players": True}
    api.post("tournaments/cup/teams/", body)
    erase_player(player("Bob"), by=None)
    assert "Bob" not in client.get("/tournaments/cup/").text
    assert Schedule(tournament).playing == []


def test_one_member_checks_in_for_a_team(ladder):
    tournament = cup(ladder, PAIRS[:3])
    check_in(tournament, [player("B"), player("C")], by=None)
    assert leave_out_absent(tournament, by=None) == [player("E"), player("F")]
    assert Schedule(tournament).playing == [player("A").pk, player("C").pk]


def test_a_team_with_an_erased_member_gets_no_place_in_the_next_one(ladder):
    event = make_tournament(ladder, "Old League", team_size=2)
    teams = [[find_or_create_name(name).player for name in pair] for pair in ("AB", "CD", "EF")]
    captains = [enter_team(event, members, by=None).captain for members in teams]
    deal(event, [captains], by=None)
    Player.objects.filter(pk=teams[1][1].pk).update(is_erased=True)
    event.refresh_from_db()
    assert next_lineup(event, 0) == [[captains[0].pk, captains[2].pk]]
