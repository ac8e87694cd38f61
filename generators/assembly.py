"""Written paragraphs to documents, whatever wrote them."""

from typing import NamedTuple

from sumgate.generators.design import Plan
from sumgate.harness.records.documents import Document, Fact


class Paragraph(NamedTuple):
    text: str
    fact: str


class Draft(NamedTuple):
    domain: str
    title: str | None
    paragraphs: tuple[Paragraph, ...]


def assemble(plan: Plan, draft: Draft, *, rotate: bool) -> list[Document]:
    """The draft as one document, or as a family of three that start at each of its thirds."""
    name = f"{draft.domain}-{plan.paragraphs}x{plan.sentences}-{plan.number:03}"
    if not rotate:
        return [_document(name, plan, draft, first=0)]
    return [
        _document(f"{name}-r{turn}", plan, draft, first=turn * plan.paragraphs // 3, family=name)
        for turn in range(3)
    ]


def _document(
    name: str, plan: Plan, draft: Draft, *, first: int, family: str | None = None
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
            f"paragraphs:{plan.paragraphs}",
            f"sentences:{plan.sentences}",
        ),
        family=family,
    )
