"""CSV and TSV, with whichever separator the header uses."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.files import MAX_FILE_BYTES
from sumgate.harness.datasets.limits import within_row_limit
from sumgate.harness.datasets.paths import suffix_of
from sumgate.harness.datasets.rows import Row, without_fence
from sumgate.harness.datasets.tables import (
    HEADER_WITHIN_ROWS,
    Line,
    filled,
    find_header,
    table_rows,
    width,
)

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?[^\w\n]*(?=\n)', re.IGNORECASE)


class _QuotingError(InputError):
    pass


def read_csv(text: str, path: Path, known: Collection[str]) -> list[Row]:
    text = without_fence(text.removesuffix("\x1a"))
    usual_limit = csv.field_size_limit(MAX_FILE_BYTES)
    try:
        if hint := _EXCEL_HINT.match(text):
            separator, text = hint[1], text[hint.end() :]
        else:
            candidates = "\t,;|" if ".tsv" in suffix_of(path) else ",;\t|"
            separator = max(candidates, key=lambda each: _fit(text, each, path, known))
        return table_rows(_all_lines(text, separator, path), path, known, "line")
    finally:
        csv.field_size_limit(usual_limit)


def _fit(text: str, separator: str, path: Path, known: Collection[str]) -> tuple[int, bool, int]:
    head: list[Line] = []
    with suppress(_QuotingError):
        head.extend(islice(filled(_lines(text, separator, path)), HEADER_WITHIN_ROWS))
    header = find_header(head, known)
    fits = all(width(cells) <= header.width for _, cells in head[header.place :])
    return header.known_names, header.width > 1, fits


def _all_lines(text: str, separator: str, path: Path) -> list[Line]:
    try:
        return list(within_row_limit(filled(_lines(text, separator, path)), path))
    except _QuotingError:
        if separator != "\t":
            raise
        # TSV written by a script has no quoting: a quotation mark is just text.
        cut = (line[0].removesuffix("\n").split("\t") for line in _LINE.finditer(text))
        lines = list(within_row_limit(filled(enumerate(cut, 1)), path))
        if len({len(cells) for _, cells in lines}) > 1:
            raise
        return lines


def _lines(text: str, separator: str, path: Path) -> Iterator[Line]:
    reader = csv.reader(
        (line[0] for line in _LINE.finditer(text)),
        delimiter=separator,
        skipinitialspace=separator != " ",
        strict=True,
    )
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error:
        raise _QuotingError(
            f"{path}, line {start}: a quoted cell is not closed properly. End it with a double "
            'quote, and write each double quote inside it twice ("").'
        ) from None
