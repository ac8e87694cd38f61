"""Summaries that were written elsewhere: recorded ones, and rows to score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, cast

from sumgate.harness.basics.errors import InputError
from sumgate.harness.datasets.columns import check_fields, with_fields
from sumgate.harness.datasets.fields import SeenIds, document_from, given_id, ids_of, text_of
from sumgate.harness.datasets.formats import read_rows
from sumgate.harness.datasets.names import RECORDED_NAMES, SUMMARIZED_NAMES, Columns
from sumgate.harness.datasets.rows import Row
from sumgate.harness.records.documents import Document


class Summarized(NamedTuple):
    document: Document
    summary: str
    columns: Mapping[str, object] = {}
    """The row's other columns, as the file has them."""


def read_recorded(
    path: Path, columns: Columns | None = None, encoding: str | None = None
) -> dict[str, list[str]]:
    """The summaries of each document id, in the order of their `sample`."""
    columns = columns or {}
    check_fields(columns, RECORDED_NAMES)
    raw = _some_rows(path, columns, encoding)
    # The text matters only as a stand-in for the id, so with ids it cannot be ambiguous.
    without_text = {field: names for field, names in RECORDED_NAMES.items() if field != "text"}
    rows = list(with_fields(raw, without_text, columns, required="summary"))
    if any("id" not in row.values for row in rows):
        rows = list(with_fields(raw, RECORDED_NAMES, columns, required="summary"))
    seen = SeenIds(fix="Keep one, or number a document's summaries in a `sample` column.")
    samples: dict[str, dict[str, str]] = {}
    for row in rows:
        if "id" not in row.values and "text" not in row.values:
            raise row.error(
                "there is no `id` column to match the summaries with their documents. "
                "Add one, or set `columns: {id: YOUR_COLUMN}`."
            )
        document_id, sample = next(ids_of([row])), text_of(row, "sample")
        seen.add(row, document_id, sample)
        samples.setdefault(document_id, {})[sample] = _summary(row)
    return {
        # Shorter first puts sample 2 before sample 10.
        document_id: [found[name] for name in sorted(found, key=lambda name: (len(name), name))]
        for document_id, found in samples.items()
    }


def read_summarized(path: Path) -> list[Summarized]:
    """Each row's document and summary. A row with no id takes its number, from 1."""
    return _summarized(_some_rows(path, {}))


def summarized_from(rows: Iterable[Mapping[str, Any]]) -> list[Summarized]:
    """As `read_summarized`, for rows in memory."""
    located = []
    for number, values in enumerate(rows, 1):
        if not isinstance(values, Mapping):
            raise InputError(
                f'row {number}: a row must be a mapping, such as {{"summary": "..."}}.'
            )
        located.append(Row({str(name): values[name] for name in values}, None, number, "row"))
    if not located:
        raise InputError("There are no rows to score. Give at least one with a `summary`.")
    return _summarized(located)


def _some_rows(path: Path, columns: Columns, encoding: str | None = None) -> list[Row]:
    if not (rows := read_rows(path, filter(None, columns.values()), encoding)):
        raise InputError(f"{path} has no summaries. Add at least one row with a `summary`.")
    return rows


def _summarized(rows: Sequence[Row]) -> list[Summarized]:
    seen = SeenIds(fix="Give each row its own id, or tell them apart in `system` or `sample`.")
    pairs = []
    for number, row in enumerate(with_fields(rows, SUMMARIZED_NAMES, {}, "summary"), 1):
        row_id = given_id(row) or str(number)
        seen.add(row, row_id, text_of(row, "system"), text_of(row, "sample"))
        columns = {name: row.values[name] for name in ("system", "sample") if name in row.values}
        columns |= cast(dict[str, object], row.values["variables"]) if row.line else {}
        document = document_from(replace(row, values={**row.values, "variables": columns}), row_id)
        pairs.append(Summarized(document, _summary(row), columns))
    return pairs


def _summary(row: Row) -> str:
    if "summary" not in row.values:
        raise row.error('the row has no summary. Add one, or write "" for an empty summary.')
    return text_of(row, "summary")
