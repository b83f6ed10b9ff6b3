"""Scores, tie-breaks, and how a result reads."""

import pytest
from django.core.management import call_command
from django.urls import reverse

from ladder.actions.settings import change_settings
from ladder.models import Change, Game
from matchmaking.models import Match, Report
from tests.builders import find_or_create_name, make_account, make_ladder, play
from tests.laureate.web.results.sending import seats, send
from tests.tournaments.builders import rows, tie_breaks
from tournaments.tables import Table

ENTER = "/tournaments/open/rounds/1/enter/"


def on_screen(client, one, other, scores=("", ""), result=""):
    typed = {"player1": one, "player2": other, "score1": scores[0], "score2": scores[1]}
    typed = {f"row-0-{name}": value for name, value in (typed | {"result": result}).items()}
    return send(client.get(ENTER), typed).text


def scored(*pairs):
    return {"seats": [{"player": name, "score": score} for name, score in pairs], "outcome": None}


def headlines():
    return [game.headline for game in Game.objects.order_by("pk")]


def keys(tournament):
    tournament.refresh_from_db()
    return [each.key for each in Table(tournament).tie_breaks]


def test_the_lower_score_wins_at_every_door(organiser, api, swiss, tmp_path):
    change_settings(swiss.ladder, {"lower_score_wins": True}, by=None)
    on_screen(organiser, "Ann", "Bob", (72, 68))
    form = organiser.get("/ladders/word/enter/")
    assert "the lower score wins" in form.text
    send(form, seats("Cy", "Di", score=(72, 68)))
    api.record(**scored(("Eve", 72), ("Fay", 68)))
    for number, text in enumerate([
        "date,player1,player2,score1,score2\n2024-01-01,Gus,Hal,72,68",
        "date,player1,player2,score\n2024-01-02,Gus,Hal,72-68",
        "date,winner,loser,score\n2024-01-03,Hal,Gus,72-68",
        "game,date,player,score\n1,2024-01-04,Gus,72\n1,2024-01-04,Hal,68",
    ]):  # fmt: skip
        (sheet := tmp_path / f"{number}.csv").write_text(text)
        call_command("import_results", str(sheet), ladder="word")
    wins = ["Bob beat Ann", "Di beat Cy", "Fay beat Eve", *["Hal beat Gus"] * 4]
    assert headlines() == [f"{win}, 68–72" for win in wins]
    assert "does not go with the scores" in on_screen(organiser, "Cy", "Eve", (72, 68), "side1")


def test_spread_turns_round_with_the_setting(organiser, swiss):
    on_screen(organiser, "Ann", "Bob", (72, 68))
    assert tie_breaks(rows(swiss)["Ann"])["spread"] == 4
    change_settings(swiss.ladder, {"lower_score_wins": True}, by=None)
    assert tie_breaks(rows(swiss)["Ann"])["spread"] == -4


@pytest.mark.parametrize(
    ("typed", "meant"), [("½", 0.5), ("0,5", 0.5), ("1/2", 0.5), ("2½", 2.5), ("−1,25", -1.25)]
)
def test_every_score_box_takes_halves_and_commas(client, swiss, typed, meant):
    make_ladder("teams")
    client.force_login(make_account("root", admin=True, plays_as="Eve"))
    make_account("di", plays_as="Di")
    on_screen(client, "Ann", "Bob", (typed, 9))
    send(client.get("/ladders/word/enter/"), seats("Cy", "Di", score=(typed, 9)))
    send(client.get("/ladders/teams/enter/"), seats("Cy", "Di") | {"score1": typed, "score2": 9})
    assert [game.lineup[0].score for game in Game.objects.all()] == [meant] * 3
    report = {"opponent": "Di", "outcome": "side2", "score1": typed, "score2": 9}
    send(client.get(reverse("report_played", args=["word"])), report)
    assert Report.objects.get().details["score1"] == meant


def test_a_comma_that_may_mark_thousands_is_not_guessed_at(organiser, swiss):
    assert "could mean 1000 or 1.000" in on_screen(organiser, "Ann", "Bob", ("1,000", 9))


@pytest.mark.parametrize("scores", [(1, 0), (40, 2)])
def test_one_boards_scores_do_not_make_spread_a_tie_break(organiser, swiss, scores):
    on_screen(organiser, "Ann", "Bob", scores)
    for pair in [("Cy", "Di"), ("Ann", "Cy")]:
        play(swiss.ladder, *pair, tournament_id=swiss.pk)
    assert keys(swiss) == ["buchholz", "sonneborn_berger", "wins"]


def test_the_organiser_chooses_and_orders_tie_breaks(organiser, api, swiss):
    def choose(**chosen):
        return send(organiser.get("/tournaments/open/edit/"), chosen).text

    assert '<details class="tie-breaks">' in organiser.get("/tournaments/open/edit/").text
    refused = choose(tie_breaks_0="wins", tie_breaks_1="wins")
    assert "only once" in refused
    assert '<details class="tie-breaks" open>' in refused
    choose(tie_breaks_0="wins", tie_breaks_2="buchholz")
    choose(name="Cup")
    assert keys(swiss) == api.get("tournaments/open/")["tie_breaks"] == ["wins", "buchholz"]

    api.patch("tournaments/open/", {"tie_breaks": ["sonneborn_berger", "spread"]})
    entry = organiser.get(Change.objects.latest("pk").get_absolute_url()).text
    assert "Wins, Buchholz" in entry
    assert "Sonneborn–Berger, Spread" in entry
    api.call(400, "PATCH", "tournaments/open/", {"tie_breaks": ["population"]})
    api.patch("tournaments/open/", {"tie_breaks": []})
    assert keys(swiss)[0] == "spread"


def test_neither_came_is_no_draw_anywhere(organiser, api, swiss):
    assert "Neither came</span>" in on_screen(organiser, "Ann", "Bob", result="absent")
    for address in (Game.objects.get().get_absolute_url(), "/players/ann/"):
        page = organiser.get(address).text
        assert "Neither Ann nor Bob came" in page
        assert "drew" not in page.lower()
    entry = api.get("changes/", limit=100)["results"][-1]
    game = entry["game"]
    assert entry["headline"] == "Neither Ann nor Bob came"
    assert (game["neither_came"], game["outcome"]) == (True, "draw")
    assert [seat["result"] for seat in game["seats"]] == ["loss", "loss"]


def test_a_report_tells_namesakes_apart(ladder):
    one, other = (find_or_create_name(f"Otto Sund ({town})").player for town in ("Oslo", "Bodø"))
    report = Report(match=Match(ladder=ladder, player1=one, player2=other), outcome="side2")
    assert str(report) == "Otto Sund (Bodø) beat Otto Sund (Oslo)"


def test_a_headline_tells_equal_characters_apart(api):
    for characters in [("Cammy", "Cammy"), ("Cammy", "Ryu")]:
        pairs = zip(("Ann", "Bob"), characters, strict=True)
        api.record(seats=[{"player": name, "character": played} for name, played in pairs])
    assert headlines() == ["Cammy (Ann) beat Cammy (Bob)", "Cammy beat Ryu"]
