"""Sizes far above real use, past which a file is refused before it exhausts the machine."""

from pathlib import Path
from zipfile import ZipFile

from sumgate.harness.errors import InputError

MAX_DOCUMENT_CHARACTERS = 20_000_000
MAX_JSON_DEPTH = 100
MAX_UNPACKED_BYTES = 500_000_000


def check_unpacked_size(size: int, path: Path) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{path} unpacks to {size:,} bytes, over the limit of {MAX_UNPACKED_BYTES:,}. "
            "Split it into smaller files."
        )


def check_archive(path: Path) -> None:
    with ZipFile(path) as archive:
        check_unpacked_size(sum(member.file_size for member in archive.infolist()), path)
