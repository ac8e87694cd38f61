"""`map_reduce`: overlapping chunks in parallel, reduced in as many levels as the context needs."""

from pydantic import Field, NonNegativeInt, PositiveInt

from sumgate.harness.records.documents import Document
from sumgate.harness.records.summaries import Summary
from sumgate.harness.summarizing.base import Job
from sumgate.summarizers.drafting import Drafting, numbered
from sumgate.summarizers.strategy import Strategy


class MapReduce(Strategy):
    chunk_tokens: PositiveInt = Field(default=2000, description="Less if the context needs it.")
    overlap_tokens: NonNegativeInt = Field(default=100, description="At most a quarter chunk.")

    async def draft(self, document: Document, drafting: Drafting, job: Job) -> Summary:
        chunks = drafting.chunks(self.chunk_tokens, self.overlap_tokens)
        return await drafting.map_then_combine(numbered("chunk", chunks))
