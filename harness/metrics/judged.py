"""Scores that a judge decides: facts against the summary, and the summary against the source."""

from collections.abc import Sequence
from statistics import fmean
from typing import ClassVar

from sumgate.harness.execution.context import Context
from sumgate.harness.judges.base import Judge, SupportQuestion
from sumgate.harness.metrics.base import NO_SOURCE, Metric, Sample, scored
from sumgate.harness.records.documents import THIRDS, Fact, third_at
from sumgate.harness.records.scores import Item, Scored, ScoreInfo
from sumgate.harness.text.claims import Claim, read_claims
from sumgate.harness.text.passages import source_passages
from sumgate.harness.text.words import is_blank


class JudgedMetric(Metric):
    judge: Judge

    @property
    def signature(self) -> str:
        return f"{next(iter(self.gives))}|v:2|{self.judge.signature}"


class FactRecall(JudgedMetric):
    gives: ClassVar[dict[str, ScoreInfo]] = {
        "fact_recall": ScoreInfo(item="fact", fault="missing", expected=True, of_facts=True),
        **dict.fromkeys(
            ("fact_support", *(f"fact_recall_{third}" for third in THIRDS)),
            ScoreInfo(part_of="fact_recall"),
        ),
    }
    zero_when_empty: ClassVar[bool] = False  # an empty summary needs its items too

    def inapplicable(self, sample: Sample) -> str | None:
        if not sample.document.facts:
            return "the document has no facts, and nothing to derive them from"
        facts = " ".join(fact.text for fact in sample.document.facts)
        return self.judge.cannot_read(facts, sample.summary)

    async def score(self, samples: Sequence[Sample], context: Context) -> list[Scored]:
        batch = [SupportQuestion(s.summary, [f.text for f in s.document.facts]) for s in samples]
        checked = await self.judge.check(batch, context)
        return [_recall(s.document.facts, own) for s, own in zip(samples, checked, strict=True)]


def _recall(facts: Sequence[Fact], answers: list[Item]) -> Scored:
    items = tuple(
        item.model_copy(
            update={"required": fact.required, "span": item.evidence_span if item.holds else None}
        )
        for fact, item in zip(facts, answers, strict=True)
    )
    values: dict[str, float | str] = {
        "fact_recall": fmean(item.holds for item in items),
        "fact_support": fmean(item.confidence or 0 for item in items),
    }
    for third in THIRDS:
        kept = [
            item.holds
            for fact, item in zip(facts, items, strict=True)
            if fact.position is not None and third_at(fact.position) == third
        ]
        none = f"no fact was located in the source's {third}"
        values[f"fact_recall_{third}"] = fmean(kept) if kept else none
    return scored(**values).model_copy(update={"items": {"fact_recall": items}})


def claims_of(sample: Sample) -> list[Claim]:
    claims = read_claims(sample.summary)
    if any(claim.topic for claim in claims):
        return [claim.among(source_passages(sample.document.text).names) for claim in claims]
    return list(claims)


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
            SupportQuestion(sample.document.text, [claim.text for claim in own], strict=True)
            for sample, own in zip(samples, claims, strict=True)
        ]
        return list(map(_faithfulness, claims, await self.judge.check(batch, context)))


def _faithfulness(claims: list[Claim], answers: list[Item]) -> Scored:
    items = tuple(
        item.model_copy(update={"span": tuple(claim.span)})
        for claim, item in zip(claims, answers, strict=True)
    )
    share = fmean([item.holds for item in items] or [0])
    return Scored(scores={"faithfulness": share}, items={"faithfulness": items})
