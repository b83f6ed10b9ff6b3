"""Cells that name one of their game's players, as a winner's does."""

from django.utils.translation import gettext as _
from rapidfuzz import fuzz, process

from core.refusals import Refusal
from desk.imports.cells.values import quoted, read_text
from ladder.kinds.drafts import SeatDraft
from players.lookup import LEAST_LIKENESS
from players.spelling import name_key, search_key


def side_named(cell: str, seats: list[SeatDraft]) -> int:
    """The side of the player that a cell names, or 0."""
    for seat in seats:
        if seat.label == cell:
            return seat.side
    key = name_key(read_text(cell))
    return next((seat.side for seat in seats if name_key(seat.label) == key), 0)


def nearest_name(cell: str, seats: list[SeatDraft]) -> str:
    names = [seat.label for seat in seats]
    near = process.extractOne(
        cell, names, scorer=fuzz.WRatio, processor=search_key, score_cutoff=LEAST_LIKENESS
    )
    return near[0] if near and min(len(cell), len(near[0])) > 2 else ""


def nobody_called(cell: str, seats: list[SeatDraft], message: str) -> Refusal:
    message %= {"cell": quoted(cell), "players": ", ".join(seat.label for seat in seats)}
    if near := nearest_name(cell, seats):
        message += " " + _("Did you mean “%(name)s”?") % {"name": near}
    return Refusal(message)
