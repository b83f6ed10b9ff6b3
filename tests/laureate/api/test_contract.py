"""The schema, the reference and the guide all tell the truth about the running site."""

import json
import re
import shlex
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.management import call_command

from ladder.models import Game
from tests.builders import assert_fresh, play
from tests.conftest import require_program
from tournaments.actions import create_tournament

DOCS = Path(__file__).parents[3] / "docs"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_schema_is_valid_and_has_no_warnings(tmp_path):
    path = tmp_path / "schema.json"
    call_command("spectacular", validate=True, fail_on_warn=True, format="openapi-json", file=path)
    assert "post" in json.loads(path.read_text())["paths"]["/api/v1/games/"]


@pytest.mark.processes
@pytest.mark.parametrize("with_key", [False, True])
def test_schemathesis_finds_nothing(live_server, api, word, tmp_path, with_key):
    tournament = create_tournament(word, "Spring Open", date(2024, 1, 1), by=None)
    play(word, "Anna", "Bob", tournament_id=tournament.pk)
    roles = [{"player": "Cleo", "role": "boss"}, {"player": "Dan", "role": "doctor"}]
    api.record(ladder="mafia", outcome="town", seats=roles)
    api.record(ladder="galaxy", outcome=None)

    report = run(
        *(sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"),
        *("--config-file", Path(__file__).with_name("schemathesis.toml")),
        *("run", f"{live_server.url}/api/v1/schema/", "--phases", "examples,fuzzing"),
        *("--checks", "all", "--seed", "1", "--max-examples", "10"),
        *("--suppress-health-check", "all"),
        *(("--header", f"Authorization: Bearer {api.secret}") if with_key else ()),
        cwd=tmp_path,
    )

    assert int(re.search(r"(\d+) generated", report)[1]) > 300
    assert (Game.objects.count() > 3) == with_key
    assert_fresh()


def shell_examples(*names):
    text = "".join((DOCS / name).read_text() for name in names)
    return re.findall(r"```sh\n(.*?)```", text, re.DOTALL)


def run_examples(live_server, capsys, setting_up, *examples):
    require_program("curl")
    for command in re.findall(r"laureate ([^)\n]+)", setting_up):
        call_command(*shlex.split(command))
    key = capsys.readouterr().out.splitlines()[-1]
    script = f"KEY={key} API={live_server.url}/api/v1\n" + "echo\n".join(examples)
    return run("sh", "-e", "-c", script).splitlines()


@pytest.mark.processes
@pytest.mark.django_db(transaction=True, reset_sequences=True)
def test_the_guides_examples_work(live_server, capsys):
    replies = run_examples(live_server, capsys, *shell_examples("api.md", "api-details.md"))

    guide = (DOCS / "api.md").read_text()
    [shown] = map(json.loads, re.findall(r"```json\n(.*?)```", guide, re.DOTALL))
    seat = json.loads(next(reply for reply in replies if "rank_after" in reply))["seats"][1]
    assert shown.pop("player").items() <= seat["player"].items()
    assert shown.pop("rating_after") == round(seat["rating_after"], 3)
    assert shown == {name: seat[name] for name in shown}
    games = Game.objects.order_by("pk")
    assert [(game.headline, game.is_void) for game in games] == [
        ("Anna beat Former player 2, 431–388", False),
        ("Former player 2 beat Anna, 402–377", False),
        ("Bob beat Ada", False),
        ("Bob beat Cleo, 402–377", True),
        ("Cleo drew with Ada", False),
    ]


@pytest.mark.processes
@pytest.mark.django_db(transaction=True, reset_sequences=True)
def test_the_examples_of_matches_work(live_server, capsys):
    shorthand = shell_examples("api.md")[1]
    setting_up, *examples = shell_examples("api-matches.md")

    replies = run_examples(live_server, capsys, setting_up, shorthand, *examples)

    assert any('"action":"match.paired"' in reply for reply in replies)
    assert [game.headline for game in Game.objects.order_by("pk")] == [
        "Eve beat Dan",
        "Dan & Eve beat Fay & Gus, 10–7",
        "Dan drew with Eve",
    ]


def test_the_references_examples_work(api):
    recording = api.get("schema/")["paths"]["/api/v1/games/"]["post"]
    examples = recording["requestBody"]["content"]["application/json"]["examples"].values()
    ladders = [api.post("games/", example["value"])["ladder"] for example in examples]
    assert ladders == ["word", "placings", "mafia", "galaxy"]


@pytest.mark.browser
def test_the_reference_leads_from_an_operation_to_its_fields(open_page):
    page = open_page(viewport={"width": 390, "height": 800})
    page.goto("/api/v1/docs/")
    page.get_by_text("Record a game", exact=True).click()
    page.locator("#record_game").get_by_role("link", name="EndScreen", exact=True).click()

    page.locator("#EndScreen").get_by_text("effective_k").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert Axe().run(page).violations_count == 0


@pytest.mark.browser
def test_the_console_works_under_the_content_security_policy(page, live_server, word):
    complaints, addresses = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: addresses.append(request.url))
    page.goto("/api/v1/docs/console/")

    page.get_by_text("List the ladders").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()

    page.locator(".live-responses-table").get_by_text('"glicko2"').wait_for()
    assert complaints == []
    assert all(address.startswith((live_server.url, "data:")) for address in addresses)
