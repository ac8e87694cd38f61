"""One run of a suite: documents, summaries, scores, and the record with its verdict."""

from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import metadata
from typing import Any

from sumgate.harness.cluster.versions import require_same_versions
from sumgate.harness.concurrency import map_concurrently
from sumgate.harness.errors import MeasurementError
from sumgate.harness.extras import require_extra
from sumgate.harness.gate.baselines import Chosen
from sumgate.harness.gate.evaluate import evaluate
from sumgate.harness.gate.pairing import pairing_notices
from sumgate.harness.importing import import_from
from sumgate.harness.models.local_chat import WEIGHTS
from sumgate.harness.progress import plural, say
from sumgate.harness.records.documents import Document
from sumgate.harness.records.runs import DocumentInfo, Reference, Run, Snapshot
from sumgate.harness.records.scores import Result
from sumgate.harness.runner.preflight import pair_with_baseline, require_ready
from sumgate.harness.runner.preparing import prepare_for
from sumgate.harness.runner.scoring import Scoring, unscored
from sumgate.harness.runner.summarizing import Summarizing
from sumgate.harness.runner.tracing import trace_losses
from sumgate.harness.runtime import Runtime
from sumgate.harness.suites.loaded import LoadedSuite


@dataclass(frozen=True)
class RunOptions:
    strict: bool = False
    resume: bool = False
    baseline_ref: str | None = None
    trace_all: bool = False
    """Work out where every missing fact was lost, not only those in the failures shown."""
    accepting: bool = False
    cluster: str | None = None


def _runtime(suite: LoadedSuite, options: RunOptions) -> Runtime:
    settings: dict[str, Any] = {"resume": options.resume, "budget": suite.budget}
    settings["device"] = suite.device
    if not options.cluster:
        return Runtime(suite.identity, **settings)
    require_extra("cluster", "A run on a cluster")
    from sumgate.harness.cluster.coordinator import ClusterRuntime

    return ClusterRuntime(options.cluster, suite.base, suite.identity, **settings)


async def run_suite(suite: LoadedSuite, chosen: Chosen, options: RunOptions) -> Run:
    import_from(suite.base)  # a function may import more when it is called
    async with _runtime(suite, options) as runtime:
        documents = await suite.load_documents(runtime)
        await require_ready(suite, documents, runtime)
        if options.cluster:
            await require_same_versions(suite, runtime)
        references = pair_with_baseline(
            suite, chosen, documents, from_git=bool(options.baseline_ref), lenient=options.accepting
        )
        scores = {name: info for ruler in suite.rulers for name, info in ruler.infos.items()}
        settings = {name: suite.describe(name) for name in suite.summarizers}
        judged, infos = await prepare_for(suite, documents, chosen.baseline, runtime)
        summarizing = Summarizing(suite.summarizers, documents, suite.samples)
        scoring, stopped = Scoring(suite.rulers, judged, runtime), None
        try:
            await summarizing.run(runtime)
            runtime.release(WEIGHTS)  # room for the scoring models; workers keep theirs
            results = await scoring.score(summarizing.results())
            references = {
                n: await _rescored(r, scoring, infos, results) for n, r in references.items()
            }
        except MeasurementError as error:
            stopped, references = str(error), {}
            lacking = unscored(list(scores), "the run stopped before it")
            results = [result.with_scores([lacking]) for result in summarizing.results()]
        if summarizing.reused or options.resume:
            origin = "the last run" if runtime.resumed else "the cache"
            say(f"Reused {summarizing.reused:,} of {len(results):,} summaries from {origin}.")
        notices = [*chosen.notices, *pairing_notices(references)]
        if scoring.rescored:
            again = ", ".join(sorted(scoring.rescored))
            notices.append(
                f"The baseline was scored again, so that both sides meet the same {again}."
            )
        run = Run(
            suite=suite.name,
            suite_path=suite.path.as_posix() if suite.path else None,
            created=datetime.now(UTC),
            version=metadata.version("sumgate"),
            strict=options.strict,
            stopped=stopped,
            baseline_checksum=chosen.baseline.checksum if chosen.baseline else None,
            baseline_ref=options.baseline_ref,
            notices=(
                *notices,
                *([] if stopped else _unenforced(suite, judged, results, references)),
            ),
            gate=suite.gate,
            scores=scores,
            summarizers=settings,
            documents=infos,
            results=tuple(results),
            references=references,
        )
        run = evaluate(run)
        return run if stopped else await _traced(run, suite, judged, options.trace_all, runtime)


async def _rescored(
    reference: Reference, scoring: Scoring, infos: dict[str, DocumentInfo], results: list[Result]
) -> Reference:
    async def on_this_ruler(snapshot: Snapshot) -> Snapshot:
        return scoring.levelled(await scoring.rescore(snapshot, infos), results)

    baseline = await on_this_ruler(reference.baseline)
    anchor = reference.anchor and await on_this_ruler(reference.anchor)
    return reference.model_copy(update={"baseline": baseline, "anchor": anchor})


def _unenforced(
    suite: LoadedSuite,
    documents: list[Document],
    results: list[Result],
    references: dict[str, Reference],
) -> list[str]:
    """What no rule looks at, but a reader would want to hear."""
    notices = []
    for ruler in suite.rulers:
        name = ruler.names[0]
        causes = [r.errors[name] for r in results if r.status != "error" and name in r.errors]
        if causes and suite.gate and not suite.gate.keys() & ruler.names:
            count = plural(len(causes), "summary", "summaries")
            notices.append(f"{name}, which is not gated, failed for {count}: {causes[0]}")
    if suite.gate and any(fact.required for document in documents for fact in document.facts):
        unchecked = "Required facts were not checked"
        if "fact_recall" not in suite.score_names:
            notices.append(f"{unchecked}. Add fact_recall to `gate` or `metrics`.")
        elif references.keys() != suite.summarizers.keys():
            notices.append(f"{unchecked} without a baseline. Record one: {suite.accept_command}")
    return notices


async def _traced(
    run: Run, suite: LoadedSuite, documents: list[Document], everything: bool, runtime: Runtime
) -> Run:
    shown = {(c.summarizer, name) for c in run.checks if c.outcome == "fail" for name in c.worst}
    if not (shown or everything):
        return run
    by_id = {document.id: document for document in documents}

    async def traced(result: Result) -> Result:
        if everything or (result.summarizer, result.document) in shown:
            document = by_id[result.document]
            return await runtime.on_a_worker(trace_losses, result, document, suite.judge)
        return result

    try:
        return run.model_copy(
            update={"results": tuple(await map_concurrently(traced, run.results))}
        )
    except MeasurementError as error:  # the verdict stands without it
        notice = f"Where the facts were lost could not be worked out: {error}"
        return run.model_copy(update={"notices": (*run.notices, notice)})
