"""Picks the reader for each file by its extension."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from sumgate.harness.basics.errors import InputError
from sumgate.harness.datasets.columns import KNOWN_KEYS, name_key
from sumgate.harness.datasets.csv_rows import read_csv
from sumgate.harness.datasets.json_rows import read_json
from sumgate.harness.datasets.parquet_rows import read_parquet
from sumgate.harness.datasets.paths import find_files
from sumgate.harness.datasets.pdf import read_pdf
from sumgate.harness.datasets.prose import Prose, read_markdown, read_plain
from sumgate.harness.datasets.rows import Row
from sumgate.harness.datasets.web_page import read_html
from sumgate.harness.datasets.word import read_docx
from sumgate.harness.datasets.xlsx_rows import read_xlsx

_ROW_READERS: dict[str, Callable[[Path, Collection[str]], list[Row]]] = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), read_json),
    **dict.fromkeys((".csv", ".tsv"), read_csv),
    **dict.fromkeys((".xlsx", ".xlsm"), read_xlsx),
    ".parquet": read_parquet,
}
_PROSE_READERS: dict[str, Callable[[Path], Prose]] = {
    **dict.fromkeys((".txt", ".text"), read_plain),
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    **dict.fromkeys((".html", ".htm"), read_html),
    ".pdf": read_pdf,
    ".docx": read_docx,
}
# In a folder these are surely documents, so they are refused rather than skipped.
_EXTRA_READERS = (read_xlsx, read_parquet, read_html, read_pdf, read_docx)
READ_BY_EXTRA = [
    s for s, read in {**_ROW_READERS, **_PROSE_READERS}.items() if read in _EXTRA_READERS
]
"""The suffixes that need the extra `files`."""
_UNREADABLE_DOCUMENTS = (".doc", ".rtf", ".odt", ".pages")


def read_rows(path: Path, names: Iterable[str] = ()) -> list[Row]:
    """The raw rows of a file, a folder or a glob.

    `names` are unusual column names to expect, which help to find a table's header.
    """
    return [row for in_file in rows_by_file(path, names) for row in in_file]


def rows_by_file(path: Path, names: Iterable[str]) -> Iterator[list[Row]]:
    known = KNOWN_KEYS | set(map(name_key, names))
    for file, name in find_files(path, {*_ROW_READERS, *_PROSE_READERS, *_UNREADABLE_DOCUMENTS}):
        suffix = file.suffix.lower() or ".txt"
        if suffix in _ROW_READERS:
            yield _ROW_READERS[suffix](file, known)
        elif suffix in _PROSE_READERS:
            yield [Row({"id": name, **_PROSE_READERS[suffix](file)._asdict()}, file, None)]
        else:
            kinds = ", ".join([*_ROW_READERS, *_PROSE_READERS])
            raise InputError(f"{file} is of a kind that is not read. Save it as one of {kinds}.")
