"""Characters, apostrophes and accents, through pages, the API and the importer."""

import pytest

from desk.erasing import erase_player
from desk.merging import merge_players
from ladder.models import Game
from players.enrolment import create_player
from players.models import Name, Player
from players.spelling import name_key
from tests.builders import add_name, board, make_account, make_ladder, play, player
from tests.laureate.web.members.visitors import signed_in, words
from tests.laureate.web.results.sending import seats, send
from tests.test_doors import Doors
from tests.tournaments.builders import make_tournament

pytestmark = pytest.mark.django_db

HEADINGS = "played_at,player1,player2,result"


@pytest.fixture
def home():
    """Where Ryu plays, as Sakura."""
    ladder = make_ladder(slug="fighting")
    play(ladder, "Ryu", "Bo")
    add_name(player("Ryu"), "Sakura", "character")
    return ladder


@pytest.fixture
def doors(home, tmp_path):
    return Doors(make_ladder(slug="chess"), tmp_path)


def sides(one, other="Bo", **more):
    return {"player": one, "side": 1, **more}, {"player": other, "side": 2}


WAYS = {
    "api": lambda doors, name: doors.post(*sides(name), outcome="side1"),
    "batch": lambda doors, name: doors.batch(*sides(name), outcome="side1"),
    "sheet": lambda doors, name: doors.sheet(HEADINGS, f"2024-02-01,{name},Bo,1-0"),
    "form": lambda doors, name: doors.form(seats(f"+ {name}", "Bo") | {"outcome": "side1"}),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_character_leads_to_its_player_only_where_they_play(doors, home, way):
    WAYS[way](doors, "Sakura")
    assert set(board(doors.ladder)) == {"Sakura", "Bo"}
    doors.ladder = home
    WAYS[way](doors, "Sakura")
    assert board(home)["Ryu"].games == 2


@pytest.mark.parametrize("way", WAYS)
def test_a_player_can_bring_a_character_to_another_ladder(doors, way):
    WAYS[way](doors, "Sakura (ryu)")
    assert set(board(doors.ladder)) == {"Ryu", "Bo"}


@pytest.mark.parametrize("way", WAYS)
def test_the_character_of_a_player_without_games_leads_to_them_anywhere(doors, way):
    add_name(create_player("Ken"), "Cammy", "character")
    WAYS[way](doors, "Cammy")
    assert set(board(doors.ladder)) == {"Ken", "Bo"}


def test_a_first_game_counts_for_the_later_ones_of_its_batch(doors):
    games = [{"seats": sides(name), "outcome": "side1"} for name in ("Ryu", "Sakura")]
    doors.api.post("games/batch/", {"ladder": "chess", "create_players": True, "games": games})
    assert board(doors.ladder)["Ryu"].games == 2


def test_a_character_and_a_player_on_one_ladder_are_asked_about(doors):
    for name in ("Sakura", "Ryu"):
        WAYS["api"](doors, name)
    body = doors.body(*sides("Sakura"), outcome="side1")
    assert "fits more than one" in doors.api.send("POST", "games/", body).text


def test_other_doors_say_whose_character_it_is(doors):
    member = signed_in(make_account("bo", plays_as="Bo"))
    running = f"/tournaments/{make_tournament(doors.ladder).slug}/run/"
    pages = [
        send(member.get("/ladders/chess/report/"), {"opponent": "Sakura", "outcome": "side1"}),
        member.post("/play/invite/", {"opponent": "Sakura", "ladder": doors.ladder.pk}),
        send(doors.organiser.get("/ladders/chess/enter/"), seats("Sakura", "Bo")),
        send(doors.organiser.get("/ladders/chess/manage/starts/"), {"start1-player": "Sakura"}),
        doors.organiser.post(running, {"player": "Sakura"}),
        doors.organiser.post(running, {"names": "Sakura"}),
        doors.api.send("POST", "ladders/chess/queue/", {"player": "Sakura"}),
    ]
    for page in pages:
        assert "character of Ryu, who does not play on this ladder" in words(page)


def test_a_picker_prefers_a_character_only_where_its_player_plays(client, doors):
    def offered(ladder):
        answer = client.get("/names/", {"q": "Sakura", "create": "", "ladder": ladder}).json()
        return [option["value"] for option in answer["options"]], answer["preferred"]

    assert offered("fighting") == (["Sakura"], 0)
    assert offered("chess") == (["Sakura (ryu)", "+ Sakura"], None)
    assert offered("\0") == (["Sakura"], 0)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("mark", "’‘ʼ`´")
def test_an_apostrophe_is_one_sign_however_it_is_typed(doors, way, mark):
    create_player(f"O{mark}Dell")
    WAYS[way](doors, "O'Dell")
    assert set(board(doors.ladder)) == {f"O{mark}Dell", "Bo"}


def test_a_sheet_with_both_apostrophes_makes_one_player(doors):
    doors.sheet(HEADINGS, "2024-02-01,O’Dell,Bo,1-0", "2024-02-02,O'Dell,Bo,1-0")
    assert board(doors.ladder)["O’Dell"].games == 2


def test_players_whom_only_an_apostrophe_tells_apart_stay_apart_until_merged(doors):
    straight = create_player("O'Dell")
    curly = Player.objects.create(name="O’Dell", key="o’dell", slug="odell-2")
    Name.spelled(curly.name, curly, "main").save()
    sheet = (HEADINGS, "2024-02-01,O’Dell,Bo,1-0", "2024-02-02,O'Dell,Bo,1-0")
    doors.sheet(*sheet)
    assert set(board(doors.ladder)) == {"O'Dell", "O’Dell", "Bo"}
    merge_players(curly, straight, by=None)
    assert player("O’Dell") == player("O`Dell") == straight
    doors.sheet(*sheet)
    assert doors.ladder.games.count() == 2


def test_stored_keys_keep_their_apostrophes():
    """Fingerprints and erased names' digests are made from them."""
    assert name_key("O’Dell") == "o’dell"


@pytest.mark.parametrize("written", ["O’Dell", "O'Dell"])
def test_an_erased_name_is_known_with_either_apostrophe(doors, written):
    erase_player(create_player("O’Dell"), by=None)
    WAYS["sheet"](doors, written)
    assert Game.objects.latest("pk").seats.get(side=1).player.is_erased


def test_players_are_listed_as_in_a_dictionary(client, doors):
    ordered = ["Åse", "Bo", "Émile", "Eva", "Łukasz", "Ryu", "Zed", "Вера", "Глеб"]
    doors.sheet(HEADINGS, "2024-02-01,Zed,Émile,1-0", "2024-02-02,Глеб,Łukasz,1-0")
    for name in ("Eva", "Вера", "Åse"):
        create_player(name)
    assert [each.name for each in client.get("/players/").context["page"]] == ordered
