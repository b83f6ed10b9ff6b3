"""What a format is, and a file that is in one."""

from collections.abc import Callable
from typing import NamedTuple

from django.utils.translation import gettext as _

from core.refusals import Refusal
from desk.imports.formats.recorders import Recorder
from desk.imports.parsing.games import ImportedGame, Reading
from desk.imports.progress import OnProgress
from desk.imports.readers.sheets import Sheet, Source
from ladder.kinds.base import Kind


class Format(NamedTuple):
    name: str
    fits: Callable[[Source], bool]
    read: Callable[[list[Sheet], Recorder], None]  # A sheet of text has one cell to a line.
    joins_files: bool = False  # Whether its files only make sense together.


class Document(NamedTuple):
    name: str  # Its format's.
    sheets: list[Sheet]
    read: Callable[[list[Sheet], Recorder], None]

    def games(self, reading: Reading, kind: Kind, on_progress: OnProgress) -> list[ImportedGame]:
        recorder = Recorder(self.sheets[0], reading, kind, on_progress)
        try:
            if kind.part:
                message = _("This is a %s file, which does not tell the players’ roles or fates.")
                raise Refusal(message % self.name)
            self.read(self.sheets, recorder)
            return recorder.finished()
        except Refusal as refusal:
            refusal.message = f"{recorder.sheet}: {refusal.message}"
            raise
