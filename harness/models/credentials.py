"""Which key goes to which server."""

import os
import re
from typing import NamedTuple

from sumgate.harness.errors import InputError, MeasurementError
from sumgate.harness.models.settings import ModelSettings

DEFAULT_KEY = "OPENAI_API_KEY"
VARIABLE = re.compile(r"\$\{(\w+)\}")


def _variable(name: str, settings: ModelSettings) -> str:
    value = os.environ.get(name, "").strip()
    if not value:
        raise MeasurementError(
            f"The model {settings.name} needs the environment variable {name}, which is not set. "
            "Set it, or give the model a `base_url` and, if it takes a key, an `api_key_env`."
        )
    return value


def key_variable(settings: ModelSettings) -> str | None:
    """`OPENAI_API_KEY` goes only to the SDK's own address, unless `api_key_env` names it."""
    return settings.api_key_env or (None if settings.base_url else DEFAULT_KEY)


class Credentials(NamedTuple):
    key: str | None
    headers: dict[str, str]
    withheld: list[str]
    """Headers that the SDK would add on its own, and that this server must not get."""

    @classmethod
    def of(cls, settings: ModelSettings) -> "Credentials":
        variable = key_variable(settings)
        key = _variable(variable, settings) if variable else None
        headers = {
            name: VARIABLE.sub(lambda match: _variable(match[1], settings), value)
            for name, value in settings.headers.items()
        }
        for name, value in [(variable, key or ""), *headers.items()]:
            if not ((text := f"{name}{value}").isascii() and text.isprintable()):
                raise InputError(
                    f"{name!r} of the model {settings.name} holds a line break or a character "
                    "that an HTTP header cannot carry. Remove it."
                )
        if key and "authorization" not in map(str.lower, headers):
            headers["Authorization"] = f"Bearer {key}"
        ambient = ["Authorization"]
        if settings.base_url:  # the SDK reads these from the environment, where they are for OpenAI
            custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
            ambient += ["OpenAI-Organization", "OpenAI-Project"]
            ambient += [line.partition(":")[0].strip() for line in custom if ":" in line]
        own = {name.lower() for name in headers}
        return cls(key, headers, [name for name in ambient if name.lower() not in own])

    @property
    def secrets(self) -> list[str]:
        values = [self.key or "", *(value.rpartition(" ")[2] for value in self.headers.values())]
        return [value for value in values if len(value) > 3]
