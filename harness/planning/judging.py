"""What chat models will be asked as judges: the real metrics, run against a stand-in."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from sumgate.harness.errors import CallError
from sumgate.harness.judges.facts import derive_facts
from sumgate.harness.judges.llm import LlmJudge
from sumgate.harness.judges.nli import NliJudge
from sumgate.harness.metrics.base import Ruler, Sample
from sumgate.harness.metrics.judged import JudgedMetric
from sumgate.harness.models.chat import Request
from sumgate.harness.planning.records import Spending
from sumgate.harness.planning.stand_in import Expected, StandIn
from sumgate.harness.records.documents import Document, Fact
from sumgate.harness.records.runs import Snapshot
from sumgate.harness.runtime import Runtime
from sumgate.harness.suites.loaded import LoadedSuite
from sumgate.harness.text.words import count_words, is_blank

_STATEMENT = re.compile(r'^\{"id": (\d+), "statement": "(.*)"\}$', re.MULTILINE)


def chat_judged(suite: LoadedSuite) -> Iterator[tuple[Ruler, LlmJudge]]:
    for ruler in suite.rulers:
        if isinstance(ruler.metric, JudgedMetric) and isinstance(ruler.metric.judge, LlmJudge):
            yield ruler, ruler.metric.judge


def _verdicts(request: Request) -> str:
    """Each with a quotation as long as its statement."""
    asked = dict(_STATEMENT.findall(request.prompt))
    verdicts = [{"id": int(n), "quote": text, "supported": False} for n, text in asked.items()]
    return json.dumps({"verdicts": verdicts}, ensure_ascii=False)


async def _count_derivation(
    document: Document, likely: Sequence[Fact], judge: LlmJudge, runtime: Runtime
) -> bool:
    """Whether the document fits."""
    listed = [fact.text for fact in likely if count_words(fact.text) > 1] or ["One fact."]
    reply = json.dumps({"facts": listed}, ensure_ascii=False)
    StandIn.install(judge.model, runtime).answer = lambda _: reply
    try:
        await derive_facts(document, judge, runtime)
    except CallError:
        return False
    return True


async def _with_likely_facts(
    suite: LoadedSuite,
    documents: Sequence[Document],
    accepted: Mapping[str, tuple[Fact, ...]],
    runtime: Runtime,
) -> tuple[list[Document], list[Spending]]:
    """Sentences of the text stand in for the facts that a model will derive."""
    judge = suite.judge if isinstance(suite.judge, LlmJudge) else None
    prepared, derived, unfit = [], False, []
    for document in documents:
        facts = document.facts or accepted.get(document.facts_origin)
        if facts is None:
            facts = await derive_facts(document, NliJudge(), runtime)
            derived = True
            if judge and not await _count_derivation(document, facts, judge, runtime):
                unfit.append(document.id)
        prepared.append(document.model_copy(update={"facts": facts}))
    if not (judge and derived):
        return prepared, []
    spending = StandIn.install(judge.model, runtime).settle(
        role="judge",
        name="deriving facts",
        will_not_fit=unfit,
        basis="For the documents that have no facts, in the suite or in the baseline.",
    )
    return prepared, [spending]


def _scored_again(ruler: Ruler, stored: Sequence[Snapshot]) -> list[Expected]:
    return [
        Expected(result.document, result.summary, exact=True)
        for snapshot in stored
        if not ruler.metric.fixed or snapshot.signatures.get(ruler.names[0]) != ruler.signature
        for result in snapshot.results
    ]


async def estimate_judging(
    suite: LoadedSuite,
    documents: Sequence[Document],
    expected: Sequence[Expected],
    stored: Sequence[Snapshot],
    accepted_facts: Mapping[str, tuple[Fact, ...]],
    runtime: Runtime,
) -> list[Spending]:
    """`stored` holds the baselines and anchors, which may have to be scored again."""
    rulers, found = list(chat_judged(suite)), list[Spending]()
    if "fact_recall" in suite.score_names and (rulers or isinstance(suite.judge, LlmJudge)):
        documents, found = await _with_likely_facts(suite, documents, accepted_facts, runtime)
    by_id = {document.id: document for document in documents}
    for ruler, judge in rulers:
        model, metric, unfit = StandIn.install(judge.model, runtime), ruler.metric, []
        model.answer = _verdicts
        again = _scored_again(ruler, stored)
        # The same summary of the same document is scored once.
        distinct = dict.fromkeys(each for each in (*expected, *again) if each.exact)
        for each in (*distinct, *(each for each in expected if not each.exact)):
            sample = Sample(by_id[each.document], each.text)
            if is_blank(each.text) or metric.inapplicable(sample):
                continue
            try:
                await metric.score([sample], runtime)
            except CallError:
                unfit.append(each.document)
        basis = "Every reply is taken to be usable at the first try."
        basis += " The baseline is scored again too." if again else ""
        unfit = list(dict.fromkeys(unfit))
        found.append(
            model.settle(role="judge", name=ruler.names[0], will_not_fit=unfit, basis=basis)
        )
    return found
