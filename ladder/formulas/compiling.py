"""Runs the same plain functions either as they are or compiled by Numba, where it is installed.

Loading Numba costs a process about 100 MB, so only long replays ask for it.
"""

import hashlib
import logging
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

logger = logging.getLogger(__name__)

Function = TypeVar("Function", bound=Callable[..., Any])
Read = TypeVar("Read")

HAS_NUMBA = find_spec("numba") is not None
LONG_REPLAY_SEATS = 400_000
OPTIONS: dict[str, Any] = {"error_model": "numpy", "forceinline": True}
SOURCES = [Path(__file__).parents[2] / package for package in ("core", "ladder")]

cache_folder: Path | None = None  # Where compiled code is kept between processes, if anywhere.
_unregistered: list[Callable[..., Any]] = []
_compiled: dict[Callable[..., Any], Any] = {}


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
    if compiled and HAS_NUMBA:
        return cast(Function, partial(_run_compiled, loop))
    return cast(Function, lambda *values: loop(*map(_unboxed, values)))


def loading_numba_during(read: Callable[[], Read], seats: int) -> Read:
    """Reading leaves Python idle for about as long as Numba takes to load."""
    if seats < LONG_REPLAY_SEATS:
        return read()
    with ThreadPoolExecutor(1) as thread:
        thread.submit(load_numba)
        return read()


def load_numba() -> None:
    if not HAS_NUMBA:
        return
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.registry import cpu_target

    with global_compiler_lock:
        cpu_target.target_context.refresh()


def _run_compiled(loop: Callable[..., Any], *values: Any) -> Any:
    if loop not in _compiled:
        _compiled[loop] = _compile(loop, values)
    return _compiled[loop](*values)


def _compile(loop: Callable[..., Any], values: tuple[Any, ...]) -> Any:
    import numba.extending

    while _unregistered:
        numba.extending.register_jitable(**OPTIONS)(_unregistered.pop())
    jit: Any = partial(numba.njit, loop, nogil=True, **OPTIONS)
    if cache_folder is None:
        return jit()
    # Numba itself notices changes only in the loop's own file.
    folder = cache_folder / _digest_of_sources()
    config: Any = numba.config
    config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(folder), "UserProvidedCacheLocator"
    try:
        cached = jit(cache=True)
        cached.compile(tuple(map(numba.typeof, values)))
    except (
        Exception
    ) as error:  # Such as a file that a power cut emptied, which must stop no rating.
        logger.warning("Compiling afresh, as %s cannot be used: %r", folder, error)
        shutil.rmtree(folder, ignore_errors=True)
        return jit()
    return cached


def _digest_of_sources() -> str:
    digest = hashlib.sha256(np.__version__.encode())
    for file in sorted(file for package in SOURCES for file in package.rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
