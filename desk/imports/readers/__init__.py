"""From a file to sheets of text, with a module for each format."""

from desk.imports.readers import limits, records, text, workbooks
from desk.imports.readers.other_kinds import refuse_other_kinds
from desk.imports.readers.sheets import Sheet, Source

# By how a file opens. The first that fits reads it.
READERS = {workbooks.ZIP: workbooks.read, workbooks.OLD_EXCEL: workbooks.read, b"": text.read}


def check_readable(source: Source) -> None:
    limits.check_size(source.path.stat().st_size)
    refuse_other_kinds(source)


def open_sheets(source: Source, encoding: str = "") -> list[Sheet]:
    """For a file that has passed `check_readable`."""
    if records.is_json(source):
        return records.read(source, encoding)
    read = next(read for start, read in READERS.items() if source.opening().startswith(start))
    return read(source, encoding)
