"""The record, files, addresses and the API's data are the same in every language."""

import json
import re
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from django.utils.translation import override

from core.models import Job
from ladder.models import Game, Ladder
from players.models import Player
from tests.builders import make_account, make_ladder, play, player
from tests.languages.catalogues import catalogue
from tests.laureate.web.results.sending import send
from tournaments.models import Tournament

pytestmark = pytest.mark.django_db
RUSSIAN, GERMAN = {"Accept-Language": "ru"}, {"Accept-Language": "de"}
CYRILLIC = re.compile("[а-яё]")
# The API's fields that are prose for people.
PROSE = {
    "columns",
    "description",
    "headline",
    "label",
    "notes",
    "round_name",
    "shown",
    "summary",
    "title",
}
# Where a number with a decimal comma would break a page.
MACHINE_READ = re.compile(r' (?:href|src|action|style|points|viewBox|max|min|data-src)="[^"]*"')


def stored_text():
    """Apart from jobs, whose answers are for whoever started them."""
    models = [model for model in apps.get_models() if model is not Job]
    rows = [row for model in models for row in model._default_manager.values_list()]
    texts = [value for row in rows for value in row if isinstance(value, str | dict | list)]
    return json.dumps(texts, ensure_ascii=False)


def without_prose(value):
    if isinstance(value, dict):
        is_role = {"key", "role", "losses"} & value.keys()  # Or its tally, named by its label.
        prose = PROSE | {"name"} if is_role else PROSE
        return {key: without_prose(each) for key, each in value.items() if key not in prose}
    return list(map(without_prose, value)) if isinstance(value, list) else value


def addresses():
    """Pages, files and the API's reads, for the demo's ladders and tournaments."""
    for ladder in Ladder.objects.all():
        slug, game = ladder.slug, Game.objects.filter(ladder=ladder).last()
        who = game.lineup[0].player.slug
        yield from (f"/ladders/{slug}/{page}" for page in ("", "rules/", "leaderboard.csv"))
        yield from (f"/players/{who}/?ladder={slug}", f"/games/{game.pk}/")
        yield f"/ladders/{slug}/honours.csv"
        for read in ("", "rules/", "leaderboard/?limit=5", "seasons/", "honours/", "records/"):
            yield f"/api/v1/ladders/{slug}/{read}"
        yield from (f"/api/v1/games/{game.pk}/{read}" for read in ("", "receipt/"))
        yield from (f"/api/v1/players/{who}/{read}" for read in ("", f"records/?ladder={slug}"))
    yield from ("/ladders/mafia/games.csv", "/api/v1/changes/?limit=200", "/api/v1/tournaments/")
    for slug in Tournament.objects.exclude(parent=None).values_list("slug", flat=True)[:3]:
        yield from (f"/tournaments/{slug}/", f"/tournaments/{slug}/table.csv")
        yield f"/api/v1/tournaments/{slug}/"


def machine_part(response):
    assert response.status_code == 200, response.request["PATH_INFO"]
    if "html" in response["Content-Type"]:
        return MACHINE_READ.findall(response.text)
    return (
        without_prose(response.json()) if "json" in response["Content-Type"] else b"".join(response)
    )


def test_a_whole_club_made_and_read_in_german(time_machine):
    with override("de"):
        call_command("seed_demo", stdout=StringIO())
    stored = stored_text()
    phrases = [each.msgstr for each in catalogue("de") if each.msgstr != each.msgid]
    openings = {phrase.partition("%")[0].strip(" ,") for phrase in phrases} | {"Dezember"}
    long_ones = "|".join(re.escape(opening) for opening in openings if len(opening) > 5)
    assert re.findall(rf'(?:"|, )({long_ones})\b', stored) == []

    time_machine.move_to(timezone.now(), tick=False)  # Or deviations would age between reads.
    for address in addresses():
        english, german = Client().get(address), Client().get(address, headers=GERMAN)
        assert machine_part(german) == machine_part(english), address


def test_names_that_the_site_gives_are_stored_in_english_and_shown_translated():
    ladder, client = make_ladder("word"), Client(headers=RUSSIAN)
    play(ladder, "Ann", "Bob")
    client.force_login(make_account("root", admin=True))
    client.post("/ladders/word/night/start/")
    season = {"first_day": "2024-01-01", "last_day": "2024-01-31", "repeat": "0"}
    send(client.get("/ladders/word/manage/seasons/"), season)
    bob = player("Bob").pk
    send(client.get("/players/bob/erase/"), {"understood": "on"})

    assert not CYRILLIC.search(stored_text())
    named = [Tournament.objects.get(), ladder.seasons.get(), Player.objects.get(pk=bob)]
    for row in named:
        page = client.get(row.get_absolute_url()).text
        with override("ru"):
            assert CYRILLIC.search(str(row))
            assert str(row) in page


def test_a_tier_is_translated_until_an_organiser_renames_it():
    ladder, client = make_ladder("word"), Client(headers=RUSSIAN)
    client.force_login(make_account("olga", organises=[ladder]))
    form = client.get("/ladders/word/manage/tiers/")
    assert "Novice" not in form.text
    send(form, {"tier2-name": "Юнга"})
    assert [tier.name for tier in Ladder.objects.get().tiers[:3]] == ["Novice", "Юнга", "Scribe"]
    german = client.get("/ladders/word/rules/", headers=GERMAN).text
    assert "Юнга" in german
    assert "Scribe" not in german
