"""What chat models will be asked as judges: the real metrics, run against a stand-in."""

import re
from collections.abc import Iterator, Mapping, Sequence

from sumgate.harness.basics.errors import CallError
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.metrics.base import PooledMetric, Sample, Scorer
from sumgate.harness.models.settings import ModelSettings
from sumgate.harness.planning.records import Spending
from sumgate.harness.planning.stand_in import Expected, StandIn
from sumgate.harness.records.baselines import Baseline
from sumgate.harness.records.documents import Document
from sumgate.harness.records.runs import Pairing, Side, Snapshot
from sumgate.harness.runner.matching import sides_for
from sumgate.harness.runner.preparing import derive_facts, judge_of_facts
from sumgate.harness.runner.scoring import score_batch
from sumgate.harness.suites.loaded import LoadedSuite
from sumgate.harness.text.words import is_blank


def chat_judged(suite: LoadedSuite) -> Iterator[tuple[Scorer, ModelSettings]]:
    for scorer in suite.scorers:
        if (judge := scorer.metric.asks) and judge.chat:
            yield scorer, judge.chat


async def _with_likely_facts(
    suite: LoadedSuite,
    documents: Sequence[Document],
    baseline: Baseline | None,
    runtime: Runtime,
) -> tuple[list[Document], list[Spending]]:
    if not (judge := judge_of_facts(suite.scorers)):
        return list(documents), []
    model = judge.chat and StandIn.install(judge.chat, runtime)
    prepared, derived, unfit = [], False, []
    for document in documents:
        facts = document.facts or (baseline.facts_of(document) if baseline else None)
        try:
            if facts is None:
                derived, facts = True, await derive_facts(document, judge, runtime)
        except CallError:
            unfit.append(document.id)
        prepared.append(document.model_copy(update={"facts": facts or ()}))
    if not (model and derived):
        return prepared, []
    basis = "For the documents that have no facts, in the suite or in the baseline."
    return prepared, [
        model.settle(role="judge", name="deriving facts", will_not_fit=unfit, basis=basis)
    ]


def _stored(snapshot: Snapshot | None) -> list[Expected]:
    rows = snapshot.results if snapshot else ()
    return [Expected(row.document, row.summary, exact=True) for row in rows]


def _scored_again(scorer: Scorer, pairings: Mapping[str, Pairing]) -> list[Expected]:
    return [
        summary
        for pairing in pairings.values()
        for snapshot in pairing.snapshots
        if not scorer.metric.fixed or snapshot.signatures.get(scorer.names[0]) != scorer.signature
        for summary in _stored(snapshot)
    ]


def _reworded(summary: Expected, filler: str = "") -> Expected:
    """A summary that stands for one to come must not spare the judge by being the other side's."""
    text = re.sub(r"(?<=\w)(?=\.(?:\s|$)|$)", f" {filler}too", summary.text, flags=re.MULTILINE)
    return summary if summary.exact else summary._replace(text=text)


def _pairs(
    scorer: Scorer,
    suite: LoadedSuite,
    expected: Mapping[str, Sequence[Expected]],
    pairings: Mapping[str, Pairing],
) -> Iterator[tuple[Expected, ...]]:
    def other_side(name: str, side: Side) -> Sequence[Expected]:
        if side.against:
            return expected[side.against]
        pairing = pairings.get(name)
        return _stored(pairing.snapshot(side)) if pairing else []

    for name, own in expected.items():
        for side in sides_for(suite.gate, scorer.names, name):
            others = {each.document: each for each in other_side(name, side)}
            paired = (each for each in own if each.document in others)
            yield from ((_reworded(each), others[each.document]) for each in paired)
    if isinstance(scorer.metric, PooledMetric) and len(expected) > 1:
        for group in zip(*expected.values(), strict=False):
            yield tuple(_reworded(each, "again " * at) for at, each in enumerate(group))


async def estimate_judging(
    suite: LoadedSuite,
    documents: Sequence[Document],
    expected: Mapping[str, Sequence[Expected]],
    pairings: Mapping[str, Pairing],
    baseline: Baseline | None,
    runtime: Runtime,
) -> list[Spending]:
    """`expected` has each summarizer's summaries. Those in `pairings` may be scored again."""
    if not (scorers := list(chat_judged(suite))):
        return []
    documents, found = await _with_likely_facts(suite, documents, baseline, runtime)
    by_id = {document.id: document for document in documents}
    for scorer, settings in scorers:
        model, unfit = StandIn.install(settings, runtime), dict[str, None]()
        again = [] if scorer.is_paired else _scored_again(scorer, pairings)
        tasks = (
            list(_pairs(scorer, suite, expected, pairings))
            if scorer.is_paired
            else [(each,) for own in (*expected.values(), again) for each in own]
        )
        # The same summary of the same document is scored once.
        keys = (task if all(each.exact for each in task) else at for at, task in enumerate(tasks))
        for task in dict(zip(keys, tasks, strict=True)).values():
            samples = tuple(Sample(by_id[each.document], each.text) for each in task)
            if not any(is_blank(s.summary) or scorer.metric.inapplicable(s) for s in samples):
                (scored,) = await score_batch(scorer.metric, [samples], runtime)
                unfit |= {task[0].document: None} if scored.sides[0].errors else {}
        basis = "Every reply is taken to be usable at the first try."
        basis += " The baseline is scored again too." if again else ""
        if isinstance(scorer.metric, PooledMetric):
            basis += " At most: no claim is taken to be shared or supported."
        name = scorer.names[0]
        found.append(model.settle(role="judge", name=name, will_not_fit=[*unfit], basis=basis))
    return found
