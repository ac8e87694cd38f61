"""Scores, with the reasons and the verdicts behind them."""

from collections.abc import Collection, Iterable
from typing import Any, Literal

from sumgate.harness.records.base import Record
from sumgate.harness.records.documents import THIRDS
from sumgate.harness.records.summaries import Status, Step, Usage

FACT_SCORES = ("fact_recall", "fact_support", *(f"fact_recall_{third}" for third in THIRDS))
ENGLISH_ONLY = "reads only English"
_BY_NAME = ("scores", "reasons", "errors", "findings")


class Verdict(Record):
    """Whether a text supports a statement."""

    statement: str
    supported: bool
    confidence: float
    """From 0 to 1: how sure the judge is that the statement is supported."""
    contradicted: bool = False
    """Whether the text says otherwise. Neither this nor `supported` means "not stated"."""
    span: tuple[int, int] | None = None
    """Where the summary makes the statement, if it is one of its claims."""
    evidence: str = ""
    evidence_span: tuple[int, int] | None = None
    """Where the text that was checked has the heart of the evidence."""
    lost_at: str | None = None
    """For a missing fact, the summarizer's stage that lost it, if that was worked out."""


class ScoreInfo(Record):
    """How to read a score."""

    higher_is_better: bool = True
    lowest: float | None = 0
    highest: float | None = 1
    signature: str = ""
    """The settings and model versions that made it. Equal signatures mean the same ruler."""


class Scored(Record):
    """What metrics found about one summary."""

    scores: dict[str, float | None] = {}
    reasons: dict[str, str] = {}
    """Why a score does not apply."""
    errors: dict[str, str] = {}
    """Why a score that applies could not be obtained."""
    facts: tuple[Verdict, ...] = ()
    """In the order of the document's facts."""
    statements: tuple[Verdict, ...] = ()
    """The summary's statements, checked against the source."""
    findings: dict[str, tuple[str, ...]] = {}
    """By score, what lowered it: missing entities, unsupported numbers, broken patterns."""

    @classmethod
    def without(
        cls, names: Iterable[str], why: str, kind: Literal["reasons", "errors"]
    ) -> "Scored":
        explained = dict.fromkeys(names, why)
        return Scored.model_validate({"scores": dict.fromkeys(explained), kind: explained})

    def part(self, names: Collection[str]) -> "Scored":
        """What concerns these scores alone."""
        by_name: dict[str, Any] = {
            field: {name: value for name, value in getattr(self, field).items() if name in names}
            for field in _BY_NAME
        }
        return Scored.model_construct(
            facts=self.facts if any(name in FACT_SCORES for name in names) else (),
            statements=self.statements if "faithfulness" in names else (),
            **by_name,
        )


class Result(Scored):
    """One summary of one document, scored."""

    summarizer: str
    document: str
    sample: int
    status: Status
    summary: str
    trimmed: bool = False
    note: str | None = None
    steps: tuple[Step, ...] = ()
    usage: Usage = Usage()

    def with_scores(self, parts: Iterable[Scored]) -> "Result":
        """A copy that holds what the parts found, and no earlier scores."""
        merged: dict[str, Any] = {"facts": (), "statements": ()} | {n: {} for n in _BY_NAME}
        for part in parts:
            for name in _BY_NAME:
                merged[name] |= getattr(part, name)
            merged["facts"] = part.facts or merged["facts"]
            merged["statements"] = part.statements or merged["statements"]
        return self.model_copy(update=merged)
