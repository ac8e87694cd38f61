"""One run of a suite: documents, summaries, scores, and the record with its verdict."""

import operator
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
from sumgate.harness.metrics.fields import closed_fields
from sumgate.harness.models.local.chat import WEIGHTS
from sumgate.harness.records.documents import Document
from sumgate.harness.records.labels import Label
from sumgate.harness.records.rulers import are_other_names
from sumgate.harness.records.runs import Run
from sumgate.harness.runner.comparing import pair_with_baseline
from sumgate.harness.runner.currency import fingerprint_of
from sumgate.harness.runner.explaining import traced, unenforced
from sumgate.harness.runner.matching import with_paired_scores
from sumgate.harness.runner.measuring import measured
from sumgate.harness.runner.preflight import (
    require_known_names,
    require_ready,
    require_same_versions,
)
from sumgate.harness.runner.preparing import Prepared, infos_for, prepare_for
from sumgate.harness.runner.probing import require_sound_judges
from sumgate.harness.runner.redrawing import Redrawing, needs_draws
from sumgate.harness.runner.rulers import Target, changes_since, judging_in, ruler_of
from sumgate.harness.runner.scoring import Scoring, unmeasured
from sumgate.harness.runner.strays import with_strays_marked
from sumgate.harness.runner.summarizing import Summarizing
from sumgate.harness.storage.choosing import Chosen, added_labels, changed_curation
from sumgate.harness.suites.loaded import LoadedSuite
from sumgate.harness.text.json_fields import fields_of


@dataclass(frozen=True)
class RunOptions:
    strict: bool = False
    resume: bool = False
    baseline_ref: str | None = None
    trace_all: bool = False
    """Work out where every missing fact was lost, not only those in the failures shown."""
    accepting: bool = False
    is_accepted_anyway: bool = False
    only_new: bool = False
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
        unused = require_known_names(suite, documents, chosen.baseline)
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
            fingerprint=fingerprint_of(suite),
            ruler=suite.ruler,
            baseline_ruler=chosen.ruler,
            notices=(
                *chosen.notices,
                *changed_curation(suite.curated_facts, ref),
                *added_labels(suite.labels, ref),
                *unused,
            ),
            gate=suite.gate,
            scores=infos_of(suite.scorers),
            summarizers={name: suite.describe(name) for name in suite.summarizers},
            documents={},
            results=(),
            pairings=pairings,
        )
        wanted = [(document, sample) for document in documents for sample in range(suite.samples)]
        summarizing = Summarizing(suite.summarizers, dict.fromkeys(suite.summarizers, wanted))
        try:
            await require_sound_judges(suite.scorers, documents, runtime)
            await summarizing.run(runtime)
            runtime.pool.release(WEIGHTS)  # room for the scoring models; workers keep theirs
            run = run.model_copy(
                update={"results": tuple(with_strays_marked(summarizing.results(), documents))}
            )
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
    scoring = Scoring(suite.scorers, judged, runtime, labels)
    redrawing = Redrawing(suite, documents, scoring, labels)
    run = await measured(run, scoring, labels, trusts=trusts, redrawing=redrawing)
    if options.accepting and (options.is_accepted_anyway or not run.exit_code):
        run = await redrawing.learned(run, only_new=options.only_new)
    read = (
        [fields_of(row.summary) for row in run.results_of(name) if not row.sample]
        for name in run.summarizers
    )
    has_fields = {"has_fields": any(map(closed_fields, read))}
    run = run.model_copy(
        update={"ruler": ruler_of(suite, kept, runtime).model_copy(update=has_fields)}
    )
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


async def with_variation(run: Run, suite: LoadedSuite, *, only_new: bool) -> Run:
    """A stored run, with the draws that a baseline made from it is to hold."""
    run = run.model_copy(update={"redraws": ()})
    contents = {name: info.hashes.content for name, info in run.documents.items()}
    if contents != {each.id: each.content_hash for each in suite.known_documents}:
        return run
    judged = [
        d.model_copy(update={"facts": run.documents[d.id].facts}) for d in suite.known_documents
    ]
    may_vary = any(each.may_vary for each in suite.summarizers.values())
    if not (may_vary and needs_draws(suite, judged, is_cold=False)):
        return run
    import_from(suite.base)
    signatures = (
        {name: info.signature for name, info in each.items()}
        for each in (run.scores, infos_of(suite.scorers))
    )
    if run.summarizers != {name: suite.describe(name) for name in suite.summarizers} or operator.ne(
        *signatures
    ):
        say("The suite has changed since that run, so how much its summaries vary was not learned.")
        return run
    async with suite.runtime(f"draws of {suite.identity}") as runtime:
        documents, labels = await suite.load_documents(runtime), suite.labels.read()
        scoring = Scoring(suite.scorers, judged, runtime, labels)
        return await Redrawing(suite, documents, scoring, labels).learned(run, only_new=only_new)
