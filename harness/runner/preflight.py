"""Everything that can be found wrong before a model is called."""

from collections.abc import Sequence

from sumgate.harness.errors import InputError
from sumgate.harness.gate.baselines import Chosen
from sumgate.harness.gate.pairing import pair, require_pairing
from sumgate.harness.metrics.base import Metric
from sumgate.harness.progress import some_of
from sumgate.harness.records.documents import Document
from sumgate.harness.records.runs import Reference
from sumgate.harness.runtime import Runtime
from sumgate.harness.suites.loaded import LoadedSuite
from sumgate.harness.summarizer import Summarizer


def require_tags(suite: LoadedSuite, documents: Sequence[Document]) -> None:
    tags = sorted({tag for document in documents for tag in document.tags})
    known = {tag.casefold() for tag in tags}
    for score, rules in suite.gate.items():
        for tag in (tag for rule in rules for tag in rule.tags if tag.casefold() not in known):
            raise InputError(
                f"A rule on {score} is limited to the tag `{tag}`, which no document has. "
                + (f"The documents' tags are {some_of(tags, 12)}." if tags else "None has a tag.")
            )


async def require_ready(
    suite: LoadedSuite, documents: Sequence[Document], runtime: Runtime
) -> None:
    require_tags(suite, documents)
    sent = [each for each in suite.summarizers.values() if not each.trivial]
    kept = [each for each in suite.summarizers.values() if each.trivial]
    metrics = [ruler.metric for ruler in suite.rulers]
    await runtime.centrally(_require, kept, [], documents, suite.samples)
    await runtime.on_every_worker(_require, sent, metrics, documents, suite.samples)


async def _require(
    summarizers: Sequence[Summarizer],
    metrics: Sequence[Metric],
    documents: Sequence[Document],
    samples: int,
    runtime: Runtime,
) -> None:
    for summarizer in summarizers:
        summarizer.require(documents, samples)
    for metric in metrics:
        metric.require()


def pair_with_baseline(
    suite: LoadedSuite,
    chosen: Chosen,
    documents: Sequence[Document],
    *,
    from_git: bool,
    lenient: bool,
) -> dict[str, Reference]:
    """`lenient` is for a run that is about to become the baseline, and so needs none."""
    baseline, contents = chosen.baseline, {d.id: d.content_hash for d in documents}
    references = {
        name: pair(baseline.summarizers[name], baseline.anchors.get(name), contents)
        for name in suite.summarizers
        if baseline and name in baseline.summarizers
    }
    if lenient:
        return references
    accept = suite.accept_command + (' --reason "..."' if from_git else "")
    missing = [name for name in suite.summarizers if name not in references]
    if missing and suite.needs_baseline:
        if baseline is None:
            raise InputError(
                f"`max_drop` needs a baseline, and there is no {chosen.where}. "
                f"Record one with `{accept}`, and commit it."
            )
        raise InputError(
            f"The baseline {chosen.where} has no summarizer named {some_of(missing)}; it has "
            f"{some_of(list(baseline.summarizers))}. Add it with `{accept} --only-new`."
        )
    for reference in references.values():
        fix = f"Restore the documents, or record a new baseline with `{accept}`."
        require_pairing(reference, chosen.where, fix)
    return references
