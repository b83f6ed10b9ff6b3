import pytest
from django.contrib import admin

from core.models import Job
from ladder.actions.previews import apply
from ladder.actions.settings import change_settings
from ladder.models import Ladder, StartingRating
from ladder.presets import PRESETS
from players.enrolment import create_player
from players.models import Account, Club, Player
from tests.builders import assert_fresh, board, make_account, make_ladder, play, ratings
from tests.laureate.web.results.sending import ODD, form_of, send

WORD = "/ladders/word/manage/"


@pytest.fixture(autouse=True)
def administrator(client, db):
    client.force_login(make_account("root", admin=True))


@pytest.fixture
def word():
    return make_ladder("word")


def confirm():
    return apply(Job.objects.latest("created_at"), "")


def test_a_ladder_is_made_for_each_language_and_board(client):
    typed = {"preset": "word", "title": "Salvo", "languages": "English, Dutch,", "boards": "A,B,A"}
    send(client.get("/desk/ladders/new/"), typed)
    slugs = ["salvo-english-a", "salvo-english-b", "salvo-dutch-a", "salvo-dutch-b"]
    assert [ladder.slug for ladder in Ladder.objects.all()] == slugs


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"languages": "Dutch, English"}, "already a ladder called “Salvo · English”"),
        ({"languages": "x" * 41}, "at most 40 characters"),
        ({"languages": "a,b,c,d,e,f,g,h", "boards": "a,b,c,d,e,f,g"}, "56 ladders"),
    ],
)
def test_all_of_the_ladders_are_made_or_none(client, typed, reason):
    salvo = {"preset": "word", "title": "Salvo", "languages": "English"}
    send(client.get("/desk/ladders/new/"), salvo)
    assert reason in send(client.get("/desk/ladders/new/"), salvo | typed).text
    assert Ladder.objects.count() == 1


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("page", ["settings", "tiers", "name"])
def test_an_untouched_form_changes_nothing(client, preset, page):
    make_ladder(preset)
    assert "Nothing has changed" in send(client.get(f"/ladders/{preset}/manage/{page}/")).text


def test_settings_change_only_once_their_preview_is_confirmed(client, word):
    play(word, "Ada", "Bo")
    preview = send(client.get(WORD + "settings/"), {"max_change": "50"})
    assert "1550" in preview.text
    assert ratings(word)["Ada"] > 1600
    confirm()
    assert ratings(word)["Ada"] == 1550


def test_another_organisers_setting_is_not_overwritten(client, word):
    page = client.get(WORD + "settings/")
    change_settings(word, {"tau": 0.9, "gammons": True}, by=None)
    send(page, {"decimals": "1"})
    assert confirm().details["after"] == {"decimals": 1}


def test_a_setting_out_of_range_is_refused_by_its_field(client, word):
    page = send(client.get(WORD + "settings/"), {"tau": "9", "decimals": "2"})
    assert "from 0.05 to 3" in page.context["form"].errors["tau"][0]
    assert form_of(page)[1]["decimals"] == "2"


def test_tiers_are_renamed_removed_and_added(client, word):
    typed = {"tier1-name": "New, or: rusty", "tier2-name": "", "tier11-name": "Legend"}
    page = send(client.get(WORD + "tiers/"), typed)
    assert "lowest rating" in page.context["form"].rows[10].errors["floor"][0]
    send(page, {"tier11-floor": "2600"})
    tiers = Ladder.objects.get().settings["tiers"]
    assert tiers[:2] == [["New, or: rusty", 0], ["Scribe", 1300]]
    assert tiers[-1] == ["Legend", 2600]


def test_a_starting_rating_is_set_and_removed(client, word):
    typed = {"start2-player": "+ Ada", "start2-rating": "1900", "start2-games": "40"}
    send(client.get(WORD + "starts/"), typed)
    assert not StartingRating.objects.exists()
    confirm()
    assert (board(word)["Ada"].rating, board(word)["Ada"].rank) == (1900, 1)
    action = f"{WORD}starts/{StartingRating.objects.get().pk}/remove/"
    send(client.get(WORD + "starts/"), action=action)
    confirm()
    assert board(word) == {}
    assert_fresh()


def test_a_refused_starting_rating_makes_no_player(client, word):
    page = send(client.get(WORD + "starts/"), {"start1-player": "+ Ada", "start1-rating": "-5"})
    assert "Ada: A starting rating must be from 0" in page.text
    assert not Player.objects.exists()


def test_a_renamed_ladder_keeps_its_address_and_takes_no_others_name(client, word):
    make_ladder("duel")
    assert "already" in send(client.get(WORD + "name/"), {"title": "Duel"}).text
    send(client.get(WORD + "name/"), {"title": "Salvo", "language": "Dutch"})
    assert str(Ladder.objects.get(slug="word")) == "Salvo · Dutch"


def test_a_ladder_is_archived_and_reopened(client, word):
    page = send(client.get(WORD + "name/"), action=WORD + "archive/")
    assert Ladder.objects.get().is_archived
    send(page, action=WORD + "reopen/")
    assert not Ladder.objects.get().is_archived


def test_organisers_are_named_and_removed(client, word):
    ada = make_account("ada")
    page = send(client.get(WORD + "organisers/"), {"account": "adda"})
    assert "No account has that username" in page.text
    page = send(page, {"account": "Ada"})
    assert list(ada.ladders.all()) == [word]
    send(page, {"dismiss": ""})
    assert not ada.ladders.exists()


def test_an_organiser_sees_their_own_ladders_and_their_failures(client, word):
    make_ladder("mafia")
    Ladder.objects.update(failure="MemoryError: full")
    client.force_login(make_account("ada", organises=[word]))
    page = client.get("/desk/").text
    assert page.count("MemoryError: full") == 1
    assert "Mafia" not in page


def test_organise_offers_a_tool_once_the_site_has_a_use_for_it(client):
    def offered():
        page = client.get("/desk/").text
        tools = ("disputes", "requests", "duplicates", "keys", "webhooks")
        return {tool for tool in tools if f'href="/desk/{tool}/"' in page}

    assert offered() == set()
    play(make_ladder("word"), "Ann", "Bob")
    assert offered() == {"duplicates", "keys", "webhooks"}
    make_account("ann")
    assert offered() == {"disputes", "requests", "duplicates", "keys", "webhooks"}


def test_a_new_player_like_an_old_one_is_asked_about_first(client):
    create_player("Deep Blue")
    page = send(client.get("/desk/players/new/"), {"name": "Deep Bleu", "is_ai": "on"})
    assert Player.objects.count() == 1
    send(page, {"is_another": "Deep Bleu"})
    assert Player.objects.get(name="Deep Bleu").is_ai


def test_the_sites_settings_keep_its_invitation(client):
    Club.objects.create(invitation_code="open-sesame")
    page = send(client.get("/desk/site/"), {"name": "Harbour", "time_zone": "Mars/Olympus"})
    assert page.context["form"].errors["time_zone"]
    send(page, {"time_zone": "Europe/Oslo", "members_only": "on"})
    stored = Club.objects.values_list("name", "time_zone", "members_only", "invitation_code")
    assert stored.get() == ("Harbour", "Europe/Oslo", True, "open-sesame")


def test_a_members_only_site_that_anyone_may_join_is_pointed_out(client):
    assert "any stranger" not in send(client.get("/desk/site/"), {"members_only": "on"}).text
    assert "any stranger" in send(client.get("/desk/site/"), {"open_signup": "on"}).text


@pytest.mark.parametrize(
    ("address", "sound"),
    [
        ("/desk/ladders/new/", {"preset": "duel", "title": "Go", "languages": "", "boards": ""}),
        ("/desk/players/new/", {"name": "Ada", "qualifier": ""}),
        ("/desk/site/", {"name": "Harbour", "time_zone": "UTC"}),
        (WORD + "settings/", {"tau": "0.5", "decimals": "0"}),
        (WORD + "tiers/", {"tier1-name": "New", "tier1-floor": "0"}),
        (WORD + "starts/", {"start1-player": "+ Ada", "start1-rating": "1", "start1-games": ""}),
        (WORD + "name/", {"title": "Go", "board": ""}),
        (WORD + "organisers/", {"account": "root"}),
    ],
)
def test_no_input_breaks_a_page(client, word, address, sound):
    page = client.get(address)
    for name in sound:
        for odd in ODD:
            assert send(page, sound | {name: odd}).status_code == 200


def test_djangos_admin_shows_the_record_and_changes_none_of_it(client, word):
    play(word, "Ada", "Bo")
    record = [
        model
        for model in admin.site._registry
        if model is not Account and not model.__module__.startswith("allauth")
    ]
    assert Ladder in record
    for model in record:
        address = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        pk = model.objects.first().pk
        assert client.get(address).status_code == 200
        assert client.get(f"{address}{pk}/change/").status_code == 200
        for write in ("add/", f"{pk}/change/", f"{pk}/delete/"):
            assert client.post(address + write, {"post": "yes"}).status_code == 403


def test_djangos_admin_manages_accounts_without_touching_their_games(client, word):
    ada = make_account("ada", plays_as="Ada", organises=[word])
    play(word, "Ada", "Bo")
    assert client.get(f"/admin/players/account/{ada.pk}/change/").status_code == 200
    client.post(f"/admin/players/account/{ada.pk}/delete/", {"post": "yes"})
    assert not Account.objects.filter(username="ada").exists()
    assert set(ratings(word)) == {"Ada", "Bo"}


def test_djangos_admin_signs_in_through_the_sites_own_page(client):
    client.logout()
    assert client.get("/admin/login/").url.startswith("/accounts/login/")


def test_a_new_player_is_made_only_when_their_starting_rating_is_applied(client, word):
    page = send(client.get(WORD + "starts/"), {"start1-player": "+ Ada", "start1-rating": "1900"})
    assert "Ada" in page.text
    assert not Player.objects.exists()
    confirm()
    assert StartingRating.objects.get().player.name == "Ada"


def test_one_player_takes_one_starting_rating(client, word):
    typed = {"start1-player": "+ Ada", "start2-player": "+ ada"}
    page = send(client.get(WORD + "starts/"), typed | {"start1-rating": 1, "start2-rating": 2})
    assert "Ada is in two rows" in page.text
    assert not Player.objects.exists()
