"""Other programs' files, which say for themselves what each value means. A module for each."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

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
from desk.imports.formats.documents import Document
from desk.imports.readers import check_readable, limits, open_sheets, text
from desk.imports.readers.sheets import Sheet, Source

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
        try:
            if not _add(documents, source, answers, lists_games):
                others.append(source)
        except Refusal as refusal:
            refusal.message = f"{source.name}: {refusal.message}"
            raise
    return documents, others


def _add(
    documents: list[Document],
    source: Source,
    answers: Answers,
    lists_games: Callable[[Source], bool],
) -> bool:
    check_readable(source)
    if format := next((each for each in FORMATS if each.fits(source)), None):
        begun = (each for each in documents if format.joins_files and each.name == format.name)
        if (document := next(begun, None)) is None:
            documents.append(document := Document(format.name, [], format.read))
        document.sheets.append(text.plain(source, answers.encoding))
        return True
    document = _in_another_shape(source, answers, lists_games)
    documents += [document] if document else []
    return bool(document)


def _in_another_shape(
    source: Source, answers: Answers, lists_games: Callable[[Source], bool]
) -> Document | None:
    if answers.columns or source.path.stat().st_size > LARGEST_SEARCHED:
        return None
    every = open_sheets(source, answers.encoding)
    sheets = [s for s in every if s.name in answers.sheets or not (answers.sheets or s.is_hidden)]
    for name, holds_one, read, is_unmistakable in (
        (_("Cross-table"), cross_tables.holds_one, cross_tables.read, True),
        (_("A column for each player"), player_columns.find_table, player_columns.read, False),
    ):
        found: dict[str, Sheet] = {}
        for sheet in sheets:
            with suppress(Refusal):  # A wrong separator, or else the reader of tables says why.
                if (
                    sheet.length <= MOST_LINES_SEARCHED
                    and sheet.name not in found
                    and holds_one(sheet)
                ):
                    found[sheet.name] = sheet
        is_all = all(sheet.name in found for sheet in sheets)
        if found and ((is_all and is_unmistakable) or not lists_games(source)):
            chosen = list(found.values())
            if others := [sheet.name for sheet in every if sheet.name not in found]:
                note = _("Sheets passed over: %s.") % ", ".join(others)
                chosen[0] = replace(chosen[0], note=note)
            return Document(name, chosen, read)
    return None
