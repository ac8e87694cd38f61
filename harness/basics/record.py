"""What all records share."""

import hashlib
import json

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Immutable data with no unknown fields and no NaN."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )


def listed(value: object) -> object:
    """In settings, a lone item stands for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def digest(*parts: object) -> str:
    """A short, stable hash of JSON data."""
    text = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:24]
