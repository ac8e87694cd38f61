"""`map`: each paragraph or section, then one combining call."""

from typing import Literal

from pydantic import Field

from sumgate.harness.records.documents import Document
from sumgate.harness.records.summaries import Summary
from sumgate.harness.summarizing.base import Job
from sumgate.harness.text.sentences import Span, ends_sentence, paragraph_spans
from sumgate.harness.text.words import count_words, is_blank
from sumgate.summarizers.drafting import Drafting, numbered, sections
from sumgate.summarizers.strategy import Strategy

_LONGEST_HEADING_WORDS = 12


def _paragraphs(text: str) -> list[Span]:
    """A heading goes with the paragraph under it."""
    spans: list[Span] = []
    joins = False
    for span in paragraph_spans(text):
        spans.append(Span(spans.pop().start, span.end) if joins else span)
        piece = span.of(text)
        is_short = count_words(piece) <= _LONGEST_HEADING_WORDS
        joins = is_blank(piece) or (is_short and not ends_sentence(piece))
    return spans


class Map(Strategy):
    by: Literal["paragraph", "section"] | None = Field(
        default=None, description="Default: section if the document has `sections`."
    )

    async def draft(self, document: Document, drafting: Drafting, job: Job) -> Summary:
        if self.by == "section" or (self.by is None and document.sections):
            return await drafting.map_then_combine(sections(document))
        return await drafting.map_then_combine(numbered("paragraph", _paragraphs(document.text)))
