"""A game's own ids name its players, and nobody else learns them."""

import io
import json
from urllib.parse import quote

import pytest
from django.core.management import call_command
from django.urls import reverse

from desk.exports.whole_site import export_site
from desk.merging import merge_players
from ladder.actions.keys import create_key
from ladder.events.base import Event
from ladder.models import Change, Ladder
from laureate.api.models import StoredReply
from players.models import Account, Player
from tests.builders import make_account
from tests.laureate.api.conftest import Api, game

ANNA, OTHER_ANNA = {"external_id": "acct-7f3a"}, {"external_id": "ACCT-7F3A"}


def api_for(client, *slugs, by=None):
    return Api(client, create_key("Bot", list(Ladder.objects.filter(slug__in=slugs)), by=by)[1])


@pytest.fixture
def server(api, client):
    """The key of a game whose two accounts, both called Anna, have played each other."""
    server = api_for(client, "word")
    for account in (ANNA, OTHER_ANNA):
        server.post("players/", {"name": "Anna", **account})
    server.record(ANNA, OTHER_ANNA)
    return server


def slug_of(api, external_id):
    return [each["slug"] for each in api.get("players/", external_id=external_id)["results"]]


def undo_latest():
    Event.of(Change.objects.latest("pk")).undo(None, "")


def test_two_accounts_share_a_name_and_their_ids_differ_by_case(server):
    players = [seat["player"] for seat in server.get("games/")["results"][0]["seats"]]
    assert [(each["name"], each["slug"], each["external_id"]) for each in players] == [
        ("Anna", "anna", "acct-7f3a"),
        ("Anna", "anna-2", "ACCT-7F3A"),
    ]
    assert slug_of(server, "ACCT-7F3A") == ["anna-2"]
    assert slug_of(server, "Acct-7f3a") == slug_of(server, "acct-7f3a ") == []
    assert server.refusal("POST", "players/", {"name": "Bob", **ANNA}, 409) == "external_id"
    assert server.refusal("POST", "players/", {"name": "Anna"}) == "qualifier"


def labels():
    return [str(each) for each in Player.objects.current().order_by("pk")]


def test_the_site_tells_namesakes_apart_by_their_addresses(server, client):
    assert server.get("changes/")["results"][-1]["headline"] == "Anna (anna) beat Anna (anna-2)"
    for address in ("/ladders/word/?show=all", "/ladders/word/leaderboard.csv"):
        shown = client.get(address).getvalue().decode()
        assert "Anna (anna)" in shown
        assert "Anna (anna-2)" in shown


def test_an_address_is_shown_only_while_the_name_is_shared(server):
    both = ["Anna (anna)", "Anna (anna-2)"]
    server.patch("players/anna-2/", {"name": "Bea"})
    assert labels() == ["Anna", "Bea"]
    undo_latest()
    assert labels() == both

    server.post("players/", {"name": "Cleo"})
    merge_players(Player.objects.get(slug="anna"), Player.objects.get(slug="cleo"), by=None)
    assert labels() == ["Anna", "Cleo"]
    undo_latest()
    assert labels() == [*both, "Cleo"]

    erased = server.get("players/anna/")["id"]
    server.delete("players/anna/")
    assert labels() == [f"Former player {erased}", "Anna", "Cleo"]


def test_an_id_may_be_sent_as_a_number_or_as_in_an_address(server):
    assert server.post("players/", {"name": "Cleo", "external_id": 81})["external_id"] == "81"
    for cleo in ({"external_id": 81}, {"external_id": "81"}, "external_id:81"):
        assert server.record(cleo, ANNA)["seats"][0]["player"]["slug"] == "cleo"


def test_a_new_id_with_a_name_makes_its_player_once(server):
    new = {"external_id": "third", "name": "Anna"}
    for unmade in (game(new, ANNA) | {"create_players": False}, game({"external_id": "x"}, ANNA)):
        assert server.refusal("POST", "games/", unmade) == "seats[0].player"
    for _time in range(2):
        assert server.record(new, ANNA)["seats"][0]["player"]["slug"] == "anna-3"
    assert slug_of(server, "third") == ["anna-3"]


def test_an_account_is_its_games_own_before_it_has_played(server, client):
    server.post("players/", {"name": "Cleo", "external_id": "new"})
    stranger = api_for(client, "backgammon")
    for _before_and_after_a_game_there in range(2):
        assert "external_id" not in stranger.get("players/cleo/")
        assert slug_of(stranger, "new") == []
        stranger.refusal("PATCH", "players/cleo/", {"name": "Mine"}, 403)
        stranger.refusal("DELETE", "players/cleo/", status=403)
        stranger.record("Cleo", "Bob", ladder="backgammon")


def test_a_bare_external_id_never_erases_the_player_with_that_number(server):
    anna = Player.objects.get(slug="anna").pk
    server.post("players/", {"name": "Cleo", "external_id": anna})
    server.refusal("DELETE", f"players/{anna}/", status=409)


def test_a_shared_name_is_never_guessed_and_cannot_be_taken_with_its_address(server):
    assert server.refusal("POST", "games/", game("Anna", "Bob")) == "seats[0].player"
    assert server.record("Anna (anna-2)", "Bob")["seats"][0]["player"]["slug"] == "anna-2"
    server.refusal("POST", "players/", {"name": "Anna (anna-2)", "external_id": "x"})


@pytest.mark.parametrize("text", ["12", "steam:765|é ?#%", "ab/c+d==", "a\nb", "x" * 200])
def test_any_id_works_in_addresses_and_parameters(server, text):
    made = server.post("players/", {"name": "Cleo", "external_id": text})
    server.record({"external_id": text}, ANNA)
    address = f"external_id:{quote(text, safe='')}"

    assert server.get(f"players/{address}/")["id"] == made["id"]
    assert len(server.get(f"players/{address}/history/", ladder="word")["results"]) == 1
    assert server.get(f"rivalries/{address}/external_id:acct-7f3a/")["wins"] == 1
    assert len(server.get(f"rivalries/anna/{address}/games/")["results"]) == 1
    assert len(server.get("games/", player=f"external_id:{text}")["results"]) == 1


def test_a_number_is_an_id_unless_it_is_a_slug(server):
    anna = Player.objects.get(slug="anna").pk
    assert server.get(f"players/{anna}/")["slug"] == "anna"
    assert len(server.get("games/", player=str(anna))["results"]) == 1

    assert server.post("players/", {"name": f"{anna}!", "external_id": "x"})["slug"] != str(anna)
    numbered = server.post("players/", {"name": str(anna)})
    assert server.get(f"players/{anna}/")["id"] == numbered["id"]
    assert server.get(f"players/id:{anna}/")["slug"] == "anna"
    server.refusal("DELETE", f"players/{anna}/", status=409)
    server.refusal("GET", f"players/{'9' * 30}/", status=404)


def test_ids_work_in_tournaments_and_the_queue(server):
    cup = server.post("tournaments/", {"ladder": "word", "name": "Cup", "starts_on": "2025-01-01"})
    server.post(f"tournaments/{cup['slug']}/entries/", {"players": [ANNA, OTHER_ANNA]}, 200)
    server.delete(f"tournaments/{cup['slug']}/entries/external_id:acct-7f3a/")
    entry = server.post("ladders/word/queue/", {"player": OTHER_ANNA}, 200)
    assert entry["player"]["slug"] == "anna-2"
    server.delete("ladders/word/queue/external_id:ACCT-7F3A/")


@pytest.mark.parametrize(
    "bad", [{}, {"external_id": 7.5}, {"external_id": True}, {"external_id": ""}, {"id": 1}, []]
)
def test_a_bad_reference_is_refused_at_its_seat(server, bad):
    assert server.refusal("POST", "games/", game(ANNA, bad)).startswith("seats[1].player")


def test_others_cannot_tell_an_id_from_one_that_nobody_has(server, client, public):
    stranger = api_for(client, "backgammon")
    for api in (stranger, public):
        for path in (
            "players/",
            "players/anna/",
            "games/",
            "changes/",
            "ladders/word/leaderboard/",
        ):
            assert "7f3a" not in json.dumps(api.get(path)).lower()
        assert slug_of(api, "acct-7f3a") == []
        known, unknown = (api.send("GET", f"players/external_id:{x}/") for x in ("acct-7f3a", "no"))
        assert (known.status_code, known.content) == (404, unknown.content)
    known, unknown = (
        stranger.post("games/", game(each, "Bob", ladder="backgammon"), 400)
        for each in (ANNA, {"external_id": "no"})
    )
    assert known == unknown

    before = public.send("GET", "players/anna/")["ETag"], public.get("changes/")["results"]
    server.patch("players/anna/", {"external_id": "new"})
    assert (
        public.send("GET", "players/anna/")["ETag"],
        public.get("changes/")["results"],
    ) == before


def test_a_server_goes_on_recording_for_a_player_who_joins_another_ladder(server, api, client):
    retry = {"headers": {"Idempotency-Key": "1"}}
    first = server.post("games/", game(ANNA, OTHER_ANNA), **retry)
    assert server.post("games/", game(ANNA, OTHER_ANNA), **retry) == first
    assert "7f3a" not in StoredReply.objects.get().body.lower()
    api.record(ANNA, "Bob", ladder="backgammon")

    again = server.post("games/", game(ANNA, OTHER_ANNA), **retry)
    assert [seat["player"].get("external_id") for seat in again["seats"]] == [None, "ACCT-7F3A"]
    assert api_for(client, "word").record(ANNA, OTHER_ANNA)["seats"][0]["player"]["slug"] == "anna"
    assert slug_of(api_for(client, "backgammon"), "acct-7f3a") == []


def test_an_id_is_changed_removed_and_brought_back_by_undo(server):
    assert server.patch("players/anna/", {"external_id": "new"})["external_id"] == "new"
    assert slug_of(server, "acct-7f3a") == []
    assert "external_id" not in server.patch("players/anna/", {"external_id": None})
    undo_latest()
    assert slug_of(server, "new") == ["anna"]
    assert server.refusal("PATCH", "players/anna/", OTHER_ANNA, 409) == "external_id"


def test_an_older_player_takes_an_id_and_a_shared_name_at_once(server):
    server.post("players/", {"name": "Bob"})
    assert server.patch("players/bob/", {"name": "Anna", "external_id": "b"})["slug"] == "anna-3"


def test_both_ids_follow_a_merge_until_it_is_undone(server):
    server.post("players/", {"name": "Anna", "external_id": "third"})
    merge_players(Player.objects.get(slug="anna"), Player.objects.get(slug="anna-3"), by=None)
    merged = server.get("players/external_id:acct-7f3a/")
    assert (merged["external_id"], merged["merged_external_ids"]) == ("third", ["acct-7f3a"])

    undo_latest()
    assert (slug_of(server, "acct-7f3a"), slug_of(server, "third")) == (["anna"], ["anna-3"])


def test_nothing_finds_an_erased_account(server):
    zelda = {"external_id": "acct-zz91"}
    made = server.post("players/", {"name": "Zelda", **zelda}, headers={"Idempotency-Key": "1"})
    played = server.record(zelda, ANNA, note="acct-zz91 timed out")
    server.patch(
        f"games/{played['id']}/", {"outcome": "side2", "reason": "Zelda (acct-zz91) asked"}
    )
    server.patch("players/zelda/", {"name": "Quillon", "external_id": "acct-qq55"})
    rating = server.get("players/anna/")["ratings"][0]["rating"]

    server.delete("players/external_id:acct-qq55/")

    export_site(everything := io.StringIO())
    for word in ("zelda", "quillon", "acct-zz91", "acct-qq55"):
        assert word not in everything.getvalue().lower()
        server.refusal("GET", f"players/{word}/", status=404)
        assert slug_of(server, word) == []
    assert "acct-7f3a" in everything.getvalue()
    assert server.get("players/anna/")["ratings"][0]["rating"] == rating
    server.delete(f"players/{made['id']}/")
    assert server.post("players/", {"name": "Zelda", **zelda})["id"] != made["id"]


def test_erasing_takes_an_administrators_key_for_all_of_the_players_ladders(server, client, word):
    organiser = Account.objects.create_user("olga")
    organiser.ladders.add(word)
    administrator = Account.objects.create_superuser("ada")
    api_for(client, "word", by=organiser).refusal("DELETE", "players/anna/", status=403)
    api_for(client, "mafia", by=administrator).refusal("DELETE", "players/anna/", status=403)

    Player.objects.filter(slug="anna-2").update(account=organiser)
    allowed = api_for(client, "word", by=administrator)
    allowed.refusal("DELETE", "players/anna-2/")
    allowed.delete("players/anna/")
    assert allowed.get("players/", name="Anna")["results"][0]["slug"] == "anna-2"


def test_an_organiser_sees_and_changes_the_id_and_tells_namesakes_apart(server, client, word):
    address = reverse("manage_player", args=["anna-2"])
    assert "7F3A" not in client.get("/players/anna-2/").text
    client.force_login(make_account("olga", organises=[word]))
    page = client.get(address)
    assert 'value="ACCT-7F3A"' in page.text
    assert "Anna (anna-2)" in page.text

    version = page.context["forms"]["external_id"].stored_version
    sent = {"do": "external_id", "version": version}
    assert "Another player has" in client.post(address, sent | ANNA).text
    assert "new-id" not in client.post(address, sent | {"external_id": "new-id"}).url
    assert slug_of(server, "new-id") == ["anna-2"]
    assert "new-id" not in client.get(Change.objects.latest("pk").get_absolute_url()).text


def test_a_download_of_games_has_no_ids_and_keeps_namesakes_apart(server, client, tmp_path):
    sheet = client.get("/ladders/word/games.csv").getvalue()
    assert b"7f3a" not in sheet.lower()
    (tmp_path / "games.csv").write_bytes(sheet)

    call_command("import_results", tmp_path / "games.csv", "--ladder", "backgammon")

    [imported] = server.get("games/", ladder="backgammon")["results"]
    assert [seat["player"]["slug"] for seat in imported["seats"]] == ["anna", "anna-2"]


def test_undoing_an_import_keeps_a_player_who_has_since_been_given_an_id(server, tmp_path):
    (tmp_path / "old.csv").write_text("date,winner,loser\n2024-01-05,Yuri,Zeno\n")
    call_command("import_results", tmp_path / "old.csv", "--ladder", "word")
    imported = Change.objects.get(action="import.published")
    server.patch("players/yuri/", {"external_id": "y"})
    server.post("players/", {"name": "Zeno", "external_id": "z"})

    Event.of(imported).undo(None, "")

    assert slug_of(server, "y") == ["yuri"]
    assert labels()[2:] == ["Yuri", "Zeno"]
    assert slug_of(server, "z") == ["zeno-2"]
