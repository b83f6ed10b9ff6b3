"""Names that do not fill one cell each: both sides in one column, or one name over two."""

import re
from collections.abc import Callable
from typing import NamedTuple

from desk.imports.cells.words import NAME_PARTS, TABLE, fold, parts_in

VERSUS = "|".join(word.strip() for word in ",".join(TABLE["padding"]["versus"]).split(",") if word)
BETWEEN_SIDES = re.compile(rf"\s+(?:(?:{VERSUS})\.?|[-–—×])\s+", re.IGNORECASE)
NAME_PART = re.compile("|".join(sorted(NAME_PARTS.meanings, key=len, reverse=True)))


class Reshaping(NamedTuple):
    headings: list[str]
    change: Callable[[list[str]], list[str]]  # From a row under the old headings to the new.


def split_sides(headings: list[str], rows: list[list[str]], free: list[int]) -> Reshaping | None:
    """For the first of the `free` columns in which most cells are like "Ann v Bo"."""

    def is_pairing(cell: str) -> bool:
        sides = BETWEEN_SIDES.split(cell[:200])
        return len(sides) == 2 and all(any(map(str.isalpha, side)) for side in sides)

    pairings = (at for at in free if 2 * sum(is_pairing(row[at]) for row in rows) > len(rows))
    if (column := next(pairings, None)) is None:
        return None

    def change(cells: list[str]) -> list[str]:
        sides = BETWEEN_SIDES.split(cells[column][:2000])
        sides = sides if len(sides) == 2 else [cells[column], ""]
        return [*cells[:column], *sides, *cells[column + 1 :]]

    return Reshaping([*headings[:column], "Player 1", "Player 2", *headings[column + 1 :]], change)


def join_names(headings: list[str]) -> Reshaping | None:
    """Each column of first names gets its surnames, so that two Anns stay two players."""
    owners: dict[str, dict[str, int]] = {}  # Such as "winner", from "Winner's first name".
    for column, heading in enumerate(map(fold, headings)):
        if found := NAME_PART.search(heading):
            owner = heading.replace(found[0], "", 1)
            if not owner or parts_in(owner):
                owners.setdefault(owner, {}).setdefault(NAME_PARTS(found[0]), column)
    pairs = {owner: both for owner, both in owners.items() if len(both) == 2}
    if not pairs:
        return None

    def change(cells: list[str]) -> list[str]:
        joined = cells.copy()
        for both in pairs.values():
            first, last = cells[both["forename"]], cells[both["surname"]]
            # A column called Name may hold the whole name already.
            is_whole = first in last.replace(",", " ").split()
            joined[both["forename"]] = last if is_whole else f"{first} {last}".strip()
            joined[both["surname"]] = ""
        return joined

    renamed = headings.copy()
    for owner, both in pairs.items():
        renamed[both["forename"]] = f"{owner} name".strip().capitalize()
        renamed[both["surname"]] = ""
    return Reshaping(renamed, change)
