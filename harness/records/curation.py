"""What a review changes about a suite's documents, without touching their files."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Self

from pydantic import Field, model_validator

from sumgate.harness.basics.record import Record
from sumgate.harness.records.documents import Document, Fact

FACTS_SUFFIX, DOCUMENTS_SUFFIX = ".curated-facts.jsonl", ".added-documents.jsonl"


class CuratedFact(Record):
    """Adds a fact to a document, or changes or removes its fact of the same text."""

    document: str = Field(min_length=1)
    text: str = Field(min_length=1)
    required: bool = False
    forbidden: bool = False
    removed: bool = False

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.required + self.forbidden + self.removed > 1:
            raise ValueError("a fact is required, forbidden or removed, and not two of them")
        return self

    @property
    def key(self) -> tuple[str, str]:
        return self.document, self.text


class AddedDocument(Record):
    """Its facts are among the curated ones."""

    id: str = Field(min_length=1)
    text: str = Field(min_length=1)
    tags: tuple[str, ...] = ()
    variables: dict[str, str] = {}

    @property
    def key(self) -> tuple[str]:
        return (self.id,)

    def as_document(self) -> Document:
        return Document(**dict(self))


def _curated(document: Document, changes: Sequence[CuratedFact]) -> Document:
    facts, forbidden = (
        {fact.text: fact for fact in document.facts},
        dict.fromkeys(document.forbidden),
    )
    for change in changes:
        forbidden.pop(change.text, None)
        if change.removed or change.forbidden:
            facts.pop(change.text, None)
            forbidden |= {change.text: None} if change.forbidden else {}
        else:
            fact = facts.get(change.text) or Fact(text=change.text)
            facts[change.text] = fact.model_copy(update={"required": change.required})
    return document.model_copy(update={"facts": tuple(facts.values()), "forbidden": (*forbidden,)})


def curated(documents: Iterable[Document], changes: Iterable[CuratedFact]) -> list[Document]:
    """Doing it twice is the same as once."""
    own: dict[str, list[CuratedFact]] = defaultdict(list)
    for change in changes:
        own[change.document].append(change)
    return [_curated(each, own[each.id]) if each.id in own else each for each in documents]
