"""A worker outlives a run. The next run must not get the code that the last one imported."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager

from sumgate.harness.errors import MeasurementError
from sumgate.harness.importing import file_of

_INSTALLED = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
_modified: dict[str, float | None] = {}


def _modified_at(file: str) -> float | None:
    return os.path.getmtime(file) if os.path.isfile(file) else None  # noqa: PTH113, PTH204


@contextmanager
def fresh_code() -> Iterator[None]:
    """Afterwards, the project's own modules are forgotten. Libraries cannot be loaded twice."""
    before, path, wrote_bytecode = set(sys.modules), list(sys.path), sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.path[:], sys.dont_write_bytecode = path, wrote_bytecode
        for name, module in list(sys.modules.items()):
            file = str(file_of(module))
            is_own = not (file.startswith(_INSTALLED) or name.partition(".")[0] == "sumgate")
            if is_own and file.endswith(".py") and name not in before:
                del sys.modules[name]
            elif os.path.isabs(file):  # noqa: PTH117
                _modified.setdefault(file, _modified_at(file))


def require_current_code() -> None:
    for file, modified in _modified.items():
        if _modified_at(file) != modified:
            raise MeasurementError(f"{file} changed after it was loaded. Restart the workers.")
