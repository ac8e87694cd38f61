"""Scores summaries in batches, and stores each batch as it arrives."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext

from sumgate.harness.concurrency import map_concurrently
from sumgate.harness.errors import CallError, SumgateError
from sumgate.harness.metrics.base import Metric, Ruler, Sample
from sumgate.harness.privacy import describe_exception
from sumgate.harness.progress import progress
from sumgate.harness.records.base import digest
from sumgate.harness.records.documents import Document
from sumgate.harness.records.runs import DocumentInfo, Snapshot
from sumgate.harness.records.scores import Result, Scored
from sumgate.harness.runtime import Runtime
from sumgate.harness.text.words import is_blank


def _without_scoring(metric: Metric, sample: Sample) -> Scored | None:
    if reason := metric.inapplicable(sample):
        return Scored.without(metric.scores, reason, "reasons")
    if metric.zero_when_empty and is_blank(sample.summary):
        return Scored(scores=dict.fromkeys(metric.scores, 0))
    return None


async def _score_batch(metric: Metric, samples: list[Sample], runtime: Runtime) -> list[Scored]:
    try:
        return await metric.score(samples, runtime)
    except CallError as error:
        cause = str(error)
    except SumgateError:
        raise
    except Exception as error:  # a third party's metric may raise anything
        texts = [text for sample in samples for text in (sample.summary, sample.document.text)]
        cause = f"it raised {describe_exception(error, texts)}"
    return [Scored.without(metric.scores, cause, "errors")] * len(samples)


async def measure(ruler: Ruler, samples: Sequence[Sample], runtime: Runtime) -> list[Scored]:
    """One result a sample. The same summary of the same document is scored once."""
    metric, store = ruler.metric, runtime.store
    stored, fixed = metric.reuse != "never", metric.reuse == "always"
    documents = {id(sample.document): sample.document for sample in samples} if stored else {}
    hashes = {
        key: digest(d.model_dump_json(exclude={"id", "tags"})) for key, d in documents.items()
    }
    keys: list[object] = [
        (ruler.signature, hashes[id(sample.document)], sample.summary) if stored else number
        for number, sample in enumerate(samples)
    ]
    found: dict[object, Scored] = {}
    waiting = []
    for key, sample in dict(zip(keys, samples, strict=True)).items():
        known = _without_scoring(metric, sample)
        if known is None and stored:
            known = store.get(Scored, key, fixed=fixed)
        if known is None:
            waiting.append((key, sample))
        else:
            found[key] = known
    # Summaries of one document go together, so that its text is read once.
    waiting.sort(key=lambda each: each[1].document.id)
    size = metric.batch_size
    shown = (
        nullcontext(lambda _: None) if metric.trivial else progress(ruler.names[0], len(waiting))
    )
    with shown as advance:

        async def score(batch: list[tuple[object, Sample]]) -> None:
            do = runtime.centrally if metric.trivial else runtime.on_a_worker
            results = await do(_score_batch, metric, [sample for _, sample in batch])
            for (key, _), result in zip(batch, results, strict=True):
                found[key] = result
                if stored and not result.errors:
                    store.put(key, result, fixed=fixed)
            advance(len(batch))

        await map_concurrently(
            score, [waiting[at : at + size] for at in range(0, len(waiting), size)]
        )
    if len(ruler.names) < len(metric.scores):
        found = {key: result.part(ruler.names) for key, result in found.items()}
    return [found[key] for key in keys]


class Scoring:
    def __init__(
        self, rulers: Sequence[Ruler], documents: Sequence[Document], runtime: Runtime
    ) -> None:
        self._rulers, self._runtime = rulers, runtime
        self._documents = {document.id: document for document in documents}
        self.rescored: set[str] = set()
        """The scores whose stored values could not be trusted."""

    async def score(self, results: Sequence[Result]) -> list[Result]:
        return await self._score(results, [[None] * len(results) for _ in self._rulers])

    async def rescore(self, snapshot: Snapshot, infos: Mapping[str, DocumentInfo]) -> Snapshot:
        """Put a snapshot on this run's ruler, keeping each score that already is on it."""
        results = snapshot.results
        signatures = {name: ruler.signature for ruler in self._rulers for name in ruler.names}
        same_document = [
            snapshot.documents[r.document] == infos[r.document].hashes for r in results
        ]
        trusted = [
            ruler.metric.fixed
            and all(snapshot.signatures.get(n) == signatures[n] for n in ruler.names)
            for ruler in self._rulers
        ]
        if all(trusted) and all(same_document) and snapshot.signatures == signatures:
            return snapshot
        kept: list[list[Scored | None]] = []
        for ruler, is_trusted in zip(self._rulers, trusted, strict=True):
            pairs = zip(results, same_document, strict=True)
            kept.append([r.part(ruler.names) if is_trusted and same else None for r, same in pairs])
            if any(part is None for part in kept[-1]):
                self.rescored.add(ruler.names[0])
        return Snapshot(
            settings=snapshot.settings,
            signatures=signatures,
            documents={name: infos[name].hashes for name in snapshot.documents},
            results=tuple(await self._score(results, kept)),
        )

    def levelled(self, snapshot: Snapshot, results: Sequence[Result]) -> Snapshot:
        """An unchanged summary gets this run's scores, since processors round differently."""
        current = {(r.document, r.summary): r for r in results if not r.errors}
        names = [n for each in self._rulers if each.metric.reuse == "always" for n in each.names]

        def level(old: Result) -> Result:
            new = current.get((old.document, old.summary), old)
            if all(new.scores.get(name) == old.scores.get(name) for name in names):
                return old
            return old.with_scores([old.part(old.scores.keys() - names), new.part(names)])

        return snapshot.model_copy(update={"results": tuple(map(level, snapshot.results))})

    async def _score(
        self, results: Sequence[Result], parts: list[list[Scored | None]]
    ) -> list[Result]:
        samples = [Sample(self._documents[r.document], r.summary, r.usage) for r in results]
        for ruler, found in zip(self._rulers, parts, strict=True):
            wanted = [
                at for at, r in enumerate(results) if found[at] is None and r.status != "error"
            ]
            measured = await measure(ruler, [samples[at] for at in wanted], self._runtime)
            for at, part in zip(wanted, measured, strict=True):
                found[at] = part
        lacking = [unscored(ruler.names, "there is no summary") for ruler in self._rulers]
        return [
            result.with_scores(
                found[at] or none for found, none in zip(parts, lacking, strict=True)
            )
            for at, result in enumerate(results)
        ]


def unscored(names: Sequence[str], why: str) -> Scored:
    return Scored.without(names, why, "errors")
