"""Work and its results as bytes, in a form that holds on another machine."""

import io
from pathlib import Path
from typing import Any

import cloudpickle

from sumgate.harness.errors import InputError
from sumgate.harness.importing import import_object, import_path_of
from sumgate.harness.privacy import describe_exception


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        # By name even if it is an object with state, which may hold this machine's key.
        if named := import_path_of(value):
            return import_object, named
        if isinstance(value, Path) and value.is_relative_to(Path.cwd()):
            return Path, (value.relative_to(Path.cwd()).as_posix(),)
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
