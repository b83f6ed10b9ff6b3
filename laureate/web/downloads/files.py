"""A download is written whole to a temporary file, and only then sent.

So the snapshot ends before a slow client has begun to read. And the reply states its length, by
which a client tells a broken download from a whole one, even through a proxy that speaks HTTP/1.0.
"""

from collections.abc import Callable, Iterable
from contextlib import ExitStack, nullcontext
from gzip import GzipFile
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import IO

from django.conf import settings
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.utils.cache import patch_vary_headers

from core.languages import in_english
from core.locks import snapshot
from desk.exports.writers import Export, csv_pieces, write_workbook
from laureate.ops.compression import accepts_gzip

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "pgn": "application/vnd.chess-pgn; charset=utf-8",
    "trf": "text/plain; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
QUICKEST_COMPRESSION = 1
SMALL_FILE = 256 * 2**10  # It stays in memory, and so can be had when the disk is full.


def sheet_download(
    request: HttpRequest, export: Export, name: str, format: str
) -> HttpResponseBase:
    if format == "xlsx":
        return _download(request, lambda file: write_workbook(export, file), f"{name}.xlsx")
    # Without the mark, Excel does not read the file as UTF-8.
    return text_download(request, chain("\N{BYTE ORDER MARK}", csv_pieces(export)), f"{name}.csv")


def text_download(request: HttpRequest, pieces: Iterable[str], name: str) -> HttpResponseBase:
    """Compresses the text as it is written, so that it is never held whole."""
    compress = accepts_gzip(request)

    def write(file: IO[bytes]) -> None:
        opened = GzipFile("", "wb", QUICKEST_COMPRESSION, file) if compress else nullcontext(file)
        with opened as target:
            target.writelines(piece.encode() for piece in pieces)

    response = _download(request, write, name)
    patch_vary_headers(response, ["Accept-Encoding"])
    if compress:
        response["Content-Encoding"] = "gzip"
    return response


def _download(
    request: HttpRequest, write: Callable[[IO[bytes]], None], name: str
) -> HttpResponseBase:
    with ExitStack() as on_failure, snapshot(), in_english():
        # The system's own temporary folder may be in memory.
        file = on_failure.enter_context(
            SpooledTemporaryFile(SMALL_FILE, dir=str(settings.DATA_DIR))
        )
        write(file)
        file.seek(0)
        on_failure.pop_all()  # The response closes the file.
    content_type = CONTENT_TYPES[name.rpartition(".")[2]]
    return FileResponse(file, as_attachment=True, filename=name, content_type=content_type)
