"""The threads that run Django."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")


class Threads:
    """Work goes to the thread that was last in use, where a `ThreadPoolExecutor` takes turns.

    Its connection still has the pages and the plans, and a quiet site never opens a second.
    """

    def __init__(self, count: int, name: str) -> None:
        self.free: asyncio.LifoQueue[ThreadPoolExecutor] = asyncio.LifoQueue()
        for _ in range(count):
            self.free.put_nowait(ThreadPoolExecutor(1, name))

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        thread = await self.free.get()
        try:
            return await asyncio.get_running_loop().run_in_executor(thread, function, *arguments)
        finally:
            self.free.put_nowait(thread)
