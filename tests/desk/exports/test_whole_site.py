import copy
import io
import json
import os
import subprocess
import sys
from datetime import UTC, datetime
from importlib import import_module

import pytest
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection

from announcing.notices.channels import choose_channel
from announcing.upkeep import silence_copy
from desk.exports.whole_site import MADE_BY_ITSELF, site_models
from desk.imports import upload_files
from desk.imports.uploads import keep_upload
from desk.personal_links import make_link
from ladder.models import Game, Ladder, Season
from ladder.ratings.rivalries import rivals_of
from players.enrolment import create_player
from players.models import Account, Club, Player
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
        label: [
            row | {"ratings_version": None} for row in model._base_manager.order_by("pk").values()
        ]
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
    silence_copy()  # An import does this, so it is done to the original too.
    addresses = [f"{ladder.get_absolute_url()}?all" for ladder in Ladder.objects.all()]
    addresses += [season.get_absolute_url() for season in Season.objects.all()[::9]]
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


def test_a_file_that_waits_to_be_imported_moves_too(exported, monkeypatch):
    monkeypatch.setattr(upload_files, "PART_BYTES", 7)
    contents = [bytes(range(256)), b"", b"Ann,Bo"]
    files = [ContentFile(content, "sheet") for content in contents]
    upload = keep_upload(Ladder.objects.get(), Account.objects.get(), files)
    run("export_site", exported)
    empty_the_site()
    run("import_site", exported)
    with upload_files.working_copies(upload) as sources:
        assert [source.path.read_bytes() for source in sources] == contents


def test_ways_to_sign_in_and_the_choice_of_notices_move_too(tmp_path, client):
    play(make_ladder(), "Ann", "Bo")
    root = make_account("root", admin=True)
    SocialAccount.objects.create(user=root, provider="discord", uid="42", extra_data={"name": "R"})
    choose_channel(root, "none")
    secret = make_link(Player.objects.get(name="Ann"), by=root)
    run("export_site", tmp_path / "site.jsonl")
    assert secret not in (tmp_path / "site.jsonl").read_text()
    empty_the_site()
    run("import_site", tmp_path / "site.jsonl")
    linked = SocialAccount.objects.get(uid="42")
    assert (linked.extra_data, linked.user.notice_channel) == ({"name": "R"}, "none")
    client.post(f"/link/{secret}/")
    assert Player.objects.get(name="Ann").account.username == "ann"


@pytest.mark.processes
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


def test_the_ids_of_deleted_rows_are_not_used_again(exported):
    gone = [create_player(name) for name in ("Cy", "Di")][-1].pk
    Player.objects.filter(name__in=["Cy", "Di"]).delete()
    run("export_site", exported)
    empty_the_site()
    run("import_site", exported)
    assert create_player("Ed").pk == gone + 1


def test_a_migration_that_copies_a_table_keeps_its_counter():
    gone = create_player("Cy").pk
    Player.objects.all().delete()
    usual = Player._meta.get_field("qualifier")
    longer = copy.copy(usual)
    longer.max_length += 1
    for old, new in [(usual, longer), (longer, usual)]:
        with connection.schema_editor() as editor:
            editor.alter_field(Player, old, new)
    assert create_player("Di").pk > gone


@pytest.fixture
def older(exported):
    """From before a migration of allauth's that puts e-mail addresses in lower case."""
    EmailAddress.objects.create(user=Account.objects.get(), email="OLGA@example.org")
    run("export_site", exported)
    lines = exported.read_text().splitlines()
    migrations = json.loads(lines[0])["migrations"] | {
        "account": "0005_emailaddress_idx_upper_email"
    }
    exported.write_text("\n".join(with_header(migrations=migrations)(lines)))
    empty_the_site()
    return exported


def assert_empty_and_current():
    run("migrate", "--check")
    assert {label for label, rows in every_row().items() if rows} <= set(MADE_BY_ITSELF)


def test_an_older_file_goes_through_the_migrations_since(older):
    run("import_site", older)
    run("migrate", "--check")
    assert EmailAddress.objects.get().email == "olga@example.org"
    assert_fresh()


def test_a_damaged_older_file_leaves_the_site_empty_and_current(older):
    older.write_text(older.read_text().removesuffix('"end"'))
    with pytest.raises(CommandError, match="stops short"):
        run("import_site", older)
    assert_empty_and_current()


def test_a_migration_that_fails_on_the_file_leaves_the_site_empty_and_current(older, monkeypatch):
    def fail_on_any_player(apps, editor):
        if apps.get_model("players", "Player").objects.exists():
            raise RuntimeError("Unforeseen")

    module = import_module("allauth.account.migrations.0006_emailaddress_lower")
    monkeypatch.setattr(module.Migration.operations[0], "code", fail_on_any_player)
    with pytest.raises(RuntimeError, match="Unforeseen"):
        run("import_site", older)
    assert_empty_and_current()


def without_players(lines):
    return [line for line in lines if not line.startswith('["players.player"')]


def with_header(**changes):
    return lambda lines: [json.dumps(json.loads(lines[0]) | changes), *lines[1:]]


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda lines: [], "not written by export_site"),
        (lambda lines: ["date,winner,loser"], "not written by export_site"),
        (with_header(migrations=7), "not written by export_site"),
        (with_header(migrations={"ladder": "9999_later"}), "newer version"),
        (with_header(migrations={"later_app": "0001_initial"}), "newer version"),
        (with_header(tables={}), "Line 2 of the file is damaged"),
        (with_header(counters={"ladder.game": "many"}), "is damaged"),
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
    assert_empty_and_current()


@pytest.mark.parametrize("command", ["export_site", "import_site"])
def test_a_missing_folder_is_named(tmp_path, command):
    make_ladder()
    with pytest.raises(CommandError, match=r"nowhere.*No such file"):
        run(command, tmp_path / "nowhere" / "site")
