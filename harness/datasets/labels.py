"""People's labels, against which a judge is measured."""

import re
from pathlib import Path
from typing import NamedTuple, cast

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.record import digest
from sumgate.harness.datasets.cells import CellError, as_facts
from sumgate.harness.datasets.columns import with_fields
from sumgate.harness.datasets.fields import text_of
from sumgate.harness.datasets.formats import read_rows
from sumgate.harness.datasets.formulas import unguarded
from sumgate.harness.datasets.names import DOCUMENT_NAMES, SUMMARIZED_NAMES
from sumgate.harness.datasets.rows import Row
from sumgate.harness.records.documents import Document, Fact

_NAMES = {
    "doc_id": ("document_id", "article_id"),
    "id": (),
    "summary": SUMMARIZED_NAMES["summary"],
    "text": DOCUMENT_NAMES["text"],
    "facts": DOCUMENT_NAMES["facts"],
    "present": (),
    "faithful": (),
}
_YES = {"1", "1.0", "true", "yes", "y", "wahr", "vrai"}
_NO = {"0", "0.0", "false", "no", "n", "falsch", "faux"}


class Labelled(NamedTuple):
    """A summary with a label for each of its document's facts, or one for its faithfulness."""

    where: str
    document: Document
    summary: str
    present: tuple[bool, ...] = ()
    faithful: bool | None = None


def _labels(row: Row, field: str) -> tuple[bool, ...]:
    value = row.values.get(field)
    words = re.findall(r"[^\s,;|\[\]'\"]+", "" if value is None else str(value).lower())
    if not set(words) <= _YES | _NO:
        raise row.error(f"`{field}` must be 1 or 0, or yes or no.")
    return tuple(word in _YES for word in words)


def _facts(row: Row, count: int) -> tuple[Fact, ...]:
    cells = cast(list[object], row.values.get("facts", []))
    first = cells[0].strip() if cells and isinstance(cells[0], str) else ""
    if count == 1 and first and not first.startswith(('["', "['")):
        return (Fact(text=unguarded(first)),)  # with one label, a semicolon separates nothing
    try:
        facts = tuple(fact for cell in cells for fact in as_facts(cell))
    except CellError as error:
        raise row.error(f"`facts` {error}") from None
    if len(facts) != count:
        raise row.error(
            f"it has {len(facts)} `facts` and {count} labels in `present`. Give one each."
        )
    return facts


def _labelled(row: Row, field: str) -> Labelled | None:
    if not (labels := _labels(row, field)):
        return None
    summary, source = unguarded(text_of(row, "summary")), text_of(row, "text")
    if field == "present":
        facts = _facts(row, len(labels))
        name = text_of(row, "doc_id") or text_of(row, "id") or digest([f.text for f in facts])
        return Labelled(row.location, Document(id=name, text="", facts=facts), summary, labels)
    if not source or len(labels) > 1:
        raise row.error("a row needs its `source` and one label in `faithful`.")
    document = Document(id=text_of(row, "doc_id") or digest(source), text=source)
    return Labelled(row.location, document, summary, faithful=labels[0])


def read_sheet(path: Path) -> list[Labelled]:
    """Rows that have no label yet are passed over."""
    rows = list(with_fields(read_rows(path, ("present", "faithful")), _NAMES, {}, "summary"))
    fields = [f for f in ("present", "faithful") if any(_labels(row, f) for row in rows)]
    if len(fields) != 1:
        raise InputError(
            f"{path} needs labels of one kind: `facts` with `present` (1 or 0 for each fact), "
            "or `source` with `faithful` (1 or 0)."
        )
    return [found for row in rows if (found := _labelled(row, fields[0]))]


def read_labelled(path: Path) -> list[Labelled]:
    labelled = read_sheet(path)
    if len({label for row in labelled for label in row.present or [row.faithful]}) < 2:
        raise InputError(f"All labels in {path} are the same. A judge needs both yes and no rows.")
    return labelled
