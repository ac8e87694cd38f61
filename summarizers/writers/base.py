"""The writer interface."""

from abc import ABC, abstractmethod
from typing import Literal, NamedTuple

from sumgate.harness.models.chat import Reply

Instruction = Literal["whole", "part", "combine", "refine"]


class Task(NamedTuple):
    instruction: Instruction
    max_words: int
    final: bool = False
    """Whether this step writes the summary that is delivered."""
    summary: str = ""
    """For `refine`, the summary so far."""


class Writer(ABC):
    copies_sentences = False
    """Then it must not be given the end of a sentence, as overlapping chunks begin with."""

    @abstractmethod
    def count(self, text: str) -> int:
        """The text's tokens."""

    @abstractmethod
    def room(self, task: Task) -> int:
        """How many tokens of text fit in one step, beside the instruction and the reply."""

    @abstractmethod
    async def write(self, task: Task, text: str) -> Reply: ...
