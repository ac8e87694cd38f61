"""A wire format. Retries, the concurrency limit and the budget are not its concern."""

import os
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from pkgutil import resolve_name
from typing import Any, cast
from urllib.parse import parse_qsl, urlsplit

from sumgate.harness.basics.progress import say
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.models.chat import Request
from sumgate.harness.models.providers.credentials import key_variable
from sumgate.harness.models.providers.outcomes import Answer, Kind, NoAnswer, Rejection
from sumgate.harness.models.registry import REQUEST_SETTINGS
from sumgate.harness.models.settings import ModelSettings

Options = dict[str, Any]
Messages = list[dict[str, str]]
Post = Callable[[Messages, Options], Awaitable[Answer | NoAnswer | Rejection]]
LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
_DROPPABLE = ("temperature", "top_p", "seed", "response_format")


def headers_in(lines: str) -> dict[str, str]:
    """As the SDKs read them from the environment, one a line."""
    parts = (line.partition(":") for line in lines.splitlines())
    return {name.strip(): value.strip() for name, colon, value in parts if colon}


class Wire(ABC):
    price_list: str
    """The provider's id in genai-prices."""
    address_setting = "base_url"

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.rejected: set[str] = set()

    @property
    def address(self) -> str:
        provider = self.settings.provider
        ambient = os.environ.get(provider.address_variable or "")
        return self.settings.base_url or ambient or provider.usual_address

    @property
    def root(self) -> str:
        """The address without its query, to which a path is added."""
        return self.address.partition("?")[0].rstrip("/")

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.address).query, keep_blank_values=True))

    @abstractmethod
    def options(self, request: Request, reply_limit: int | None) -> Options:
        """The settings that go with the messages."""

    def sampling(self, request: Request) -> Options:
        """The suite's settings for a request, but for its limit and those that were rejected."""
        wanted = REQUEST_SETTINGS.difference(LIMIT_NAMES, self.rejected)
        sent = self.settings.model_dump(mode="json", include=set(wanted), exclude_none=True)
        return sent | ({"seed": sent["seed"] + sum(request.draw)} if "seed" in sent else {})

    def recorded(self, options: Options) -> Options:
        """The same as the run record should have them."""
        return options

    def adapt(self, options: Options, complaint: str) -> bool:
        """Stop sending the setting that the server complains of. False if there is none."""
        complaint = complaint.replace("json_schema", "response_format").replace("topP", "top_p")
        named = (name for name in _DROPPABLE if name in options and name in complaint)
        return self.reject(next(named, None), "is left out")

    def reject(self, name: str | None, outcome: str) -> bool:
        if name and name not in self.rejected:
            say(f"{self.settings.name} rejects `{name}`, which now {outcome}.")
            self.rejected.add(name)
        return bool(name)

    def fix_for(self, kind: Kind) -> str:
        """What to do about an answer that stops the run."""
        variable, signs = key_variable(self.settings), self.settings.provider.signs
        keyless = "Check your AWS credentials" if signs else "Name its key in `api_key_env`"
        return {
            "key": f"Check the key in {variable}" if variable else keyless,
            "quota": "Add credit or raise the quota, then run again with --resume",
            "moved": f"It redirects, so set `{self.address_setting}` to the new address",
        }.get(kind, "Check the model's name and `base_url`")

    @abstractmethod
    def connect(self, runtime: Runtime) -> Post:
        """Only this reads the key, so on a cluster only this needs to run where the key is."""


def wire_of(settings: ModelSettings) -> Wire:
    return cast(Wire, resolve_name(str(settings.provider.wire))(settings))
