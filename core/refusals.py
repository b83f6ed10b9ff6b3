from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """A user's mistake, in words meant for that user. A broken invariant is never one of these.

    `field` names the input at fault, and `seat` counts from 0 where that input is a seat's.
    """

    def __init__(self, message: str, field: str = "", seat: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field
        self.seat = seat
        self.game: int | None = None


class Conflict(Refusal):
    """The request was sound, but somebody else has changed what it was about."""


@contextmanager
def blaming(field: str = "", *, seat: int | None = None, game: int | None = None) -> Iterator[None]:
    """Puts any refusal in the block down to this field, this seat, or this game among several."""
    try:
        yield
    except Refusal as refusal:
        refusal.field = field or refusal.field
        refusal.seat = refusal.seat if seat is None else seat
        refusal.game = refusal.game if game is None else game
        raise
