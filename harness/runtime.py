"""What the parts of one run share: the cache, the budget, and each model, loaded once."""

import asyncio
import gc
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from typing import Any, Self, TypeVar, cast

from sumgate.harness.models.budget import Budget, Ledger
from sumgate.harness.progress import say
from sumgate.harness.store import Store, cache_folder

_Value = TypeVar("_Value")


class Runtime:
    def __init__(self, name: str = "", *, resume: bool = False, budget: Budget | None = None):
        self.store = Store(cache_folder(), say)
        self.resumed = self.store.begin(name, resume=resume)
        self.ledger = Ledger(budget or Budget())
        self.cleanup = AsyncExitStack()
        self.closing = threading.Event()
        """Long local work checks this, so that Ctrl-C need not wait for it."""
        self._shared: dict[Hashable, Any] = {}
        # One thread: torch already uses every core, and its tokenizers are not thread-safe.
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="sumgate")

    def shared(self, key: Hashable, make: Callable[[], _Value]) -> _Value:
        """The run's one instance of something costly."""
        if key not in self._shared:
            self._shared[key] = make()
        return cast(_Value, self._shared[key])

    def release(self, kind: str) -> None:
        """Let go of what was shared under keys that start with `kind`."""
        for key in [key for key in self._shared if isinstance(key, tuple) and key[0] == kind]:
            del self._shared[key]
            gc.collect()

    async def compute(self, function: Callable[[], _Value]) -> _Value:
        """Do local work without holding up the requests in flight."""
        return await asyncio.get_running_loop().run_in_executor(self._worker, function)

    def stop_if_closing(self) -> None:
        if self.closing.is_set():
            raise asyncio.CancelledError

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.closing.set()
        await self.cleanup.aclose()
        self._worker.shutdown(cancel_futures=True)
        self._shared.clear()
        self.store.close()
