import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile


def stored_secret_key(path: Path) -> str:
    """The key in `path`, made on first use and readable by its owner alone."""
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one key.
        with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text().strip()
