"""A worker outlives a run, and has its own copy of the project. Neither may hide a change."""

import os
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from sumgate.harness.errors import MeasurementError
from sumgate.harness.importing import file_digest, file_of, forget_imports
from sumgate.harness.progress import some_of
from sumgate.harness.records.base import digest
from sumgate.harness.runtime import Runtime

_NOT_THE_PROJECT = ("sumgate", "__main__", "__mp_main__")
_modified: dict[Path, float | None] = {}


def _modified_at(file: Path) -> float | None:
    return file.stat().st_mtime if file.is_file() else None


def _project_modules(base: Path) -> dict[str, ModuleType]:
    """Those in the working directory or the suite's folder, apart from an environment there."""
    folders = tuple(f"{folder}{os.sep}" for folder in (Path.cwd(), base.resolve()))
    library = sysconfig.get_path("stdlib")
    return {
        name: module
        for name, module in list(sys.modules.items())
        if (file := str(file_of(module))).startswith(folders)
        and file.endswith(".py")
        and not (file.startswith(library) or f"-packages{os.sep}" in file)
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


async def _hashes(packages: Sequence[str], runtime: Runtime) -> dict[str, str]:
    """Of whole packages, since a function may import more of its own when it is called."""
    hashes = {}
    for name in packages:
        if spec := getattr(sys.modules.get(name), "__spec__", None) or find_spec(name):
            folders = map(Path, spec.submodule_search_locations or ())
            files = [file for folder in folders for file in folder.rglob("*.py")]
            hashes[name] = digest(sorted(set(map(file_digest, files or [Path(spec.origin or "")]))))
    return hashes


async def require_same_project(base: Path, runtime: Runtime) -> None:
    packages = sorted({name.partition(".")[0] for name in _project_modules(base)})
    here, there = await _hashes(packages, runtime), await runtime.centrally(_hashes, packages)
    if differing := [name for name in there if here.get(name) != there[name]]:
        raise MeasurementError(
            f"The code of {some_of(differing)} differs from this machine's. "
            "Give the workers the same copy of the project."
        )
