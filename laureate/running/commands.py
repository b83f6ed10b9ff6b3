from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import CommandError
from django.db import OperationalError

from players.refusals import Refusal


@contextmanager
def failures_explained(file: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise CommandError(refusal.message) from refusal
    except OSError as error:
        raise CommandError(f"{file}: {error.strerror}") from error
    except OperationalError as error:
        raise CommandError(f"The database cannot be used: {error}") from error
