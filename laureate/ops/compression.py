"""Django's `GZipMiddleware` has a fixed level, which is twice as slow for pages a tenth smaller."""

import secrets
from gzip import GzipFile
from io import BytesIO

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import re_accepts_gzip
from django.utils.cache import patch_vary_headers

from laureate.web.middleware import Handler

LEVEL = 3
FEWEST_BYTES = 200
MOST_PADDING = 100


def accepts_gzip(request: HttpRequest) -> bool:
    return bool(re_accepts_gzip.search(request.META.get("HTTP_ACCEPT_ENCODING", "")))


def compression_middleware(get_response: Handler) -> Handler:
    """Leaves pictures alone, and downloads, which are compressed as they are written."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        is_text = response.get("Content-Type", "").startswith(("text/", "application/json"))
        if is_text and isinstance(response, HttpResponse) and len(response.content) >= FEWEST_BYTES:
            patch_vary_headers(response, ["Accept-Encoding"])
            if accepts_gzip(request) and not response.has_header("Content-Encoding"):
                _compress(response)
        return response

    return middleware


def _compress(response: HttpResponse) -> None:
    padding = "a" * secrets.randbelow(MOST_PADDING)  # As the file's name, against BREACH.
    with GzipFile(padding, "wb", LEVEL, packed := BytesIO(), mtime=0) as file:
        file.write(response.content)
    response.content = packed.getvalue()
    response["Content-Length"] = packed.tell()
    response["Content-Encoding"] = "gzip"
    if response.get("ETag", "").startswith('"'):  # A strong one would promise the same bytes.
        response["ETag"] = f"W/{response['ETag']}"
