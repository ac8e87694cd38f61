"""The judge interface."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from sumgate.harness.records.base import Record
from sumgate.harness.records.scores import Verdict
from sumgate.harness.runtime import Runtime
from sumgate.harness.text.passages import Passages, source_passages, summary_passages


class Claims(NamedTuple):
    """Statements to check against one text."""

    text: str
    statements: Sequence[str]
    strict: bool = False
    """Whether every detail must be supported, as for faithfulness, and not only the gist."""

    @property
    def passages(self) -> Passages:
        """Only a source is held to every detail. Any other text is read as a summary is."""
        return (source_passages if self.strict else summary_passages)(self.text)


class Judge(Record):
    batch_size: ClassVar[int] = 1
    """How many texts to hand over at once. One failed call fails them all."""

    @property
    @abstractmethod
    def signature(self) -> str: ...

    @property
    def fixed(self) -> bool:
        """Whether the signature alone decides the verdicts."""
        return True

    @abstractmethod
    def require(self) -> None:
        """Raise now if a missing extra or key would stop the judge later."""

    def cannot_read(self, *texts: str) -> str | None:
        return None

    @abstractmethod
    async def check(self, batch: Sequence[Claims], runtime: Runtime) -> list[list[Verdict]]:
        """A verdict for every statement, in order, or a `CallError`."""


def unsupported(statement: str) -> Verdict:
    return Verdict(statement=statement, supported=False, confidence=0)
