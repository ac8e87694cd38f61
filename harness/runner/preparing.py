"""Gives every document its facts, and every fact its place."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sumgate.harness.basics.concurrency import map_concurrently
from sumgate.harness.basics.errors import CallError, MeasurementError
from sumgate.harness.basics.record import Record
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.judges.base import FactsQuestion, Judge
from sumgate.harness.judges.facts import locate_facts
from sumgate.harness.metrics.base import Scorer
from sumgate.harness.records.baselines import Baseline
from sumgate.harness.records.documents import Document, Fact
from sumgate.harness.records.runs import DocumentInfo
from sumgate.harness.suites.loaded import LoadedSuite
from sumgate.harness.text.words import is_blank


class _Facts(Record):
    facts: tuple[Fact, ...] = ()


class Prepared(NamedTuple):
    document: Document
    derived_from: str | None = None


def judge_of_facts(scorers: Iterable[Scorer]) -> Judge | None:
    """That of the score for which facts are derived, if there is such a score."""
    return next((scorer.metric.asks for scorer in scorers if scorer.metric.derives_facts), None)


async def derive_facts(document: Document, judge: Judge, runtime: Runtime) -> tuple[Fact, ...]:
    """From the first reference, else from the source."""
    reference = next((text for text in document.reference if not is_blank(text)), None)
    if is_blank(reference or document.text):
        return ()
    question = FactsQuestion(reference or document.text, is_reference=bool(reference))
    texts = await judge.list_facts(question, runtime.context)
    return tuple(Fact(text=text) for text in dict.fromkeys(texts))


def _leaders(documents: Sequence[Document]) -> dict[str, str]:
    """By id, the first rearrangement of the same words. They must all meet the same facts."""
    first: dict[object, str] = {}
    found = {
        each.id: first.setdefault(
            (each.family, each.reference, *sorted(each.text.split())), each.id
        )
        for each in documents
        if each.family and not each.facts
    }
    return {name: leader for name, leader in found.items() if name != leader}


async def with_facts(
    documents: Sequence[Document],
    judge: Judge,
    baseline: Baseline | None,
    runtime: Runtime,
) -> list[Prepared]:
    """Facts that the baseline holds are used as they are, so that both sides meet the same."""

    async def facts_of(document: Document, origin: str) -> tuple[Fact, ...]:
        if document.facts and all(fact.position is not None for fact in document.facts):
            return document.facts
        accepted = baseline.facts_of(document) if baseline and not document.facts else None
        if accepted is not None:
            return accepted
        if leader := leaders.get(document.id):
            shared = tuple(Fact(text=fact.text) for fact in ready[leader].document.facts)
            return locate_facts(shared, document.text)
        given = [fact.model_dump() for fact in document.facts]
        key, fixed = (origin, given or judge.facts_signature), bool(given) or judge.fixed
        if found := runtime.cache.get(_Facts, key, fixed=fixed):
            return found.facts
        try:
            facts = document.facts or await runtime.on_a_worker(derive_facts, document, judge)
        except CallError as error:
            raise MeasurementError(
                f"No facts could be derived for {document.id}: {error}"
            ) from None
        facts = locate_facts(facts, document.text)
        runtime.cache.put(key, _Facts(facts=facts), fixed=fixed)
        return facts

    async def prepare(document: Document) -> Prepared:
        origin = document.facts_origin
        prepared = document.model_copy(update={"facts": await facts_of(document, origin)})
        return Prepared(prepared, None if document.facts else origin)

    leaders, ready = _leaders(documents), dict[str, Prepared]()
    for follows in (False, True):
        turn = [document for document in documents if (document.id in leaders) == follows]
        ready |= {each.document.id: each for each in await map_concurrently(prepare, turn)}
    return [ready[document.id] for document in documents]


async def prepare_for(
    suite: LoadedSuite, documents: Sequence[Document], baseline: Baseline | None, runtime: Runtime
) -> tuple[list[Document], dict[str, DocumentInfo]]:
    """The documents as the suite's scores will see them, and what a run records of each."""
    prepared = [Prepared(document) for document in documents]
    if judge := judge_of_facts(suite.scorers):
        prepared = await with_facts(documents, judge, baseline, runtime)
    elif any(info.of_facts for info in suite.scores.values()):
        located = (d.model_copy(update={"facts": locate_facts(d.facts, d.text)}) for d in documents)
        prepared = [Prepared(document) for document in located]
    judged = any(info.is_judged for info in suite.scores.values())
    infos = {each.document.id: DocumentInfo.of(*each, judged=judged) for each in prepared}
    return [each.document for each in prepared], infos
