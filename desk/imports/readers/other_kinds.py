"""Naming the kinds of file that are not read, so that none is taken for a table."""

import re
import zipfile

import puremagic
from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.readers.sheets import Source
from desk.imports.readers.workbooks import OLD_EXCEL, ZIP

# Signatures such as “P1” or “From” also begin tables, so only these are believed of text.
MARKUP = re.compile(rb"\s*(%PDF|%!PS|\{\\rtf|<(\?xml|!doctype|!--|html|head|body|table|svg))", re.I)
CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]|\0\0\0")
UTF_16 = (b"\xff\xfe", b"\xfe\xff")
# All of these begin as any ZIP does, and differ in what they hold.
PACKAGES = {"word/": "Word (DOCX)", "ppt/": "PowerPoint (PPTX)", "Index/": "Numbers, Pages"}
OPEN_DOCUMENT = b"application/vnd.oasis.opendocument."


def refuse_other_kinds(source: Source) -> None:
    if kind := _kind_of(source):
        message = _(
            "This kind of file is not read: %s. Save the results as CSV, XLSX or ODS, "
            "or copy the table and paste it."
        )
        raise Refusal(message % kind, "file")


def _kind_of(source: Source) -> str:
    opening = source.opening()
    if opening.startswith(ZIP):
        return _package(source)
    if opening.startswith(OLD_EXCEL):
        is_word = "WordDocument".encode("utf-16-le") in (data := source.path.read_bytes())
        return "Word (DOC)" if is_word and "Workbook".encode("utf-16-le") not in data else ""
    if MARKUP.match(marks := source.marks()):
        return _named(marks.lstrip()) or ("XML" if b"<?" in marks else "HTML")
    return _named(opening) if CONTROL.search(opening) and opening[:2] not in UTF_16 else ""


def _named(opening: bytes) -> str:
    try:
        found = puremagic.magic_string(opening)[0]
    except (puremagic.PureError, IndexError):
        return ""
    ending = found.extension.lstrip(".").upper()
    return found.name if ending in found.name.upper() else f"{found.name} ({ending})"


def _package(source: Source) -> str:
    try:
        with zipfile.ZipFile(source.path) as archive:
            members = archive.namelist()
    except zipfile.BadZipFile:
        return ""  # The reader of workbooks says that it is damaged.
    if OPEN_DOCUMENT + b"text" in source.opening():
        return "OpenDocument (ODT)"
    if any(name.lower().startswith("xl/") or name == "content.xml" for name in members):
        return ""
    held = (kind for start, kind in PACKAGES.items() if any(m.startswith(start) for m in members))
    return next(held, "ZIP")
