"""Headings that may or may not mean a pick: a boxer is a fighter, and a faction may be a team."""

import re

from desk.imports.cells.words import Words, parts_in
from ladder.kinds.base import Kind

DOUBTFUL = Words("doubtful_picks")


def read_as_picks(heading: str) -> str:
    return re.sub(r"[^\W\d_]+", lambda word: DOUBTFUL(word[0]) or word[0], heading)


def can_spare_them(columns: dict[str, list[int]], headings: list[str], kind: Kind) -> bool:
    """Whether the other columns say who played, and on which side."""
    named = (
        parts_in(headings[at]) for name in ("player", "player1") for at in columns.get(name, ())
    )
    has_players = any(parts and parts.nouns & {"player", "name", "nickname"} for parts in named)
    needs_sides = kind.two_sided and not kind.two_player
    return has_players and (
        not needs_sides or bool(columns.keys() & {"side", "player2", "opponent"})
    )
