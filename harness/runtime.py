"""What the parts of one run share: the cache, the budget, and each model, loaded once."""

import asyncio
import ctypes
import gc
import platform
import threading
from collections.abc import Awaitable, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from typing import Any, Self, TypeVar, cast

from sumgate.harness.models.budget import Budget, Ledger
from sumgate.harness.progress import say
from sumgate.harness.store import Store, cache_folder

_Value = TypeVar("_Value")
Work = Callable[..., Awaitable[_Value]]
"""A function whose last parameter is the runtime of the process that it runs in."""
Models = dict[tuple[Hashable, ...], Any]


class WorkerLostError(Exception):
    """The worker went away before it answered."""


def _return_memory() -> None:
    """glibc keeps a freed model's gigabytes in pieces that the next model cannot use."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class Runtime:
    def __init__(
        self,
        name: str = "",
        *,
        resume: bool = False,
        budget: Budget | None = None,
        device: str | None = None,
        models: Models | None = None,
        store: Store | None = None,
    ) -> None:
        """Local models are kept in `models`, which a later run may be given too."""
        self.store = store or Store(cache_folder(), say)
        self.resumed = self.store.begin(name, resume=resume)
        self.ledger = Ledger(budget or Budget())
        self.device = device
        self.cleanup = AsyncExitStack()
        self.closing = threading.Event()
        """Long local work checks this, so that Ctrl-C need not wait for it."""
        self._shared: dict[Hashable, Any] = {}
        self._lent = models is not None
        self._kept: Models = {} if models is None else models
        self.models: Models = {}
        """Those that this run has used."""
        # One thread: torch already uses every core, and its tokenizers are not thread-safe.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sumgate")

    def shared(self, key: Hashable, make: Callable[[], _Value]) -> _Value:
        """The run's one instance of something costly."""
        if key not in self._shared:
            self._shared[key] = make()
        return cast(_Value, self._shared[key])

    def model(self, key: tuple[Hashable, ...], load: Callable[[], _Value]) -> _Value:
        """A local model. It may outlive the run, so the key must name its version."""
        if (key := (*key, self.device)) not in self._kept:
            self._kept[key] = load()
        return cast(_Value, self.models.setdefault(key, self._kept[key]))

    def release(self, kind: str) -> None:
        """Let go of the models whose keys start with `kind`."""
        for key in [key for key in self.models if key[0] == kind]:
            del self.models[key], self._kept[key]
            _return_memory()

    async def compute(self, function: Callable[[], _Value]) -> _Value:
        """Do local work without holding up the requests in flight."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, function)

    # On a cluster these four decide where work is done, and pickle it. Otherwise it is done here.

    async def on_a_worker(self, work: Work[_Value], *arguments: Any) -> _Value:
        """If that worker is lost, another does it."""
        return await work(*arguments, self)

    async def on_a_worker_once(self, work: Work[_Value], *arguments: Any) -> _Value:
        """For work that is paid for. If the worker is lost, this raises `WorkerLostError`."""
        return await work(*arguments, self)

    async def on_every_worker(self, work: Work[None], *arguments: Any) -> None:
        """Also on those that join later, before they get other work."""
        await work(*arguments, self)

    async def centrally(self, work: Work[_Value], *arguments: Any) -> _Value:
        """In the process that holds the cache, the budget and the concurrency limits."""
        return await work(*arguments, self)

    @property
    def workers(self) -> int:
        return 1

    def stop_if_closing(self) -> None:
        if self.closing.is_set():
            raise asyncio.CancelledError

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.closing.set()
        await self.cleanup.aclose()
        self._thread.shutdown(cancel_futures=True)
        self._shared.clear()
        frees_models = bool(self.models) and not self._lent
        self.models, self._kept = {}, {}
        if frees_models:
            _return_memory()
        self.store.close()
