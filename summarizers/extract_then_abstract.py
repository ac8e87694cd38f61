"""`extract_then_abstract`: the top sentences for a query, in document order, then one call."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveInt

from sumgate.harness.basics.extras import require_extra
from sumgate.harness.models.local.embedder import Embedder
from sumgate.harness.records.documents import Document
from sumgate.harness.records.summaries import Step, Summary
from sumgate.harness.summarizing.base import Job
from sumgate.harness.text.retrieval import SentenceIndex, ranking
from sumgate.harness.text.salience import centrality, term_vectors
from sumgate.harness.text.sentences import Span, piece_spans
from sumgate.summarizers.drafting import BadOutputError, Drafting
from sumgate.summarizers.embedding import embedded
from sumgate.summarizers.strategy import Strategy
from sumgate.summarizers.writers.base import Instruction, Task

_CENTRALITY_BESIDE_QUERY = 0.1


class ExtractThenAbstract(Strategy):
    instructions: ClassVar[tuple[Instruction, ...]] = ("whole",)
    query: str | None = Field(default=None, description="Default: what the text is most about.")
    sentences: PositiveInt = Field(default=50, description="Fewer if the context needs it.")
    embedder: Embedder | None = Field(default=None, description="Match the query by meaning too.")

    def require(self, documents: Sequence[Document], samples: int) -> None:
        super().require(documents, samples)
        if self.embedder:
            require_extra("local", "An `embedder`")

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"embedder": self.embedder and self.embedder.label}

    def _relevance(self, index: SentenceIndex) -> NDArray[np.float64]:
        relevance = centrality(term_vectors(index.sentences))
        if self.query:
            relevance = index.overlap(self.query) + _CENTRALITY_BESIDE_QUERY * relevance
        return relevance

    async def draft(self, document: Document, drafting: Drafting, job: Job) -> Summary:
        pieces = await job.compute(lambda: piece_spans(document.text))
        texts = [" ".join(span.of(document.text).split()) for span in pieces]
        index = await job.compute(lambda: SentenceIndex(texts))
        relevance = await job.compute(lambda: self._relevance(index))
        if self.query and self.embedder:
            vectors = await embedded([self.query, *index.sentences], self.embedder, job)
            relevance += vectors[1:] @ vectors[0]
        ranked = ranking(relevance)
        room = drafting.room(Task("whole", self.max_words, final=True))
        chosen: dict[str, Span] = {}
        for number in ranked:
            span = pieces[number]
            size = drafting.writer.count(span.of(document.text)) + 2
            if size <= room and index.sentences[number] not in chosen:
                chosen[index.sentences[number]] = span
                room -= size
            if len(chosen) == self.sentences:
                break
        if ranked and not chosen:
            raise BadOutputError("overflow", "not one sentence fits the model's context")
        spans = sorted(chosen.values())
        drafting.steps.append(Step(stage="select", spans=tuple(spans)))
        return await drafting.whole(spans)
