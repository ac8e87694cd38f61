"""Written paragraphs to documents, whatever wrote them."""

from typing import NamedTuple

from sumgate.generators.design import Blueprint
from sumgate.harness.records.documents import Document, Fact


class Paragraph(NamedTuple):
    text: str
    fact: str


class Draft(NamedTuple):
    domain: str
    title: str | None
    paragraphs: tuple[Paragraph, ...]


def assemble(blueprint: Blueprint, draft: Draft, *, rotate: bool) -> list[Document]:
    """The draft as one document, or as a family of three that start at each of its thirds."""
    name = f"{draft.domain}-{blueprint.paragraphs}x{blueprint.sentences}-{blueprint.number:03}"
    if not rotate:
        return [_document(name, blueprint, draft, first=0)]
    return [
        _document(
            f"{name}-r{turn}", blueprint, draft, first=turn * blueprint.paragraphs // 3, family=name
        )
        for turn in range(3)
    ]


def _document(
    name: str, blueprint: Blueprint, draft: Draft, *, first: int, family: str | None = None
) -> Document:
    paragraphs = draft.paragraphs[first:] + draft.paragraphs[:first]
    return Document(
        id=name,
        title=draft.title,
        text="\n\n".join(paragraph.text for paragraph in paragraphs),
        facts=tuple(
            Fact(text=paragraph.fact, position=(index + 0.5) / len(paragraphs))
            for index, paragraph in enumerate(paragraphs)
        ),
        tags=(
            "generated",
            draft.domain,
            f"paragraphs:{blueprint.paragraphs}",
            f"sentences:{blueprint.sentences}",
        ),
        family=family,
    )
