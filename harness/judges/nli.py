"""The offline judge: retrieval, checking models, and guards against what such models overlook."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from sumgate.harness.extras import require_extra
from sumgate.harness.judges.base import Claims, Judge, unsupported
from sumgate.harness.judges.checkers import Entailment, Pair
from sumgate.harness.judges.entailment import entailments
from sumgate.harness.judges.evidence import Evidence, find_evidence
from sumgate.harness.judges.weights import FOR_CLAIMS, FOR_FACTS, UNFITTED, Features, log_odds
from sumgate.harness.models.embedder import Embedder
from sumgate.harness.models.encoders import cannot_read
from sumgate.harness.models.hub import LocalModel, model_label
from sumgate.harness.records.base import digest
from sumgate.harness.records.scores import ENGLISH_ONLY, Verdict
from sumgate.harness.runtime import Runtime
from sumgate.harness.text.languages import language_of
from sumgate.harness.text.typography import without_accents

FIRST = "MoritzLaurer/deberta-v3-large-zeroshot-v2.0"
SECOND = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
# Below both of these, nothing in a summary is about the fact, and no model is asked.
_LEAST_COVERAGE, _LEAST_SIMILARITY = 0.2, 0.4
# Models also call a text that is about something else a contradiction.
_COVERAGE_TO_CONTRADICT = 0.5
# In log-odds. Shared words may tip a doubt in a fact's favour, but never a clear no.
_NO, _SURE, _CERTAIN = -3.0, 2.0, 5.0
_SETTLED = 0.65
_DOUBTED_CONFIDENCE = 0.1

Premise = Literal["close", "wide"]


@dataclass
class Inquiry:
    """A statement, and what the models have said of it so far."""

    evidence: Evidence
    models: tuple[str, ...]
    weights: Features
    opinions: dict[tuple[int, str], Entailment] = field(default_factory=dict)
    """By the model's place in `models`, and the premise."""

    def best(self, model: int) -> Entailment | None:
        own = (opinion for (asked, _), opinion in self.opinions.items() if asked == model)
        return max(own, key=lambda opinion: opinion.entails, default=None)

    @property
    def features(self) -> Features:
        first, second = self.best(0) or Entailment(entails=0), self.best(1)
        return Features.of(self.evidence, *(log_odds(o.entails) for o in (first, second or first)))

    @property
    def is_contradicted(self) -> bool:
        last = self.best(len(self.models) - 1)
        is_on_topic = self.evidence.coverage >= _COVERAGE_TO_CONTRADICT
        return self.evidence.conflicts or bool(last and last.contradicts > 0.5 and is_on_topic)

    @property
    def confidence(self) -> float:
        if self.evidence.is_verbatim:
            return 1
        features = self.features
        least = 0 if self.evidence.lacks_figure else _NO
        is_ruled_out = self.weights == FOR_FACTS and max(features.first, features.second) < least
        ceiling = _DOUBTED_CONFIDENCE if is_ruled_out or self.is_contradicted else 1
        return min(features.confidence(self.weights), ceiling)

    def needs(self, model: int, premise: Premise) -> bool:
        """Whether that model's opinion of that premise could still change the verdict."""
        evidence, first = self.evidence, self.features.first
        if evidence.is_verbatim or model >= len(self.models):
            return False
        if self.weights == FOR_FACTS:
            if evidence.coverage < _LEAST_COVERAGE and evidence.similarity < _LEAST_SIMILARITY:
                return False
            if model == 0:
                return first < _SURE
            # The second model is there to tell whether the summary says otherwise.
            if premise == "close":
                return first < _SURE and evidence.coverage >= _COVERAGE_TO_CONTRADICT
            return first > 0 and self.is_contradicted
        if not self.opinions or evidence.conflicts:
            return not self.opinions
        if self.weights == UNFITTED:
            return first < _SURE
        return first < _CERTAIN if (model, premise) == (1, "close") else self.confidence < _SETTLED


class NliJudge(Judge):
    batch_size: ClassVar[int] = 16
    model: LocalModel | None = Field(
        default=None, description="An NLI model or a two-label checker, in place of the defaults."
    )
    embedder: Embedder = Field(default=Embedder(), description="Finds reworded evidence.")
    threshold: float = Field(default=0.5, gt=0, lt=1, description="On the confidence.")
    exact: bool = Field(default=False, description="Use float32, even where bfloat16 is faster.")

    @property
    def signature(self) -> str:
        names = "+".join(map(model_label, [self.model] if self.model else [FIRST, SECOND]))
        models = f"nli:{names}|retrieval:{self.embedder.label}"
        weights = digest(FOR_FACTS, FOR_CLAIMS, MULTILINGUAL)[:6]
        return f"{models}|weights:{weights}|threshold:{self.threshold:g}{'|exact' * self.exact}|v:2"

    def require(self) -> None:
        require_extra("local", "The judge `nli`, which is the default (a chat model is the other),")

    def cannot_read(self, *texts: str) -> str | None:
        instead = f"`judge: nli:{MULTILINGUAL}`"
        if self.model:
            return cannot_read(self.model, instead, *texts)
        if {"english", "other"} <= set(map(language_of, texts)):
            return (
                f"one text is in English and the other is not, and the model for English "
                f"{ENGLISH_ONLY}. If that is intended, use a chat model as judge, or {instead}."
            )
        return None

    async def check(self, batch: Sequence[Claims], runtime: Runtime) -> list[list[Verdict]]:
        return [
            [self._verdict(*each) for each in zip(claims.statements, own, strict=True)]
            if own
            else list(map(unsupported, claims.statements))
            for claims, own in zip(batch, await self.inquire(batch, runtime), strict=True)
        ]

    def _verdict(self, statement: str, inquiry: Inquiry) -> Verdict:
        confidence, evidence = inquiry.confidence, inquiry.evidence
        if not (inquiry.opinions or evidence.is_verbatim):
            return unsupported(statement)
        return Verdict(
            statement=statement,
            supported=confidence >= self.threshold,
            contradicted=confidence < self.threshold and inquiry.is_contradicted,
            confidence=round(confidence, 4),
            evidence=evidence.quote,
            evidence_span=evidence.span,
        )

    async def inquire(
        self, batch: Sequence[Claims], runtime: Runtime, *, cascade: bool = True
    ) -> list[list[Inquiry]]:
        """The short premise first. Each later question is put only where a doubt remains."""
        # One batch at a time, so that each finds in the store what the ones before it asked.
        async with runtime.shared((self, "turn"), asyncio.Lock):
            found = await runtime.compute(lambda: [self._prepare(each, runtime) for each in batch])
            steps: list[tuple[int, Premise]] = [
                (0, "close"),
                (1, "close"),
                (0, "wide"),
                (1, "wide"),
            ]
            for step in steps:
                doubted = (i for own in found for i in own if i.needs(*step) or not cascade)
                await self._ask(doubted, *step, runtime)
        return found

    async def _ask(
        self, inquiries: Iterable[Inquiry], model: int, premise: Premise, runtime: Runtime
    ) -> None:
        asked: dict[str, list[tuple[Inquiry, Pair]]] = {}
        for inquiry in inquiries:
            texts = getattr(inquiry.evidence, premise), inquiry.evidence.hypothesis
            # In English an accent is part of a name, which may be typed without it.
            pair = Pair(*(texts if inquiry.weights == UNFITTED else map(without_accents, texts)))
            asked.setdefault(inquiry.models[model], []).append((inquiry, pair))
        for name, own in asked.items():
            known = await entailments(name, self.exact, (pair for _, pair in own), runtime)
            for inquiry, pair in own:
                inquiry.opinions[model, pair.premise] = known[pair]

    def _prepare(self, claims: Claims, runtime: Runtime) -> list[Inquiry]:
        passages, statements = claims.passages, claims.statements
        if not (passages.sentences and statements):
            return []
        texts = claims.text, " ".join(statements)
        models: tuple[str, ...] = FIRST, SECOND
        weights = FOR_CLAIMS if claims.strict else FOR_FACTS
        if self.model or "other" in map(language_of, texts):
            models, weights = (self.model or MULTILINGUAL,), UNFITTED
        similarities = np.zeros((len(statements), len(passages.sentences)))
        if not self.embedder.cannot_read(*texts):
            vectors = self.embedder.embed([*statements, *passages.index.sentences], runtime)
            similarities = np.round(vectors[: len(statements)] @ vectors[len(statements) :].T, 4)
        return [
            Inquiry(find_evidence(passages, *each), models, weights)
            for each in zip(statements, similarities, strict=True)
        ]
