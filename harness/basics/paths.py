"""What all suite settings share: paths that are relative to the suite file."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo


def base_folder(info: ValidationInfo) -> Path:
    """The suite file's folder, or the working directory for settings made in Python."""
    return Path((info.context or {}).get("base", "."))


def _existing(path: Path, info: ValidationInfo) -> Path:
    found = base_folder(info) / path.expanduser()
    if not found.exists():
        raise ValueError(f"{found} does not exist. Paths are relative to the suite file")
    return found


ExistingPath = Annotated[Path, AfterValidator(_existing)]
