"""What a Dask worker does for the length of one run."""

import asyncio
import contextlib
import sys
import threading
from pathlib import Path
from typing import Any

from distributed import Client, Worker, get_worker

from sumgate.harness.basics.progress import say
from sumgate.harness.execution.cluster.fresh_code import fresh_code
from sumgate.harness.execution.cluster.link import Link
from sumgate.harness.execution.pool import Models
from sumgate.harness.execution.runtime import Runtime, Work
from sumgate.harness.storage.cache import Cache

_POLL_SECONDS = 0.1
# Runs take turns, since they would share the models, the working directory and the imports.
_TURN = threading.Lock()
_loaded: Models = {}


class _WorkerRuntime(Runtime):
    link: Link

    async def centrally(self, work: Work[Any], *arguments: Any) -> Any:
        return await self.link.call(work, *arguments)


def serve(name: str, folder: str, base: str) -> None:
    """The Dask task, whose key is `name`. It works in `folder`, where this machine has it."""
    worker = get_worker()
    place = folder if Path(folder).is_dir() else "."
    # What a user's function prints must not mix with the results of a local cluster's run.
    with (
        _TURN,
        contextlib.chdir(place),
        contextlib.redirect_stdout(sys.stderr),
        fresh_code(Path(base)),
    ):
        if _is_wanted(name, worker):
            asyncio.run(_serve(name, worker))


def _is_wanted(name: str, worker: Worker) -> bool:
    """Dask cancels the task when the coordinator is killed, but cannot stop its thread."""
    task = worker.state.tasks.get(name)
    return task is not None and task.state != "cancelled"


async def _serve(name: str, worker: Worker) -> None:
    options: dict[str, Any] = {"security": worker.security, "set_as_default": False}
    options["name"] = "worker"  # by this name it uses the worker's certificate
    async with (
        Client(worker.scheduler.address, asynchronous=True, **options) as client,
        _WorkerRuntime(models=_loaded, cache=Cache(None, say)) as runtime,
    ):
        runtime.link = Link(client, name, "worker", runtime)
        carrying = asyncio.create_task(runtime.link.carry())
        while _is_wanted(name, worker) and not carrying.done():
            await asyncio.wait([carrying], timeout=_POLL_SECONDS)
        tasks = [carrying, *runtime.link.serving]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        # The next run is likely to want the same, and keeping all would fill the memory.
        for key in _loaded.keys() - runtime.pool.used.keys() if runtime.pool.used else ():
            del _loaded[key]
