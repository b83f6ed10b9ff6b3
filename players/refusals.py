class Refusal(Exception):
    """A user's mistake, in words meant for that user. A broken invariant is never one of these.

    `field` names the input at fault, and `seat` counts from 0 where that input is a seat's.
    """

    def __init__(self, message: str, field: str = "", seat: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field
        self.seat = seat


class Conflict(Refusal):
    """The request was sound, but somebody else has changed what it was about."""
