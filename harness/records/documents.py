"""A source text and what is known about it."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from sumgate.harness.basics.record import Record, digest

Third = Literal["beginning", "middle", "end"]
THIRDS: tuple[Third, ...] = get_args(Third)


def third_at(position: float) -> Third:
    return THIRDS[min(int(position * 3), 2)]


def as_list(value: object) -> object:
    return [value] if isinstance(value, str | int | float) else value


class Fact(Record):
    """A statement that a good summary keeps."""

    text: str = Field(min_length=1)
    required: bool = False
    position: float | None = Field(default=None, ge=0, le=1)
    """Where the source states it, from 0 (the start) to 1 (the end)."""


def _as_fact(value: object) -> object:
    return {"text": value} if isinstance(value, str) else value


class Section(Record):
    title: str = ""
    text: str


class Document(Record):
    id: str
    text: str
    title: str | None = None
    reference: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()
    facts: tuple[Annotated[Fact, BeforeValidator(_as_fact)], ...] = ()
    sections: tuple[Section, ...] = ()
    tags: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()
    family: str | None = None
    """Shared by documents that are rearrangements of one text. They count as one."""

    def __str__(self) -> str:
        """The text alone, so that putting a document in a prompt cannot give its facts away."""
        return self.text

    @property
    def content_hash(self) -> str:
        """Covers what a summarizer reads. Facts, references and tags only bear on its scores."""
        return digest(self.text, self.title, [(s.title, s.text) for s in self.sections])

    @property
    def facts_origin(self) -> str:
        """Covers what its facts are derived from, if it has none."""
        return digest(self.text, self.reference)

    @property
    def secret(self) -> str:
        """Known only to those who have the text. It is never stored."""
        return digest("secret", self.text)
