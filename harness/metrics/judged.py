"""Scores that a judge decides: facts against the summary, and the summary against the source."""

from collections.abc import Sequence
from statistics import fmean
from typing import ClassVar

from pydantic import Field

from sumgate.harness.execution.context import Context
from sumgate.harness.judges.base import Judge, SupportQuestion
from sumgate.harness.metrics.base import NO_SOURCE, Metric, Sample, scored
from sumgate.harness.records.documents import THIRDS
from sumgate.harness.records.scores import Item, Scored, ScoreInfo
from sumgate.harness.text.claims import Claim, read_claims
from sumgate.harness.text.claims.framing import addresses_the_reader
from sumgate.harness.text.passages import source_passages
from sumgate.harness.text.words import is_blank

FORBIDDEN = "forbidden_facts"
# An opening or closing remark that no sentence of the source holds this much of is chatter.
_IN_SOURCE = 0.5


class JudgedMetric(Metric):
    reads_claims: ClassVar[bool] = True
    judge: Judge

    @property
    def signature(self) -> str:
        return f"{next(iter(self.gives))}|v:2|{self.judge.signature}"

    async def ask_again(self, score: str, sample: Sample, statement: str, context: Context) -> Item:
        of_source = isinstance(self, Faithfulness)
        text = sample.document.text if of_source else sample.summary
        question = SupportQuestion(text, [statement], of_source)
        return (await self.judge.check([question], context))[0][0]


class FactRecall(JudgedMetric):
    gives: ClassVar[dict[str, ScoreInfo]] = {
        "fact_recall": ScoreInfo(item="fact", fault="missing", expected=True, of_facts=True),
        "fact_support": ScoreInfo(part_of="fact_recall"),
        **{f"fact_recall_{each}": ScoreInfo(part_of="fact_recall", third=each) for each in THIRDS},
    }
    zero_when_empty: ClassVar[bool] = False  # an empty summary needs its items too
    derive: bool = Field(default=True, description="Make facts for documents that have none.")

    @property
    def derives_facts(self) -> bool:
        return self.derive

    def inapplicable(self, sample: Sample) -> str | None:
        if not sample.document.facts:
            return "the document has no facts" + ", and nothing to derive them from" * self.derive
        facts = " ".join(fact.text for fact in sample.document.facts)
        return self.judge.cannot_read(facts, sample.summary)

    async def score(self, samples: Sequence[Sample], context: Context) -> list[Scored]:
        batch = [
            SupportQuestion(
                s.summary,
                [f.text for f in s.document.facts],
                examples=s.examples_for("fact_recall"),
            )
            for s in samples
        ]
        checked = await self.judge.check(batch, context)
        return await context.compute(lambda: list(map(_recall, samples, checked)))


def place_in_source(text: str, statement: str, judged: Item | None = None) -> dict[str, object]:
    """An item's `passage`: what a judge quoted of the source, or else its closest sentence."""
    if judged and judged.evidence_span:
        return {"passage": judged.evidence, "passage_span": judged.evidence_span}
    passages = source_passages(text)
    if (number := passages.closest(statement)) is None:
        return {}
    span = tuple(passages.sentences[number].span)
    return {"passage": passages.text([number]), "passage_span": span}


def _recall(sample: Sample, answers: list[Item]) -> Scored:
    facts = sample.document.facts
    items = tuple(
        item.model_copy(
            update={"required": fact.required, "span": item.evidence_span if item.holds else None}
            | place_in_source(sample.document.text, fact.text)
        )
        for fact, item in zip(facts, answers, strict=True)
    )
    values: dict[str, float | str] = {
        "fact_recall": fmean(item.holds for item in items),
        "fact_support": fmean(item.confidence or 0 for item in items),
    }
    for third in THIRDS:
        kept = [item.holds for fact, item in zip(facts, items, strict=True) if fact.third == third]
        none = f"no fact was located in the source's {third}"
        values[f"fact_recall_{third}"] = fmean(kept) if kept else none
    return scored(**values).model_copy(update={"items": {"fact_recall": items}})


class ForbiddenFacts(JudgedMetric):
    gives: ClassVar[dict[str, ScoreInfo]] = {
        FORBIDDEN: ScoreInfo(
            item="forbidden fact", fault="stated", quotes_summary=True, prohibits=True
        )
    }
    zero_when_empty: ClassVar[bool] = False

    def inapplicable(self, sample: Sample) -> str | None:
        if not sample.document.forbidden:
            return "the document has no forbidden facts"
        return self.judge.cannot_read(" ".join(sample.document.forbidden), sample.summary)

    async def score(self, samples: Sequence[Sample], context: Context) -> list[Scored]:
        batch = [
            SupportQuestion(s.summary, s.document.forbidden, examples=s.examples_for(FORBIDDEN))
            for s in samples
        ]
        found = [tuple(map(_avoided, own)) for own in await self.judge.check(batch, context)]
        return [
            Scored(scores={FORBIDDEN: fmean(i.holds for i in items)}, items={FORBIDDEN: items})
            for items in found
        ]


def _avoided(stated: Item) -> Item:
    update = {"outcome": "unmet" if stated.holds else "met", "evidence_span": None}
    where = {"span": stated.evidence_span if stated.holds else None}
    sure = {"confidence": None if stated.confidence is None else round(1 - stated.confidence, 4)}
    return stated.model_copy(update=update | where | sure)


def claims_of(sample: Sample) -> list[Claim]:
    claims, source = list(read_claims(sample.summary)), sample.document.text

    def is_chatter(claim: Claim) -> bool:
        if not addresses_the_reader(claim.words):
            return False
        return bool(source_passages(source).index.overlap(claim.words).max(initial=0) < _IN_SOURCE)

    for end in (0, -1):
        while len(claims) > 1 and is_chatter(claims[end]):
            del claims[end]
    if any(claim.topic for claim in claims):
        return [claim.among(source_passages(source).names) for claim in claims]
    return claims


class Faithfulness(JudgedMetric):
    gives: ClassVar[dict[str, ScoreInfo]] = {
        "faithfulness": ScoreInfo(item="claim", fault="unsupported")
    }

    def inapplicable(self, sample: Sample) -> str | None:
        if is_blank(sample.document.text):
            return NO_SOURCE
        return self.judge.cannot_read(sample.document.text, sample.summary)

    async def score(self, samples: Sequence[Sample], context: Context) -> list[Scored]:
        claims = await context.compute(lambda: list(map(claims_of, samples)))
        batch = [
            SupportQuestion(
                sample.document.text,
                [claim.text for claim in own],
                strict=True,
                examples=sample.examples_for("faithfulness"),
            )
            for sample, own in zip(samples, claims, strict=True)
        ]
        return list(map(_faithfulness, claims, await self.judge.check(batch, context)))


def _faithfulness(claims: list[Claim], answers: list[Item]) -> Scored:
    items = tuple(
        item.model_copy(update={"span": tuple(claim.span), "heading": claim.heading})
        for claim, item in zip(claims, answers, strict=True)
    )
    share = fmean([item.holds for item in items] or [0])
    return Scored(scores={"faithfulness": share}, items={"faithfulness": items})
