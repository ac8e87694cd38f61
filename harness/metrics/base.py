"""The metric interface."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple

from sumgate.harness.extras import require_extra
from sumgate.harness.records.base import Record
from sumgate.harness.records.documents import Document
from sumgate.harness.records.scores import Scored, ScoreInfo
from sumgate.harness.records.summaries import Usage
from sumgate.harness.runtime import Runtime
from sumgate.harness.text.words import is_blank

SHARE = ScoreInfo()
COUNT = ScoreInfo(higher_is_better=False, highest=None)
SIMILARITY = ScoreInfo(lowest=-1)
NO_REFERENCE = "the document has no reference"
NO_SOURCE = "the row has no source text"


class Sample(NamedTuple):
    document: Document
    summary: str
    usage: Usage = Usage()

    @property
    def references(self) -> list[str]:
        return [text for text in self.document.reference if not is_blank(text)]


class Metric(Record):
    """Its fields are its options in a suite file. It keeps no results."""

    gives: ClassVar[dict[str, ScoreInfo]]
    zero_when_empty: ClassVar[bool] = True
    """An empty summary gets 0 without being scored."""
    extra: ClassVar[str | None] = None
    trivial: ClassVar[bool] = False
    """Whether it takes less to do than to send to a cluster's worker."""

    @property
    def scores(self) -> dict[str, ScoreInfo]:
        return self.gives

    @property
    @abstractmethod
    def signature(self) -> str:
        """Changes whenever the same summary could get another score."""

    @property
    def reuse(self) -> Literal["always", "within_run", "never"]:
        """When a stored score may stand in for a new one."""
        return "always"

    @property
    def fixed(self) -> bool:
        """Whether a baseline's score with the same signature can be trusted as it is."""
        return True

    @property
    def batch_size(self) -> int:
        return 16

    def require(self) -> None:
        """Raise now what would otherwise stop the run after the summaries were made."""
        if self.extra:
            require_extra(self.extra, f"The score `{next(iter(self.scores))}`")

    def inapplicable(self, sample: Sample) -> str | None:
        """Why the metric has nothing to say of this sample, if so."""
        return None

    @abstractmethod
    async def score(self, samples: Sequence[Sample], runtime: Runtime) -> list[Scored]: ...


class LocalMetric(Metric):
    """A metric that computes in this process, off the event loop."""

    async def score(self, samples: Sequence[Sample], runtime: Runtime) -> list[Scored]:
        return await runtime.compute(lambda: self.compute(samples, runtime))

    @abstractmethod
    def compute(self, samples: Sequence[Sample], runtime: Runtime) -> list[Scored]: ...


@dataclass
class Ruler:
    """One metric, with the names of the scores that are wanted from it."""

    metric: Metric
    names: tuple[str, ...]

    @cached_property
    def signature(self) -> str:
        return self.metric.signature

    @property
    def infos(self) -> dict[str, ScoreInfo]:
        signed = {"signature": self.signature}
        return {name: self.metric.scores[name].model_copy(update=signed) for name in self.names}


def scored(**values: float | str) -> Scored:
    """Scores by name, where a string is the reason that one does not apply."""
    return Scored(
        scores={name: None if isinstance(v, str) else float(v) for name, v in values.items()},
        reasons={name: value for name, value in values.items() if isinstance(value, str)},
    )


def f1_family(name: str) -> dict[str, ScoreInfo]:
    return dict.fromkeys((name, f"{name}_precision", f"{name}_recall"), SHARE)


def f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0
