"""One run of a suite: documents, summaries, scores, and the record with its verdict."""

from dataclasses import dataclass
from typing import Any

from sumgate.harness.basics.errors import InputError, MeasurementError
from sumgate.harness.basics.extras import require_extra
from sumgate.harness.basics.importing import import_from
from sumgate.harness.basics.progress import say, some_of
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.gate.evaluate import evaluate
from sumgate.harness.gate.labelling import with_labels
from sumgate.harness.metrics.base import infos_of
from sumgate.harness.models.local.chat import WEIGHTS
from sumgate.harness.records.documents import Document
from sumgate.harness.records.labels import Label
from sumgate.harness.records.rulers import are_other_names
from sumgate.harness.records.runs import Run
from sumgate.harness.runner.comparing import pair_with_baseline
from sumgate.harness.runner.explaining import traced, unenforced
from sumgate.harness.runner.matching import with_paired_scores
from sumgate.harness.runner.measuring import measured
from sumgate.harness.runner.preflight import require_ready, require_same_versions
from sumgate.harness.runner.preparing import Prepared, infos_for, prepare_for
from sumgate.harness.runner.probing import require_sound_judges
from sumgate.harness.runner.rulers import Target, changes_since, judging_in, ruler_of
from sumgate.harness.runner.scoring import Scoring, unmeasured
from sumgate.harness.runner.summarizing import Summarizing
from sumgate.harness.storage.choosing import Chosen, added_labels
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
    new_facts: bool = False
    """Derive the facts anew, whatever the baseline holds."""


def _runtime(suite: LoadedSuite, options: RunOptions) -> Runtime:
    settings: dict[str, Any] = {"resume": options.resume, "budget": suite.budget}
    settings["device"] = suite.device
    if not options.cluster:
        return Runtime(suite.identity, **settings)
    require_extra("cluster", "A run on a cluster")
    from sumgate.harness.execution.cluster.coordinator import ClusterRuntime

    return ClusterRuntime(options.cluster, suite.base, suite.identity, **settings)


async def run_suite(suite: LoadedSuite, chosen: Chosen, options: RunOptions) -> Run:
    import_from(suite.base)  # a function may import more when it is called
    suite, ref = suite.with_files_read(), options.baseline_ref
    async with _runtime(suite, options) as runtime:
        documents, labels = await suite.load_documents(runtime), suite.labels.read()
        await require_ready(suite, documents, runtime)
        if options.cluster:
            await require_same_versions(suite, runtime)
        pairings = pair_with_baseline(
            suite, chosen, documents, from_git=bool(ref), lenient=options.accepting
        )
        run = Run(
            suite=suite.name,
            suite_path=suite.path.as_posix() if suite.path else None,
            strict=options.strict,
            baseline_checksum=chosen.baseline.checksum if chosen.baseline else None,
            baseline_ref=ref,
            ruler=suite.ruler,
            baseline_ruler=chosen.ruler,
            notices=(*chosen.notices, *added_labels(suite.labels, ref)),
            gate=suite.gate,
            scores=infos_of(suite.scorers),
            summarizers={name: suite.describe(name) for name in suite.summarizers},
            documents={},
            results=(),
            pairings=pairings,
        )
        summarizing = Summarizing(suite.summarizers, documents, suite.samples)
        try:
            await require_sound_judges(suite.scorers, documents, runtime)
            await summarizing.run(runtime)
            runtime.pool.release(WEIGHTS)  # room for the scoring models; workers keep theirs
            run = run.model_copy(update={"results": tuple(summarizing.results())})
            run = await _judged(run, suite, documents, labels, chosen, options, runtime)
        except MeasurementError as error:
            lacking = unmeasured(run.scores, "the run stopped before it")
            results = tuple(result.with_measurements(lacking) for result in summarizing.results())
            update: dict[str, object] = {"stopped": str(error), "results": results, "pairings": {}}
            update["documents"] = infos_for(suite, map(Prepared, documents))
            run = evaluate(run.model_copy(update=update))
        if summarizing.reused or options.resume:
            origin = "the last run" if runtime.resumed else "the cache"
            share = f"{summarizing.reused:,} of {len(run.results):,}"
            reused = f"Reused {share} summaries from {origin}."
            say(reused)
            if options.resume and summarizing.reused:
                run = run.model_copy(update={"notices": (*run.notices, reused)})
        return run.model_copy(update={"judging": judging_in(runtime)})


async def _judged(
    run: Run,
    suite: LoadedSuite,
    documents: list[Document],
    labels: list[Label],
    chosen: Chosen,
    options: RunOptions,
    runtime: Runtime,
) -> Run:
    baseline, kept = chosen.baseline, chosen.ruler
    if baseline and options.new_facts:
        baseline = baseline.model_copy(update={"derived_facts": {}})
    prepared = await prepare_for(suite, documents, baseline, runtime, run.results)
    judged = [each.document for each in prepared]
    run = run.model_copy(update={"documents": infos_for(suite, prepared)})
    trusts = not (kept and are_other_names(ruler_of(suite, kept, runtime).served, kept.served))
    run = await measured(
        run, Scoring(suite.scorers, judged, runtime, labels), labels, trusts=trusts
    )
    run = run.model_copy(update={"ruler": ruler_of(suite, kept, runtime)})
    if chosen.target and options.baseline_ref:
        moved = await Target(suite, chosen.target, options.baseline_ref, documents).notices(
            run, runtime
        )
    else:
        moved = changes_since(run, kept, suite)
    run = run.model_copy(update={"notices": (*moved, *run.notices, *unenforced(run, suite))})
    return await traced(run, suite, judged, options.trace_all, runtime)


async def measure_again(run: Run, suite: LoadedSuite) -> Run:
    """A stored run's paired scores against a new baseline. The suite has metrics and texts."""
    wanted = {name: info.signature for name, info in run.scores.items() if info.paired}
    scorers = [scorer for scorer in suite.scorers if wanted.keys() & scorer.names]
    if wanted != {name: scorer.signature for scorer in scorers for name in scorer.names}:
        raise InputError(
            f"The suite `{suite.name}` no longer measures {some_of(list(wanted))} as the second "
            "run did. Compare with the suite as it was then."
        )
    import_from(suite.base)
    name = f"comparison of {suite.identity}"
    async with suite.runtime(name) as runtime:
        texts = {each.content_hash: each for each in await suite.load_documents(runtime)}
        if gone := [n for n, info in run.documents.items() if info.hashes.content not in texts]:
            raise InputError(
                f"The suite `{suite.name}` no longer has the documents {some_of(gone)} as the "
                "second run did. Compare with the documents as they were then."
            )
        documents = [
            texts[info.hashes.content].model_copy(update={"id": name, "facts": info.facts})
            for name, info in run.documents.items()
        ]
        for scorer in scorers:
            scorer.metric.require()
        labels = suite.labels.read()
        run = await with_paired_scores(run, Scoring(scorers, documents, runtime, labels))
        return with_labels(run, labels)
