"""Scores that a judge decides: facts against the summary, and the summary against the source."""

from collections.abc import Sequence
from statistics import fmean
from typing import ClassVar, Literal

from sumgate.harness.judges.base import Claims, Judge
from sumgate.harness.metrics.base import NO_SOURCE, SHARE, Metric, Sample, scored
from sumgate.harness.records.documents import THIRDS, Fact, third_at
from sumgate.harness.records.scores import FACT_SCORES, Scored, ScoreInfo, Verdict
from sumgate.harness.runtime import Runtime
from sumgate.harness.text.claims import Claim, read_claims
from sumgate.harness.text.passages import source_passages
from sumgate.harness.text.words import is_blank


class JudgedMetric(Metric):
    judge: Judge

    @property
    def signature(self) -> str:
        return f"{next(iter(self.gives))}|v:2|{self.judge.signature}"

    @property
    def reuse(self) -> Literal["always", "within_run"]:
        return "always" if self.judge.fixed else "within_run"

    @property
    def fixed(self) -> bool:
        return self.judge.fixed

    @property
    def batch_size(self) -> int:
        return self.judge.batch_size

    def require(self) -> None:
        self.judge.require()


class FactRecall(JudgedMetric):
    gives: ClassVar[dict[str, ScoreInfo]] = dict.fromkeys(FACT_SCORES, SHARE)
    zero_when_empty: ClassVar[bool] = False  # an empty summary needs its verdicts too

    def inapplicable(self, sample: Sample) -> str | None:
        if not sample.document.facts:
            return "the document has no facts, and nothing to derive them from"
        facts = " ".join(fact.text for fact in sample.document.facts)
        return self.judge.cannot_read(facts, sample.summary)

    async def score(self, samples: Sequence[Sample], runtime: Runtime) -> list[Scored]:
        batch = [Claims(s.summary, [fact.text for fact in s.document.facts]) for s in samples]
        checked = await self.judge.check(batch, runtime)
        return [_recall(s.document.facts, v) for s, v in zip(samples, checked, strict=True)]


def _recall(facts: Sequence[Fact], verdicts: list[Verdict]) -> Scored:
    values: dict[str, float | str] = {
        "fact_recall": fmean(verdict.supported for verdict in verdicts),
        "fact_support": fmean(verdict.confidence for verdict in verdicts),
    }
    for third in THIRDS:
        kept = [
            verdict.supported
            for fact, verdict in zip(facts, verdicts, strict=True)
            if fact.position is not None and third_at(fact.position) == third
        ]
        none = f"no fact was located in the source's {third}"
        values[f"fact_recall_{third}"] = fmean(kept) if kept else none
    return scored(**values).model_copy(update={"facts": tuple(verdicts)})


def claims_of(sample: Sample) -> list[Claim]:
    claims = read_claims(sample.summary)
    if any(claim.topic for claim in claims):
        return [claim.among(source_passages(sample.document.text).names) for claim in claims]
    return list(claims)


class Faithfulness(JudgedMetric):
    gives: ClassVar[dict[str, ScoreInfo]] = {"faithfulness": SHARE}

    def inapplicable(self, sample: Sample) -> str | None:
        if is_blank(sample.document.text):
            return NO_SOURCE
        return self.judge.cannot_read(sample.document.text, sample.summary)

    async def score(self, samples: Sequence[Sample], runtime: Runtime) -> list[Scored]:
        claims = await runtime.compute(lambda: list(map(claims_of, samples)))
        batch = [
            Claims(sample.document.text, [claim.text for claim in own], strict=True)
            for sample, own in zip(samples, claims, strict=True)
        ]
        return [
            Scored(
                scores={"faithfulness": fmean([v.supported for v in verdicts] or [0])},
                statements=tuple(
                    verdict.model_copy(update={"span": tuple(claim.span)})
                    for claim, verdict in zip(own, verdicts, strict=True)
                ),
            )
            for own, verdicts in zip(claims, await self.judge.check(batch, runtime), strict=True)
        ]
