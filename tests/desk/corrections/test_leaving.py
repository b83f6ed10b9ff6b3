import json
from contextlib import nullcontext

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test import Client

from core.models import Submission
from core.refusals import Refusal
from desk import erasing
from desk.erasing import erase_player
from desk.games import submit_game
from desk.imports.models import Upload
from desk.merging import merge_players
from ladder.actions.corrections import correct_game
from ladder.actions.keys import create_key
from ladder.actions.names import add_player_name, move_name, remove_name
from ladder.actions.players import rename_player
from ladder.actions.starting_ratings import set_starting_ratings
from ladder.actions.undoing import undo
from ladder.models import Change, StartingRating
from matchmaking.models import Match, Report
from players.enrolment import create_player
from players.erased_names import match_erased
from players.lookup import find_name
from players.models import Account, Name, Player
from tests.builders import (
    PASSWORD,
    assert_fresh,
    board,
    conquest_game,
    day,
    duel,
    make_account,
    make_ladder,
    play,
    player,
)

# Every name that the leaver has ever had holds one of these, in some form.
SECRETS = ["zelda", "quist", "xanadu", "vorlon", "wombat", "kumquat", "жанна", "zhanna", "tromso"]
OLD_SHEET = """date,player1,player2,result
2023-05-01,Zelda Quist,Ann,1-0
2023-05-02,Жанна,Bob,0-1
2023-05-03,Zelda Xanadu (Tromso),Cy,1-0
"""


def whole_database():
    rows = []
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            rows += [(table, row) for row in cursor.fetchall()]
    rows += [("session", session.get_decoded()) for session in Session.objects.all()]
    return [str(row) for row in rows]


def leaks(texts):
    return [text for text in texts if any(secret in text.lower() for secret in SECRETS)]


def standings(ladder):
    return {row.player.pk: (row.rating, row.rank, row.wins) for row in board(ladder).values()}


@pytest.fixture
def leaver(ladder):
    """A member with a past: renamed, merged, given names and relieved of them."""
    account = make_account("kumquat7", plays_as="Zelda Quist")
    account.email = "kumquat@example.org"
    account.save()
    EmailAddress.objects.create(user=account, email=account.email)
    zelda = account.player
    game = play(ladder, "Zelda Quist", "Ann", at=day(1))
    rename_player(zelda, "Zelda Xanadu", qualifier="Tromso", by=account, reason="I am kumquat7")
    add_player_name(player("Bob"), "Wombat", "alias", by=None)
    play(ladder, "Wombat", "Di", at=day(2))
    move_name(find_name("Wombat"), zelda, by=None, reason="WOMBAT was Zelda Quist all along")
    correct_game(game, duel("Wombat", "Ann", "draw"), by=None, reason="Zelda Xanadu asked")
    add_player_name(zelda, "Wombat II", "alias", by=None)
    remove_name(find_name("Wombat II"), by=None)
    add_player_name(zelda, "Vorlon", "character", by=None)
    races = {"Vorlon": ("winner", 9), "Bob": ("eliminated", 0), "Cy": ("survivor", 2)}
    submit_game(make_ladder("galaxy"), conquest_game(races), by=None)
    play(ladder, "Жанна", "Cy", at=day(3))
    merge_players(create_player("Zhanna K"), player("Жанна"), by=None)
    merge_players(player("Жанна"), zelda, by=None)
    set_starting_ratings(ladder, [StartingRating(player=zelda, rating=1700)], by=None)

    match = Match.objects.create(
        ladder=ladder, player1=zelda, player2=player("Di"), state="referred"
    )
    Report.objects.create(match=match, side=2, outcome="draw", objection="I, Zelda, won")
    account.member_requests.create(kind="alias", player=zelda, text="Wombat III")
    Submission.objects.create(digest="0", location="/players/zelda-quist/")
    root = make_account("root", admin=True)
    for row in (account, player("Wombat")):
        LogEntry.objects.log_actions(root.pk, [row], CHANGE)
    organiser, phone = Client(), Client()
    organiser.force_login(root)
    for slug, to in [("ann", "Di"), ("zelda-xanadu-tromso", create_player("Ed").name)]:
        assert organiser.post(f"/players/{slug}/manage/", {"do": "merge", "to": to}).url
    sheet = SimpleUploadedFile("zelda.csv", OLD_SHEET.encode())
    assert organiser.post("/ladders/duel/import/", {"file": sheet}).status_code == 302
    retry = {
        "Authorization": f"Bearer {create_key('Server', [ladder], by=None)[1]}",
        "Idempotency-Key": "zelda",
    }
    seats = [{"player": "Wombat", "side": 1}, {"player": "Bob", "side": 2}]
    sent = {"ladder": "duel", "outcome": "draw", "seats": seats}
    assert (
        Client().post("/api/v1/games/", sent, "application/json", headers=retry).status_code == 201
    )
    phone.post("/accounts/login/", {"login": "kumquat7", "password": PASSWORD})
    return account


def leave(client, account):
    client.force_login(account)
    asked = client.get("/me/erase/")
    assert "reauthenticate" in asked.url
    assert "Confirm that it is you" in asked.client.get(asked.url).text
    client.post(asked.url, {"password": PASSWORD})
    assert client.post("/me/erase/").context["form"].errors
    return client.post("/me/erase/", {"understood": "on"}, follow=True)


def test_erasing_leaves_no_name_in_any_table_page_or_export(client, ladder, leaver):
    player_id, upload = leaver.player.pk, Upload.objects.get()
    assert len(leaks(whole_database())) > 20
    assert "have been erased" in leave(client, leaver).text
    assert leaks(whole_database()) == []
    assert not Account.objects.filter(pk=leaver.pk).exists()
    assert not upload.parts.exists()

    anonymous = Player.objects.get(pk=player_id)
    client.force_login(Account.objects.get(username="root"))
    addresses = [
        "/changes/",
        "/desk/duplicates/",
        "/api/v1/ladders/duel/leaderboard/",
        "/ladders/duel/games.csv",
        f"/players/{anonymous.slug}/manage/",
        *(row.get_absolute_url() for row in [ladder, anonymous, *Change.objects.all()]),
        *(seat.game.get_absolute_url() for seat in anonymous.seats.all()),
    ]
    responses = [client.get(address, follow=True) for address in addresses]
    assert {response.status_code for response in responses} == {200}
    assert leaks(page.getvalue().decode() for page in responses) == []
    for slug in ("zelda-quist", "zelda-xanadu-tromso", "zhanna"):
        assert client.get(f"/players/{slug}/").status_code == 404


def test_erasing_moves_nobodys_rating_or_rank(client, ladder, leaver):
    galaxy = type(ladder).objects.get(slug="galaxy")
    before = standings(ladder), standings(galaxy)
    leave(client, leaver)
    assert (standings(ladder), standings(galaxy)) == before
    assert_fresh()


def test_no_undo_brings_an_erased_name_back(client, leaver):
    leave(client, leaver)
    undone = []
    for change in Change.objects.order_by("-pk"):
        try:
            undone.append(undo(change, by=None).action)
        except Refusal as refusal:
            assert leaks([refusal.message]) == []  # noqa: PT017
    assert "game.corrected" in undone
    assert leaks(whole_database()) == []


def test_only_an_import_recognises_an_erased_name_and_a_newcomer_may_take_it(
    client, leaver, settings
):
    player_id = leaver.player.pk
    leave(client, leaver)
    settings.SECRET_KEY = "that of the site to which this one has been exported"
    old = ["zelda  QUIST", "Zelda Xanadu (Tromso)", "Vorlon", "Wombat II", "Жанна", "Zhanna K"]
    found = match_erased([*old, "Ann", "Nobody"])
    assert {text: [name.player_id for name in found[text]] for text in found} == {
        text: [player_id] for text in old
    }
    assert client.get("/names/?q=Vorlon").json()["options"] == []
    assert create_player("Zelda Quist").slug == "zelda-quist"


def test_an_old_sheet_goes_to_the_anonymous_player_and_brings_no_name_back(
    client, ladder, leaver, tmp_path
):
    seats = leaver.player.seats
    before = seats.count()
    leave(client, leaver)
    (sheet := tmp_path / "old.csv").write_text(OLD_SHEET, "utf-8")
    for _twice in range(2):
        call_command("import_results", str(sheet), ladder=ladder.slug)
    assert seats.count() == before + 3
    assert leaks(whole_database()) == []


def test_erasing_waits_for_an_import_that_is_under_way(client, leaver, monkeypatch):
    monkeypatch.setattr(erasing, "exclusive", lambda name: nullcontext(False))
    assert "being imported" in leave(client, leaver).text
    assert player("Wombat").account == leaver


def test_a_name_that_went_to_somebody_else_stays_theirs(ladder):
    add_player_name(player("Ann"), "Kit", "alias", by=None)
    move_name(find_name("Kit"), player("Di"), by=None)
    other = rename_player(player("Di"), "Dee", by=None, reason="Kit asked")
    erase_player(player("Ann"), by=None)
    other.refresh_from_db()
    assert (player("Kit").name, other.reason, match_erased(["Kit"])) == ("Dee", "Kit asked", {})


def test_only_an_administrator_erases_a_player_and_only_one_without_an_account(client, organiser):
    sure = {"understood": "on"}
    assert client.post("/players/ann/erase/", sure).status_code == 403
    client.force_login(make_account("root", admin=True, plays_as="Bob"))
    assert "has an account" in client.post("/players/bob/erase/", sure).text
    page = client.post("/players/ann/erase/", sure, follow=True).text
    assert "Erased the player who is now Former player" in page
    assert not Name.objects.filter(text="Ann").exists()


def test_the_only_administrator_cannot_leave(client, db):
    assert "only administrator" in leave(client, make_account("root", admin=True)).text
    assert Account.objects.exists()


def test_an_account_without_a_player_downloads_and_leaves(client, db):
    client.force_login(account := make_account("kumquat7"))
    assert "no player" in client.get("/me/data/").text
    assert client.get("/me/data.json").json()["player"] is None
    leave(client, account)
    assert leaks(whole_database()) == []


def test_the_download_holds_a_members_own_data_and_no_secret(client, ladder, leaver):
    client.force_login(leaver)
    response = client.get("/me/data.json")
    data = json.loads(response.content)
    assert "attachment" in response["Content-Disposition"]
    assert data["account"]["email"] == "kumquat@example.org"
    assert {"text": "Vorlon", "kind": "character"} in data["player"]["names"]
    games = [game for game in data["player"]["games"] if game["ladder"] == "duel"]
    assert [game["with"][0]["name"] for game in games] == ["Ann", "Di", "Cy", "Bob"]
    assert games[-1]["rating_after"] == board(ladder)["Zelda Xanadu (Tromso)"].rating
    assert data["player"]["reports"][0]["objection"] == "I, Zelda, won"
    assert leaver.password not in response.text
    assert "all along" not in response.text


def test_merging_and_erasing_know_of_every_reference_to_a_player_or_a_name():
    """A new one needs a decision in `merging.py`, `erasing.py` and `personal_data.py`."""
    references = {
        f"{model._meta.label}.{field.name}"
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.local_fields
        if field.related_model in (Player, Name)
    }
    moved_by_a_merge = {
        "ladder.ExternalId.player",
        "ladder.Seat.player",
        "ladder.Seat.name",
        "ladder.Seat.handover_name",
        "ladder.StartingRating.player",
        "matchmaking.Match.player1",
        "matchmaking.Match.player2",
        "matchmaking.QueueEntry.friend",
        "matchmaking.QueueEntry.player",
        "matchmaking.ReportedSeat.player",
        "players.Name.player",
        "tournaments.Bye.player",
        "tournaments.Entry.player",
        "tournaments.Entry.captain",
        "tournaments.FurtherSeat.player",
        "tournaments.Board.first",
        "tournaments.Board.second",
    }
    left_with_the_merged_player = {
        "ladder.Change_players.player",
        "players.ErasedName.player",
        "players.FormerSlug.player",
        "players.PastName.player",
        "players.MemberRequest.player",
        "players.Player.merged_into",
    }
    replayed = {"desk.FinalPlace.player", "ladder.HistoryChunk.player", "ladder.Standing.player"}
    dropped = {"players.PersonalLink.player"}
    assert references == moved_by_a_merge | left_with_the_merged_player | replayed | dropped
