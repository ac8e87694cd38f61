"""Which of a file's columns holds which of our fields."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.progress import say
from sumgate.harness.datasets.rows import Row

UsualNames = Mapping[str, Sequence[str]]
"""For each field, the other names that people give its column."""
Columns = Mapping[str, str | None]
"""The user's own choice of a column for a field. None leaves the field unread."""

_REFERENCE = (
    *("references", "reference_summary", "reference_summaries", "highlights", "abstract"),
    *("target", "gold", "gold_summary", "human_summary", "ground_truth", "expected_output"),
)
DOCUMENT_NAMES: UsualNames = {
    "id": ("doc_id", "document_id", "article_id", "text_id", "identifier", "uid", "uuid"),
    "text": (
        *("article", "document", "source", "content", "body", "input", "passage", "dialogue"),
        *("transcript", "report", "story", "source_text", "full_text", "article_text"),
        *("document_text", "input_text"),
    ),
    "title": ("headline",),
    "reference": (*_REFERENCE, "summary", "summaries"),
    "facts": ("fact", "key_facts", "key_points"),
    "sections": (),
    "tags": ("tag",),
    "family": (),
}
_SUMMARY = (
    *("prediction", "candidate", "hypothesis", "output", "response", "generated_summary"),
    *("model_summary", "predicted_summary", "system_summary", "actual_output"),
)
SUMMARIZED_NAMES: UsualNames = {
    **DOCUMENT_NAMES,
    "reference": _REFERENCE,
    "summary": _SUMMARY,
    "sample": (),
    "system": (),
}
RECORDED_NAMES: UsualNames = {
    "id": DOCUMENT_NAMES["id"],
    "text": DOCUMENT_NAMES["text"],
    "summary": _SUMMARY,
    "sample": (),
}

LIST_FIELDS = ("reference", "facts", "tags")
_YARDSTICKS = {"facts", "reference"}
_NAMES_SHOWN = 12
_REPEAT_OR_PUNCTUATION = re.compile(r" \(\d+\)$|[\W_]")


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """The same for `doc_id`, `Doc ID` and `docId`."""
    return _REPEAT_OR_PUNCTUATION.sub("", name.casefold()) or name.strip()


KNOWN_KEYS = frozenset(
    name_key(name)
    for usual in (DOCUMENT_NAMES, SUMMARIZED_NAMES)
    for field, others in usual.items()
    for name in (field, *others)
)


def check_fields(columns: Columns, usual: UsualNames) -> None:
    for field in columns:
        if field not in usual:
            raise InputError(
                f"`columns` has the unknown field `{field}`. Write it as {{FIELD: YOUR_COLUMN}}, "
                f"where FIELD is one of {', '.join(usual)}."
            )


def with_fields(
    rows: Sequence[Row], usual: UsualNames, columns: Columns, required: str
) -> Iterator[Row]:
    """The rows with their values under our field names. A list field has a value per column."""
    for path, group in groupby(rows, key=lambda row: row.path):
        in_file = list(group)
        if in_file[0].line is None:
            yield _whole_file(in_file[0], required)
            continue
        names = list(dict.fromkeys(name for row in in_file for name in row.values))
        file = Row({}, path, None) if path else in_file[0]
        fields = _choose(names, usual, columns, file)
        if required not in fields.values():
            raise file.error(
                f"there is no `{required}` column among {_listed(names)}. {_fix(required)}"
            )
        unread = [name for name in names if name not in fields]
        if (
            path
            and usual is DOCUMENT_NAMES
            and unread
            and not _YARDSTICKS & {*columns, *fields.values()}
        ):
            say(
                f"{path} has no column of facts or references, and {_listed(unread)} went unread. "
                "To read one, or ids, set `columns: {facts: YOUR_COLUMN}`; else `facts: null`."
            )
        for row in in_file:
            yield Row(_picked(row, fields), row.path, row.line, row.unit)


def _whole_file(row: Row, required: str) -> Row:
    if required == "text":
        return row
    return Row({"id": row.values["id"], required: row.values["text"]}, row.path, None)


def _choose(names: list[str], usual: UsualNames, columns: Columns, file: Row) -> dict[str, str]:
    """The field of each column that has one."""
    fields: dict[str, str] = {}
    for field, column in columns.items():
        if column is None:
            continue
        found = [column] if column in names else _matching(names, column, field)
        if not found:
            raise file.error(
                f"`columns` takes `{field}` from `{column}`, which is not among {_listed(names)}."
            )
        if found[0] in fields:
            raise file.error(f"`columns` gives `{column}` to two fields. Give it to one.")
        fields |= dict.fromkeys(found, field)
    free = [name for name in names if name not in fields]
    for field, others in usual.items():
        if field in columns:
            continue
        found = _matching(free, field, field)
        if not found:
            candidates = [match for other in others if (match := _matching(free, other, field))]
            found = [name for match in candidates for name in match]
            if len(candidates) > 1:
                raise file.error(f"`{field}` could be any of {_listed(found)}. {_fix(field)}")
        fields |= dict.fromkeys(found, field)
    return fields


def _matching(names: list[str], wanted: str, field: str) -> list[str]:
    """A list field also takes numbered columns: `fact 1`, `fact 2`."""
    key, digits = name_key(wanted), "0123456789" if field in LIST_FIELDS else ""
    return [name for name in names if key in (name_key(name), name_key(name).rstrip(digits))]


def _picked(row: Row, fields: Mapping[str, str]) -> dict[str, object]:
    single: dict[str, object] = {"id": None} if "id" in fields.values() else {}
    lists: dict[str, list[object]] = {}
    taken: dict[str, str] = {}
    for name, value in row.values.items():
        field = fields.get(name)
        if field in LIST_FIELDS:
            lists.setdefault(field, []).append(value)
        elif field in taken:
            raise row.error(
                f"`{field}` could be any of {_listed([taken[field], name])}. Rename or remove one."
            )
        elif field:
            single[field], taken[field] = value, name
    return single | lists


def _listed(names: list[str]) -> str:
    # In a file with no header these are someone's text, which messages do not quote.
    shown = [
        f"`{name}`" if len(name) <= 30 and name.isprintable() else "(a long name)"
        for name in names[:_NAMES_SHOWN]
    ]
    return ", ".join(shown + ["..."] * (len(names) > _NAMES_SHOWN)) or "its columns"


def _fix(field: str) -> str:
    return f"Name the right one `{field}`, or in a suite set `columns: {{{field}: YOUR_COLUMN}}`."
