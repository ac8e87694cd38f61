"""Which key goes to which server."""

import json
import os
import re
from typing import NamedTuple

from sumgate.harness.basics.errors import InputError, MeasurementError
from sumgate.harness.basics.privacy import SHORTEST_SECRET
from sumgate.harness.models.settings import ModelSettings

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
    """A provider's usual key goes only to its own address, unless `api_key_env` names it."""
    return settings.api_key_env or (None if settings.base_url else settings.provider.key_variable)


class Credentials(NamedTuple):
    key: str | None
    headers: dict[str, str]
    in_body: list[str]
    """Values of `extra_body` that are long enough to be keys."""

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
        texts = re.findall(r'"([^"]*)"(?!:)(?=[],}])', json.dumps(settings.extra_body))
        return cls(key, headers, [text for text in texts if len(text) >= SHORTEST_SECRET])

    @property
    def secrets(self) -> list[str]:
        values = [self.key or "", *(value.rpartition(" ")[2] for value in self.headers.values())]
        return [value for value in values if len(value) > 3] + self.in_body
