"""An upload's files wait in the database, where a worker on any machine finds them."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files import File
from django.db.models import Sum
from django.db.models.functions import Length

from desk.imports.models import Upload, UploadPart
from desk.imports.readers.sheets import Source

PART_BYTES = 2**20


def store_files(upload: Upload, files: Iterable[File[bytes]]) -> None:
    """Each part is a write of its own, so that other writers get their turn."""
    for number, file in enumerate(files):
        while content := file.read(PART_BYTES):
            UploadPart.objects.create(upload=upload, file=number, content=content)


def size_of(upload: Upload) -> int:
    size: int = upload.parts.aggregate(size=Sum(Length("content"), default=0))["size"]
    return size


def uploads_folder() -> Path:
    """Has this machine's working copies, whose names start with their upload's id."""
    folder: Path = settings.DATA_DIR / "uploads"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


@contextmanager
def working_copies(upload: Upload) -> Iterator[list[Source]]:
    with TemporaryDirectory(dir=uploads_folder(), prefix=f"{upload.pk}.") as folder:
        sources = [Source(name, Path(folder, str(n))) for n, name in enumerate(upload.names)]
        for number, source in enumerate(sources):
            parts = upload.parts.filter(file=number).order_by("pk")
            with source.path.open("wb") as file:
                file.writelines(parts.values_list("content", flat=True).iterator(chunk_size=1))
        yield sources


def remove_copies(upload: Upload) -> None:
    for path in uploads_folder().glob(f"{upload.pk}*"):
        _remove(path)


def remove_stray_copies(older_than: datetime) -> None:
    """Those of a process that was killed, once their upload has gone."""
    kept = {str(pk) for pk in Upload.objects.values_list("pk", flat=True)}
    for path in uploads_folder().iterdir():
        with suppress(FileNotFoundError):
            if path.stem not in kept and path.stat().st_mtime < older_than.timestamp():
                _remove(path)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:  # Older versions kept the upload itself here.
        path.unlink(missing_ok=True)
