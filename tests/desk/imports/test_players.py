"""Names in results, and lists of starting ratings and of aliases."""

import pytest
from django.core.management import CommandError

from ladder.actions.undoing import undo
from ladder.models import Change
from players.enrolment import create_player
from players.models import Name
from tests.builders import assert_fresh, board, make_account, make_ladder, play, player
from tests.desk.imports.running import assert_nothing_stored, games, headlines, names, run_import

pytestmark = pytest.mark.django_db


def test_a_dry_run_shows_the_outcome_and_stores_nothing(sheet):
    file = sheet("date,winner,loser,event\n2025-03-14,[red]Ann,Bo,Cup")
    output = run_import(make_ladder(), file, "--dry-run")
    assert all(text in output for text in ("[red]Ann beat Bo", "1662", "1 game, 2 new players"))
    assert_nothing_stored()


def test_namesakes_are_told_apart_by_qualifiers_and_otherwise_asked_about(sheet):
    ladder = make_ladder()
    run_import(ladder, sheet("date,winner,loser\n2025-03-14,Ann (Oslo),Ann (Porto)"))
    assert player("Ann (Porto)").qualifier == "Porto"
    file = sheet("date,winner,loser\n2025-03-15,Ann,Bo")
    with pytest.raises(CommandError, match=r'--name "Ann=Ann \(Porto\)"'):
        run_import(ladder, file, "--skip-invalid")
    run_import(ladder, file, "--name", "Ann=Ann (Porto)")
    assert headlines(ladder)[1] == "Ann (Porto) beat Bo"


@pytest.mark.parametrize(
    ("rows", "players"),
    [
        ("Ann (1),Bo", "Ann|Bo"),
        ("Ann (1),Bo (2)|Cy (3),Di (4)", "Ann|Bo|Cy|Di"),
        ("Ann (2),Bo", "Ann|Ann (2)|Bo"),
        ("Cy (1),Cy (2)|Ann,Bo", "Ann|Bo|Cy (1)|Cy (2)"),
        ("Cy (12),Bo (7)|Cy (34),Ann", "Ann|Bo|Cy (12)|Cy (34)"),
    ],
)
def test_a_seed_makes_no_new_player_but_a_namesake_s_number_does(sheet, rows, players):
    run_import(ladder := make_ladder(), sheet("date,winner,loser\n2025-03-14,Ann,Bo"))
    run_import(ladder, sheet("winner,loser\n" + rows.replace("|", "\n")), "--date", "2025-03-21")
    assert names() == players.split("|")


def test_new_names_are_shown_beside_those_they_resemble(sheet):
    create_player("Sindre K")
    output = run_import(make_ladder(), sheet("date,winner,loser\n2025-03-14,Sindri K,Bo"))
    assert "Sindri K: like Sindre K" in output


def test_skipped_rows_make_no_players(sheet):
    file = sheet("date,winner,loser\n2025-03-14,Ann,Bo\n2999-01-01,Cy,Di")
    run_import(make_ladder(), file, "--skip-invalid")
    assert names() == ["Ann", "Bo"]


def test_characters_belong_to_their_players_and_ai_players_are_marked(sheet):
    ladder = make_ladder()
    run_import(ladder, sheet("date,p1,p2,result,character1,ai2\n2025-03-14,Ann,Hal,1-0,Orc,yes"))
    assert player("Orc") == player("Ann")
    assert games(ladder)[0].unrated_label == "AI game"
    with pytest.raises(CommandError, match="Ann is a person on this site"):
        run_import(ladder, sheet("date,p1,p2,result,ai1\n2025-03-15,Ann,Bo,1-0,yes"))


def test_starting_ratings(sheet, client):
    ladder = make_ladder()
    file = sheet("Navn;Startrating;Avvik;Kamper\nAnn;1.850;80,5;40\nBo;1 400;;")
    assert "2 starting ratings" in run_import(ladder, file)
    rows = board(ladder)
    assert [(row.rating, row.games) for row in rows.values()] == [(1850, 40), (1400, 0)]
    assert ladder.starts.get(player=player("Ann")).deviation == 80.5
    assert "nothing new" in run_import(ladder, file)
    undo(Change.objects.get(action="import.published"), by=None)
    assert_nothing_stored()
    assert_fresh()
    client.force_login(make_account("admin", admin=True))
    for change in Change.objects.all():
        assert client.get(change.get_absolute_url()).status_code == 200


def test_a_starting_rating_outside_the_ladders_limits_is_a_bad_row(sheet):
    with pytest.raises(CommandError, match=r"line 3: .*from 400"):
        run_import(make_ladder("backgammon"), sheet("player,rating\nAnn,1500\nBo,300"))
    assert_nothing_stored()


def test_aliases_hold_for_results_in_the_same_command(sheet):
    ladder = make_ladder()
    results = sheet("date,winner,loser\n2025-03-14,annie,Bo\n2025-03-15,Ann,Bobby")
    run_import(ladder, results, sheet('player,aliases\nAnn,"Annie, A."\nBo,Bobby'))
    assert headlines(ladder) == ["Ann beat Bo"] * 2
    assert player("A.") == player("Ann")


def test_undoing_a_list_of_aliases_removes_them(sheet):
    ladder = make_ladder()
    play(ladder, "Ann", "Bo")
    run_import(ladder, sheet("name,nickname\nAnn,Annie"))
    assert player("Annie") == player("Ann")
    undo(Change.objects.get(action="import.published"), by=None)
    assert not Name.objects.filter(kind=Name.Kind.ALIAS).exists()


def test_an_alias_cannot_be_another_players_name(sheet):
    create_player("Bo")
    with pytest.raises(CommandError, match="already a name of Bo"):
        run_import(make_ladder(), sheet("player,alias\nAnn,Bo"))


def test_a_name_may_be_given_to_the_player_whose_new_character_has_it(sheet):
    ladder = make_ladder()
    file = sheet("date,p1,p2,result,character1\n2025-03-14,Ann,Bo,1-0,Orc\n2025-03-15,Orc,Bo,1-0,")
    run_import(ladder, file, "--name", "Orc=Ann")
    assert names() == ["Ann", "Bo"]
    assert len(games(ladder)) == 2
