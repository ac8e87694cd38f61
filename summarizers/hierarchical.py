"""`hierarchical`: sections, then groups of sections, then the whole."""

from pydantic import Field, PositiveInt

from sumgate.harness.records.documents import Document
from sumgate.harness.records.summaries import Summary
from sumgate.harness.summarizing.base import Job
from sumgate.summarizers.drafting import Drafting, numbered, sections
from sumgate.summarizers.strategy import Strategy


class Hierarchical(Strategy):
    group_size: int = Field(default=5, ge=2, description="Sections, or groups, in a group.")
    chunk_tokens: PositiveInt = Field(default=2000, description="For a text without headings.")

    async def draft(self, document: Document, drafting: Drafting, job: Job) -> Summary:
        passages = sections(document)
        if len(passages) == 1:
            passages = numbered("chunk", drafting.chunks(self.chunk_tokens))
        if len(passages) <= self.group_size:
            return await drafting.map_then_combine(passages)
        partials, level = await drafting.condense(passages), 0
        while (count := len(partials)) > self.group_size:
            level += 1
            partials = await drafting.merge(partials, f"tier {level}", self.group_size)
            if len(partials) >= count:  # too long to be grouped: `combine` shortens them, or stops
                break
        return await drafting.combine(partials)
