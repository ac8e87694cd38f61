"""The gate's rules, and what came of each."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeFloat, model_validator
from pydantic.json_schema import SkipJsonSchema

from sumgate.harness.basics.record import Record
from sumgate.harness.records.documents import as_list

Outcome = Literal["pass", "inconclusive", "error", "fail"]
BY_SEVERITY: tuple[Outcome, ...] = ("pass", "inconclusive", "error", "fail")
BAD_OUTPUT_RULE = "bad_outputs"
LIMITS = ("min", "max", "each_min", "each_max", "max_drop")


class Rule(Record):
    """Bounds a score, or compares it with the baseline or another summarizer."""

    min: float | None = Field(default=None, description="The mean must be at least this.")
    max: float | None = Field(default=None, description="The mean must be at most this.")
    each_min: float | None = Field(default=None, description="Every summary must reach this.")
    each_max: float | None = Field(default=None, description="No summary may exceed this.")
    max_drop: NonNegativeFloat | None = Field(
        default=None, description="The mean may move at most this far in the bad direction."
    )
    tolerance: NonNegativeFloat | None = Field(
        default=None, description="A smaller drop never fails. Default: a quarter of max_drop."
    )
    against: str | None = Field(
        default=None, description="Compare with this summarizer instead of the baseline."
    )
    tags: Annotated[tuple[str, ...], BeforeValidator(as_list)] = Field(
        default=(), description="Only documents with at least one of these tags."
    )

    standard: SkipJsonSchema[bool] = False
    """Whether `gate: standard` stands for it. Then no drop fails that may well be chance."""

    @model_validator(mode="after")
    def _is_enforceable(self) -> Self:
        if all(getattr(self, limit) is None for limit in LIMITS):
            raise ValueError(f"a rule needs one of {', '.join(LIMITS)}")
        if self.max_drop is None and (self.against or self.tolerance is not None):
            raise ValueError("`against` and `tolerance` need a `max_drop`")
        if self.max_drop is not None and (self.tolerance or 0) > self.max_drop:
            raise ValueError("`tolerance` must not exceed `max_drop`")
        for low, high in ((self.min, self.max), (self.each_min, self.each_max)):
            if low is not None and high is not None and low > high:
                raise ValueError(f"the lower bound {low:g} is above the upper bound {high:g}")
        return self

    @property
    def needs_baseline(self) -> bool:
        return self.max_drop is not None and self.against is None

    @property
    def tolerated_drop(self) -> float:
        return (self.max_drop or 0) / 4 if self.tolerance is None else self.tolerance

    @property
    def is_guard(self) -> bool:
        """A standard rule that fails only beyond its limit, and is never inconclusive within it."""
        return self.standard and self.tolerated_drop == self.max_drop

    def covers(self, tags: tuple[str, ...]) -> bool:
        wanted = {tag.casefold() for tag in self.tags}
        return not wanted or any(tag.casefold() in wanted for tag in tags)

    def __str__(self) -> str:
        shown = LIMITS if self.is_guard else (*LIMITS, "tolerance")
        limits = ((name, getattr(self, name)) for name in shown)
        parts = [f"{name} {value:g}" for name, value in limits if value is not None]
        parts += [f"against {self.against}"] if self.against else []
        parts += [f"tags {' or '.join(self.tags)}"] if self.tags else []
        return "standard: " * self.standard + ", ".join(parts)


class Comparison(Record):
    """A score before and after, over the documents that both sides have."""

    documents: int
    """A family of documents counts as one."""
    before: float
    after: float
    drop: float
    """The mean move in the score's bad direction. Negative is an improvement."""
    drop_low: float | None
    drop_high: float | None
    """One-sided 95% bounds on the drop. None with a single document."""
    p: float | None
    """One-sided sign-flip test, adjusted for all the suite's comparisons. None without max_drop."""
    anchor_drop: float | None = None
    tolerance: float | None = None
    """The one that applied. A standard rule's is lower where the changes are small and alike."""


class Check(Record):
    """One rule applied to one summarizer: one pytest test."""

    summarizer: str
    name: str
    score: str
    rule: Rule | None
    outcome: Outcome = "pass"
    reasons: tuple[str, ...] = ()
    """Sentences that give numbers and ids, and quote no text."""
    mean: float | None = None
    comparison: Comparison | None = None
    worst: tuple[str, ...] = ()
    """Up to three documents that did the most harm."""
    fails_on: tuple[Literal["baseline", "bound", "summarizer"], ...] = ()
    """What it fell short of. Only the first can be settled by accepting the run."""

    @property
    def id(self) -> str:
        return f"{self.summarizer}::{self.name}"
