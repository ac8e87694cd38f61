"""A judge answers questions: does this text support these statements, and what are its facts?"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from sumgate.harness.basics.record import Record
from sumgate.harness.execution.context import Context
from sumgate.harness.judges.facts import extracted_facts
from sumgate.harness.models.settings import ModelSettings
from sumgate.harness.records.scores import Item
from sumgate.harness.text.passages import Passages, source_passages, summary_passages


class SupportQuestion(NamedTuple):
    """Which of these statements does the text support?"""

    text: str
    statements: Sequence[str]
    strict: bool = False
    """Whether every detail must be supported, as for faithfulness, and not only the gist."""
    paired: bool = False
    """Whether the statements are another summary's claims, or those that no other one makes.

    A summary must then have every detail, and a source's "no" is confirmed before it is given.
    """
    others: Sequence[str] = ()
    """For each statement of a source's paired question, what the other summaries claim."""
    examples: Sequence[tuple[str, bool]] = ()
    """Statements about the same document, each with whether a reviewer found it supported."""

    @property
    def passages(self) -> Passages:
        """Only a source is held to every detail. Any other text is read as a summary is."""
        return (source_passages if self.strict else summary_passages)(self.text)


class FactsQuestion(NamedTuple):
    """What are the facts of a reference summary, or the most important ones of a source?"""

    text: str
    is_reference: bool


class Judge(Record):
    batch_size: ClassVar[int] = 1
    """How many texts to hand over at once. One failed call fails them all."""

    @property
    @abstractmethod
    def signature(self) -> str: ...

    @property
    def chat(self) -> ModelSettings | None:
        """The chat model that answers, if one does."""
        return None

    @property
    def fixed(self) -> bool:
        """Whether the signature alone decides the answers."""
        return self.chat is None or self.chat.fixed

    @abstractmethod
    def require(self) -> None:
        """Raise now if a missing extra or key would stop the judge later."""

    def cannot_read(self, *texts: str) -> str | None:
        return None

    @abstractmethod
    async def check(self, batch: Sequence[SupportQuestion], context: Context) -> list[list[Item]]:
        """An item for every statement, in order, or a `CallError`."""

    @property
    def facts_signature(self) -> str:
        return "sentences|v:3"

    async def list_facts(self, question: FactsQuestion, context: Context) -> list[str]:
        return extracted_facts(*question)


def not_stated(statement: str) -> Item:
    return Item(text=statement, outcome="not_stated", confidence=0, decided_by="judge")
