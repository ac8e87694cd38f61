"""A wire format. Retries, the concurrency limit and the budget are not its concern."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from pkgutil import resolve_name
from typing import Any, cast

from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.chat import Request
from sumgate.harness.models.providers.outcomes import Answer, NoAnswer, Rejection
from sumgate.harness.models.settings import ModelSettings

Options = dict[str, Any]
Post = Callable[[list[dict[str, str]], Options], Awaitable[Answer | NoAnswer | Rejection]]


class Wire(ABC):
    price_list: str
    """The provider's id in genai-prices."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings

    @property
    @abstractmethod
    def address(self) -> str: ...

    @abstractmethod
    def options(self, request: Request, reply_limit: int | None) -> Options:
        """The settings that go with the messages."""

    def recorded(self, options: Options) -> Options:
        """The same as the run record should have them."""
        return options

    def adapt(self, options: Options, complaint: str) -> bool:
        """Stop sending the setting that the server complains of. False if there is none."""
        return False

    @abstractmethod
    def connect(self, runtime: Runtime) -> Post:
        """Only this reads the key, so on a cluster only this needs to run where the key is."""


def wire_of(settings: ModelSettings) -> Wire:
    return cast(Wire, resolve_name(str(settings.provider.wire))(settings))
