"""Static files under an address that changes with their content, so browsers keep them for good."""

import hashlib
import shutil
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from whitenoise.compress import Compressor

from core.locks import exclusive


def publish_static_files() -> None:
    """Points this process's settings at compressed copies, which a version's first start makes."""
    sources = _sources()
    digest = hashlib.sha256()
    for name, source in sorted(sources.items()):
        digest.update(name.encode() + source.read_bytes())
    version = digest.hexdigest()[:12]

    root: Path = settings.DATA_DIR / "static"
    with exclusive("static-files", wait=True):
        if not (root / version).exists():
            shutil.rmtree(root, ignore_errors=True)
            _copy_and_compress(sources, root / "draft")
            (root / "draft").rename(root / version)
    settings.STATIC_ROOT = root
    settings.STATIC_URL += f"{version}/"
    settings.WHITENOISE_IMMUTABLE_FILE_TEST = f"^{settings.STATIC_URL}"


def _sources() -> dict[str, Path]:
    sources: dict[str, Path] = {}
    for finder in get_finders():
        for name, storage in finder.list(["*.map"]):
            sources.setdefault(name, Path(storage.path(name)))
    return sources


def _copy_and_compress(sources: dict[str, Path], folder: Path) -> None:
    compressor = Compressor(use_brotli=False, quiet=True)
    for name, source in sources.items():
        copy = folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
        if compressor.should_compress(name):
            compressor.compress(str(copy))
