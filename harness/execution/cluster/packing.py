"""Work and its results as bytes, in a form that holds on another machine."""

import io
import os
from pathlib import Path
from types import FunctionType
from typing import Any

import cloudpickle

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.importing import import_once, import_path_of
from sumgate.harness.basics.privacy import describe_exception, secrets_in_environment


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        # By name even if it is an object with state, which may hold this machine's key.
        if named := import_path_of(value):
            return import_once, named
        if isinstance(value, Path) and value.is_relative_to(Path.cwd()):
            return Path, (value.relative_to(Path.cwd()).as_posix(),)
        # A function that cannot be imported goes with the variables that it reads.
        if isinstance(value, FunctionType) and not str(value.__module__).startswith("sumgate."):
            packed = cloudpickle.dumps(value)
            if any(os.fsencode(secret) in packed for secret in secrets_in_environment()):
                raise ValueError(f"{value.__name__} would carry a key of this machine")
        return super().reducer_override(value)


def pack(value: object) -> bytes:
    file = io.BytesIO()
    try:
        _Pickler(file).dump(value)
    except Exception as error:  # an object's own `__reduce__` may raise anything
        raise InputError(
            f"A part of the suite cannot be sent to the workers ({describe_exception(error)}). "
            "Name your functions by import path, as in myapp.summaries:summarize."
        ) from None
    return file.getvalue()


def unpack(packed: bytes) -> Any:
    try:
        return cloudpickle.loads(packed)
    except Exception as error:  # importing the user's code may raise anything
        raise InputError(
            f"A part of the suite cannot be loaded ({describe_exception(error)}). Start the "
            "workers in a copy of the project, with the same packages as here."
        ) from None
