"""A suite as its author writes it, in YAML or in Python."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from sumgate.harness.basics.record import Record, listed
from sumgate.harness.execution.budget import Budget
from sumgate.harness.gate.standard import STANDARD
from sumgate.harness.models.devices import Device
from sumgate.harness.records.rules import Rule

MAX_SAMPLES = 1000


def _standard_apart(gate: Any) -> dict[str, Any]:
    if isinstance(gate, str):
        if gate.strip().lower() != STANDARD:
            raise ValueError(f"`gate: {gate}` is not known. Write `gate: standard`, or list rules")
        gate = {STANDARD: True}
    if not (isinstance(gate, dict) and STANDARD in gate):
        return {}
    return {"gate": {k: v for k, v in gate.items() if k != STANDARD}, STANDARD: gate[STANDARD]}


class SuiteSettings(Record):
    documents: Annotated[list[Any], BeforeValidator(listed), Field(min_length=1)] = Field(
        description="A file, folder or glob; {path, columns, limit}; {generate: ...}; or a list."
    )
    summarizers: dict[str, Any] = Field(min_length=1)
    purpose: str = Field(default="", description="Who reads the summaries, and what they need.")
    judge: Any = Field(
        default=None,
        description="A chat model, nli, or module:Class. Default: the baseline's, else the first "
        "summarizer's model if its provider hosts it, else nli.",
    )
    samples: int = Field(default=1, ge=1, le=MAX_SAMPLES, description="Generations per document.")
    metrics: Annotated[list[Any], BeforeValidator(listed)] = Field(
        default=[], description="Scores to report. An item may be {name: {options}}."
    )
    gate: dict[str, Annotated[tuple[Rule, ...], BeforeValidator(listed), Field(min_length=1)]] = (
        Field(default={}, description="`standard`, or scores, each with a rule or a list of them.")
    )
    standard: SkipJsonSchema[bool] = False
    """Written as `gate: standard`, or as `standard: true` among the gate's rules."""
    baseline: Path | None = Field(default=None, description="Default: NAME.baseline.json.")
    budget: Budget = Budget()
    device: Device | None = Field(default=None, description="For local models. Default: a GPU.")

    @model_validator(mode="before")
    @classmethod
    def _without_bare_keys(cls, given: Any) -> Any:
        """A key whose lines are all commented out means its default."""
        if isinstance(given, dict):
            given = {k: v for k, v in given.items() if v is not None or k not in cls.model_fields}
            return given | _standard_apart(given.get("gate"))
        return given


class Suite(SuiteSettings):
    """A suite in Python. The fields are those of a suite file."""

    file: Path | None = None
    """Pass `__file__`: it names the suite, and paths and the baseline are found beside it."""
