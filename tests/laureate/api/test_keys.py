import re

import pytest
from django.core.management import CommandError, call_command

from desk.admission import set_active, set_administrator
from desk.erasing import erase_account
from ladder.actions.keys import create_key, key_for
from ladder.actions.ladders import dismiss_organiser
from ladder.models import ApiKey, Change, Ladder
from laureate.api.schema import openapi_schema
from matchmaking.models import Match, Report
from players.models import Club, Player
from tests.builders import make_account, make_ladder, player
from tests.laureate.api.conftest import Api, game


def operations(*methods):
    return [
        (method.upper(), path.removeprefix("/api/v1/"))
        for path, declared in openapi_schema()["paths"].items()
        for method in declared
        if method.upper() in methods
    ]


def test_the_command_prints_the_key_alone_and_stores_only_its_digest(client, word, capsys):
    make_ladder("duel")
    call_command("create_api_key", "Bot", "--ladder", "word", "--ladder", "duel")
    [secret] = capsys.readouterr().out.splitlines()

    assert Api(client, secret).record(ladder="duel")["ladder"] == "duel"
    assert secret not in str([*ApiKey.objects.values(), *Change.objects.values()])
    with pytest.raises(CommandError, match="no ladder “chess”"):
        call_command("create_api_key", "Bot", "--ladder", "chess")


def test_an_organiser_sees_a_key_once_and_can_revoke_it(client, word):
    client.force_login(make_account("olga", organises=[word]))

    made = client.post("/desk/keys/", {"name": "<b>Bot</b>", "ladders": [word.pk]})
    [secret] = re.findall(r"lau_\w{64}", made.text)
    assert "no-store" in made["Cache-Control"]
    listed = client.get("/desk/keys/").text
    assert secret not in listed
    assert "&lt;b&gt;Bot" in listed
    recorded = Api(client, secret).record()
    assert (
        "API key “&lt;b&gt;Bot"
        in client.get(Change.objects.get(game=recorded["id"]).get_absolute_url()).text
    )

    revoke = f"/desk/keys/{key_for(secret).pk}/revoke/"
    assert "no longer works" in client.post(revoke, follow=True).text
    assert "already been revoked" in client.post(revoke, follow=True).text
    assert Api(client, secret).refusal("POST", "games/", game(), 401) is None


def test_only_a_ladders_organisers_make_see_and_revoke_its_keys(client, word):
    key, secret = create_key("Word bot", [word], by=None)
    wish, revoke = {"name": "Mine", "ladders": [word.pk]}, f"/desk/keys/{key.pk}/revoke/"
    assert client.post("/desk/keys/", wish).status_code == client.post(revoke).status_code == 302

    client.force_login(make_account("paul"))
    assert client.post("/desk/keys/", wish).status_code == 403
    assert client.post(revoke).status_code == 404

    client.force_login(make_account("olga", organises=[make_ladder("duel")]))
    refused = client.post("/desk/keys/", wish).text
    assert 'value="Mine"' in refused
    assert "Word bot" not in refused
    assert client.post(revoke).status_code == 404
    assert list(ApiKey.objects.all()) == [key_for(secret)]


def test_every_write_needs_a_key_even_from_a_signed_in_administrator(client, public):
    client.force_login(make_account("root", admin=True))
    for method, path in operations("POST", "PATCH", "DELETE"):
        response = public.send(method, re.sub("{.*?}", "1", path), {})
        assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_no_write_reaches_another_ladder_or_its_players(api, client):
    played = f"games/{api.record()['id']}/"
    api.post("tournaments/", {"ladder": "word", "name": "Open", "starts_on": "2024-01-01"})
    for name in ("Cleo", "Dan"):
        entry = api.post("ladders/word/queue/", {"player": name, "create_players": True}, 200)
    result = {"outcome": "draw", "seats": [{"player": "Cleo"}, {"player": "Dan"}]}
    pair = {"player1": player("Anna"), "player2": player("Bob")}
    match = Match.objects.create(ladder=Ladder.objects.get(slug="word"), origin="board", **pair)
    report = Report.objects.create(match=match, side=1, outcome="side1")
    writes = [
        ("POST", "ladders/word/night/", {}),
        ("POST", "ladders/word/night/games/", {}),
        ("DELETE", "ladders/word/night/games/1/", None),
        ("POST", "tournaments/open/check-ins/", {"players": ["Anna"]}),
        ("DELETE", "tournaments/open/check-ins/anna/", None),
        ("POST", "tournaments/open/leave-out/", {}),
        ("POST", "tournaments/open/reports/", {"player": "Anna"}),
        ("POST", f"reports/{report.pk}/confirm/", {"player": "Bob"}),
        ("POST", f"reports/{report.pk}/dispute/", {"player": "Bob", "objection": "No"}),
        ("POST", f"reports/{report.pk}/withdraw/", {"player": "Anna"}),
        ("POST", "ladders/word/invitations/", {"player": "Anna", "opponent": "Bob"}),
        ("POST", "ladders/word/reports/", {"player": "Anna", "opponent": "Bob"}),
        *(
            ("POST", f"matches/{match.pk}/{step}/", {"player": "Bob"})
            for step in ("accept", "decline", "call-off", "reports")
        ),
        ("POST", f"matches/{match.pk}/result/", result),
        ("POST", "games/", game()),
        ("POST", "games/batch/", {"ladder": "word", "games": [result]}),
        ("PATCH", played, {"k": 2}),
        ("DELETE", played, None),
        ("POST", f"{played}restore/", {}),
        ("POST", f"{played}handover/", {"player": "Anna", "to": "Dan", "turn": 1}),
        ("PATCH", "players/anna/", {"name": "Annie"}),
        ("DELETE", "players/anna/", None),
        ("POST", "players/anna/names/", {"name": "Annie", "kind": "alias"}),
        ("DELETE", "players/anna/names/1/", None),
        ("POST", "tournaments/", {"ladder": "word", "name": "Cup", "starts_on": "2024-01-01"}),
        ("PATCH", "tournaments/open/", {"k": 2}),
        ("DELETE", "tournaments/open/", None),
        ("POST", "tournaments/open/join/", {"other": "cup"}),
        ("POST", "tournaments/open/split/", {"from_round": 2}),
        ("POST", "tournaments/open/order/", {"before": "cup"}),
        ("PUT", "tournaments/open/divisions/", {"count": 2}),
        ("POST", "tournaments/open/divisions/rounds/", {}),
        ("POST", "tournaments/open/next/", {}),
        ("PUT", "tournaments/open/knockout/", {"qualifiers": 2}),
        ("POST", "tournaments/open/teams/", {"players": ["Anna", "Bob"]}),
        ("PUT", "tournaments/open/bracket/", {}),
        ("POST", "tournaments/open/rounds/", {}),
        ("PUT", "tournaments/open/rounds/1/", {"boards": []}),
        ("PATCH", "tournaments/open/rounds/1/", {"length": 3}),
        ("DELETE", "tournaments/open/rounds/1/", None),
        ("POST", "tournaments/open/rounds/1/byes/", {"byes": [{"player": "Anna"}]}),
        ("POST", "tournaments/open/entries/", {"players": ["Anna"]}),
        ("DELETE", "tournaments/open/entries/anna/", None),
        ("POST", "ladders/word/seasons/", {"first_day": "2024-01-01", "repeat": "yearly"}),
        ("PATCH", "ladders/word/seasons/", {"opens_first": True}),
        ("PATCH", "ladders/word/seasons/current/", {"carry": 1}),
        ("DELETE", "ladders/word/seasons/current/", None),
        ("POST", "ladders/word/queue/", {"player": "Anna"}),
        ("DELETE", "ladders/word/queue/cleo/", None),
        ("POST", f"pairings/{entry['pairing']}/result/", result),
    ]
    stranger = Api(client, create_key("Other", [Ladder.objects.get(slug="teams")], by=None)[1])

    for write in writes:
        assert stranger.refusal(*write, status=403) is None
    # A new player is on no ladder yet, and a new ladder is nobody else's.
    assert len(writes) == len(operations("POST", "PUT", "PATCH", "DELETE")) - 2


def test_members_only_closes_every_read_to_all_but_keys_and_members(api, public, client):
    Club.objects.create(members_only=True)
    for path in ["", "schema/", *(path for _, path in operations("GET"))]:
        assert public.refusal("GET", re.sub("{.*?}", "1", path), status=401) is None
    for page in ("docs/", "docs/console/"):
        assert "login" in public.send("GET", page)["Location"]

    assert api.get("ladders/word/")["slug"] == "word"
    assert api.send("GET", "docs/").status_code == 200
    client.force_login(make_account("paul"))
    for path in ("ladders/", "schema/", "docs/"):
        assert public.send("GET", path).status_code == 200


def test_a_key_loses_a_ladder_when_its_maker_does(client, word):
    ladders, root = [word, make_ladder("duel")], make_account("root", admin=True)
    olga = make_account("olga", organises=ladders)
    api = Api(client, create_key("Bot", ladders, by=olga)[1])
    api.record()

    dismiss_organiser(word, olga, by=root)
    api.refusal("POST", "games/", game(), 403)
    api.refusal("PATCH", "players/anna/", {"name": "Annie"}, 403)
    assert api.record(ladder="duel")["ladder"] == "duel"
    client.force_login(root)
    assert client.get("/desk/keys/").text.count("its maker no longer organises") == 1


def test_a_key_loses_its_ladders_when_its_maker_is_no_longer_an_administrator(client, word):
    root, ada = make_account("root", admin=True), make_account("ada", admin=True)
    api = Api(client, create_key("Bot", [word], by=ada)[1])
    api.record()
    set_administrator(ada, False, by=root)
    api.refusal("POST", "games/", game(), 403)


def test_a_key_stops_while_its_maker_is_suspended_and_for_good_once_erased(client, word):
    root, olga = make_account("root", admin=True), make_account("olga", organises=[word])
    api = Api(client, create_key("Bot", [word], by=olga)[1])

    set_active(olga, False, by=root)
    api.refusal("GET", "ladders/", status=401)
    set_active(olga, True, by=root)
    api.record()

    erase_account(olga)
    api.refusal("POST", "games/", game(), 401)


def test_deleting_accounts_in_djangos_admin_revokes_their_keys(client, word):
    olga, omar = (make_account(name, organises=[word]) for name in ("olga", "omar"))
    secrets = [create_key("Bot", [word], by=maker)[1] for maker in (olga, omar, None)]
    client.force_login(make_account("root", admin=True))

    client.post(f"/admin/players/account/{olga.pk}/delete/", {"post": "yes"})
    chosen = {"action": "delete_selected", "_selected_action": omar.pk, "post": "yes"}
    client.post("/admin/players/account/", chosen)

    assert [bool(key_for(secret)) for secret in secrets] == [False, False, True]


def test_a_key_without_a_ladder_left_adds_no_player(client, word):
    olga = make_account("olga", organises=[word])
    api = Api(client, create_key("Bot", [word], by=olga)[1])
    dismiss_organiser(word, olga, by=None)
    api.refusal("POST", "players/", {"name": "Zed"}, 403)
    assert not Player.objects.exists()


def test_an_administrators_key_creates_a_ladder_and_can_write_to_it(client, word):
    olga, root = make_account("olga", organises=[word]), make_account("root", admin=True)
    organisers, administrators = (
        Api(client, create_key("Bot", [word], by=maker)[1]) for maker in (olga, root)
    )
    settings = {"established_games": 1, "brilliancy": True, "tiers": "Tin:0,Gold:1600"}
    wish = {"slug": "blitz", "preset": "duel", "settings": settings}
    organisers.refusal("POST", "ladders/", wish, 403)

    assert administrators.post("ladders/", wish)["name"] == "Blitz"
    assert administrators.record(ladder="blitz")["seats"][0]["tier_after"] == "Gold"
    organisers.refusal("POST", "games/", game(ladder="blitz"), 403)
    assert administrators.refusal("POST", "ladders/", wish) == "slug"


@pytest.mark.parametrize(
    ("wish", "field"),
    [
        ({"slug": "no spaces"}, "slug"),
        ({"slug": "x" * 200}, "slug"),
        ({"preset": "chess960"}, "preset"),
        ({"settings": {"established_games": -1}}, "settings.established_games"),
        ({"settings": {"tiers": [1]}}, "settings.tiers"),
        ({"settings": {"tiers": 5}}, "settings.tiers"),
        ({"settings": {"colour": 5}}, "settings.colour"),
    ],
)
def test_a_bad_ladder_is_refused_at_its_field(api, wish, field):
    assert api.refusal("POST", "ladders/", {"slug": "blitz", "preset": "duel"} | wish) == field
