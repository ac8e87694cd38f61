"""Settings as they may be stored. A value that could be a key, or private, becomes its hash."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from sumgate.harness.basics.privacy import SHORTEST_SECRET, without_keys
from sumgate.harness.basics.record import digest

_MASK = re.compile(r"hidden:[0-9a-f]{8}")
_SECRET_NAME = re.compile(r"(?i)(?:key|token|secret|pass(?:word|wd)?|credentials?|auth\w*)$")
_OPTION = re.compile(r"(--[a-z]+(?:[-_][a-z]+)*|[A-Z_]+(?==))(?:(=)(.*))?", re.DOTALL)
_SCRIPT = re.compile(r"[\w./\\-]+\.(?:py|m?js|ts|sh|rb|pl|php|jar|R|ps1|j2|toml|ya?ml|json|txt)")
_IDENTITY = {"kind", "name", "function", "version", "revision", "embedder", "path", "command"}
_USERS_TEXT = {"prompts", "variables", "metadata"}


def masked(text: str) -> str:
    """Still shows that the value changed. Masking twice is the same as once."""
    return text if _MASK.fullmatch(text) else f"hidden:{digest(text)[:8]}"


def is_masked(value: object) -> bool:
    """Whether any part of it is."""
    return bool(_MASK.search(str(value)))


def _unless_short(text: str, name: str) -> str:
    is_harmless = len(text) < SHORTEST_SECRET and not _SECRET_NAME.search(name)
    return text if is_harmless else masked(text)


def masked_arguments(command: Sequence[str]) -> Iterator[str]:
    """The program, its scripts and the names of its options stay."""
    yield from command[:1]
    for previous, word in pairwise(command):
        is_value = previous.startswith("-") and "=" not in previous
        name = previous if is_value else ""
        if option := _OPTION.fullmatch(word):
            yield f"{option[1]}={_unless_short(option[3], option[1])}" if option[2] else word
        else:
            is_script = _SCRIPT.fullmatch(word) and not _SECRET_NAME.search(name)
            yield word if is_script else _unless_short(word, name)


def _command(line: str) -> str:
    try:
        return shlex.join(masked_arguments(shlex.split(line)))
    except ValueError:
        return masked(line)


def _text(text: str, keys: tuple[str, ...], *, redact: bool) -> str:
    if redact and _USERS_TEXT.intersection(keys):
        return masked(text)
    if keys == ("command",):
        return without_keys(_command(text))
    is_template = keys[0] == "body" and "{{" in text and not redact
    if (
        "extra_body" in keys
        or (keys[0] == "body" and not is_template)
        or _SECRET_NAME.search(keys[-1])
    ):
        return _unless_short(text, keys[-1])
    if redact and not (keys[-1] in _IDENTITY and keys[:-1] in ((), ("model",))):
        return _unless_short(text, keys[-1])
    return without_keys(text)


def safe_settings(settings: Mapping[str, Any], *, redact: bool = False) -> dict[str, Any]:
    """Without keys and, with `redact`, without prompts or any other text."""

    def safe(value: Any, keys: tuple[str, ...]) -> Any:
        if isinstance(value, Mapping):
            return {key: safe(each, (*keys, key)) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [safe(each, keys) for each in value]
        is_hashed = "headers" in keys and keys[0] == "model"
        return (
            _text(value, keys, redact=redact) if isinstance(value, str) and not is_hashed else value
        )

    return {key: safe(value, (key,)) for key, value in settings.items()}
