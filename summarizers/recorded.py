"""`recorded`: summaries that were made elsewhere."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field

from sumgate.harness.basics.errors import CallError, InputError
from sumgate.harness.basics.files import Encoding
from sumgate.harness.basics.paths import ExistingPath
from sumgate.harness.basics.progress import plural, some_of
from sumgate.harness.datasets import read_recorded
from sumgate.harness.records.documents import Document
from sumgate.harness.records.summaries import Summary
from sumgate.harness.summarizing.base import Job, Summarizer


class Recorded(Summarizer):
    trivial: ClassVar[bool] = True
    path: ExistingPath = Field(description="Rows of id and summary, and optionally sample.")
    columns: dict[str, str | None] = {}
    encoding: Encoding | None = None

    @cached_property
    def _summaries(self) -> dict[str, list[str]]:
        return read_recorded(self.path, self.columns, self.encoding)

    def describe(self) -> dict[str, Any]:
        return {"path": self.path.name}

    @property
    def summary_column(self) -> tuple[Path, str]:
        return self.path, self.columns.get("summary") or "summary"

    def fingerprint(self, document: Document) -> object:
        return self._summaries.get(document.id)

    def require(self, documents: Sequence[Document], samples: int) -> None:
        found = [len(self._summaries[d.id]) for d in documents if d.id in self._summaries]
        if not found:
            raise InputError(
                f"{self.path} has none of the ids. It has {some_of(list(self._summaries), 3)}; "
                f"the documents are {some_of([document.id for document in documents], 3)}."
            )
        if max(found) != samples:
            raise InputError(
                f"{self.path} has {plural(max(found), 'summary', 'summaries')} for a document, "
                f"and the suite has `samples: {samples}`. Make the two agree."
            )

    async def summarize(self, document: Document, job: Job) -> Summary:
        summaries = self._summaries.get(document.id, [])
        if job.sample >= len(summaries):
            raise CallError(f"{self.path} has no summary for it")
        return Summary(text=summaries[job.sample])
