"""`stuff`: the whole text in one call. A text that does not fit is `overflow`, never cut."""

from typing import ClassVar

from sumgate.harness.records.documents import Document
from sumgate.harness.records.summaries import Summary
from sumgate.harness.summarizing.base import Job
from sumgate.harness.text.sentences import Span
from sumgate.summarizers.drafting import Drafting
from sumgate.summarizers.strategy import Strategy
from sumgate.summarizers.writers.base import Instruction


class Stuff(Strategy):
    instructions: ClassVar[tuple[Instruction, ...]] = ("whole",)

    async def draft(self, document: Document, drafting: Drafting, job: Job) -> Summary:
        return await drafting.whole([Span(0, len(document.text))])
