"""What differs between two records of a summarizer's settings."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from sumgate.harness.records.masking import safe_settings

Kind = Literal["prompt", "model", "settings"]
_KINDS: dict[str, Kind] = {"prompts": "prompt", "model": "model"}


class SettingChange(NamedTuple):
    kind: Kind
    key: str
    before: str | None
    after: str | None
    """None where the setting is absent."""


def flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Dotted keys with their values as text. A setting that is null or empty is left out."""
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{key}.")
        elif value is not None:
            shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            yield f"{prefix}{key}", shown


def setting_changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[SettingChange]:
    """A value and its mask, as in a redacted run, are the same."""
    was, now = dict(flattened(before)), dict(flattened(after))
    old, new = (dict(flattened(safe_settings(each, redact=True))) for each in (before, after))
    return [
        SettingChange(
            _KINDS.get(key.partition(".")[0], "settings"), key, was.get(key), now.get(key)
        )
        for key in now | was
        if old.get(key) != new.get(key)
    ]
