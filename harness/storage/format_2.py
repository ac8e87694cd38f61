"""Run records and baselines as they lie on disk. Every field is spelt out.

These types change only with a new format, whatever becomes of the live ones.
"""

from functools import cache
from typing import Any, Literal

from pydantic import ConfigDict, TypeAdapter, with_config
from typing_extensions import TypedDict

FORMAT = 2
Outcome = Literal["pass", "inconclusive", "error", "fail"]
Status = Literal["ok", "error", "empty", "refused", "truncated", "overflow"]
ItemOutcome = Literal["supported", "contradicted", "not_stated", "met", "unmet"]
Span = tuple[int, int]


@with_config(ConfigDict(extra="forbid"))
class _Closed(TypedDict):
    pass


class Item(_Closed):
    id: str
    text: str
    outcome: ItemOutcome
    span: Span | None
    confidence: float | None
    evidence: str
    evidence_span: Span | None
    decided_by: Literal["metric", "judge", "label"]
    judged: ItemOutcome | None
    required: bool
    lost_at: str | None
    weight: float | None
    heading: str
    passage: str
    passage_span: Span | None
    counterpart: str
    reason: str


class Detail(_Closed):
    reason: str | None
    error: str | None
    note: str | None
    items: list[Item]


class Measurements(_Closed):
    """`details` has the scores of which there is more to say than a number."""

    scores: dict[str, float | None]
    details: dict[str, Detail]


class Call(_Closed):
    model: str
    prompt_hash: str
    request_id: str | None
    sent: dict[str, Any]
    prompt_tokens: int | None
    completion_tokens: int | None
    cost: float | None
    seconds: float


class Step(_Closed):
    stage: Literal["select", "cluster", "partial", "combine", "path", "final"]
    label: str
    spans: list[Span]
    text: str
    status: Status
    call: Call | None
    details: dict[str, Any]


class Usage(_Closed):
    calls: int | None
    tokens: int | None
    cost: float | None
    seconds: float | None


class Result(Measurements):
    """One summary of one document."""

    summarizer: str
    document: str
    sample: int
    status: Status
    summary: str
    trimmed: bool
    note: str | None
    steps: list[Step]
    usage: Usage


class Fact(_Closed):
    text: str
    required: bool
    position: float | None


class Hashes(_Closed):
    """Of what a summarizer reads, of the facts and references, and of each variable in use."""

    content: str
    expected: str
    variables: dict[str, str]


class Document(_Closed):
    hashes: Hashes
    title: str | None
    tags: list[str]
    family: str | None
    words: int
    characters: int
    facts: list[Fact]
    derived_from: str | None
    text: str | None


class Snapshot(_Closed):
    """One summarizer's scored summaries at one time."""

    settings: dict[str, Any]
    signatures: dict[str, str]
    documents: dict[str, Hashes]
    results: list[Result]


class Pairing(_Closed):
    """What a summarizer was compared with, and the documents that could not be."""

    baseline: Snapshot
    anchor: Snapshot | None
    new: list[str]
    changed: list[str]
    removed: list[str]


class MeasuredPair(_Closed):
    document: str
    sample: int
    other_sample: int
    own: Measurements
    other: Measurements


class Side(_Closed):
    """The summarizer that `against` names, or else the anchor, or else the baseline."""

    against: str | None
    anchor: bool


class Match(_Closed):
    """A summarizer's paired scores against one other side."""

    summarizer: str
    side: Side
    pairs: list[MeasuredPair]


class Score(_Closed):
    higher_is_better: bool
    lowest: float | None
    highest: float | None
    item: str
    fault: str
    expected: bool
    quotes_summary: bool
    of_facts: bool
    part_of: str | None
    third: Literal["beginning", "middle", "end"] | None
    is_expense: bool
    paired: bool
    pooled: bool
    reasons_may_quote: bool
    is_judged: bool
    prohibits: bool
    unadjusted: str | None
    meaning: str
    signature: str


class Rule(_Closed):
    min: float | None
    max: float | None
    each_min: float | None
    each_max: float | None
    max_drop: float | None
    tolerance: float | None
    against: str | None
    tags: list[str]
    standard: bool


class Comparison(_Closed):
    documents: int
    before: float
    after: float
    drop: float
    drop_low: float | None
    drop_high: float | None
    p: float | None
    anchor_drop: float | None
    tolerance: float | None


class Check(_Closed):
    """One rule, applied to one summarizer."""

    summarizer: str
    name: str
    score: str
    rule: Rule | None
    outcome: Outcome
    reasons: list[str]
    mean: float | None
    comparison: Comparison | None
    worst: list[str]
    fails_on: list[Literal["baseline", "bound", "summarizer"]]


class Run(_Closed):
    """The record of one run of a sumgate suite."""

    format: Literal[2]
    id: str
    verdict: Outcome
    reason: str
    notices: list[str]
    suite: str
    suite_path: str | None
    created: str
    version: str
    strict: bool
    redacted: bool
    stopped: str | None
    baseline_checksum: str | None
    baseline_ref: str | None
    checks: list[Check]
    gate: dict[str, list[Rule]]
    scores: dict[str, Score]
    summarizers: dict[str, dict[str, Any]]
    documents: dict[str, Document]
    results: list[Result]
    pairings: dict[str, Pairing]
    matches: list[Match]


class Acceptance(_Closed):
    reason: str
    at: str


class Owner(_Closed):
    suite: str
    file: str


class Baseline(_Closed):
    format: Literal[2]
    checksum: str
    owner: Owner | None
    reasons: list[Acceptance]
    derived_facts: dict[str, str | list[Fact]]
    summarizers: dict[str, Snapshot]
    anchors: dict[str, Snapshot]


@cache
def adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def run_schema() -> dict[str, Any]:
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return header | adapter(Run).json_schema() | {"title": "sumgate run.json"}
