"""A whole site as lines of JSON, which either database reads.

The first line names each table's columns, each further one holds some rows of a table, and the
last marks the end. Django's serialisers would drop microseconds, and save a row at a time.
"""

import base64
import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, Any

from django.apps import apps
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection
from django.db.models import Field, Model
from django.utils.translation import gettext as _

from core.bulk import insert_rows
from core.locks import snapshot, write_lock
from core.refusals import Refusal
from desk.imports.models import Upload
from ladder.models import Ladder, StaleMark
from ladder.models.derived import Derived
from ladder.replay.scheduling import catch_up
from players.models import Club

FORMAT = "laureate-site-1"
END = "end"
ROWS_PER_LINE = 2000
LONGEST_HEADER = 1_000_000
# Replays rebuild the first two, and a session is worthless without the old site's secret key,
# as is an upload without its file.
LEFT_BEHIND = (Derived, StaleMark, Session, Upload)
# Even a new site has these. They are replaced, because other rows refer to their ids.
MADE_BY_ITSELF = (Permission, ContentType, Club)
# JSON and the databases agree on values of these types, so millions need no conversion.
PLAIN_TYPES = ("AutoField", "Boolean", "Char", "Float", "Integer", "Slug", "Text")


def site_models() -> dict[str, type[Model]]:
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if not model._meta.proxy and not issubclass(model, LEFT_BEHIND)
    }


def _fields(model: type[Model]) -> Sequence[Field[Any, Any]]:
    """Those of the model's own table, without any that a parent's table holds."""
    return [field for field in model._meta.local_fields if field.concrete]


def _header() -> dict[str, Any]:
    tables = {
        label: [field.column for field in _fields(model)] for label, model in site_models().items()
    }
    return {"format": FORMAT, "tables": tables}


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def export_site(file: IO[str]) -> None:
    """Writes the site as it is at one moment, while it goes on running."""

    def write(value: object) -> None:
        file.write(json.dumps(value, default=_as_text, ensure_ascii=False, separators=(",", ":")))
        file.write("\n")

    write(_header())
    with snapshot():
        for label, model in site_models().items():
            names = [field.attname for field in _fields(model)]
            rows = model._base_manager.order_by("pk").values_list(*names).iterator(ROWS_PER_LINE)
            while some := list(islice(rows, ROWS_PER_LINE)):
                write([label, some])
    write(END)


def import_site(file: IO[bytes]) -> None:
    """Fills an empty site with all of the file or none of it, and rates its ladders."""
    _check_header(file.readline(LONGEST_HEADER))
    models = site_models()
    # References are checked once, at the end. SQLite would scan every seat for each name.
    with connection.constraint_checks_disabled(), write_lock():
        for model in models.values():
            if model not in MADE_BY_ITSELF and model._base_manager.exists():
                message = _("This site is not empty: it has %s. Import into a new one.")
                raise Refusal(message % model._meta.verbose_name_plural)
        for model in MADE_BY_ITSELF:
            model._base_manager.all().delete()
        _insert_lines(file, models)
        try:
            connection.check_constraints()
        except IntegrityError as error:
            raise Refusal(_("The file is damaged: %s") % error) from error
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
                cursor.execute(statement)
        StaleMark.objects.bulk_create(StaleMark(ladder=ladder) for ladder in Ladder.objects.all())
    ContentType.objects.clear_cache()
    for ladder in Ladder.objects.all():
        catch_up(ladder.pk)


def _check_header(line: bytes) -> None:
    try:
        header = json.loads(line)
    except ValueError:
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise Refusal(_("This file was not written by export_site."))
    if header != _header():
        raise Refusal(
            _("This file comes from another version of Laureate. Bring both sites to the same one.")
        )


def _insert_lines(file: IO[bytes], models: dict[str, type[Model]]) -> None:
    for number, line in enumerate(file, 2):
        try:
            if (content := json.loads(line)) == END:
                return
            label, rows = content
            fields = _fields(models[label])
            columns = map(_for_database, fields, zip(*rows, strict=True))
            names = [field.attname for field in fields]
            insert_rows(models[label], names, zip(*columns, strict=True))
        except (
            ValueError,
            TypeError,
            KeyError,
            ValidationError,
            DataError,
            IntegrityError,
        ) as error:
            message = _("Line %(number)d of the file is damaged: %(error)s")
            raise Refusal(message % {"number": number, "error": error}) from error
    raise Refusal(_("The file stops short of its end. Copy or export it again."))


def _for_database(field: Field[Any, Any], values: Sequence[Any]) -> Iterator[Any]:
    kind = getattr(field, "target_field", field).get_internal_type()
    if any(plain in kind for plain in PLAIN_TYPES):
        return iter(values)
    return (field.get_db_prep_save(field.to_python(value), connection) for value in values)
