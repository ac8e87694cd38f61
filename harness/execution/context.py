"""What a metric or a summarizer may use of the run that it is part of."""

from collections.abc import Callable, Hashable
from typing import Protocol, TypeVar

_Value = TypeVar("_Value")


class _Host(Protocol):
    def shared(self, key: Hashable, make: Callable[[], _Value]) -> _Value: ...

    async def compute(self, function: Callable[[], _Value]) -> _Value: ...


class Context:
    """It works the same in one process and on a cluster's worker."""

    def __init__(self, host: _Host) -> None:
        self._host = host

    def shared(self, key: Hashable, make: Callable[[], _Value]) -> _Value:
        """The run's one instance of something costly, such as a model or a client."""
        return self._host.shared((Context, key), make)

    async def compute(self, function: Callable[[], _Value]) -> _Value:
        """Do slow local work on the run's own thread, without holding up requests in flight."""
        return await self._host.compute(function)
