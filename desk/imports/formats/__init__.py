"""Other programs' files, which say for themselves what each value means. A module for each."""

from collections.abc import Sequence

from desk.imports.answers import Answers
from desk.imports.formats.documents import Document, Format
from desk.imports.readers.sheets import Source

FORMATS: list[Format] = []


def find_documents(
    sources: Sequence[Source], answers: Answers
) -> tuple[list[Document], list[Source]]:
    """The files in these formats, and the others, which may hold tables."""
    documents, others = [], []
    for source in sources:
        if format := next((each for each in FORMATS if each.fits(source)), None):
            documents.append(format.open(source, answers))
        else:
            others.append(source)
    return documents, others
