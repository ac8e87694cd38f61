"""A document's other columns, as templates and patterns name them."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache

_REPEAT_OR_PUNCTUATION = re.compile(r" \(\d+\)$|[\W_]")


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """The same for `doc_id`, `Doc ID` and `docId`."""
    return _REPEAT_OR_PUNCTUATION.sub("", name.casefold()) or name.strip()


def value_named(name: str, variables: Mapping[str, str]) -> str | None:
    """`customer_tier` also finds the column `Customer Tier`."""
    if name in variables:
        return variables[name]
    return next((v for column, v in variables.items() if name_key(column) == name_key(name)), None)


def as_variable(value: object) -> str:
    """Always text. A list or an object is JSON."""
    if isinstance(value, str) or value is None:
        return value or ""
    is_json = isinstance(value, Mapping | list | tuple | bool)
    return json.dumps(value, ensure_ascii=False, default=str) if is_json else str(value)
