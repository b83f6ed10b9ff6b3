"""One game is stored the same way, whichever door it came through."""

from io import StringIO

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from desk.erasing import erase_player
from ladder.events.logged_games import logged_form
from ladder.models import Game, Seat
from matchmaking.models import Match, QueueEntry
from players.enrolment import create_player
from players.models import Name
from tests.builders import day, make_account, make_ladder, player, ratings
from tests.laureate.api.conftest import Api, key_for_every_ladder
from tests.laureate.web.members.visitors import signed_in
from tests.laureate.web.results.sending import seats, send
from tests.tournaments.builders import make_tournament, rows, tie_breaks
from tournaments.round_actions import pair_round
from tournaments.rounds import Schedule

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def stopped_clock():
    with time_machine.travel(day(100), tick=False):
        yield


class Doors:
    def __init__(self, ladder, folder):
        self.ladder, self.file = ladder, folder / "sheet.csv"
        self.organiser = signed_in(make_account("olga", admin=True))
        self.api = Api(Client(), key_for_every_ladder())

    def form(self, typed, address=None):
        return send(
            self.organiser.get(address or f"/ladders/{self.ladder.slug}/enter/"), typed
        ).text

    def body(self, *seated, **fields):
        return {"ladder": self.ladder.slug, "create_players": True, "seats": seated, **fields}

    def post(self, *seated, **fields):
        return self.api.post("games/", self.body(*seated, **fields))

    def batch(self, *seated, **fields):
        games = [{"seats": seated, **fields}]
        self.api.post(
            "games/batch/", {"ladder": self.ladder.slug, "create_players": True, "games": games}
        )

    def sheet(self, *lines):
        self.file.write_text("\n".join(lines))
        call_command("import_results", self.file, ladder=self.ladder.slug, stdout=StringIO())

    def stored(self):
        """The games and the ratings, with names in place of ids."""
        games = []
        for game in self.ladder.games.oldest_first():
            logged = logged_form(game.as_draft())
            for seat, values in zip(game.lineup, logged["seats"], strict=True):
                names = (seat.player, seat.name, seat.handover_name)
                values.update(
                    zip(("player_id", "name_id", "handover_name_id"), map(str, names), strict=True)
                )
            games.append(logged | {"seats": sorted(logged["seats"], key=lambda s: s["player_id"])})
        return games, ratings(self.ladder)

    def agree(self, ways, also=lambda: None):
        """Goes each way from the same start. All must end alike, and the last one stays."""
        endings = {}
        for number, (name, way) in enumerate(ways.items(), 1):
            with transaction.atomic():
                way()
                endings[name] = (self.stored(), also())
                transaction.set_rollback(number < len(ways))
        assert endings == dict.fromkeys(ways, endings[name])


@pytest.fixture
def doors(tmp_path):
    return lambda preset, **settings: Doors(make_ladder(preset, **settings), tmp_path)


def report_and_confirm(sender, opponent, address, /, **typed):
    page = sender.post(address, typed, follow=True)
    match = Match.objects.latest("pk")
    assert page.redirect_chain == [(match.get_absolute_url(), 302)]
    opponent.post(
        f"{match.get_absolute_url()}answer/", {"action": "confirm", "report": match.report.pk}
    )
    return page.text


def test_a_tournament_game_settles_its_board(doors):
    site = doors("word")
    ann, bo = (signed_in(make_account(name, plays_as=name)) for name in ("Ann", "Bo"))
    cup = make_tournament(site.ladder, "Cup", ["Ann", "Bo"], day(100).date(), format="swiss", k=2)
    pair_round(cup, 1, by=None)
    both = {"player": "Ann", "score": 431}, {"player": "Bo", "score": 388}
    row = {"row-0-score1": 431, "row-0-score2": 388}
    told = {
        "opponent": "Bo",
        "kind": "rated",
        "outcome": "side1",
        "first": 1,
        "score1": 431,
        "score2": 388,
    }

    def report():
        assert "Cup (Round 1)" in report_and_confirm(ann, bo, "/ladders/word/report/", **told)

    ways = {
        "form": lambda: site.form(
            seats("Ann", "Bo", score=[431, 388]) | {"tournament": "cup", "first": 1}
        ),
        "round": lambda: site.form(row, "/tournaments/cup/rounds/1/enter/"),
        "api": lambda: site.post(*both, tournament="Cup"),
        "batch": lambda: site.batch(*both, tournament="cup"),
        "file": lambda: site.sheet(
            "date,player1,player2,score,tournament", f"{day(100)},Ann,Bo,431-388,Cup"
        ),
        "report": report,
    }
    site.agree(ways, also=lambda: Schedule(cup).waiting_ids)
    assert Schedule(cup).waiting_ids == []
    assert site.ladder.games.values_list("tournament", "round").get() == (cup.pk, 1)


def test_an_unrated_report_leaves_the_board_alone(doors):
    site = doors("word")
    ann, bo = (signed_in(make_account(name, plays_as=name)) for name in ("Ann", "Bo"))
    cup = make_tournament(site.ladder, "Cup", ["Ann", "Bo"], day(100).date(), format="swiss")
    pair_round(cup, 1, by=None)
    report_and_confirm(
        ann, bo, "/ladders/word/report/", opponent="Bo", kind="unrated", outcome="draw"
    )
    assert (site.ladder.games.get().tournament, len(Schedule(cup).waiting_ids)) == (None, 1)


def test_a_game_settles_its_players_pairing(doors):
    site = doors("word")
    ann, bo = (signed_in(make_account(name, plays_as=name)) for name in ("Ann", "Bo"))
    for each in (ann, bo):
        each.post("/ladders/word/queue/")
    pairing, both = Match.objects.get(), ({"player": "Ann"}, {"player": "Bo"})
    result = {"seats": both, "outcome": "side1"}
    ways = {
        "form": lambda: site.form(seats("Ann", "Bo") | {"outcome": "side1", "first": 1}),
        "api": lambda: site.post(*both, outcome="side1"),
        "batch": lambda: site.batch(*both, outcome="side1"),
        "pairing": lambda: site.api.post(f"pairings/{pairing.pk}/result/", result),
        "file": lambda: site.sheet("date,player1,player2,result", f"{day(100)},Ann,Bo,1-0"),
        "report": lambda: report_and_confirm(
            ann, bo, pairing.get_absolute_url(), outcome="side1", first=1
        ),
    }
    site.agree(
        ways,
        also=lambda: (Match.objects.get().game == Game.objects.get(), QueueEntry.objects.count()),
    )
    assert (Match.objects.get().state, QueueEntry.objects.count()) == ("finished", 0)


@pytest.mark.parametrize(
    ("parts", "line"), [((9, 1, 2, 3), "10–5"), ((5, 5, 2, 3), "10–5"), ((10, 10, 5, 5), "10–5")]
)
def test_a_side_has_one_score(doors, parts, line):
    site, names = doors("teams"), ["Al", "Bo", "Cy", "Di"]
    cup = make_tournament(site.ladder, "Cup", starts_on=day(100).date())
    players = list(zip(names, (1, 1, 2, 2), parts, strict=True))
    sent = [{"player": name, "side": side, "score": score} for name, side, score in players]
    lines = [f"1,{day(100)},Cup,{name},{side},{score}" for name, side, score in players]
    typed = seats("+ Al", "+ Cy", "+ Bo", "+ Di") | {"score1": 10, "score2": 5, "tournament": "cup"}
    site.agree(
        {
            "form": lambda: site.form(typed),
            "api": lambda: site.post(*sent, first=None, tournament="cup"),
            "file": lambda: site.sheet("game,date,tournament,player,team,score", *lines),
        }
    )
    assert Game.objects.get().headline == f"Al & Bo beat Cy & Di, {line}"
    assert tie_breaks(rows(cup)["Al"])["spread"] == 5


def test_correcting_one_partners_score_replaces_the_sides(doors):
    site = doors("teams")
    sent = [
        {"player": name, "side": 1 + at // 2, "score": 10 - at // 2}
        for at, name in enumerate("ABCD")
    ]
    path = f"games/{site.post(*sent)['id']}/"
    others = [{"player": name} for name in "BCD"]
    corrected = site.api.patch(path, {"seats": [{"player": "A", "score": 11}, *others]})
    assert [seat["score"] for seat in corrected["seats"]] == [11, 11, 9, 9]


@pytest.mark.parametrize("is_finished", [False, True])
@pytest.mark.parametrize("turn", [14, 15])
def test_a_handover_is_stored_alike(doors, is_finished, turn):
    site = doors("galaxy", relative=False)
    fates = [{"fate": "winner", "population": 900}, {"fate": "eliminated"}, {"fate": "eliminated"}]
    races = [{"player": name} | fate for name, fate in zip("ABC", fates, strict=True)]
    site.post({"player": "Di", **fates[0]}, *races[1:], played_at=day(50).isoformat())
    opened = races if is_finished else [{"player": name} for name in "ABC"]
    pk = site.post(*opened, started_at=day(10).isoformat())["id"]
    holder = "Di" if turn < 15 else "A"

    def then_finish(hand_over):
        hand_over()
        if not is_finished:
            site.api.patch(f"games/{pk}/", {"seats": [{"player": holder, **fates[0]}, *races[1:]]})

    typed, sent = (
        {"seat": 0, "player": "Di", "turn": turn},
        {"player": "A", "to": "Di", "turn": turn},
    )
    site.agree(
        {
            "form": lambda: then_finish(lambda: site.form(typed, f"/games/{pk}/hand-over/")),
            "api": lambda: then_finish(
                lambda: site.api.post(f"games/{pk}/handover/", sent, status=200)
            ),
        }
    )
    seat = Game.objects.get(pk=pk).seats.get(fate="winner")
    joined_at = day(100) if turn < 15 and not is_finished else None
    assert (seat.player.name, seat.handover_turn, seat.joined_at) == (holder, turn, joined_at)


def test_a_mafia_game_is_stored_alike(doors):
    site, roles = doors("mafia"), {"A": "doctor", "B": "citizen", "C": "boss", "D": "maniac"}
    typed = seats(*(f"+ {name}" for name in roles), role=roles.values(), killed_by_maniac=["on"])
    sent = [
        {"player": name, "role": role, "killed_by_maniac": name == "A"}
        for name, role in roles.items()
    ]
    lines = [f"1,{day(100)},{name},{role},{name == 'A'},town" for name, role in roles.items()]
    site.agree(
        {
            "form": lambda: site.form(typed | {"outcome": "town"}),
            "api": lambda: site.post(*sent, outcome="town"),
            "file": lambda: site.sheet("game,date,player,role,killed_by_maniac,result", *lines),
        }
    )
    assert Seat.objects.get(killed_by_maniac=True).player.name == "A"


@pytest.mark.parametrize(
    ("field", "values"), [("score", [40, 71, 40, 12]), ("place", [2, 1, 2, 3])]
)
def test_a_game_with_places_is_stored_alike(doors, field, values):
    site, told = doors("placings"), dict(zip("ABCD", values, strict=True))
    sent = [{"player": name, field: value} for name, value in told.items()]
    lines = [f"1,{day(100)},{name},{value}" for name, value in told.items()]
    site.agree(
        {
            "form": lambda: site.form(seats(*(f"+ {name}" for name in told), **{field: values})),
            "api": lambda: site.post(*sent),
            "batch": lambda: site.batch(*sent),
            "file": lambda: site.sheet(f"game,date,player,{field}", *lines),
        }
    )
    assert [seat.place for seat in Game.objects.get().lineup] == [2, 1, 2, 4]


def test_teams_with_places_are_stored_alike(doors):
    site, told = doors("placings"), [("A", 1, 5), ("B", 2, 9), ("C", 1, 5), ("D", 3, 7)]
    sent = [{"player": name, "side": side, "score": score} for name, side, score in told]
    lines = [f"1,{day(100)},{name},Team {'XYZ'[side - 1]},{score}" for name, side, score in told]
    typed = seats("+ A", "+ B", "+ C", "+ D", team=[1, "", 1], score=[5, 9, "", 7])
    site.agree(
        {
            "form": lambda: site.form(typed | {"has_teams": "on"}),
            "api": lambda: site.post(*sent),
            "file": lambda: site.sheet("game,date,player,team,score", *lines),
        }
    )
    assert [seat.place for seat in Game.objects.get().lineup] == [3, 1, 3, 2]


def race_in(site, name, race):
    """What each door says to a game in which `name` plays this race."""
    sent = site.body({"player": name, "character": race}, {"player": "Cy"})
    [error] = site.api.call(400, "POST", "games/", sent)["errors"]
    assert error["field"] == "seats[0].character"
    return [error["message"], site.form(seats(name, "+ Cy", race=[race]))]


def test_no_door_gives_a_player_the_name_of_another(doors):
    site, refusal = doors("galaxy"), "“Bo” is already a name of Bo."
    ann = signed_in(make_account("ann", plays_as="Ann"))
    create_player("Bo")
    answers = race_in(site, "Ann", "Bo")
    for kind in ("alias", "character"):
        answers += [
            site.api.call(400, "POST", "players/ann/names/", {"name": "Bo", "kind": kind})[
                "errors"
            ][0]["message"],
            site.organiser.post(
                "/players/ann/manage/", {"do": "add", "name": "Bo", "kind": kind}
            ).text,
            ann.post("/me/names/", {"text": "Bo", "kind": kind}).text,
        ]
    game = ["game,date,player,character,fate", "1,2024-02-01,Ann,Bo,", "1,2024-02-01,Cy,,"]
    for lines in (["player,alias", "Ann,Bo"], ["player,character", "Ann,Bo"], game):
        with pytest.raises(CommandError) as refused:
            site.sheet(*lines)
        answers.append(str(refused.value))
    assert [refusal in answer for answer in answers] == [True] * 11
    assert (player("Bo").name, Name.objects.count()) == ("Bo", 2)


def test_two_players_may_share_a_character(doors):
    site = doors("galaxy")
    site.post({"player": "Ann", "character": "Orcs"}, {"player": "Bo", "character": "Orcs"})
    assert Name.objects.filter(text="Orcs").count() == 2


def test_no_door_gives_an_erased_player_a_name(doors):
    site = doors("galaxy")
    erase_player(gone := create_player("Ann"), by=None)
    gone.refresh_from_db()
    assert ["takes no new names" in answer for answer in race_in(site, gone.name, "Orcs")] == [
        True
    ] * 2
    site.sheet("game,date,player,character,fate", "1,2024-02-01,Ann,Orcs,", "1,2024-02-01,Cy,,")
    assert list(map(str, gone.names.all())) == [gone.name]


def test_a_poll_of_the_queue_takes_no_lock_and_writes_nothing(doors, monkeypatch):
    site, body = doors("word"), {"player": "Ann", "create_players": True}
    site.api.post("ladders/word/queue/", body, status=200)
    monkeypatch.setattr(transaction, "atomic", None)  # Which the write lock begins with.
    with CaptureQueriesContext(connection) as queries:
        assert site.api.post("ladders/word/queue/", body, status=200)["status"] == "waiting"
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
