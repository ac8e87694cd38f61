"""Gives every document its facts, and every fact its place."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sumgate.harness.concurrency import map_concurrently
from sumgate.harness.errors import CallError, MeasurementError
from sumgate.harness.judges.base import Judge
from sumgate.harness.judges.facts import derivation_signature, derive_facts, locate_facts
from sumgate.harness.records.base import Record
from sumgate.harness.records.baselines import Baseline
from sumgate.harness.records.documents import Document, Fact
from sumgate.harness.records.runs import DocumentInfo
from sumgate.harness.runtime import Runtime
from sumgate.harness.suites.loaded import LoadedSuite


class _Facts(Record):
    facts: tuple[Fact, ...] = ()


class Prepared(NamedTuple):
    document: Document
    derived_from: str | None = None


async def with_facts(
    documents: Sequence[Document],
    judge: Judge,
    accepted: Mapping[str, tuple[Fact, ...]],
    runtime: Runtime,
) -> list[Prepared]:
    """Facts that the baseline holds are used as they are, so that both sides meet the same."""

    async def facts_of(document: Document, origin: str) -> tuple[Fact, ...]:
        if document.facts and all(fact.position is not None for fact in document.facts):
            return document.facts
        if not document.facts and origin in accepted:
            return accepted[origin]
        given = [fact.model_dump() for fact in document.facts]
        key, fixed = (origin, given or derivation_signature(judge)), bool(given) or judge.fixed
        if found := runtime.store.get(_Facts, key, fixed=fixed):
            return found.facts
        try:
            facts = document.facts or await runtime.on_a_worker(derive_facts, document, judge)
        except CallError as error:
            raise MeasurementError(
                f"No facts could be derived for {document.id}: {error}"
            ) from None
        facts = locate_facts(facts, document.text)
        runtime.store.put(key, _Facts(facts=facts), fixed=fixed)
        return facts

    async def prepare(document: Document) -> Prepared:
        origin = document.facts_origin
        prepared = document.model_copy(update={"facts": await facts_of(document, origin)})
        return Prepared(prepared, None if document.facts else origin)

    return await map_concurrently(prepare, documents)


async def prepare_for(
    suite: LoadedSuite, documents: Sequence[Document], baseline: Baseline | None, runtime: Runtime
) -> tuple[list[Document], dict[str, DocumentInfo]]:
    """The documents as the suite's scores will see them, and what a run records of each."""
    prepared = [Prepared(document) for document in documents]
    if "fact_recall" in suite.score_names:
        accepted = baseline.derived_facts if baseline else {}
        prepared = await with_facts(documents, suite.judge, accepted, runtime)
    infos = {each.document.id: DocumentInfo.of(*each) for each in prepared}
    return [each.document for each in prepared], infos
