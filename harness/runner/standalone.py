"""Scoring and summarizing outside a suite."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sumgate.harness.analysis.slicing import column_tags
from sumgate.harness.basics.concurrency import map_concurrently
from sumgate.harness.basics.errors import InputError
from sumgate.harness.execution.pool import Models
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.gate.evaluate import evaluate
from sumgate.harness.metrics.base import Sample, Scorer, infos_of
from sumgate.harness.records.documents import Document
from sumgate.harness.records.runs import ROWS, DocumentInfo, Run
from sumgate.harness.records.scores import Result
from sumgate.harness.records.summaries import Summary
from sumgate.harness.runner.preparing import scorer_of_facts, with_facts
from sumgate.harness.runner.scoring import measure
from sumgate.harness.runner.summarizing import make_summary
from sumgate.harness.storage.cache import Cache
from sumgate.harness.summarizing.base import Job, Summarizer
from sumgate.harness.text.words import is_blank


async def score_rows(
    rows: Sequence[tuple[Document, str]],
    scorers: Sequence[Scorer],
    models: Models | None = None,
    cache: Cache | None = None,
) -> list[Result]:
    for scorer in scorers:
        if scorer.is_paired:
            raise InputError(
                f"`{scorer.names[0]}` compares two summaries, and a row has one. Use it in a suite."
            )
        scorer.metric.require()
    documents = [document for document, _ in rows]
    async with Runtime(models=models, cache=cache) as runtime:
        if found := scorer_of_facts(scorers):
            summaries = defaultdict(list)
            for document, summary in rows:
                summaries[document.id].append(summary)
            prepared = await with_facts(documents, found[1], runtime, summaries=summaries)
            documents = [each.document for each in prepared]
        samples = [Sample(d, summary) for d, (_, summary) in zip(documents, rows, strict=True)]
        parts = [await measure(scorer, samples, runtime) for scorer in scorers]
    return [
        Result(
            summarizer="",
            document=sample.document.id,
            sample=0,
            status="empty" if is_blank(sample.summary) else "ok",
            summary=sample.summary,
            measurements={name: each for found in parts for name, each in found[at].items()},
        )
        for at, sample in enumerate(samples)
    ]


def run_of_rows(
    name: str, documents: Sequence[Document], results: Sequence[Result], scorers: Sequence[Scorer]
) -> Run:
    """Scored rows as a run without a gate, in which their columns are tags."""
    times, infos, rows = Counter(each.id for each in documents), {}, []
    scores = infos_of(scorers)
    judged, tags = (
        any(i.is_judged for i in scores.values()),
        column_tags([d.variables for d in documents]),
    )
    for at, (document, result) in enumerate(zip(documents, results, strict=True)):
        key = document.id if times[document.id] == 1 else f"{document.id} (row {at + 1})"
        tagged = document.model_copy(update={"tags": (*document.tags, *tags[at])})
        infos[key] = DocumentInfo.of(tagged, judged=judged)
        rows.append(result.model_copy(update={"document": key, "summarizer": ROWS}))
    run = Run(
        suite=name,
        scores=scores,
        summarizers={ROWS: {}},
        documents=infos,
        results=tuple(rows),
    )
    return evaluate(run)


async def summarize_documents(
    summarizer: Summarizer, documents: Sequence[Document]
) -> list[Summary]:
    summarizer.require(documents, 1)
    async with Runtime() as runtime:

        async def summarize(document: Document) -> Summary:
            job = Job(runtime.context, document=document.id)
            return (await make_summary(summarizer, document, job)).summary

        return await map_concurrently(summarize, documents, summarizer.at_once)
