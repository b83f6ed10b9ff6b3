"""Rows that give a player a round without a game."""

from dataclasses import dataclass
from datetime import datetime

from desk.imports.readers.sheets import Sheet
from players.models import Name


@dataclass(slots=True)
class ImportedBye:
    sheet: Sheet
    line: int
    played_at: datetime
    tournament: str
    round: int
    mention: int  # The resolver's number for its player.
    points: float
    is_excused: bool = False
    name: Name = None  # type: ignore[assignment]  # Given once the names are looked up.
