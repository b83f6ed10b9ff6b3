import json
from itertools import count
from textwrap import dedent

import pytest

from desk.imports.upload_files import uploads_folder


@pytest.fixture
def sheet(tmp_path):
    """Writes text to a new file, and returns its path."""
    numbers = count(1)

    def write(text, encoding="utf-8"):
        path = tmp_path / f"sheet{next(numbers)}.csv"
        path.write_bytes(dedent(text).lstrip("\n").encode(encoding))
        return path

    return write


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture(autouse=True)
def _no_earlier_uploads():
    for path in uploads_folder().iterdir():
        path.unlink()
