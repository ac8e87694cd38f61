"""Scoring and summarizing outside a suite."""

from collections.abc import Sequence

from sumgate.harness.concurrency import map_concurrently
from sumgate.harness.metrics.base import Ruler, Sample
from sumgate.harness.metrics.judged import FactRecall
from sumgate.harness.records.documents import Document
from sumgate.harness.records.scores import Result
from sumgate.harness.records.summaries import Summary
from sumgate.harness.runner.preparing import with_facts
from sumgate.harness.runner.scoring import measure
from sumgate.harness.runner.summarizing import make_summary
from sumgate.harness.runtime import Models, Runtime
from sumgate.harness.summarizer import Job, Summarizer
from sumgate.harness.text.words import is_blank


async def score_rows(
    rows: Sequence[tuple[Document, str]], rulers: Sequence[Ruler], models: Models | None = None
) -> list[Result]:
    for ruler in rulers:
        ruler.metric.require()
    documents = [document for document, _ in rows]
    async with Runtime(models=models) as runtime:
        for metric in (ruler.metric for ruler in rulers if isinstance(ruler.metric, FactRecall)):
            documents = [p.document for p in await with_facts(documents, metric.judge, {}, runtime)]
        samples = [Sample(d, summary) for d, (_, summary) in zip(documents, rows, strict=True)]
        parts = [await measure(ruler, samples, runtime) for ruler in rulers]
    return [
        Result(
            summarizer="",
            document=sample.document.id,
            sample=0,
            status="empty" if is_blank(sample.summary) else "ok",
            summary=sample.summary,
        ).with_scores(found[at] for found in parts)
        for at, sample in enumerate(samples)
    ]


async def summarize_documents(
    summarizer: Summarizer, documents: Sequence[Document]
) -> list[Summary]:
    summarizer.require(documents, 1)
    async with Runtime() as runtime:

        async def summarize(document: Document) -> Summary:
            job = Job(runtime, document=document.id)
            return (await make_summary(summarizer, document, job)).summary

        return await map_concurrently(summarize, documents, summarizer.at_once)
