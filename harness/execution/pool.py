"""The local models of a run, each loaded once."""

import ctypes
import gc
import platform
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

_Value = TypeVar("_Value")
Models = dict[tuple[Hashable, ...], Any]
_HAS_GLIBC = platform.libc_ver()[0] == "glibc"


def trim_heap() -> None:
    """glibc keeps freed gigabytes in pieces that the next model or batch cannot use."""
    if _HAS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)


def _return_memory() -> None:
    gc.collect()
    trim_heap()


class ModelPool:
    def __init__(self, device: str | None, lent: Models | None) -> None:
        """Models that are put in `lent` outlive the run, and a later one may be lent them too."""
        self.device = device
        self.used: Models = {}
        self._is_lent = lent is not None
        self._kept: Models = {} if lent is None else lent

    def get(self, key: tuple[Hashable, ...], load: Callable[[], _Value]) -> _Value:
        """The model may outlive the run, so the key must name its version."""
        if (key := (*key, self.device)) not in self._kept:
            self._kept[key] = load()
            _return_memory()  # of the weights as they were before packing
        return cast(_Value, self.used.setdefault(key, self._kept[key]))

    def release(self, kind: str) -> None:
        """Let go of the models whose keys start with `kind`."""
        for key in [key for key in self.used if key[0] == kind]:
            del self.used[key], self._kept[key]
            _return_memory()

    def close(self) -> None:
        frees_models = bool(self.used) and not self._is_lent
        self.used, self._kept = {}, {}
        if frees_models:
            _return_memory()
