import asyncio

import pytest

from core.errors import DinecastError
from core.reviews.queue import MOST_EACH, FairQueue


async def line_up(queue, askers):
    """Tasks that each hold their turn until the gate opens, and the order in which they got it."""
    gate, order = asyncio.Event(), []

    async def ask(asker):
        async with queue.take(asker):
            order.append(asker)
            await gate.wait()

    tasks = [asyncio.create_task(ask(asker)) for asker in askers]
    await asyncio.sleep(0)
    return gate, order, tasks


async def test_everybodys_first_request_goes_before_anybodys_second():
    gate, order, tasks = await line_up(FairQueue(1, 10), [1, 1, 1, 2, 2, 3])
    assert order == [1]
    gate.set()
    await asyncio.gather(*tasks)
    assert order == [1, 2, 3, 1, 2, 1]


async def test_a_full_queue_says_so_and_a_cancelled_request_frees_its_place():
    queue = FairQueue(2, 1)
    gate, order, tasks = await line_up(queue, [1, 2, 3, 4])
    with pytest.raises(DinecastError, match="queue for reviews is full"):
        await tasks.pop()
    assert order == [1, 2]
    tasks.pop(0).cancel()
    gate.set()
    await asyncio.gather(*tasks)
    assert order == [1, 2, 3] and len(queue) == 0


async def test_one_person_cannot_fill_the_queue():
    gate, order, tasks = await line_up(FairQueue(1, MOST_EACH), [1] * (MOST_EACH + 1) + [2])
    gate.set()
    outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    assert "on the way already" in str(outcomes[MOST_EACH]) and 2 in order
