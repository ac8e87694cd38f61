"""The files beside a suite that a review adds to: labels, curated facts and added documents.

Each has a JSON object a line, in the order of the documents' ids, so that it diffs and merges well.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import ValidationError

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.files import read_text, write_atomically
from sumgate.harness.records.curation import (
    DOCUMENTS_SUFFIX,
    FACTS_SUFFIX,
    AddedDocument,
    CuratedFact,
)
from sumgate.harness.records.labels import LABELS_SUFFIX, Label
from sumgate.harness.storage.cache import lock_on

_SUFFIXES = {Label: LABELS_SUFFIX, CuratedFact: FACTS_SUFFIX, AddedDocument: DOCUMENTS_SUFFIX}
Row = TypeVar("Row", Label, CuratedFact, AddedDocument)


@dataclass(frozen=True)
class Sidecar(Generic[Row]):
    path: Path
    kind: type[Row]

    @classmethod
    def of(cls, kind: type[Row], folder: Path, suite: str) -> "Sidecar[Row]":
        return cls(folder / f"{suite}{_SUFFIXES[kind]}", kind)

    def parse(self, text: str) -> list[Row]:
        rows = []
        for number, line in enumerate(text.split("\n"), 1):
            try:
                rows += [self.kind.model_validate_json(line)] if line.strip() else []
            except ValidationError as error:
                raise InputError(f"{self.path}, line {number}: {_problem(line, error)}") from None
        return rows

    def read(self) -> list[Row]:
        rows = self.parse(read_text(self.path)) if self.path.exists() else []
        _require_agreement(rows, self.path)
        return rows

    def change(self, put: Iterable[Row] = (), drop: Callable[[Row], bool] | None = None) -> None:
        """A row takes the place of one with its key. What others wrote meanwhile stays."""
        with lock_on(self.path):
            kept: list[Row] = [row for row in self.read() if not (drop and drop(row))]
            rows = {row.key: row for row in (*kept, *put)}
            ordered = sorted(rows.values(), key=lambda row: row.key[0])
            dumped = (row.model_dump(mode="json", exclude_defaults=True) for row in ordered)
            lines = (json.dumps(each, ensure_ascii=False) + "\n" for each in dumped)
            write_atomically(self.path, "".join(lines))


def _require_agreement(rows: Iterable[object], path: Path) -> None:
    answers: dict[object, tuple[bool, bool]] = {}
    for label in (row for row in rows if isinstance(row, Label)):
        answer = label.supported, label.in_part
        if answers.setdefault(label.key, answer) != answer:
            raise InputError(
                f"{path} has two labels that disagree on one statement, for {label.score} of "
                f"{label.document}, as after a merge. Remove the wrong one."
            )


def _problem(line: str, error: ValidationError) -> str:
    first = error.errors()[0]
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return "it has a merge conflict. Keep the rows of both sides, and remove git's marks."
    if not first["loc"]:
        return f"{first['msg'].removeprefix('Value error, ')}. Write one JSON object a line."
    return f"`{first['loc'][0]}`: {first['msg'].lower()}. Correct the row, or remove it."
