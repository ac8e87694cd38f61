"""Users' functions and classes, named as `module:name`."""

import importlib
import inspect
import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ValidationInfo, WithJsonSchema

from sumgate.harness.privacy import describe_exception
from sumgate.harness.records.base import digest
from sumgate.harness.settings import base_folder

# What was imported from a suite's folder, so that another suite's module of the same name, or an
# edited one, is read afresh.
_imported: dict[str, tuple[Path, Path, str]] = {}


def file_digest(path: Path) -> str:
    return digest(path.read_bytes().hex()) if path.is_file() else ""


def _forget_stale_modules(base: Path) -> None:
    if any(
        folder != base or file_digest(file) != known for folder, file, known in _imported.values()
    ):
        for name in _imported:
            sys.modules.pop(name, None)
        _imported.clear()


def import_object(path: str, base: Path) -> Any:
    """Look in the suite's folder, then the working directory, then the installed packages."""
    module, _, name = path.partition(":")
    if not (module and name):
        raise ValueError(f"write `{path}` as module:name, such as myapp.summaries:summarize")
    base = base.resolve()
    _forget_stale_modules(base)
    for folder in map(str, (Path.cwd(), base)):
        sys.path[:] = [folder, *(entry for entry in sys.path if entry != folder)]
    importlib.invalidate_caches()
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    # Python would take bytecode for current after an edit of the same size in the same second.
    sys.dont_write_bytecode = True
    try:
        return reduce(getattr, name.split("."), importlib.import_module(module.removesuffix(".py")))
    except (Exception, SystemExit) as error:
        raise ValueError(f"cannot import `{path}`: {describe_exception(error)}") from None
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        for new in set(sys.modules) - before:
            file = Path(vars(sys.modules[new]).get("__file__") or "")
            if file.is_relative_to(base / new.partition(".")[0]) or file.parent == base:
                _imported[new] = (base, file, file_digest(file))


def _as_function(value: Any, info: ValidationInfo) -> Any:
    return import_object(value, base_folder(info)) if isinstance(value, str) else value


UserFunction = Annotated[
    Callable[..., Any],
    BeforeValidator(_as_function),
    WithJsonSchema({"type": "string", "description": "An import path: module:name."}),
]


def describe_function(function: Callable[..., Any]) -> str:
    """Its name, with a hash of its module's source."""
    target = inspect.unwrap(getattr(function, "func", function))
    named = target if hasattr(target, "__qualname__") else type(target)
    code = getattr(named, "__code__", None)
    file = code.co_filename if code else getattr(inspect.getmodule(named), "__file__", None)
    return f"{named.__module__}:{named.__qualname__}@{file_digest(Path(file or ''))[:12]}"
