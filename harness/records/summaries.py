"""What a summarizer delivers, and what it cost."""

from typing import Any, Literal

from sumgate.harness.basics.record import Record

Status = Literal["ok", "error", "empty", "refused", "truncated", "overflow", "unrelated"]
BAD_OUTPUTS: tuple[Status, ...] = ("empty", "refused", "truncated", "overflow", "unrelated")


class Call(Record):
    """One request to a chat model. It holds no text."""

    model: str
    """The version that the server reported, or a local model's commit."""
    prompt_hash: str
    request_id: str | None = None
    sent: dict[str, Any] = {}
    """The request settings that were really used."""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cost: float | None = None
    seconds: float = 0

    @property
    def tokens(self) -> int | None:
        if self.prompt_tokens is None or self.completion_tokens is None:
            return None
        return self.prompt_tokens + self.completion_tokens


class Step(Record):
    """One thing that a summarizer did.

    `select` and `cluster` choose parts of the source, `partial` condenses source text, `combine`
    condenses partial summaries, `path` orders clusters, and `final` writes the summary.
    """

    stage: Literal["select", "cluster", "partial", "combine", "path", "final"]
    label: str = ""
    spans: tuple[tuple[int, int], ...] = ()
    """The character ranges of the source that the step chose or read."""
    text: str = ""
    status: Status = "ok"
    call: Call | None = None
    details: dict[str, Any] = {}


class Summary(Record):
    text: str
    steps: tuple[Step, ...] = ()
    status: Status = "ok"
    trimmed: bool = False
    note: str | None = None
    """Why the status is not `ok`."""


class Usage(Record):
    """Totals for one summary. What is unknown is None, never 0."""

    calls: int | None = None
    tokens: int | None = None
    cost: float | None = None
    seconds: float | None = None
