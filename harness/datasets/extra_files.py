"""What the readers of the extra `files` share."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.extras import require_extra
from sumgate.harness.basics.files import read_bytes


@contextmanager
def opened(path: Path, kind: str) -> Iterator[BytesIO]:
    """The file's bytes. A parser meets damage with almost any exception, so all become ours."""
    require_extra("files", f"Reading {path}")
    data = BytesIO(read_bytes(path))
    try:
        yield data
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{path} cannot be read as {kind} ({type(error).__name__}). It is damaged, has a "
            f"password or is of another kind. Save it again as {kind}, without a password."
        ) from None
