"""Small tools for running many things at once."""

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")
AT_ONCE = 256


async def map_concurrently(
    function: Callable[[_Item], Awaitable[_Value]], items: Sequence[_Item], at_once: int = AT_ONCE
) -> list[_Value]:
    """The results in order. The first exception cancels the rest and is raised as it is."""
    results: dict[int, _Value] = {}
    pending = enumerate(items)

    async def work() -> None:
        for index, item in pending:
            results[index] = await function(item)

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(min(at_once, len(items))):
                group.create_task(work())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [results[index] for index in range(len(items))]


def raise_if_ours(error: BaseException) -> None:
    """Users' code may raise `CancelledError` itself, which is then an error like any other."""
    task = asyncio.current_task()
    is_cancelled = isinstance(error, asyncio.CancelledError) and task and task.cancelling()
    if is_cancelled or isinstance(error, KeyboardInterrupt):
        raise error


async def in_own_thread(function: Callable[[], _Value]) -> _Value:
    """Like `asyncio.to_thread`, but a call that hangs does not keep the process alive."""
    future: Future[_Value] = Future()

    def call() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(function())
            except BaseException as error:
                future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return await asyncio.wrap_future(future)


def run_to_completion(coroutine: Coroutine[Any, Any, _Value]) -> _Value:
    """`asyncio.run` that also works where a loop is running, as in a notebook."""
    # Python 3.11 takes the `repr` of the main task's result, which for a large run is slow.
    results: list[_Value] = []

    async def main() -> None:
        results.append(await coroutine)

    running = None
    with contextlib.suppress(RuntimeError):
        running = asyncio.get_running_loop()
    if running is None:
        asyncio.run(main())
    else:
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, main()).result()
    return results.pop()
