"""The run record: all that a verdict or a report needs, with no model to call."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from sumgate.harness.records.base import Record, digest
from sumgate.harness.records.documents import Document, Fact
from sumgate.harness.records.rules import Check, Outcome, Rule
from sumgate.harness.records.scores import Result, ScoreInfo
from sumgate.harness.text.words import count_words

RUN_FORMAT = 1


class DocumentHashes(Record):
    content: str
    """Of what summarizers read. When it changes, the document is a different one."""
    ruler: str
    """Of the facts and references. When it changes, stored summaries are scored again."""


class DocumentInfo(Record):
    """A document without its text."""

    hashes: DocumentHashes
    title: str | None = None
    tags: tuple[str, ...] = ()
    family: str | None = None
    words: int
    characters: int
    facts: tuple[Fact, ...] = ()
    derived_from: str | None = None
    """For derived facts, a hash of the text and references that they came from."""

    @classmethod
    def of(cls, document: Document, derived_from: str | None = None) -> Self:
        facts = [(fact.text, fact.position) for fact in document.facts]
        return cls(
            hashes=DocumentHashes(
                content=document.content_hash, ruler=digest(facts, document.reference)
            ),
            title=document.title,
            tags=document.tags,
            family=document.family,
            words=count_words(document.text),
            characters=len(document.text),
            facts=document.facts,
            derived_from=derived_from,
        )


class Snapshot(Record):
    """One summarizer's scored output at one time."""

    settings: dict[str, Any]
    signatures: dict[str, str]
    documents: dict[str, DocumentHashes]
    results: tuple[Result, ...]


class Reference(Record):
    """What one summarizer is compared with: paired documents only, on this run's ruler."""

    baseline: Snapshot
    anchor: Snapshot | None = None
    """None when the baseline is itself the anchor."""
    new: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()


class Run(Record):
    format: int = RUN_FORMAT
    verdict: Outcome = "error"
    reason: str = ""
    """The verdict's cause in one sentence. It quotes no text."""
    notices: tuple[str, ...] = ()
    """What a reviewer should know beside the verdict, the most important first."""
    suite: str
    suite_path: str | None = None
    created: datetime
    version: str
    strict: bool = False
    redacted: bool = False
    stopped: str | None = None
    """Why the run ended early, if it did."""
    baseline_checksum: str | None = None
    baseline_ref: str | None = None
    checks: tuple[Check, ...] = ()
    gate: dict[str, tuple[Rule, ...]] = {}
    scores: dict[str, ScoreInfo]
    summarizers: dict[str, dict[str, Any]]
    """Each summarizer's settings, prompts included."""
    documents: dict[str, DocumentInfo]
    results: tuple[Result, ...]
    references: dict[str, Reference] = {}
    folder: Path | None = Field(default=None, exclude=True)
    """Where its reports were written. It is not stored."""

    @property
    def exit_code(self) -> int:
        return {"fail": 1, "error": 3}.get(self.verdict, 0)

    def results_of(self, summarizer: str) -> list[Result]:
        return [result for result in self.results if result.summarizer == summarizer]

    def snapshot(self, summarizer: str) -> Snapshot:
        return Snapshot(
            settings=self.summarizers[summarizer],
            signatures={name: info.signature for name, info in self.scores.items()},
            documents={name: info.hashes for name, info in self.documents.items()},
            results=tuple(self.results_of(summarizer)),
        )

    def compared_with(self, check: Check) -> list[Result]:
        """The other side of a check: the summarizer that it names, or the baseline."""
        if check.rule and check.rule.against:
            return self.results_of(check.rule.against)
        reference = self.references.get(check.summarizer)
        return list(reference.baseline.results) if reference else []


def by_document(results: Iterable[Result]) -> dict[str, list[Result]]:
    grouped: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        grouped[result.document].append(result)
    return dict(grouped)
