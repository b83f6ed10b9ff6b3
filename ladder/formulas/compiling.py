"""Runs the same plain functions either as they are or compiled by Numba.

Loading Numba costs a process seconds and about 150 MB, so only long replays ask for it. Its disk
cache stays off, because it misses changes to functions in other files.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

LONG_REPLAY_SEATS = 200_000
OPTIONS: dict[str, Any] = {"error_model": "numpy", "forceinline": True}

_unregistered: list[Callable[..., Any]] = []
_compiled: dict[Callable[..., Any], Callable[..., Any]] = {}


def compilable(function: Function) -> Function:
    """Marks a function that a rating loop calls."""
    _unregistered.append(function)
    return function


def _unboxed(value: Any) -> Any:
    """Arrays as memory views, whose items are Python's own numbers: much faster, uncompiled."""
    if isinstance(value, tuple):
        return type(value)(*map(_unboxed, value))
    return value.data if isinstance(value, np.ndarray) else value


def choose(loop: Function, seats: int, compiled: bool | None) -> Function:
    """`loop` as it should run. Left to choose, it is compiled if that is done or will pay."""
    if compiled is None:
        compiled = loop in _compiled or seats >= LONG_REPLAY_SEATS
    if not compiled:
        return cast(Function, lambda *values: loop(*map(_unboxed, values)))
    if loop not in _compiled:
        import numba.extending

        while _unregistered:
            numba.extending.register_jitable(**OPTIONS)(_unregistered.pop())
        _compiled[loop] = numba.njit(nogil=True, **OPTIONS)(loop)
    return cast(Function, _compiled[loop])
