"""A worker outlives a run. The next run must not get the code that the last one imported."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from sumgate.harness.basics.errors import MeasurementError
from sumgate.harness.basics.importing import file_of, forget_imports, is_installed

_NOT_THE_PROJECT = ("sumgate", "__main__", "__mp_main__")
_modified: dict[Path, float | None] = {}


def _modified_at(file: Path) -> float | None:
    return file.stat().st_mtime if file.is_file() else None


def _project_modules(base: Path) -> dict[str, ModuleType]:
    """Those in the working directory or the suite's folder, apart from an environment there."""
    folders = tuple(f"{folder}{os.sep}" for folder in (Path.cwd(), base.resolve()))
    return {
        name: module
        for name, module in list(sys.modules.items())
        if (file := str(file_of(module))).startswith(folders)
        and file.endswith(".py")
        and not is_installed(Path(file))
        and name.partition(".")[0] not in _NOT_THE_PROJECT
    }


@contextmanager
def fresh_code(base: Path) -> Iterator[None]:
    """The project's modules are imported anew, and then forgotten. Libraries cannot be."""
    path, wrote_bytecode = list(sys.path), sys.dont_write_bytecode
    earlier = {name: sys.modules.pop(name) for name in _project_modules(base)}
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.path[:], sys.dont_write_bytecode = path, wrote_bytecode
        forget_imports()
        for name in _project_modules(base):
            del sys.modules[name]
        for file in {file_of(module) for module in list(sys.modules.values())} - _modified.keys():
            if file.is_absolute():
                _modified[file] = _modified_at(file)
        sys.modules.update(earlier)


def require_current_libraries() -> None:
    for file, modified in _modified.items():
        if _modified_at(file) != modified:
            raise MeasurementError(f"{file} changed after it was loaded. Restart the workers.")
