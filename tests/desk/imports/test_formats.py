"""Other programs' files. Those in `data/formats` are made up."""

import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from core.refusals import Refusal
from desk.imports.answers import Answers
from desk.imports.planning.plans import Plan
from desk.imports.readers import limits
from desk.imports.readers.sheets import Source
from ladder.actions.undoing import undo
from ladder.models import Change
from tests.builders import DATA, make_ladder
from tests.desk.imports.running import assert_nothing_stored, games, headlines, names, run_import
from tests.desk.imports.test_page import Visit, assert_no_upload
from tournaments.models import Bye, Tournament
from tournaments.tables import Table

pytestmark = pytest.mark.django_db

FORMATS = DATA / "formats"
DATED = ("--date", "2025-03-14")


def text_of(name):
    return (FORMATS / name).read_text("utf-8")


def points(name=None):
    found = Tournament.objects.get(name=name) if name else Tournament.objects.get()
    return {str(row.player): row.points for row in Table(found)}


def undo_the_import():
    undo(Change.objects.filter(action="import.published", undone_by=None).latest("pk"), by=None)


def refusal(ladder, *arguments):
    with pytest.raises(CommandError) as raised:
        run_import(ladder, *arguments)
    assert_nothing_stored()
    return str(raised.value)


def test_pgn_is_read_past_its_comments_and_variations():
    said = run_import(ladder := make_ladder(), FORMATS / "club.pgn")
    assert [(game.headline, game.unrated, game.round) for game in games(ladder)] == [
        ('Åse "Ace" Lund beat Pavo', "", 1),
        ("Quill beat Pavo", "forfeit", 2),
        ("Quill drew with Pavo", "", None),
    ]
    assert f"{games(ladder)[-1].played_at:%F %T%z}" == "2025-04-01 19:30:05+0000"
    assert points("Spring Cup") == {"Quill": 2, 'Åse "Ace" Lund': 1, "Pavo": 0}
    assert "line 29: “Quill” and “Åse" in said


def test_a_partly_known_date_is_asked_for_and_keeps_what_is_known(file):
    game = '[White "Odile"][Black "Pavo"][Result "1-0"][Date "{}"]\n'.format
    path = file("old.pgn", game("2025.??.??") + game("1999.05.??") + game("????.??.??"))
    ladder = make_ladder()
    assert "When were these games played?" in refusal(ladder, path)
    run_import(ladder, path, *DATED)
    days = [str(game.played_at.date()) for game in games(ladder)]
    assert days == ["1999-05-01", "2025-03-14", "2025-03-14"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_trf_gives_its_points_with_every_kind_of_bye(file, encoding):
    path = file("x.txt", text_of("open.trf").replace("\n", "\r").encode(encoding))
    flags = [] if "utf" in encoding else [f"--encoding={encoding}"]
    said = run_import(ladder := make_ladder(), path, *flags)
    assert points("Spring Open") == {"Odile": 3, "Pavo": 1.5, "Sølvi": 1.5, "Quill": 0.5}
    assert [(game.headline, game.unrated, game.played_at.day) for game in games(ladder)] == [
        ("Odile beat Pavo", "", 14),
        ("Quill drew with Sølvi", "", 14),
        ("Odile beat Quill", "forfeit", 21),
        ("Pavo drew with Sølvi", "marked", 28),
    ]
    assert "4 games, 4 byes" in said
    assert "worth a look" not in said


def test_a_corrected_report_corrects_its_game(file):
    run_import(ladder := make_ladder(), FORMATS / "open.trf")
    turned = text_of("open.trf").replace("2 w 1", "2 w 0").replace("1 b 0", "1 b 1")
    assert "Imported 1 correction." in run_import(
        ladder, file("x.trf", turned), "--changed=correct"
    )
    assert headlines(ladder)[0] == "Pavo beat Odile"


def test_the_same_players_grid_on_another_date_is_another_tournament(file):
    run_import(ladder := make_ladder(), FORMATS / "round-robin-table.csv", *DATED)
    april = file(
        "April.csv", ",Odile,Pavo,Quill,Runa\nOdile,,0,½,0\nPavo,,,1,0\nQuill,,,,1\nRuna\n"
    )
    assert "Imported 6 games" in run_import(ladder, april, "--date=2025-04-14")
    assert (points("round-robin-table")["Odile"], points("April")["Odile"]) == (2.5, 0.5)


def test_leaving_out_what_was_imported_before_changes_nothing():
    run_import(ladder := make_ladder(), FORMATS / "words.tou")
    said = run_import(ladder, FORMATS / "words.tou", "--leave-out=Harbour Open, Division A")
    assert "nothing new" in said
    assert "no longer" not in said
    with pytest.raises(CommandError, match="no tournament called “C”"):
        run_import(ladder, FORMATS / "words.tou", "--leave-out=C")


def test_the_totals_tell_what_an_allocated_bye_is_worth(file):
    run_import(make_ladder(), file("x.trf", text_of("open.trf").replace(" 3.0 ", " 2.5 ")))
    assert points()["Odile"] == 2.5


def test_tou_brings_its_divisions_and_one_can_come_later():
    run_import(
        ladder := make_ladder("word"),
        FORMATS / "words.tou",
        "--leave-out",
        "harbour open, division b",
    )
    assert headlines(ladder) == [
        "Odile Vance beat Pavo 2, 450–380",
        "Quill drew with Odile Vance, 400–400",
    ]
    assert points("Harbour Open, Division A") == {"Odile Vance": 1.5, "Quill": 1.5, "Pavo 2": 1}
    assert "Runa" not in names()
    assert "Imported 1 game" in run_import(ladder, FORMATS / "words.tou")
    event = Tournament.objects.get(parent=None)
    assert [part.label for part in event.parts.in_order_of_parts()] == ["Division A", "Division B"]
    assert "Runa beat Sefa, −5–−20" in headlines(ladder)

    undo(Change.objects.filter(action="import.published").earliest("pk"), by=None)
    assert [part.label for part in event.parts.all()] == ["Division B"]


def test_the_preview_lets_a_division_be_left_out(client):
    visit = Visit(client)
    assert "Leave out Harbour Open, Division A" in visit.upload(FORMATS / "words.tou")
    assert "Left out" in visit.press(leave_out=["Harbour Open, Division A"])
    assert "Imported 1 game" in visit.press("import")
    assert names() == ["Runa", "Sefa"]
    undo_the_import()
    assert_nothing_stored()


def test_tsh_asks_for_a_date_and_takes_its_name_from_the_settings(file):
    ladder = make_ladder()
    assert "--date" in refusal(ladder, FORMATS / "a.t")
    settings = file("config.tsh", 'division A a.t\nconfig event_name = "Quay Cup"\n')
    said = run_import(ladder, FORMATS / "a.t", settings, *DATED)
    assert [
        (game.headline, game.seats.get(side=game.first).player.name) for game in games(ladder)
    ] == [
        ("Odile beat Pavo, 450–380", "Pavo"),
        ("Odile drew with Quill, 400–400", "Odile"),
    ]
    assert points("Quay Cup") == {"Odile": 1.5, "Quill": 1.5, "Pavo": 0}
    assert "no result yet" in said


def test_challonge_brings_its_groups_and_its_final_stage():
    said = run_import(ladder := make_ladder(), FORMATS / "challonge.json")
    assert [(game.headline, game.unrated, game.tournament.name) for game in games(ladder)] == [
        ("Odile beat Pavo, 2–1", "", "Friday Cup, Group A"),
        ("Runa beat Quill", "forfeit", "Friday Cup, Group B"),
        ("Odile drew with Pavo, 1–1", "", "Friday Cup, Group A"),
        ("Runa beat Odile", "", "Friday Cup, Final stage"),
    ]
    assert [each.label for each in Tournament.objects.giving_titles()] == ["Final stage"]
    assert "no result yet" in said


def test_challonges_two_files_of_version_2_are_uploaded_together(client):
    people = [
        {"id": str(n), "type": "participant", "attributes": {"name": "OP"[n - 1]}} for n in (1, 2)
    ]
    match = {"state": "complete", "round": 1, "score_in_sets": [[1, 3]], "winner_id": 2}
    match["points_by_participant"] = [{"participant_id": 1}, {"participant_id": 2}]
    match["timestamps"] = {"updated_at": "2025-03-14T19:00:00.000Z"}
    contents = {"m.json": [{"id": "9", "type": "match", "attributes": match}], "p.json": people}

    def files(*chosen):
        return [SimpleUploadedFile(n, json.dumps({"data": contents[n]}).encode()) for n in chosen]

    visit = Visit(client)
    assert "both needed" in visit.send(file=files("m.json"))
    visit.send(file=files("m.json", "p.json"))
    visit.press(tournament="Cup")
    visit.press("import")
    assert headlines(visit.ladder) == ["P beat O, 3–1"]
    assert points("Cup") == {"P": 1, "O": 0}
    assert_no_upload()


@pytest.mark.parametrize(
    ("matches", "expected"),
    [
        # A wins with no more wins than B, and C takes third place.
        ("1BE 2BC 2AD 3AB 0CD", "12345"),
        # B wins the most, by way of the losers' bracket.
        ("1AB 1CD 2AC -1BD -2BC 3BA 3AB", "1234"),
        # E and F go out in one round, though only E had won the game before.
        ("1CE 1DF 1AG 2AC 2BD -1EG -2DE -2CF -3CD 3AB -4BC 4AB", "1234557"),
    ],
)
def test_a_knockout_from_challonge_is_ranked_by_how_far_each_got(file, matches, expected):
    people = [{"id": ord(name), "name": f"{name} Lund"} for name in "ABCDEFG"]
    played = [
        {"id": number, "round": int(text[:-2]), "state": "complete", "scores_csv": "1-0"}
        | {"player1_id": ord(text[-2]), "player2_id": ord(text[-1]), "winner_id": ord(text[-2])}
        for number, text in enumerate(matches.split())
    ]
    cup = {"id": 1, "name": "Cup", "participants": people, "matches": played}
    run_import(make_ladder(), file("cup.json", cup), *DATED)
    places = {row.player.name[0]: row.place for row in Table(Tournament.objects.get())}
    assert places == dict(zip("ABCDEFG", map(int, expected), strict=False))


def test_bg_stats_teams_and_anonymous_players(file):
    export = json.loads(text_of("bg-stats.json"))
    seats = [(1, "0", "2*3-1", False), (2, "0", "", False), (3, "1", "4", True), (5, "1", "", True)]
    keys = ("playerRefId", "team", "score", "winner")
    play = {"usesTeams": True, "playerScores": [dict(zip(keys, s, strict=True)) for s in seats]}
    export["plays"] = [export["plays"][0] | play]
    assert "Anonymous players" in run_import(
        ladder := make_ladder("teams"), file("x.bgsplay", export)
    )
    assert headlines(ladder) == ["Quill beat Odile & Pavo, 4–5"]


@pytest.mark.parametrize(
    "content",
    [
        {
            "about": {"v": 1},
            "games": [
                {"date": "2025-03-14", "winner": {"name": "Odile"}, "loser": {"name": "Pavo"}}
            ],
        },
        '{"date": "2025-03-14", "winner": "Odile", "loser": "Pavo"}\n' * 2,
        [["date", "winner", "loser"], ["2025-03-14", "Odile", "Pavo"]],
        [
            {
                "date": "2025-03-14",
                "players": [{"name": "Pavo", "result": "loss"}, {"name": "Odile", "result": "win"}],
            }
        ],
    ],
)
def test_a_list_of_records_is_a_table(file, content):
    run_import(ladder := make_ladder(), file("x.json", content))
    assert set(headlines(ladder)) == {"Odile beat Pavo"}


def test_a_sheet_with_pgn_in_a_column_is_a_sheet(file):
    moves = '"[Event ""?""]\n[White ""Odile""]\n1. e4"'
    path = file("x.csv", f"date,winner,loser,pgn\n2025-03-14,Odile,Pavo,{moves}\n")
    run_import(ladder := make_ladder(), path)
    assert headlines(ladder) == ["Odile beat Pavo"]


@pytest.mark.parametrize(
    "name", ["club.pgn", "open.trf", "words.tou", "a.t", "challonge.json", "swiss-cross-table.csv"]
)
def test_a_file_that_is_cut_anywhere_gives_no_wrong_game(file, name):
    ladder, whole = make_ladder(), text_of(name)

    def read(text):
        plan = Plan(ladder, [Source(name, file(name, text))], Answers(date=DATED[1]), None)
        try:
            plan.make(lambda *progress: None)
            plan.check_ready()
        except Refusal:
            return set()
        return {(ladder.kind.headline(game), game.unrated) for game in plan.games}

    right = read(whole)
    assert right
    for end in range(1, len(whole), len(whole) // 25):
        assert read(whole[:end]) <= right, whole[:end]


def test_byes_in_a_sheet_score_once_and_go_with_the_import(file):
    run_import(ladder := make_ladder(), FORMATS / "byes.csv")
    assert points() == {"Cy": 2, "Ann": 1.5, "Bo": 1, "Eve": 1, "Di": 0.5}
    assert "nothing new" in run_import(ladder, FORMATS / "byes.csv")
    more = file("more.csv", text_of("byes.csv").rstrip() + "\n2024-03-02,Cup,2,Fay,BYE,½\n")
    assert "1 bye" in run_import(ladder, more)
    assert points()["Fay"] == 0.5
    changed = file("more.csv", more.read_text("utf-8").replace("½", "0"))
    assert "line 8: This bye stays worth 0.5" in run_import(ladder, changed)
    undo_the_import()
    assert Bye.objects.count() == 2
    undo_the_import()
    assert_nothing_stored()


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("club.pgn", "d5 1/2-1/2", "d", "line 38: The last game breaks off"),
        ("club.pgn", "in it}", "in it", "comment that opens in line 11 is never closed"),
        ("club.pgn", "0-0 1-0", "0-1", "line 2: The Result tag says 1-0, but the moves end in 0-1"),
        ("club.pgn", '"19:30:05"]', '"19:3', "tag in line 42 is broken"),
        ("open.trf", "   1 b 0", "   1 b 1", "line 6: In round 1, line 7 tells the game"),
        ("open.trf", "   2 w 1", "   9 w 1", "meets number 9, whom the file lacks"),
        ("open.trf", "Pavo ", "Pavo", "Line 7 is cut off, or its values are not in the columns"),
        ("words.tou", "1400  +1", "1400", "Line 6 is cut off"),
        ("a.t", "; 50 400; p12 0 2 2", "", "Line 3 is cut off"),
        ("challonge.json", '"matches": [', '"matches": [,', "JSON has a mistake in line"),
        ("challonge.json", '"winner_id": 4', '"winner_id": 2', "The winner is neither"),
        ("challonge.json", '"round": 2', '"round": []', "not as Challonge writes it"),
        ("one-line-export.json", "null}]", "null},]", "JSON has a mistake in line 1"),
        ("one-line-export.json", "[{", "// Games\n[{", "JSON has a mistake in line 1"),
        ("one-line-export.json", "null}]", "nu", "breaks off in line 1"),
        ("swiss-cross-table.csv", "5b1,6w1", "5b1,6x1", "Line 3 has “6x1”"),
        ("round-robin-table.csv", "Runa,0,1,0,x,1", "", "breaks off in line 4, with no row for"),
        ("round-robin-table.csv", "Pavo,0", "Pavo,1", "line 2: “Odile” has “1” and “Pavo” has “1”"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause_and_line(file, name, old, new, message):
    path = file(name, text_of(name).replace(old, new))
    assert message in refusal(make_ladder(), path, *DATED)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"%PDF-1.7\n1 0 obj", "not read: Adobe Portable Document Format file (PDF)"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "(PNG)"),
        (b"SQLite format 3\0\x10\0\x01\x01", "not read: SQLite"),
        (b"\n<!DOCTYPE html><table>", "not read: HTML"),
        ('<?xml version="1.0"?><a/>'.encode("utf-16"), "not read: XML"),
        (b'{"version": 2}', "not read: JSON without a list"),
        (b"[" * 100_000, "nested too deeply"),
        (b'[{"a":' + b'{"a":' * 50 + b"1" + b"}" * 51 + b"]", "nested too deeply"),
    ],
    ids=range(8),
)
def test_other_kinds_of_file_are_named(file, content, message):
    assert message in refusal(make_ladder(), file("results.csv", content))


def test_a_word_document_is_no_workbook(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "x.docx", "w") as archive:
        archive.writestr("word/document.xml", "")
    assert "not read: Word" in refusal(make_ladder(), path)


def test_huge_json_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_JSON", 100)
    assert "JSON is larger" in refusal(make_ladder(), FORMATS / "one-line-export.json")


@pytest.mark.parametrize(
    ("scores", "expected"),
    [(("50", "-50"), "Odile beat Pavo"), (("0", "0"), "Neither Odile nor Pavo came")],
)
def test_the_scores_of_a_forfeit_make_no_rated_game(file, scores, expected):
    text = "Odile 1500 2 2; 400 {}\nPavo 1500 1 1; 300 {}\n".format(*scores)
    run_import(ladder := make_ladder("word"), file("a.t", text), *DATED)
    found = [(game.headline, game.unrated) for game in games(ladder)]
    assert found == [("Odile beat Pavo, 400–300", ""), (expected, "forfeit")]


def test_two_entries_of_one_name_in_one_round_are_two_players(file):
    path = file("a.t", "Odile 0 3; 400\nOdile 0 4; 400\nPavo 0 1; 300\nQuill 0 2; 300\n")
    assert "Odile (#2): like Odile (#1)" in run_import(make_ladder(), path, *DATED)


def test_a_broadcast_is_one_tournament_and_anonymous_is_nobody(file):
    game = '[Event "Round {0}"][BroadcastName "Cup"][White "{1}"][Black "Pavo"]\n1-0\n'.format
    path = file("x.pgn", f"; {'-' * 5000}\n" + game(1, "Odile") + game(2, "Anonymous"))
    ladder = make_ladder()
    assert "line 4: A player’s name is missing" in refusal(ladder, path, *DATED)
    run_import(ladder, path, *DATED, "--skip-invalid")
    assert points("Cup") == {"Odile": 1, "Pavo": 0}


@pytest.mark.parametrize(
    "record",
    [{"players": ["Pavo", "Odile"], "scores": [1, 3]}, {"scores": {"Pavo": 1, "Odile": 3}}],
)
def test_a_record_pairs_its_players_with_their_scores(file, record):
    run_import(ladder := make_ladder(), file("x.json", [record]), *DATED)
    assert headlines(ladder) == ["Odile beat Pavo, 3–1"]


def test_those_who_only_lost_to_an_anonymous_player_did_not_draw(file):
    export = json.loads(text_of("bg-stats.json"))
    seats = [{"playerRefId": number, "winner": number == 5} for number in (1, 2, 5)]
    export["plays"] = [export["plays"][0] | {"playerScores": seats}]
    assert "The result is missing" in run_import(make_ladder(), file("x.json", export))
    assert_nothing_stored()


@pytest.mark.parametrize(
    "played",
    [
        [{"winnerId": 2, "loserId": 1}, {"winnerId": 1, "loserId": 3}],
        [{"player1": 2, "player2": 1, "winner": 1}, {"player1": 3, "player2": 1, "winner": 2}],
        [
            {"id": 1, "player1_id": 1, "player2_id": 2, "score1": 1, "score2": 3},
            {"id": 2, "player1_id": 1, "player2_id": 3, "score1": 2, "score2": 1},
        ],
    ],
)
def test_games_may_know_their_players_by_id(file, played):
    players = [{"id": n, "name": name} for n, name in enumerate(["Odile", "Pavo", "Quill"], 1)]
    path = file("x.json", {"players": players, "games": played})
    run_import(ladder := make_ladder(), path, *DATED)
    found = [line.partition(",")[0] for line in headlines(ladder)]
    assert found == ["Pavo beat Odile", "Odile beat Quill"]


def test_an_id_that_the_players_lack_makes_no_player(file):
    players = [{"id": 7, "name": "Odile"}, {"id": 8, "name": "Pavo"}]
    played = [{"winner": 7, "loser": 8}, {"winner": 8, "loser": 7}, {"winner": 7, "loser": 9}]
    path = file("x.json", {"players": players, "games": played})
    assert "line 3" in refusal(make_ladder(), path, *DATED)
