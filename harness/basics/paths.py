"""What all suite settings share: paths that are relative to the suite file."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo


def given_path(path: str | os.PathLike[str]) -> Path:
    """With `~` as the home folder. No shell expands it in a suite, or after `--out=`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - `Path` raises for ~$draft.docx


def base_folder(info: ValidationInfo) -> Path:
    """The suite file's folder, or the working directory for settings made in Python."""
    return Path((info.context or {}).get("base", "."))


def _existing(path: Path, info: ValidationInfo) -> Path:
    found = base_folder(info) / given_path(path)
    if not found.exists():
        raise ValueError(f"{found} does not exist. Paths are relative to the suite file")
    return found


ExistingPath = Annotated[Path, AfterValidator(_existing)]
