"""What can come of one try to send a message."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Outcome:
    status: int | None = None  # HTTP's or SMTP's.
    problem: str = ""  # A `Problem`.


@dataclass(frozen=True, kw_only=True)
class Delivered(Outcome):
    remote_id: str = ""  # What the other side calls the message, for editing it later.


@dataclass(frozen=True, kw_only=True)
class Retry(Outcome):
    """The receiver's later messages wait behind this one."""

    after: float = 0  # The seconds that the other side asked for.


class Rejected(Outcome):
    """This message will never be taken, but the next may be."""


class Gone(Outcome):
    """A webhook will take no more messages, so it is stopped."""
