"""A Mafia club's own roles, and its judge's bonuses, through every door."""

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from core.refusals import Conflict, Refusal
from desk.games import submit_game
from ladder.actions.undoing import undo
from ladder.models import Change, Ladder, Seat
from tests.builders import assert_fresh, mafia_game, make_account, make_ladder, ratings
from tests.desk.imports.running import run_import
from tests.laureate.api.conftest import Api, key_for_every_ladder
from tests.laureate.web.results.sending import form_of, seats, send
from tests.tournaments.builders import make_tournament, standings

PAGE = "/ladders/mafia/manage/roles/"
OWN = "boss:Capo,Sheriff:town:key,Lawyer:mafia"
TABLE = {"Ann": "citizen", "Bob": "Sheriff", "Cy": "capo", "Di": "Lawyer", "Ed": "maniac"}
STORED = ["citizen", "role8", "boss", "role9", "maniac"]


@pytest.fixture(autouse=True)
def ladder(client, db):
    client.force_login(make_account("root", admin=True))
    return make_ladder("mafia", roles=OWN)


@pytest.fixture
def api():
    return Api(Client(), key_for_every_ladder())


def save(client, typed):
    preview = send(client.get(PAGE), typed)
    assert preview.request["PATH_INFO"].startswith("/previews/"), preview.context["form"].errors
    send(preview)
    return Change.objects.filter(action="ladder.settings").latest("pk")


def stored(ladder, field="role"):
    return list(Seat.objects.filter(game__ladder=ladder).values_list(field, flat=True))


def test_a_new_name_shows_everywhere_and_moves_no_rating(client, ladder, api):
    game = submit_game(ladder, mafia_game(TABLE), by=None)
    before = ratings(ladder)
    change = save(client, {"role9-name": "Адвокат"})
    pages = [game.get_absolute_url(), "/players/di/", "/ladders/mafia/rules/"]
    for address in [*pages, f"/changes/{change.pk}/", "/ladders/mafia/enter/"]:
        assert "Адвокат" in client.get(address, follow=True).text, address
    details = api.get("ladders/mafia/rules/")["role_details"]
    assert details[-1] == {"key": "role9", "name": "Адвокат", "team": "mafia", "is_key": False}
    assert ratings(ladder) == before


def test_a_key_role_rates_again_and_can_be_undone(client, ladder):
    submit_game(ladder, mafia_game(TABLE, killed=["Bob"]), by=None)
    before = ratings(ladder)
    change = save(client, {"role8-is_key": ""})
    assert ratings(ladder)["Ann"] - 1500 == pytest.approx((before["Ann"] - 1500) / 1.05)
    assert_fresh()
    undo(change, by=None)
    assert ratings(ladder) == before


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ({"role9-name": ""}, "Lawyer cannot be removed"),
        ({"role9-team": "town"}, "Lawyer cannot change team"),
        ({"role5-name": ""}, "plain role"),
        ({"role12-name": "lawyer"}, "already means another role"),
        ({"role12-name": "Boss"}, "already means another role"),
        ({}, "Nothing has changed"),
    ],
)
def test_what_would_spoil_games_is_refused(client, ladder, typed, told):
    submit_game(ladder, mafia_game(TABLE), by=None)
    page = send(client.get(PAGE), typed)
    assert told in page.text
    assert typed.items() <= form_of(page)[1].items()


def test_a_removed_role_keeps_the_others_in_their_places(client, ladder):
    submit_game(ladder, mafia_game(TABLE), by=None)
    change = save(client, {"role3-name": "", "role11-name": "Lover"})
    assert_fresh()
    ladder = Ladder.objects.get()
    assert 'value="sergeant"' not in client.get("/ladders/mafia/enter/").text
    with pytest.raises(Refusal, match="Role must be one of"):
        submit_game(ladder, mafia_game({"Ann": "sergeant", "Bob": "boss"}), by=None)
    submit_game(ladder, mafia_game({"Ann": "Lover", "Bob": "boss"}), by=None)
    with pytest.raises(Refusal, match="Lover cannot be removed"):
        undo(change, by=None)


def test_neither_a_stale_tab_nor_an_undo_saves_over_a_later_change(client):
    stale, first = client.get(PAGE), save(client, {"role6-name": "Don"})
    assert "has changed since you opened it" in send(stale, {"role1-name": "Red"}).text
    save(client, {"role6-name": "Godfather"})
    with pytest.raises(Conflict, match="is now “Godfather, mafia, key role”"):
        undo(first, by=None)


def test_the_command_explains_roles_that_it_cannot_read():
    with pytest.raises(CommandError, match="like boss:Don"):
        call_command("create_ladder", "club", preset="mafia", set=["roles=Don"])


def test_the_form_takes_own_roles_and_a_bonus_with_a_comma(client, ladder):
    typed = seats(*(f"+ {name}" for name in TABLE), role=STORED, bonus=["0,3", "−0.5"])
    send(client.get("/ladders/mafia/enter/"), typed | {"outcome": "town"})
    assert stored(ladder) == STORED
    assert stored(ladder, "bonus") == [0.3, -0.5, None, None, None]


def test_a_bonus_counts_in_the_table_and_in_no_rating(client, ladder, api):
    cup = make_tournament(ladder)
    seated = [{"player": name, "role": role} for name, role in TABLE.items()]
    body = {"ladder": "mafia", "create_players": True, "outcome": "town", "tournament": cup.slug}
    game = api.post("games/", body | {"seats": seated})
    before = ratings(ladder)
    assert standings(cup)[:2] == [(1, "Ann", 1), (1, "Bob", 1)]
    seated[1]["bonus"], seated[2]["bonus"] = 0.3, -0.5
    api.patch(f"games/{game['id']}/", {"seats": seated})
    assert ratings(ladder) == before
    assert standings(cup)[::4] == [(1, "Bob", 1.3), (5, "Cy", -0.5)]
    assert api.get(f"tournaments/{cup.slug}/table/")["results"][0]["bonus"] == 0.3
    page = client.get(cup.get_absolute_url()).text
    assert "<b>−0.5</b>" in page
    assert "Bob&nbsp;(bonus&nbsp;+0.3)" in page
    assert "Cy&nbsp;(bonus&nbsp;−0.5)" in page
    assert b"1,Bob,1.3,0.3," in client.get(f"/tournaments/{cup.slug}/table.csv").getvalue()
    seated[1]["bonus"] = 30
    assert api.refusal("POST", "games/", body | {"seats": seated}) == "seats[1].bonus"


def test_an_export_comes_back_whole(client, ladder, tmp_path):
    game = mafia_game(TABLE)
    game.seats[0].bonus, game.seats[1].bonus = 0.125, -0.5
    submit_game(ladder, game, by=None)
    file, copy = tmp_path / "games.csv", make_ladder("mafia", "copy", roles=OWN)
    file.write_bytes(client.get("/ladders/mafia/games.csv").getvalue())
    run_import(copy, file)
    assert stored(copy) == STORED
    assert stored(copy, "bonus") == stored(ladder, "bonus")


def test_columns_may_be_named_for_own_roles(ladder, tmp_path):
    file = tmp_path / "games.csv"
    file.write_text("Date,Citizens,Sheriff,Capo,Lawyer,Winner\n2024-01-01,Ann,Bob,Cy,Di,town")
    run_import(ladder, file)
    assert stored(ladder) == ["citizen", "boss", "role8", "role9"]


def test_a_changed_bonus_in_a_sheet_is_a_correction(ladder, tmp_path):
    def sheet(heading, bonus, *options):
        lines = [f"Game;Date;Player;Role;Won;{heading}", f"1;2024-01-01;Ann;Sheriff;yes;{bonus}"]
        (file := tmp_path / "games.csv").write_text("\n".join([*lines, "1;;Di;Lawyer;no;"]))
        run_import(ladder, file, *options)
        return stored(ladder, "bonus")

    assert sheet("Colour", "") == sheet("Bonus", "") == sheet("Bonus", "0,3") == [None, None]
    assert sheet("Bonus", "+0,3", "--changed", "correct") == [0.3, None]
    assert sheet("Доп. балл", "-0,125", "--changed", "correct") == [-0.125, None]
