"""Whatever an organiser of one ladder does, nothing that another ladder shows changes."""

from random import Random

import pytest
from django.apps import apps
from django.test import Client

from desk.games import hand_over_race, submit_game
from ladder.access import ladders_of
from ladder.actions.keys import create_key, key_for
from ladder.actions.players import set_ai
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.models import Change, Game, StartingRating
from matchmaking.matches import invite
from matchmaking.models import Match, QueueEntry
from matchmaking.queue import join_queue
from players.models import Player
from tests.builders import conquest_game, day, make_account, make_ladder, play, player, seat
from tests.laureate.api.conftest import Api, game
from tests.laureate.web.results.sending import form_of, seats, send
from tests.tournaments.builders import make_tournament
from tournaments.round_actions import set_boards

TIED = {
    "Seated": "backgammon",
    "Seeded": "backgammon",
    "Entered": "backgammon",
    "Paired": "backgammon",
    "Excused": "backgammon",
    "Invited": "backgammon",
    "Queued": "backgammon",
    "Heir": "galaxy",
}
OWN = ["Own", "Other", "Third"]


class Club:
    """Everybody in `TIED` plays chess, and has just one tie to another ladder."""

    def __init__(self):
        self.chess = make_ladder("duel", "chess")
        self.others = backgammon, galaxy = make_ladder("backgammon"), make_ladder("galaxy")
        for name in [*TIED, *OWN]:
            play(self.chess, name, f"Rival of {name}")
        play(backgammon, "Seated", "Stranger")
        start = StartingRating(player=player("Seeded"), rating=1700)
        set_starting_ratings(backgammon, [start], by=None)
        self.swiss = make_tournament(backgammon, entrants=["Entered"], format="swiss")
        board, bye = (player("Paired"), player("Stranger")), (player("Excused"), 0.5)
        set_boards(self.swiss, 1, [board], [bye], by=None)
        self.swiss.entries.exclude(player=player("Entered")).delete()
        for name in ("Invited", "Stranger"):
            make_account(name, plays_as=name)
        invite(backgammon, player("Stranger"), player("Invited"), rated=True)
        join_queue(backgammon, player("Queued"))
        races = conquest_game({"Zed": ("", None), "Yan": ("", None)}, day(1))
        hand_over_race(
            submit_game(galaxy, races, by=None), player("Zed"), seat("Heir"), 20, by=None
        )
        self.key, self.secret = create_key("Server", [self.chess, *self.others], by=None)

        account = make_account("olga", organises=[self.chess])
        self.olga = Client()
        self.olga.force_login(account)
        self.api = Api(Client(), create_key("Own", [self.chess], by=account)[1])

    def shown_elsewhere(self):
        games = Game.objects.filter(ladder__in=self.others)
        addresses = [each.get_absolute_url() for each in (*self.others, *games, self.swiss)]
        addresses += [f"/api/v1/games/{each.pk}/" for each in games]
        return (
            [Client().get(address).text for address in addresses],
            list(Match.objects.values("state", "player1__name", "player2__name")),
            list(QueueEntry.objects.values("player__name")),
            set(key_for(self.secret).ladders.all()) - {self.chess},
        )

    def act(self, random):
        """Tries something through the pages or the API, and confirms any preview."""
        one, other = random.sample(list(Player.objects.current().order_by("pk")), 2)
        manage, name = f"/players/{one.slug}/manage/", f"Name {random.random()}"
        games = list(one.seats.values_list("game", flat=True))
        change = random.choice(Change.objects.order_by("-pk")[:12])
        address, typed = random.choice(
            [
                (manage, {"do": "merge", "to": str(other)}),
                (manage, {"do": "ai", "is_ai": "on"}),
                (manage, {"do": "void"}),
                (manage, {"do": "add", "name": name, "kind": "alias"}),
                (f"/players/{one.slug}/split/", {"do": "split", "to": str(other), "game": games}),
                (change.get_absolute_url(), {"reason": ""}),
                (f"/desk/keys/{self.key.pk}/revoke/", {}),
            ]
        )
        answer = self.olga.post(address, typed)
        if answer.get("Location", "").startswith("/previews/"):
            self.olga.post(answer.url)
        match random.randrange(4):
            case 0:
                self.api.send("PATCH", f"players/{other.slug}/", {"name": name})
            case 1:
                self.api.send("POST", "games/", game(str(one), str(other), ladder="chess"))
            case 2:
                page = self.olga.get("/ladders/chess/enter/")
                send(page, seats(str(one), str(other)) | {"outcome": "side1"})


@pytest.fixture
def club(db, time_machine):
    time_machine.move_to(day(2), tick=False)
    return Club()


@pytest.mark.parametrize("seed", range(4))
def test_nothing_that_an_organiser_does_shows_on_another_ladder(club, seed):
    before, changes, random = club.shown_elsewhere(), Change.objects.count(), Random(seed)
    for _step in range(40):
        club.act(random)
    assert club.shown_elsewhere() == before
    assert Change.objects.count() > changes + 10


def test_any_tie_to_another_ladder_puts_a_player_out_of_reach(club):
    for name, elsewhere in TIED.items():
        assert {each.slug for each in ladders_of(player(name))} == {"chess", elsewhere}, name
        assert club.olga.get(f"/players/{player(name).slug}/manage/").status_code == 403
        merge = club.olga.post("/players/own/manage/", {"do": "merge", "to": name})
        assert "takes the right to every ladder" in merge.text


def test_every_row_that_names_a_player_has_been_weighed_as_a_tie():
    """A new model with a player on a ladder needs a function marked `@ties`."""
    naming = {
        model.__name__
        for model in apps.get_models()
        if model._meta.app_label != "players"
        and any(field.related_model is Player for field in model._meta.fields)
    }
    tied = {"Seat", "StartingRating", "Entry", "Board", "Bye", "Match", "QueueEntry"}
    tied |= {"ReportedSeat", "FurtherSeat"}
    derived, on_no_ladder = {"Standing", "HistoryChunk", "FinalPlace"}, {"ExternalId"}
    assert naming - tied == derived | on_no_ladder


def test_a_change_to_a_player_is_in_the_log_of_each_of_their_ladders(club):
    change = set_ai(player("Paired"), True, by=None)
    assert {each.slug for each in change.ladders.all()} == {"chess", "backgammon"}


def test_an_organiser_only_takes_their_own_ladder_off_a_shared_key(club):
    assert "Take my ladders off it" in club.olga.get("/desk/keys/").text
    club.olga.post(f"/desk/keys/{club.key.pk}/revoke/")
    server = Api(Client(), club.secret)
    server.post("games/", game(ladder="backgammon"))
    server.post("games/", game(ladder="chess"), status=403)
    assert "Took the ladder off the API key “Server”" in club.olga.get("/changes/").text


def test_the_preview_of_a_merge_says_that_an_account_moves(club):
    make_account("kim", plays_as="Own")
    preview = club.olga.post("/players/own/manage/", {"do": "merge", "to": "Other"}, follow=True)
    assert preview.context["job"].result["differences"] == [
        ["The account kim plays as", "Own", "Other"]
    ]
    assert "The account kim plays as" in preview.text


def test_a_merge_does_not_move_an_account_that_came_after_its_preview(club):
    preview = club.olga.post("/players/own/manage/", {"do": "merge", "to": "Other"}, follow=True)
    account = make_account("kim", plays_as="Own")
    assert "has changed since" in club.olga.post(*form_of(preview)).text
    assert Player.objects.get(account=account).name == "Own"
