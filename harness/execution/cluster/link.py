"""Calls in both directions between the coordinator and a worker, through the scheduler."""

import asyncio
import itertools
from typing import Any, Literal

from distributed import Client, Queue

from sumgate.harness.basics.errors import CallError, InputError, MeasurementError, SumgateError
from sumgate.harness.basics.privacy import describe_exception
from sumgate.harness.execution.cluster.packing import pack, unpack
from sumgate.harness.execution.runtime import Runtime, Work, WorkerLostError

Side = Literal["coordinator", "worker"]
_Message = tuple[str, int, bytes]


def _portable(error: BaseException) -> SumgateError:
    """The base classes decide what an error does to a run, and they survive pickling."""
    for kind in (CallError, MeasurementError, InputError):
        if isinstance(error, kind):
            return kind(str(error))
    return MeasurementError(f"The work failed on the cluster: {describe_exception(error)}.")


class Link:
    def __init__(self, client: Client, name: str, side: Side, runtime: Runtime) -> None:
        self._client, self._name, self._side, self._runtime = client, name, side, runtime
        self._numbers = itertools.count()
        self._asked: dict[int, asyncio.Future[bytes]] = {}
        self._unsent: asyncio.Queue[_Message] = asyncio.Queue()
        self.serving: set[asyncio.Task[None]] = set()
        """The other side's calls. They go on if it is lost, so that paid replies are stored."""
        self.closed = False

    async def call(self, work: Work[Any], *arguments: Any) -> Any:
        if self.closed:
            raise WorkerLostError
        number, packed = next(self._numbers), pack((work, arguments))
        self._asked[number] = answer = asyncio.get_running_loop().create_future()
        self._unsent.put_nowait(("call", number, packed))
        try:
            value, error = unpack(await answer)
        finally:
            del self._asked[number]
        if error:
            raise error
        return value

    async def carry(self) -> None:
        """Pass messages until this is cancelled, or the other side ends or starts anew."""
        other = "worker" if self._side == "coordinator" else "coordinator"
        inbox, outbox = [
            await Queue(f"{self._name}-{s}", self._client) for s in (self._side, other)
        ]
        pumps = [asyncio.create_task(self._receive(inbox)), asyncio.create_task(self._send(outbox))]
        try:
            done, _ = await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            self.closed = True
            for pump in pumps:
                pump.cancel()
            for answer in self._asked.values():
                if not answer.done():
                    answer.set_exception(WorkerLostError())
            for queue in (inbox, outbox):
                await queue.get(batch=True)  # no text is left behind in the scheduler
                await queue.put([])  # ends the read that waits there
                queue.close()

    async def _send(self, outbox: Queue) -> None:
        await outbox.put([("hello", 0, b"")])
        while True:
            batch = [await self._unsent.get()]
            batch += [self._unsent.get_nowait() for _ in range(self._unsent.qsize())]
            await outbox.put(batch)

    async def _receive(self, inbox: Queue) -> None:
        greeted = False
        while batch := await inbox.get():
            for kind, number, packed in batch:
                if kind == "hello":
                    if greeted:  # Dask ran the task again, on a new worker at the same address
                        return
                    greeted = True
                elif kind == "call":
                    task = asyncio.create_task(self._serve(number, packed))
                    self.serving.add(task)
                    task.add_done_callback(self.serving.discard)
                elif (answer := self._asked.get(number)) and not answer.done():
                    answer.set_result(packed)

    async def _serve(self, number: int, packed: bytes) -> None:
        try:
            work, arguments = unpack(packed)
            answer = pack((await work(*arguments, self._runtime), None))
        # A user's function may raise the second. Once the link has closed, nothing is sent.
        except (Exception, asyncio.CancelledError) as error:
            answer = pack((None, _portable(error)))
        self._unsent.put_nowait(("answer", number, answer))
