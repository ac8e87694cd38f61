"""Regular expressions that are compiled at their first use, since most runs use few of them."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, cast

import regex


class _Lazy:
    def __init__(self, make: Callable[[], object]) -> None:
        self._compiled = cache(make)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._compiled(), name)
        if callable(found):
            # Letting go of the GIL at each match means waiting for it, while another thread works.
            found = partial(found, concurrent=False)
        setattr(self, name, found)  # so that later uses cost nothing
        return found


def lazy_regex(pattern: str, flags: int = 0, **named_lists: Any) -> "regex.Pattern[str]":
    return cast("regex.Pattern[str]", _Lazy(partial(regex.compile, pattern, flags, **named_lists)))
