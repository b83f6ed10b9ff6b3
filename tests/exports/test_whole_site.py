import io
import json
import os
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection

from desk.exports.whole_site import site_models
from ladder.models import Game, Ladder
from ladder.ratings.rivalries import rivals_of
from players.models import Club, Player
from tests.builders import PASSWORD, assert_fresh, make_account, make_ladder, play

pytestmark = pytest.mark.django_db(transaction=True)


def run(*arguments):
    call_command(*arguments, stdout=io.StringIO())


def empty_the_site():
    tables = connection.introspection.django_table_names(only_existing=True)
    statements = connection.ops.sql_flush(no_style(), tables, reset_sequences=True)
    connection.ops.execute_sql_flush(statements)


def every_row():
    """Apart from each ladder's edition, which every replay renews."""
    return {
        label: [row | {"edition": None} for row in model._base_manager.order_by("pk").values()]
        for label, model in site_models().items()
    }


@pytest.fixture
def exported(tmp_path):
    Club.objects.create(name="Harbour", time_zone="Europe/Oslo")
    ladder = make_ladder()
    make_account("olga", organises=[ladder], plays_as="Olga")
    play(ladder, "Olga", "Åse\u2028Holm", at=datetime(2024, 1, 1, 0, 0, 0, 123456, UTC))
    run("export_site", tmp_path / "site.jsonl")
    return tmp_path / "site.jsonl"


def test_the_demo_comes_back_with_identical_leaderboards_profiles_and_rivalries(
    client, tmp_path, time_machine
):
    time_machine.move_to(datetime.now(UTC), tick=False)  # Deviations age with the clock.
    run("seed_demo")
    addresses = [f"{ladder.get_absolute_url()}?all" for ladder in Ladder.objects.all()]
    for player in list(Player.objects.current().order_by("pk"))[::8]:
        addresses.append(player.get_absolute_url())
        rivals = rivals_of(player, limit=1)
        addresses += [f"/rivalries/{player.slug}/{rival.opponent.slug}/" for rival in rivals]

    def pages():
        responses = [client.get(address) for address in addresses]
        assert {response.status_code for response in responses} == {200}
        return [response.text for response in responses]

    rows, before = every_row(), pages()
    run("export_site", tmp_path / "demo.jsonl")
    empty_the_site()
    run("import_site", tmp_path / "demo.jsonl")
    assert every_row() == rows
    assert pages() == before
    assert_fresh()


def test_an_imported_site_goes_on_working(exported, client):
    empty_the_site()
    run("import_site", exported)
    assert Game.objects.get().played_at.microsecond == 123456
    assert client.login(username="olga", password=PASSWORD)
    play(Ladder.objects.get(), "Olga", "Newcomer")
    assert Ladder.objects.get().game_count == 2


def test_a_site_moves_in_from_sqlite(tmp_path):
    """Run against PostgreSQL, this is the move from one database to the other."""
    environment = os.environ | {
        "DATABASE_URL": "",
        "DJANGO_SETTINGS_MODULE": "laureate.settings",
        "LAUREATE_DATA_DIR": str(tmp_path / "old"),
    }
    script = (
        "import sys, django; django.setup(); from django.core.management import call_command;"
        "call_command('create_ladder', 'duel', preset='duel');"
        "from tests.builders import *; play(Ladder.objects.get(), 'Ann', 'Bo');"
        "call_command('export_site', sys.argv[1])"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "site"], env=environment, check=True)
    run("import_site", tmp_path / "site")
    assert Game.objects.get().headline == "Ann beat Bo"
    assert play(Ladder.objects.get(), "Cy", "Bo").pk > 1
    assert_fresh()


def test_only_its_owner_can_read_the_file(exported):
    exported.chmod(0o644)
    run("export_site", exported)
    assert exported.stat().st_mode & 0o777 == 0o600
    assert list(exported.parent.iterdir()) == [exported]


def test_a_site_that_is_not_empty_is_left_alone(exported):
    rows = every_row()
    with pytest.raises(CommandError, match="not empty"):
        run("import_site", exported)
    assert every_row() == rows


def without_players(lines):
    return [line for line in lines if not line.startswith('["players.player"')]


def from_another_version(lines):
    return [json.dumps(json.loads(lines[0]) | {"tables": {}}), *lines[1:]]


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda lines: [], "not written by export_site"),
        (lambda lines: ["date,winner,loser"], "not written by export_site"),
        (from_another_version, "another version"),
        (lambda lines: lines[:-1], "stops short"),
        (lambda lines: [*lines[:2], lines[2][:20]], "Line 3 of the file is damaged"),
        (lambda lines: [*lines[:2], *lines[1:]], "Line 3 of the file is damaged"),
        (without_players, "is damaged"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_nothing(exported, damage, reason):
    exported.write_text("\n".join(damage(exported.read_text().splitlines())))
    empty_the_site()
    with pytest.raises(CommandError, match=reason):
        run("import_site", exported)
    assert not any(every_row().values())


@pytest.mark.parametrize("command", ["export_site", "import_site"])
def test_a_missing_folder_is_named(tmp_path, command):
    make_ladder()
    with pytest.raises(CommandError, match=r"nowhere.*No such file"):
        run(command, tmp_path / "nowhere" / "site")
