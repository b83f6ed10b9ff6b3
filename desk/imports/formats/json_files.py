"""What the formats that are written in JSON share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.readers import limits, records
from desk.imports.readers.sheets import Source


def mentions(source: Source, keys: re.Pattern[bytes]) -> bool:
    if not records.is_json(source):
        return False
    limits.check_json_size(source.path.stat().st_size)
    return bool(keys.search(source.path.read_bytes().replace(b"\0", b"")))


@contextmanager
def as_written_by(program: str) -> Iterator[None]:
    """JSON can hold anything anywhere. This refuses a missing key, or a value of a wrong type."""
    try:
        yield
    except KeyError as error:
        message = _("“%(key).40s” is missing, which %(program)s would have written.")
        raise Refusal(
            message % {"key": records.as_label(error.args[0]), "program": program}
        ) from None
    except (ArithmeticError, AttributeError, IndexError, TypeError, ValueError):
        raise Refusal(_("Some value is not as %s writes it.") % program) from None
