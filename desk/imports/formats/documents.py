from collections.abc import Callable
from typing import Protocol

from desk.imports.answers import Answers
from desk.imports.parsing.games import ImportedGame, Reading
from desk.imports.readers.sheets import Sheet, Source
from ladder.kinds.base import Kind


class Document(Protocol):
    sheet: Sheet

    def games(
        self, reading: Reading, kind: Kind, on_progress: Callable[[str, float, float], None]
    ) -> list[ImportedGame]: ...


class Format(Protocol):
    def fits(self, source: Source) -> bool: ...

    def open(self, source: Source, answers: Answers) -> Document: ...
