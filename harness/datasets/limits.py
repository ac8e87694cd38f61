"""Sizes far above real use, past which a file is refused before it exhausts the machine."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar
from zipfile import ZipFile

from sumgate.harness.basics.errors import InputError

MAX_DOCUMENT_CHARACTERS = 20_000_000
MAX_JSON_DEPTH = 100
MAX_UNPACKED_BYTES = 500_000_000
MAX_MARKUP_BYTES = 100_000_000
MAX_ROWS = 1_000_000
MAX_CELLS = 20_000_000

T = TypeVar("T")


def within_row_limit(rows: Iterable[T], path: Path) -> Iterator[T]:
    for count, row in enumerate(rows, 1):
        check_size(path, count, MAX_ROWS, "rows or more")
        yield row


def check_size(path: Path, size: int, limit: int, of: str) -> None:
    if size > limit:
        raise InputError(
            f"{path} has {size:,} {of}, over the limit of {limit:,}. Split it into smaller files."
        )


def check_unpacked_size(path: Path, size: int) -> None:
    check_size(path, size, MAX_UNPACKED_BYTES, "bytes once unpacked")


def check_archive(path: Path, archive: ZipFile) -> None:
    check_unpacked_size(path, sum(member.file_size for member in archive.infolist()))
