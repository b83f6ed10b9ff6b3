import asyncio
from threading import Barrier, get_ident

from laureate.ops.threads import Threads


def test_requests_in_turn_share_a_thread_and_those_at_once_have_one_each():
    barrier = Barrier(3, timeout=10)

    def meet():
        barrier.wait()
        return get_ident()

    async def visit():
        threads = Threads(3, "page")
        at_once = await asyncio.gather(*(threads.run(meet) for _ in range(6)))
        return set(at_once), {await threads.run(get_ident) for _ in range(6)}

    assert list(map(len, asyncio.run(visit()))) == [3, 1]
