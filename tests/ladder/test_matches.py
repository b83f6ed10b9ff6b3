"""A match's length and sets, draws, and a game's note, through every door."""

import json

import pytest
import time_machine
from django.core.management import CommandError

from desk.erasing import erase_player
from ladder.actions.undoing import undo
from ladder.models import Change, Game
from matchmaking.models import Match, Report
from tests.builders import DATA, day, make_account, make_ladder, player
from tests.desk.imports.running import games, run_import
from tests.ladder.ratings.test_examples import assert_expected
from tests.laureate.web.members.visitors import signed_in
from tests.laureate.web.results.sending import form_of, seats, send
from tests.test_doors import doors, report_and_confirm, stopped_clock  # noqa: F401
from tests.tournaments.builders import make_tournament
from tournaments.round_actions import pair_round

pytestmark = pytest.mark.django_db
ANN, BO = {"player": "Ann"}, {"player": "Bo"}
BEST_OF_3 = {"length_way": "best_of", "length": 3}


@pytest.fixture
def site(request):
    return request.getfixturevalue("doors")


def test_sets_give_the_score_and_the_result_at_every_door(site):
    club = site("duel")
    ann, bo = (signed_in(make_account(name, plays_as=name)) for name in ("Ann", "Bo"))
    cup = make_tournament(club.ladder, "Cup", ["Ann", "Bo"], day(100).date(), format="swiss")
    pair_round(cup, 1, by=None)
    told = {"sets": "11-7 9:11, 11–5", "note": "Close  one"}
    typed = told | BEST_OF_3 | {"first": 1}
    row = {f"row-0-{name}": value for name, value in told.items()}
    report = typed | {"opponent": "Bo", "kind": "rated"}
    club.agree(
        {
            "form": lambda: club.form(seats("Ann", "Bo") | typed | {"tournament": "cup"}),
            "round": lambda: club.form(row | BEST_OF_3, "/tournaments/cup/rounds/1/enter/"),
            "api": lambda: club.post(ANN, BO, tournament="Cup", length=2, **told),
            "file": lambda: club.sheet(
                "date,player1,player2,score,tournament,Length,Note",
                f"{day(100)},Ann,Bo,11-7 9-11 11-5,Cup,bo3,Close one",
            ),
            "report": lambda: report_and_confirm(ann, bo, "/ladders/duel/report/", **report),
        }
    )
    page = ann.get(Game.objects.get().get_absolute_url()).text
    for text in ("Ann beat Bo, 2–1 (best of 3)", "11–7, 9–11, 11–5", "Close one"):
        assert text in page
    for client, address in (
        (ann, "/ladders/duel/report/"),
        (club.organiser, "/tournaments/cup/rounds/2/enter/"),
    ):
        assert 'name="length" value="3"' in client.get(address).text


@pytest.mark.parametrize(
    ("preset", "scores", "fields", "blamed"),
    [
        ("duel", (3, 1), {"length": 2}, "length"),
        ("duel", (2, 2), {"length": 2, "outcome": "side1"}, "length"),
        ("duel", (2, 1), {"length": 2, "outcome": "side2"}, "length"),
        ("duel", (1, 1), {"length": 2}, "outcome"),
        ("duel", (2, 0), {"sets": "11-7 9-11 11-5"}, "sets"),
        ("duel", (None, None), {"length": 2, "sets": "11-7"}, "sets"),
        ("teams", (None, None), {"length": 2, "sets": "11-7 11-7 7-11"}, "sets"),
        ("duel", (None, None), {"length": 2, "sets": "11-7 11-7", "outcome": "side2"}, "sets"),
        ("duel", (None, None), {"sets": "close"}, "sets"),
        ("backgammon", (6, 3), {"length": 7}, "length"),
        ("backgammon", (9, 3), {"length": 7}, None),
        ("backgammon", (None, None), {"length": 3, "sets": "0-1 4-0"}, None),
        ("backgammon", (None, None), {"outcome": "draw"}, None),
        ("duel", (21, 15), {"length": 1}, None),
        ("duel", (None, None), {"length": 2, "outcome": "draw", "unrated_reason": "forfeit"}, None),
    ],
)
def test_a_score_must_be_able_to_end_its_match(site, preset, scores, fields, blamed):
    club = site(preset)
    body = club.body(ANN | {"score": scores[0]}, BO | {"score": scores[1]}, **fields)
    if blamed:
        assert club.api.refusal("POST", "games/", body) == blamed
    else:
        assert club.api.post("games/", body)["length"] == fields.get("length")


def test_the_form_starts_with_the_usual_length_and_keeps_the_last(site):
    club = site("duel", usual_length=5)
    page = club.organiser.get("/ladders/duel/enter/")
    assert form_of(page)[1]["length"] == "5"
    typed = seats("+ Ann", "+ Bo") | {"outcome": "side1"}
    assert "needs an odd number" in send(page, typed | BEST_OF_3 | {"length": 4}).text
    assert form_of(send(page, typed | BEST_OF_3))[1].items() >= {
        ("length_way", "best_of"),
        ("length", "3"),
    }


def test_a_stored_draw_can_be_corrected_after_draws_are_switched_off(site):
    club = site("duel")
    pk = club.post(ANN, BO, outcome="draw")["id"]
    club.ladder.settings["draws"] = False
    club.ladder.save()
    assert club.api.refusal("POST", "games/", club.body(ANN, BO, outcome="draw")) == "outcome"
    assert 'value="draw"' not in club.organiser.get("/ladders/duel/enter/").text
    club.form({"note": "Agreed"}, f"/games/{pk}/edit/")
    assert Game.objects.values_list("outcome", "note").get() == ("draw", "Agreed")


def test_the_second_player_reports_their_own_points_first(site):
    club = site("duel")
    _ann, bo = (signed_in(make_account(name, plays_as=name)) for name in ("Ann", "Bo"))
    match = Match.objects.create(
        ladder=club.ladder, player1=player("Ann"), player2=player("Bo"), state="agreed",
        origin=Match.Origin.QUEUE, agreed_at=day(99.99),
    )  # fmt: skip
    page = bo.post(match.get_absolute_url(), {"sets": "11-7 11-5"} | BEST_OF_3, follow=True)
    report = Report.objects.get()
    assert (report.outcome, report.details["sets"]) == ("side2", "7–11, 5–11")
    assert 'value="11–7, 11–5"' in page.text


def test_a_longer_match_favours_the_stronger_player(site):
    club = site("backgammon")
    club.post(ANN, BO, outcome="side1")
    single, match = (
        club.api.get("ladders/backgammon/odds/", player=["Ann", "Bo"], length=n) for n in (1, 7)
    )
    assert match["chances"][0] > single["chances"][0]
    assert [result["outcome"] for result in match["results"]] == ["side1", "side2"]
    asked = {"p1_1": "Ann", "p2_1": "Bo", "length": 7}
    assert "(first to 7)" in club.organiser.get("/ladders/backgammon/rules/", asked).text


def test_the_example_of_matches_imports():
    ladder = make_ladder("backgammon", usual_length=5)
    with time_machine.travel(day(200)):
        run_import(ladder, DATA / "examples" / "matches.csv")
    assert_expected(ladder, "matches")


def test_lengths_in_a_sheet_and_a_changed_one(site):
    club = site("duel")
    cells = ["7", "7pt", "bo3", "Best of 5", "first to 7", "FT3", ""]
    rows = [f"{day(n)},Ann,Bo,1-0,{cell}" for n, cell in enumerate(cells)]
    club.sheet("date,p1,p2,result,Length", *rows)
    assert [game.length for game in games(club.ladder)] == [7, 7, 2, 3, 7, 3, None]
    club.file.write_text(club.file.read_text().replace("7pt", "9pt"))
    run_import(club.ladder, club.file, "--changed", "correct")
    assert [game.length for game in games(club.ladder)] == [7, 9, 2, 3, 7, 3, None]
    with pytest.raises(CommandError):
        club.sheet("date,p1,p2,result,Length", f"{day(20)},Ann,Bo,1-0,bo4")


def test_a_column_of_moves_is_no_match_length(site):
    club = site("duel")
    club.sheet("date,white,black,result,Length", f"{day(1)},Ann,Bo,½-½,41")
    assert Game.objects.get().length is None


@pytest.mark.parametrize("preset", ["duel", "teams", "backgammon"])
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_sets_and_notes_come_back_from_an_export(site, tmp_path, preset, suffix):
    club = site(preset)
    club.post(ANN, BO, length=2, sets="1-0 0-1 0-1", note="=1+1", played_at=str(day(1)))
    club.post(ANN, BO, sets="11-7", note="walkover", played_at=str(day(2)))
    file = tmp_path / f"games.{suffix}"
    file.write_bytes(club.organiser.get(f"/ladders/{preset}/games.{suffix}").getvalue())
    run_import(copy := make_ladder(preset, "copy"), file)
    assert [g.as_draft() for g in games(copy)] == [g.as_draft() for g in games(club.ladder)]


def test_erasing_blanks_a_name_in_notes_and_no_undo_brings_it_back(site):
    club = site("duel")
    body = club.body({"player": "Zelda"}, BO, outcome="side1", note="Zelda was late")
    retry = {"headers": {"Idempotency-Key": "once"}}
    pk = club.api.post("games/", body, **retry)["id"]
    club.api.patch(f"games/{pk}/", {"note": "zelda was early"})
    correction = Change.objects.latest("pk")
    club.post(ANN, BO, outcome="side1", note="Zelda watched")
    erase_player(player("Zelda"), by=None)
    undo(Change.objects.get(pk=correction.pk), by=None)
    notes = [game.note for game in games(club.ladder)]
    assert notes == ["[erased] was late", "[erased] watched"]
    left = [list(Change.objects.values_list("details")), club.api.post("games/", body, **retry)]
    assert "zelda" not in json.dumps(left).lower()


def test_an_organisers_own_notes_in_a_sheet_are_not_published(site):
    club = site("duel")
    club.sheet("date,winner,loser,Notes", f"{day(100)},Ann,Bo,Bo still owes his fee")
    assert Game.objects.get().note == ""
