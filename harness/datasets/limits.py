"""Sizes far above real use, past which a file is refused before it exhausts the machine."""

from pathlib import Path
from zipfile import ZipFile

from sumgate.harness.errors import InputError

MAX_DOCUMENT_CHARACTERS = 20_000_000
MAX_JSON_DEPTH = 100
MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 20_000_000


def check_size(path: Path, size: int, limit: int, of: str) -> None:
    if size > limit:
        raise InputError(
            f"{path} has {size:,} {of}, over the limit of {limit:,}. Split it into smaller files."
        )


def check_unpacked_size(path: Path, size: int) -> None:
    check_size(path, size, MAX_UNPACKED_BYTES, "bytes once unpacked")


def check_archive(path: Path, archive: ZipFile) -> None:
    check_unpacked_size(path, sum(member.file_size for member in archive.infolist()))
