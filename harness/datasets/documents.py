"""A suite's `documents`, when they come from files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveInt, field_validator

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.files import Encoding
from sumgate.harness.basics.paths import given_path
from sumgate.harness.basics.record import Record
from sumgate.harness.datasets.columns import check_fields, with_fields
from sumgate.harness.datasets.fields import SeenIds, document_from, ids_of
from sumgate.harness.datasets.formats import rows_by_file
from sumgate.harness.datasets.names import DOCUMENT_NAMES
from sumgate.harness.datasets.rotation import rotations
from sumgate.harness.datasets.rows import Row
from sumgate.harness.datasets.threads import gathered
from sumgate.harness.records.documents import Document
from sumgate.harness.records.variables import name_key

DocumentField = Literal["id", "text", "title", "reference", "facts", "sections", "tags", "family"]


def _without(summaries: Sequence[tuple[Path, str]], rows: list[Row]) -> list[Row]:
    """A summary must not be its own reference."""
    file = rows[0].path if rows else None
    taken = {name_key(column) for path, column in summaries if file and path.samefile(file)}
    if not taken:
        return rows
    return [
        replace(row, values={k: v for k, v in row.values.items() if name_key(k) not in taken})
        for row in rows
    ]


class DocumentFiles(Record):
    """Documents read from files."""

    path: Path
    """A file, a folder or a glob, relative to the suite."""
    columns: dict[DocumentField, str | None] = Field(default_factory=dict)
    """The column that holds a field, where its name is unusual. Null leaves a field unread."""
    limit: PositiveInt | None = None
    """Use only the first documents."""
    encoding: Encoding | None = None
    rotate: bool = False
    """Makes three documents of each, with every part of it in each third in turn."""

    @field_validator("columns", mode="before")
    @classmethod
    def _has_fields_as_keys(cls, columns: object) -> object:
        if isinstance(columns, dict):
            try:
                check_fields(columns, DOCUMENT_NAMES)
            except InputError as error:
                raise ValueError(str(error)) from None
        return columns

    def load(self, base: Path, summaries: Sequence[tuple[Path, str]] = ()) -> list[Document]:
        """`summaries` are the files and columns that hold what is to be scored."""
        path = base / given_path(self.path)
        columns = {str(field): name for field, name in self.columns.items()}
        rows: list[Row] = []
        for found, name in rows_by_file(path, filter(None, columns.values()), self.encoding):
            in_file = found if "text" in columns else list(gathered(found, name))
            if "reference" not in columns:
                in_file = _without(summaries, in_file)
            rows.extend(with_fields(in_file, DOCUMENT_NAMES, columns, required="text"))
            if self.limit and len(rows) >= self.limit:
                del rows[self.limit :]
                break
        if not rows:
            raise InputError(f"{path} has no documents. Add at least one row with a `text`.")
        seen = SeenIds(fix="Give each document its own id.")
        documents = []
        for row, document_id in zip(rows, ids_of(rows), strict=True):
            document = document_from(row, document_id)
            if not document.text:
                raise row.error("the text is missing or empty. Fill it in or remove the document.")
            seen.add(row, document_id)
            documents += rotations(document) if self.rotate else [document]
        return documents
