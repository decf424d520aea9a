"""Running many coroutines as one."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


async def for_each(items: Iterable[T], job: Callable[[T], Awaitable[None]], at_once: int) -> None:
    """Do `job` for every item. The first failure ends the others, and is raised as it is."""
    left = iter(items)

    async def work() -> None:
        for item in left:
            await job(item)

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(at_once):
                group.create_task(work())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
