"""A write that has a side effect asks first, however deep in the write that comes to light."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from core.refusals import Conflict


class Question(Exception):
    """Not a refusal: the same write goes through once its user has agreed."""

    def __init__(self, message: str, about: object) -> None:
        super().__init__(message)
        self.message = message
        # Agreeing to this does not cover what has come up since.
        self.key = hashlib.sha256(repr(about).encode()).hexdigest()[:16]


Answerer = Callable[[Question], bool]
_answerer: ContextVar[Answerer | None] = ContextVar("answerer", default=None)


@contextmanager
def answering(agrees: Answerer) -> Iterator[None]:
    """For a door that can ask its user. A question that `agrees` says no to is raised."""
    token = _answerer.set(agrees)
    try:
        yield
    finally:
        _answerer.reset(token)


def ask(question: Question, otherwise: str) -> None:
    """A door that has nobody to ask is refused, and told what to do `otherwise`."""
    if (agrees := _answerer.get()) is None:
        raise Conflict(f"{question.message} {otherwise}")
    if not agrees(question):
        raise question
