"""The runtime that hands work to a cluster's workers, and outlives any of them."""

import asyncio
import contextlib
import time
import uuid
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from distributed import Client, Future

from sumgate.harness.basics.errors import MeasurementError, SumgateError
from sumgate.harness.basics.importing import import_from
from sumgate.harness.basics.privacy import describe_exception
from sumgate.harness.basics.progress import plural, say
from sumgate.harness.execution.cluster.connecting import connected
from sumgate.harness.execution.cluster.fresh_code import require_current_libraries
from sumgate.harness.execution.cluster.link import Link
from sumgate.harness.execution.cluster.worker import serve
from sumgate.harness.execution.runtime import Runtime, Work, WorkerLostError

_NO_WORKER_SECONDS = 120
_STRAGGLER_SECONDS = 10
_POLL_SECONDS = 0.25
_TRIES = 3
_LOOK = "See in their logs whether memory ran out, then run again with --resume."


@dataclass(eq=False)
class _Worker:
    address: str
    link: Link
    task: Future[None]
    carrying: asyncio.Task[None]
    prepared: int = 0
    """How many of the preparations it has been through."""
    preparing: asyncio.Task[None] | None = None
    load: Counter[object] = field(default_factory=Counter)


def _cancel(task: asyncio.Task[None]) -> None:
    """Only once, since a second time would interrupt its tidying up."""
    if not task.cancelling():
        task.cancel()


async def _enter(base: Path, device: str | None, runtime: Runtime) -> None:
    runtime.pool.device = device
    require_current_libraries()
    import_from(base)


class ClusterRuntime(Runtime):
    is_cluster = True

    def __init__(self, address: str, base: Path, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        self._address, self._base = address, base
        self._workers: dict[str, _Worker] = {}
        self._lost: list[_Worker] = []
        self._preparations: list[tuple[Work[None], tuple[Any, ...]]] = [
            (_enter, (base, self.pool.device))
        ]
        self._false_starts = 0
        self._failure: SumgateError | None = None
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        try:
            client = await self.cleanup.enter_async_context(connected(self._address))
            self.cleanup.push_async_callback(self._stop, asyncio.create_task(self._watch(client)))
            await self._until_prepared()
        except BaseException:
            await self.__aexit__()
            raise
        say(f"Using {plural(self.workers, 'worker')} of the cluster {self._address}.")
        return self

    @property
    def _ready(self) -> list[_Worker]:
        alive = (worker for worker in self._workers.values() if not worker.link.closed)
        return [worker for worker in alive if worker.prepared == len(self._preparations)]

    @property
    def workers(self) -> int:
        return max(1, len(self._ready))

    async def on_a_worker_once(self, work: Work[Any], *arguments: Any) -> Any:
        await self._until(lambda: bool(self._ready))
        worker = min(self._ready, key=lambda each: (each.load[work], each.load.total()))
        worker.load[work] += 1
        try:
            return await worker.link.call(work, *arguments)
        finally:
            worker.load[work] -= 1

    async def on_a_worker(self, work: Work[Any], *arguments: Any) -> Any:
        for _ in range(_TRIES):
            with contextlib.suppress(WorkerLostError):
                return await self.on_a_worker_once(work, *arguments)
        raise self._failure or MeasurementError(
            f"{_TRIES} workers in a row were lost during the same work. {_LOOK}"
        )

    async def on_every_worker(self, work: Work[None], *arguments: Any) -> None:
        self._preparations.append((work, arguments))
        self._prepare_all()
        await self._until_prepared()

    async def _until_prepared(self) -> None:
        """Or the quickest would get all the work. One that is busy elsewhere joins later."""
        await self._until(lambda: bool(self._ready))
        deadline = time.monotonic() + _STRAGGLER_SECONDS

        def awaited(worker: _Worker) -> bool:
            return bool(worker.prepared) or time.monotonic() < deadline

        await self._until(lambda: set(filter(awaited, self._workers.values())) <= set(self._ready))

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not (self._failure or condition()):
            self._changed.clear()
            await self._changed.wait()
        if self._failure:
            raise self._failure

    def _fail(self, error: SumgateError) -> None:
        self._failure = self._failure or error
        self._changed.set()
        for worker in self._workers.values():
            _cancel(worker.carrying)

    async def _watch(self, client: Client) -> None:
        last_seen, told = time.monotonic(), False
        started = last_seen
        try:
            while True:
                await self._take_stock(client)
                now = time.monotonic()
                last_seen = now if self._workers else last_seen
                if now - last_seen > _NO_WORKER_SECONDS:
                    raise MeasurementError(
                        f"The cluster {self._address} has no worker. Start some with "
                        f"`dask worker {self._address}`, then run again with --resume."
                    )
                started = now if self._ready else started
                if not told and (told := now - started > _STRAGGLER_SECONDS):
                    say(f"Waiting for a worker of {self._address} to be ready.")
                self._changed.set()
                await asyncio.sleep(_POLL_SECONDS)
        except SumgateError as error:
            self._fail(error)
        except Exception as error:  # Dask's errors for a lost connection share no base
            self._fail(
                MeasurementError(
                    f"The scheduler {self._address} was lost ({describe_exception(error)}). "
                    "Start it again, then run again with --resume."
                )
            )

    async def _take_stock(self, client: Client) -> None:
        present = await client.nthreads()
        for address, worker in list(self._workers.items()):
            if address in present and worker.task.status == "error":
                raise MeasurementError(
                    f"The worker {address} cannot run sumgate "
                    f"({describe_exception(await worker.task.exception())}). "
                    "Install the same version on the scheduler and the workers as here."
                )
            if address not in present or worker.carrying.done():
                say(f"The worker {address} was lost. Others take over its work.")
                _cancel(worker.carrying)
                worker.task.release()
                self._lost.append(self._workers.pop(address))
        for address in sorted(present.keys() - self._workers.keys()):
            name = f"sumgate-{uuid.uuid4().hex}"
            link = Link(client, name, "coordinator", self)
            task = client.submit(
                serve, name, str(Path.cwd()), str(self._base), key=name, workers=[address]
            )
            self._workers[address] = _Worker(address, link, task, asyncio.create_task(link.carry()))
        self._prepare_all()

    def _prepare_all(self) -> None:
        for worker in self._workers.values():
            if not worker.link.closed and (not worker.preparing or worker.preparing.done()):
                worker.preparing = asyncio.create_task(self._prepare(worker))

    async def _prepare(self, worker: _Worker) -> None:
        try:
            while worker.prepared < len(self._preparations):
                work, arguments = self._preparations[worker.prepared]
                await worker.link.call(work, *arguments)
                worker.prepared += 1
                self._changed.set()
        except WorkerLostError:
            # A nanny would start it again and again.
            self._false_starts += not self._ready
            if self._false_starts >= _TRIES * max(1, len(self._workers)):
                self._fail(MeasurementError(f"Workers are lost as they load the suite. {_LOOK}"))
        except SumgateError as error:
            self._fail(type(error)(f"On the worker {worker.address}: {error}"))

    async def _stop(self, watching: asyncio.Task[None]) -> None:
        tasks = [watching]
        for worker in (*self._workers.values(), *self._lost):
            tasks += filter(None, [worker.carrying, worker.preparing, *worker.link.serving])
        for task in tasks:
            _cancel(task)
        await asyncio.gather(*tasks, return_exceptions=True)
