from datetime import timedelta

import pytest
from django.utils import timezone, translation

from ladder.actions.seasons import add_season
from ladder.models import Ladder
from laureate.discord import views
from players.models import Account, Club
from tests.builders import board, make_ladder, play
from tests.laureate.discord.users import User, deliver

pytestmark = pytest.mark.usefixtures("same_thread")


@pytest.fixture(autouse=True)
def games(ladder, ann):
    for days, outcome in enumerate(["side1", "side1", "draw", "side2"]):
        play(ladder, "Ann", "Bo", outcome, timezone.now() - timedelta(days=days))


def shown(ladder, name):
    return board(ladder)[name].shown_score


def test_rank_is_ones_own_unless_a_player_is_named(ladder, ann):
    own, other = ann.run("rank"), User().run("rank", player="bo")
    assert own.text.startswith(f"**Ann**\n{ladder}: Rank 1 · {shown(ladder, 'Ann')} · ")
    assert own.text.endswith("W–D–L 2–1–1\n<https://club.example/players/ann/>")
    assert "Rank 2" in other.text
    assert not own.is_private


def test_top_lists_one_ladder_or_the_leaders_of_each(ladder, ann):
    rows = f"1. Ann · {shown(ladder, 'Ann')}\n2. Bo · {shown(ladder, 'Bo')}"
    assert ann.run("top").text == f"**{ladder}**\n{rows}\n<https://club.example/ladders/duel/>"
    mafia = make_ladder("mafia")
    assert f"{ladder}\n{rows}\n\n{mafia}\nNo rated games yet." in ann.run("top").text
    assert "Ann" not in ann.run("top", ladder="MAF").text


def test_top_opens_on_the_season_if_the_page_does(ladder, ann):
    today = timezone.localdate()
    add_season(ladder, first_day=today - timedelta(days=9), last_day=today, name="Spring", by=None)
    assert "Spring" not in ann.run("top").text
    Ladder.objects.update(opens_on_season=True)
    assert f"**{ladder} · Spring**" in ann.run("top").text


def test_rivalry_is_seen_from_the_first_player(ann):
    lines = ann.run("rivalry", opponent="Bo").text.splitlines()
    assert lines[:4] == ["**Ann 2–1 Bo**", "4 games", "1 draw", "Ann: 2 wins in a row"]
    assert "**Bo 1–2 Ann**" in User().run("rivalry", player="Bo", opponent="Ann").text


@pytest.mark.parametrize(
    ("command", "options", "refusal"),
    [
        ("rank", {}, "Link your Discord account"),
        ("rank", {"player": "Anne"}, "Nobody is called “Anne”. Did you mean “Ann”?"),
        ("rank", {"player": "z\0" * 3000}, "Nobody is called"),
        ("top", {"ladder": "go"}, "No ladder is called “go”."),
        ("rivalry", {"player": "Ann", "opponent": "ann"}, "two different players"),
        ("dance", {}, "no such command"),
    ],
)
def test_a_mistake_is_explained_in_private(command, options, refusal):
    answer = User().run(command, **options)
    assert refusal in answer.text
    assert answer.is_private


def test_names_are_not_markdown(ladder, ann):
    play(ladder, "@everyone", "*Star*", at=timezone.now())
    answer = ann.run("top")
    assert r"\@everyone" in answer.content
    assert r"\*Star\*" in answer.content
    assert answer.data["allowed_mentions"] == {"parse": []}


def test_players_and_ladders_are_suggested(ladder, ann):
    make_ladder("mafia")
    play(ladder, "Mary Anning", "Åse")
    assert ann.choices("rank", player="an") == ["Ann", "Mary Anning"]
    assert ann.choices("report", ladder="du\0", opponent="ase") == ["Åse"]
    assert ann.choices("top", ladder="") == ["duel", "mafia"]
    assert ann.choices("report", ladder="") == ["duel"]


def test_a_members_only_site_answers_members_alone_and_in_private(ann):
    Club(members_only=True).save()
    stranger, answer = User(), ann.run("top")
    assert "Ann" in answer.text
    assert answer.is_private
    assert stranger.run("top").text.startswith("Link your Discord account")
    assert stranger.choices("rank", player="a") == stranger.choices("top", ladder="") == []
    Account.objects.update(is_active=False)
    assert ann.run("top").text.startswith("Link your Discord account")


def test_a_command_works_in_a_direct_message(ann):
    payload = ann.payload(2, {"name": "rank"})
    del payload["guild_id"]
    payload["user"] = payload.pop("member")["user"]
    assert "Rank 1" in deliver(payload).text


def test_the_language_is_the_members_else_discords_else_the_sites(ann, monkeypatch):
    languages, answer = [], views.answer

    def noting(interaction):
        languages.append(translation.get_language())
        return answer(interaction)

    monkeypatch.setattr(views, "answer", noting)
    Club(language="nl").save()
    Account.objects.update(language="ru")
    for user in (ann, User(locale="no"), User(locale="en-US"), User(locale="ja")):
        user.run("top")
    assert languages == ["ru", "nb", "en-gb", "nl"]
