"""What docs/architecture.md says can be added in one place, can."""

import subprocess
import sys

import numpy as np
import pytest
import time_machine

from core.versions import site_version
from desk.games import submit_game
from ladder.actions.naming import NewName, seat_for
from ladder.actions.players import rename_player
from ladder.actions.settings import change_settings
from ladder.formulas.base import Formula, receipt_for
from ladder.kinds.base import Kind
from ladder.kinds.columns import Result
from ladder.kinds.drafts import GameDraft
from ladder.models import Change
from ladder.presets import PRESETS, Preset
from ladder.ratings.rivalries import rivalry_between, rivals_of
from ladder.replay.scheduling import recalculate
from ladder.settings import Setting
from matchmaking.matches import invite
from matchmaking.models import Match, Report
from players.models import MemberRequest
from tests.builders import assert_fresh, day, make_account, make_ladder, play, player, seat, work
from tests.laureate.ops.site import CHECKOUT, plain_environment
from tests.laureate.web.members.visitors import signed_in, words
from tests.laureate.web.results.sending import send
from tests.matchmaking.playing import fill_in, ruling_page
from tests.tournaments.builders import finish_round, make_tournament
from tournaments.formats import ALL_FORMATS, FORMATS
from tournaments.formats.base import Draw, Format
from tournaments.models import Tournament
from tournaments.round_actions import pair_round
from tournaments.rounds import Schedule


class Race(Kind):
    """Everyone for themselves, in the order of their sides."""

    key, teams, outcomes, two_sided = "race", (), {"finished": "Finished"}, False

    def check(self, game):
        game.outcome = "finished"

    def headline(self, game):
        return f"{game.seats[0].label} won"

    def results(self, games):
        return np.where(games.side == 1, Result.WIN, Result.LOSS)

    def merits(self, games, results):
        return 255 - games.side


class Attendance(Formula):
    key, title = "attendance", "A point for coming"
    own_settings = (Setting("start_rating", "Starting rating", 0, 0, 100),)

    def fill(self, games, ratings, past, rated, compiled):
        for position, who in enumerate(games.player):
            ratings.rating[who] += 1
            rated.rating[position] = ratings.rating[who]

    def explain(self, game, games, ratings, past):
        return receipt_for(games, ratings, self.rate(games, ratings.copy()).rating)


@pytest.mark.parametrize("sides", [4, 5, 200])
def test_every_side_of_a_game_meets_every_other(db, monkeypatch, sides):
    monkeypatch.setitem(PRESETS, "race", Preset("Race", "", Race, Attendance))
    ladder = make_ladder("race")
    for number in range(2):
        submit_game(
            ladder,
            GameDraft(day(number), [seat(f"P{n}", side=n) for n in range(1, sides + 1)]),
            by=None,
        )
    work()
    last, third = player(f"P{sides}"), player("P3")
    rivalry = rivalry_between(third, last)
    assert (rivalry.wins, rivalry.draws, rivalry.losses) == (2, 0, 0)
    assert [rival.losses for rival in rivals_of(last, limit=500)] == [2] * (sides - 1)
    assert_fresh()


class Gauntlet(Format):
    """The third entrant waits for whoever wins."""

    key, label, is_paired = "gauntlet", "Gauntlet", True

    def draws(self, schedule, to_end):
        one, two, three = (entrant.id for entrant in schedule.entrants())
        yield from (Draw([(one, two)], {}), Draw([(None, three)], {}))


def test_a_format_may_draw_boards_whose_players_are_not_known_yet(client, db, monkeypatch):
    for listed in (FORMATS, ALL_FORMATS):
        monkeypatch.setitem(listed, "gauntlet", Gauntlet())
    cup = make_tournament(make_ladder(), "Cup", ["Ann", "Bo", "Cy"], format="gauntlet", rounds=2)
    pair_round(cup, 1, by=None)
    boards = "/api/v1/tournaments/cup/boards/"
    assert [
        board["first"] and board["first"]["name"] for board in client.get(boards).json()["results"]
    ] == ["Ann", None]
    assert [
        board["round"] for board in client.get(f"{boards}?unplayed=true").json()["results"]
    ] == [1]

    finish_round(cup, 1)
    assert not Schedule(cup).is_finished
    client.force_login(make_account("root", admin=True))
    for page in ("", "?round=2", "run/", "rounds/2/enter/", "rounds/2/pairings/"):
        assert "Cy" in client.get(f"/tournaments/cup/{page}").text


@pytest.mark.processes
def test_a_worker_knows_every_event_job_and_preview_without_loading_the_pages(tmp_path):
    code = """
import django
django.setup()
from core.jobs import JOBS
from ladder.actions.previews import PREVIEWABLE
from ladder.events.base import EVENTS
known = {*JOBS, *PREVIEWABLE}, {*EVENTS}
import laureate.urls
print(known == ({*JOBS, *PREVIEWABLE}, {*EVENTS}))
"""
    ours = {"DJANGO_SETTINGS_MODULE": "laureate.settings", "LAUREATE_DATA_DIR": str(tmp_path)}
    command = [sys.executable, "-c", code]
    assert (
        subprocess.check_output(command, cwd=CHECKOUT, env=plain_environment() | ours) == b"True\n"
    )


def test_the_log_tells_of_reports_disputes_claims_and_new_players_but_not_pairings(db):
    ladder = make_ladder()
    ann, bo = (signed_in(make_account(name, plays_as=name)) for name in ("Ann", "Bo"))
    olga = signed_in(make_account("olga", organises=[ladder]))
    for each in (ann, bo):
        each.post("/ladders/duel/queue/")
    match = Match.objects.get()
    ann.post(match.get_absolute_url(), {"outcome": "side1"})
    bo.post(
        f"/matches/{match.pk}/answer/", {"action": "dispute", "report": Report.objects.get().pk}
    )
    fill_in(ruling_page(olga), dismiss="")
    invite(ladder, player("Ann"), player("Bo"), rated=True)
    game = submit_game(
        ladder, GameDraft(day(0), [seat("Ann"), seat_for(NewName("Cy"))], "draw"), by=None
    )
    signed_in(make_account("cy")).post("/players/cy/claim/")
    olga.post(f"/desk/requests/{MemberRequest.objects.get().pk}/", {"approve": ""})

    assert [entry.title for entry in olga.get("/changes/").context["entries"]][::-1] == [
        "Created the ladder",
        "Ann reported a game against Bo",
        "Bo disputed a report by Ann",
        "Ruled that a game of Ann and Bo does not count",
        "Added the player Cy",
        f"Entered game {game.pk}",
        "cy made a request about Cy (claim)",
        "Approved the request of cy about Cy (claim)",
    ]
    invited = Change.objects.get(action="match.invited")
    assert olga.get(invited.get_absolute_url()).status_code == 404
    assert "Ann invited Bo" in [
        change["what"] for change in bo.get("/me/data.json").json()["changes"]
    ]


def pair_up(ladder):
    pair_round(Tournament.objects.get(), 1, by=None)


def rename_the_site(ladder):
    send(signed_in(make_account("root", admin=True)).get("/desk/site/"), {"name": "Rooks"})


@pytest.mark.parametrize(
    "change",
    [
        lambda ladder: play(ladder, "Bo", "Ann"),
        lambda ladder: rename_player(player("Ann"), "Anna", by=None),
        lambda ladder: change_settings(ladder, {"tiers": [["Gold", 0]]}, by=None),
        recalculate,
        pair_up,
        rename_the_site,
    ],
    ids=["game", "rename", "tiers", "replay", "pairing", "site"],
)
def test_a_visitors_page_stays_fresh_until_anything_that_it_could_show_changes(client, db, change):
    ladder = make_ladder()
    play(ladder, "Ann", "Bo")
    make_tournament(ladder, "Cup", ["Ann", "Bo"], format="swiss")
    with time_machine.travel(day(1), tick=False):
        seen = {"If-None-Match": client.get("/tournaments/cup/")["ETag"]}
        assert client.get("/tournaments/cup/", headers=seen).status_code == 304
        version = site_version()
        change(ladder)
        assert site_version() > version
        assert client.get("/tournaments/cup/", headers=seen).status_code == 200


def test_a_member_never_gets_a_visitors_copy(client, db):
    seen = {"If-None-Match": client.get("/")["ETag"]}
    assert "My page" in words(signed_in(make_account("ann")).get("/", headers=seen))
