"""From a file to sheets of text, with a module for each format."""

from desk.imports.readers import limits, text, workbooks
from desk.imports.readers.sheets import Sheet, Source

# By how a file opens. The first that fits reads it.
READERS = {workbooks.ZIP: workbooks.read, workbooks.OLD_EXCEL: workbooks.read, b"": text.read}


def open_sheets(source: Source, encoding: str = "") -> list[Sheet]:
    limits.check_size(source.path.stat().st_size)
    read = next(read for start, read in READERS.items() if source.opening().startswith(start))
    return read(source, encoding)
