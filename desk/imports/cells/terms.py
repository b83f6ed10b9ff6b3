"""Reading the terms on which a game was played: whether it counts, and by how much."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from django.utils.text import Truncator

from desk.imports.cells.values import SPREADSHEET_ERROR, Numbers, quoted, read_flag, read_text
from desk.imports.cells.words import GAMMONS, INCIDENTS, UNRATED, any_of, fold
from desk.imports.findings import PASSED, PassedOver
from ladder.kinds.checks import clean_k
from ladder.kinds.fields import NOTE
from players.spelling import UNSTORABLE

FORFEIT_PHRASE = re.compile(rf"\b({any_of('phrases', 'forfeit')})\b")
DOUBT = re.compile(rf"\b({any_of('phrases', 'doubt')})\b")


def incident_in(remark: str) -> str:
    """As in "postponed", "Ann retired" or "won by default", but not "forfeit on time"."""
    if incident := INCIDENTS(remark):
        return incident
    rest, found = FORFEIT_PHRASE.subn("", remark[:200].lower())
    if found and not DOUBT.search(rest):
        return "forfeit"
    return "retired" if INCIDENTS(remark.rpartition(" ")[2]) == "retired" else ""


def read_remark(cell: str) -> str | None:
    incident = incident_in(cell)
    if incident == "unplayed" and fold(cell) != "abandoned":
        raise PassedOver(PASSED, quoted(cell))
    return "forfeit" if incident == "forfeit" else None


def _read_gammon(cell: str) -> bool | None:
    return meaning == "gammon" if (meaning := GAMMONS(cell)) else read_flag(cell)


def _read_unrated(cell: str, when: bool) -> str | None:
    if INCIDENTS(cell) == "forfeit":
        return "forfeit"
    if fold(cell) in ("rated", "ranked"):
        return None
    return UNRATED(cell) or ("marked" if read_flag(cell) is when else None)


def _read_forfeit(cell: str) -> str | None:
    return "forfeit" if INCIDENTS(cell) == "forfeit" or read_flag(cell) else None


def _read_note(cell: str) -> str:
    """No game is lost for the sake of its note."""
    text = "" if SPREADSHEET_ERROR.fullmatch(cell) else read_text(cell)
    return Truncator(" ".join(UNSTORABLE.sub(" ", text).split())).chars(NOTE.longest)


def _read_k(cell: str) -> float | None:
    k = Numbers(small=True)(cell.strip("x×х "))
    return None if k is None else clean_k(k / 100 if cell.endswith("%") else k)


# For each field, the game's attribute that it sets, and how its cells are read.
TERMS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "gammon": ("gammon", _read_gammon),
    "rated": ("unrated", partial(_read_unrated, when=False)),
    "unrated": ("unrated", partial(_read_unrated, when=True)),
    "forfeit": ("unrated", _read_forfeit),
    "note": ("note", _read_note),
    "k": ("k", _read_k),
    "tournament_k": ("tournament_k", _read_k),
}
