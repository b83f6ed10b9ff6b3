"""Other programs' files, which say for themselves what each value means. A module for each."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.answers import Answers
from desk.imports.formats import (
    bg_stats,
    challonge,
    cross_tables,
    pgn,
    player_columns,
    tou,
    trf,
    tsh,
)
from desk.imports.formats.cross_tables.printed import as_table
from desk.imports.formats.documents import Document, Format
from desk.imports.readers import check_readable, limits, open_sheets, records, text
from desk.imports.readers.sheets import Sheet, Source, blaming_file

T = TypeVar("T")

FORMATS = [module.FORMAT for module in (bg_stats, challonge, pgn, trf, tou, tsh)]
# Long lists of games are spared the search for other shapes.
LARGEST_SEARCHED, MOST_LINES_SEARCHED = limits.MEGABYTE, 30_000


def find_documents(
    sources: Sequence[Source], answers: Answers, lists_games: Callable[[Source], bool]
) -> tuple[list[Document], list[Source]]:
    """The files in these formats, and the others, which may hold tables.

    A workbook that `lists_games` is read by that list, and not by a cross-table made from it.
    """
    documents: list[Document] = []
    others = []
    for source in sources:
        with blaming_file(source):
            check_readable(source)
            if format := next((each for each in FORMATS if each.fits(source)), None):
                _document_in(format, documents).sheets.append(text.plain(source, answers.encoding))
            elif document := _in_another_shape(source, answers, lists_games):
                documents.append(document)
            else:
                others.append(source)
    return documents, others


def _document_in(format: Format, documents: list[Document]) -> Document:
    """The one that a further file of this format belongs to, which may have to be added."""
    for document in documents:
        if format.joins_files and document.name == format.name:
            return document
    documents.append(Document(format.name, [], format.read))
    return documents[-1]


def _in_another_shape(
    source: Source, answers: Answers, lists_games: Callable[[Source], bool]
) -> Document | None:
    if answers.columns or source.path.stat().st_size > LARGEST_SEARCHED:
        return None
    every = open_sheets(source, answers.encoding)
    sheets = [s for s in every if s.name in answers.sheets or not (answers.sheets or s.is_hidden)]
    is_text = not records.is_json(source) and any(sheet.encoding for sheet in sheets)
    printed = [as_table(text.plain(source, sheets[0].encoding))] if is_text else []

    found, tables = _search(cross_tables.first_in, sheets + printed)
    is_all = {sheet.name for sheet in sheets} == {sheet.name for sheet in found}
    if found and ((is_all and tables[0].opens_its_sheet) or not lists_games(source)):
        return Document(_("Cross-table"), _noting_others(found, every), cross_tables.read)
    found, _tables = _search(player_columns.find_table, sheets)
    if found and not lists_games(source):
        name = _("A column for each player")
        return Document(name, _noting_others(found, every), player_columns.read)
    return None


def _search(find: Callable[[Sheet], T | None], sheets: list[Sheet]) -> tuple[list[Sheet], list[T]]:
    """The sheets that hold such a table, and the tables. Of one text's cuts, only the first."""
    found: dict[str, Sheet] = {}
    tables = []
    for sheet in sheets:
        if sheet.name in found or sheet.length > MOST_LINES_SEARCHED:
            continue
        with suppress(Refusal):  # A wrong separator, or else the reader of tables says why.
            if table := find(sheet):
                found[sheet.name] = sheet
                tables.append(table)
    return list(found.values()), tables


def _noting_others(found: list[Sheet], every: list[Sheet]) -> list[Sheet]:
    names = {sheet.name for sheet in found}
    if not (others := [sheet.name for sheet in every if sheet.name not in names]):
        return found
    return [replace(found[0], note=_("Sheets passed over: %s.") % ", ".join(others)), *found[1:]]
