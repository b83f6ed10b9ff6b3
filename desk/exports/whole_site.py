"""A whole site as lines of JSON, which either database and any later version reads.

The first line names the migrations, columns and id counters, each further one holds some rows of a
table, and the last marks the end. Django's serialisers would drop microseconds, and save a row at
a time.
"""

import base64
import json
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any

from django.apps import apps
from django.apps.registry import Apps
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Max, Model
from django.utils.translation import gettext as _

from core.bulk import insert_rows
from core.counters import last_id, skip_ids
from core.locks import exclusive, snapshot, write_lock
from core.models import Revision, SecretKey
from core.refusals import Refusal
from core.secrets import SecretField, seal, unseal
from core.signals import site_restored
from desk.honours.models import Bookmark, FinalPlace, RecordBook
from desk.honours.refreshing import forget_honours, refresh_honours
from desk.imports.models import UploadPart
from ladder.models import Ladder, RatingTotal, RecordMark, StaleMark
from ladder.models.derived import Derived, DerivedForSeason
from ladder.replay.scheduling import catch_up

Models = dict[str, type[Model]]

FORMAT = "laureate-site-1"
END = "end"
ROWS_PER_LINE = 2000
LONGEST_HEADER = 1_000_000
# Not exported, and an empty site may have some. Replays remake the first ones, and a session is
# worthless without the old site's secret key, which no copy of the site holds.
LEFT_BEHIND: Sequence[type[Model]] = (
    *Derived.__subclasses__(),
    *DerivedForSeason.__subclasses__(),
    RatingTotal,
    StaleMark,
    *(Bookmark, FinalPlace, RecordBook, RecordMark),
    Revision,
    Session,
    SecretKey,
)
# Even a new site has these. They are replaced, because other rows refer to their ids.
MADE_BY_ITSELF = ("auth.permission", "contenttypes.contenttype", "players.club")
# JSON and the databases agree on values of these types, so millions need no conversion.
PLAIN_TYPES = ("AutoField", "Boolean", "Char", "Float", "Integer", "Slug", "Text")
DAMAGE = (ValueError, TypeError, KeyError, ValidationError, DataError, IntegrityError)

# The files of 1.0.0 name no migrations and no counters.
FIRST_MIGRATIONS = {
    "account": "0009_emailaddress_unique_primary_email",
    "admin": "0003_logentry_add_action_flag_choices",
    "auth": "0012_alter_user_first_name_max_length",
    "contenttypes": "0002_remove_content_type_name",
    **dict.fromkeys(
        ["api", "desk", "ladder", "matchmaking", "players", "sessions", "tournaments"],
        "0001_initial",
    ),
}


def site_models(registry: Apps = apps) -> Models:
    left_behind = {model._meta.label for model in LEFT_BEHIND}
    return {
        model._meta.label_lower: model
        for model in registry.get_models(include_auto_created=True)
        if not model._meta.proxy and model._meta.label not in left_behind
    }


def _fields(model: type[Model]) -> dict[str, Field[Any, Any]]:
    """By column: those of the model's own table, without any that a parent's table holds."""
    return {field.column: field for field in model._meta.local_fields if field.column}


def _counted(models: Models) -> Models:
    return {label: model for label, model in models.items() if model._meta.auto_field}


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _sealed(model: type[Model], rows: list[Any]) -> list[Any]:
    is_secret = [isinstance(field, SecretField) for field in _fields(model).values()]
    if not any(is_secret):
        return rows
    return [
        [seal(value) if hides else value for hides, value in zip(is_secret, row, strict=True)]
        for row in rows
    ]


def export_site(file: IO[str]) -> None:
    """Writes the site as it is at one moment, while it goes on running."""

    def write(value: object) -> None:
        file.write(json.dumps(value, default=_as_text, ensure_ascii=False, separators=(",", ":")))
        file.write("\n")

    models = site_models()
    with snapshot():
        header = {
            "format": FORMAT,
            "migrations": dict(MigrationLoader(connection).graph.leaf_nodes()),
            "tables": {label: list(_fields(model)) for label, model in models.items()},
            "counters": {label: last_id(model) for label, model in _counted(models).items()},
        }
        write(header)
        for label, model in models.items():
            names = [field.attname for field in _fields(model).values()]
            per_line = 1 if model is UploadPart else ROWS_PER_LINE  # A part is a megabyte.
            rows = model._base_manager.order_by("pk").values_list(*names).iterator(per_line)
            while some := list(islice(rows, per_line)):
                write([label, _sealed(model, some)])
    write(END)


def import_site(file: IO[bytes]) -> None:
    """Fills an empty site with all of the file or none of it, and rates its ladders.

    The database goes back to the file's version and then forward, so migrations serve files too.
    """
    header = _read_header(file)
    with exclusive("migrations", wait=True):
        _require_empty(site_models())
        try:
            executor = MigrationExecutor(connection)
            leaves = dict.fromkeys(executor.loader.migrated_apps) | header["migrations"]
            executor.migrate(list(leaves.items()))
            _fill(file, header, _models_as_migrated())
        except BaseException:
            _migrate()
            raise
        try:
            _migrate()
        except BaseException:
            tables = [model._meta.db_table for model in _models_as_migrated().values()]
            flush = connection.ops.sql_flush(no_style(), tables, allow_cascade=True)
            connection.ops.execute_sql_flush(flush)
            _migrate()
            raise
    site_restored.send(None)
    StaleMark.objects.bulk_create(StaleMark(ladder=ladder) for ladder in Ladder.objects.all())
    for ladder in Ladder.objects.all():
        catch_up(ladder.pk)
    forget_honours()
    refresh_honours(wait=True)


def _read_header(file: IO[bytes]) -> dict[str, Any]:
    try:
        header: dict[str, Any] = {"migrations": FIRST_MIGRATIONS}
        header |= json.loads(file.readline(LONGEST_HEADER))
        unknown = dict(header["migrations"]).items() - MigrationLoader(connection).graph.nodes
    except (ValueError, TypeError):
        header = {}
    if header.get("format") != FORMAT:
        raise Refusal(_("This file was not written by export_site."))
    if unknown:
        raise Refusal(_("This file comes from a newer version of Laureate. Upgrade this site."))
    return header


def _require_empty(models: Models) -> None:
    for label, model in models.items():
        if label not in MADE_BY_ITSELF and model._base_manager.exists():
            message = _("This site is not empty: it has %s. Import into a new one.")
            raise Refusal(message % model._meta.verbose_name_plural)


def _models_as_migrated() -> Models:
    loader = MigrationLoader(connection)
    applied = [node for node in loader.graph.nodes if node in loader.applied_migrations]
    return site_models(loader.graph.make_state(applied, real_apps=loader.unmigrated_apps).apps)


def _migrate() -> None:
    ContentType.objects.clear_cache()
    call_command("migrate", verbosity=0, interactive=False, backup=False)


def _fill(file: IO[bytes], header: dict[str, Any], models: Models) -> None:
    # References are checked once, at the end. SQLite would scan every seat for each name.
    with connection.constraint_checks_disabled(), write_lock():
        _require_empty(models)  # Again, now that nobody else can write.
        for label in MADE_BY_ITSELF:
            models[label]._base_manager.all().delete()
        _insert_lines(file, header, models)
        try:
            connection.check_constraints()
            counters = header.get("counters", {})
            gap = 0 if counters else _largest_number_in_json(models)
            for label, model in _counted(models).items():
                highest = model._base_manager.aggregate(pk=Max("pk", default=0))["pk"]
                skip_ids(model, max(highest + gap, counters.get(label, 0)))
        except DAMAGE as error:
            raise Refusal(_("The file is damaged: %s") % error) from error


def _largest_number_in_json(models: Models) -> int:
    """Any whole number may be the id of a deleted row, or how many rows an undone import had.

    Only the files of 1.0.0 need this, so the names here are that version's.
    """
    documents = chain(
        models["ladder.change"]._base_manager.values_list("details", "moves").iterator(),
        models["ladder.job"]._base_manager.values_list("arguments", "result"),
        map(json.loads, models["api.storedreply"]._base_manager.values_list("body", flat=True)),
    )
    return max(map(_largest_number, documents), default=0)


def _largest_number(value: object) -> int:
    if isinstance(value, dict):
        # These two can be huge, and replays keep arrays as long as the highest player id.
        items = [item for key, item in value.items() if key not in ("population", "score")]
        value = [*items, *map(int, filter(str.isdecimal, value))]
    if isinstance(value, list | tuple):
        return max(map(_largest_number, value), default=0)
    return value if isinstance(value, int) else 0


def _insert_lines(file: IO[bytes], header: dict[str, Any], models: Models) -> None:
    for number, line in enumerate(file, 2):
        try:
            if (content := json.loads(line)) == END:
                return
            label, rows = content
            fields = [_fields(models[label])[name] for name in header["tables"][label]]
            names = [field.attname for field in fields]
            columns = map(_for_database, fields, zip(*rows, strict=True))
            insert_rows(models[label], names, zip(*columns, strict=True))
        except DAMAGE as error:
            message = _("Line %(number)d of the file is damaged: %(error)s")
            raise Refusal(message % {"number": number, "error": error}) from error
    raise Refusal(_("The file stops short of its end. Copy or export it again."))


def _for_database(field: Field[Any, Any], values: Sequence[Any]) -> Iterator[Any]:
    if isinstance(field, SecretField):
        return map(unseal, values)
    internal_type = getattr(field, "target_field", field).get_internal_type()
    if any(plain in internal_type for plain in PLAIN_TYPES):
        return iter(values)
    return (field.get_db_prep_save(field.to_python(value), connection) for value in values)
