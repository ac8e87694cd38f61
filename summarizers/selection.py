"""What the kinds that only copy sentences share."""

from abc import abstractmethod
from typing import ClassVar

from sumgate.harness.records.documents import Document
from sumgate.harness.records.summaries import Step, Summary
from sumgate.harness.summarizing.base import Job, Summarizer
from sumgate.harness.text.sentences import Span


class Selection(Summarizer):
    reports_calls: ClassVar[bool] = True

    @property
    def fixed(self) -> bool:
        return True

    @abstractmethod
    def select(self, text: str) -> tuple[str, list[Span]]:
        """The summary, and where its parts lie in the text."""

    async def summarize(self, document: Document, job: Job) -> Summary:
        summary, spans = await job.compute(lambda: self.select(document.text))
        return Summary(text=summary, steps=(Step(stage="select", spans=tuple(spans)),))
