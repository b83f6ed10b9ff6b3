from typing import NamedTuple


class Tally(NamedTuple):
    """A record in some of the rated games."""

    label: str
    games: int
    wins: int
    draws: int
    losses: int
