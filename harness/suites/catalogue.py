"""What a suite can name: summarizer kinds, metrics and the generator."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, ClassVar, TypeVar, cast

from sumgate.harness.importing import import_object
from sumgate.harness.judges.base import Judge
from sumgate.harness.metrics.base import Metric
from sumgate.harness.records.base import Record
from sumgate.harness.records.documents import Document
from sumgate.harness.runtime import Runtime
from sumgate.harness.suites.validation import Checker, Place
from sumgate.harness.summarizer import Summarizer

_Class = TypeVar("_Class")


class Generator(Record):
    """The settings under `generate:`."""

    @abstractmethod
    async def generate(self, base: Path, judge: Judge, runtime: Runtime) -> list[Document]: ...


class Adapter(ABC):
    """Makes a score of another library's metric, written {NAME: {KEY: the metric, ...options}}."""

    key: ClassVar[str]
    description: ClassVar[str]

    @abstractmethod
    def name_of(self, item: object) -> str | None:
        """The score's name, if this is a metric of that library."""

    @abstractmethod
    def adapt(
        self, name: str, options: dict[str, Any], judge: Judge, checker: Checker, place: Place
    ) -> Metric: ...


@dataclass(frozen=True)
class Catalogue:
    summarizers: Mapping[str, type[Summarizer]]
    metrics: Sequence[type[Metric]]
    generator: type[Generator]
    adapters: Sequence[Adapter] = ()

    @property
    def scores(self) -> dict[str, type[Metric]]:
        return {name: metric for metric in self.metrics for name in metric.gives}


def third_party(
    name: str, group: str, parent: Callable[..., _Class], base: Path
) -> type[_Class] | None:
    """The class that an import path or an entry point names. `ValueError` if it will not load."""
    paths = (
        [name] if ":" in name else [point.value for point in entry_points(group=group, name=name)]
    )
    if not paths:
        return None
    found = import_object(paths[0], base)
    if parent not in getattr(found, "__mro__", ()):
        raise ValueError(f"`{paths[0]}` is not a subclass of sumgate.{parent.__name__}")
    return cast(type[_Class], found)
