"""A suite as its author writes it, in YAML or in Python."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from sumgate.harness.models.budget import Budget
from sumgate.harness.records.base import Record
from sumgate.harness.records.rules import Rule

MAX_SAMPLES = 1000


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _or_empty(value: Any) -> Any:
    return [] if value is None else _listed(value)


class SuiteSettings(Record):
    documents: Annotated[list[Any], BeforeValidator(_or_empty), Field(min_length=1)] = Field(
        description="A file, folder or glob; {path, columns, limit}; {generate: ...}; or a list."
    )
    summarizers: dict[str, Any] = Field(min_length=1)
    judge: Any = Field(default="nli", description="nli, nli:MODEL, or a chat model.")
    samples: int = Field(default=1, ge=1, le=MAX_SAMPLES, description="Generations per document.")
    metrics: Annotated[list[Any], BeforeValidator(_or_empty)] = Field(
        default=[], description="Scores to report. An item may be {name: {options}}."
    )
    gate: dict[str, Annotated[tuple[Rule, ...], BeforeValidator(_listed), Field(min_length=1)]] = (
        Field(default={}, description="Scores to enforce, each with a rule or a list of rules.")
    )
    baseline: Path | None = Field(default=None, description="Default: NAME.baseline.json.")
    budget: Budget = Budget()


class Suite(SuiteSettings):
    """A suite in Python. The fields are those of a suite file."""

    file: Path | None = None
    """Pass `__file__`: it names the suite, and paths and the baseline are found beside it."""
