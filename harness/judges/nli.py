"""The offline judge: retrieval, an NLI model, and guards against what such models overlook."""

import asyncio
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from sumgate.harness.extras import require_extra
from sumgate.harness.judges.base import Claims, Judge, unsupported
from sumgate.harness.judges.conflicts import conflicts
from sumgate.harness.judges.entailment import Entailment, Pair, entailments
from sumgate.harness.judges.retrieval import SentenceIndex, ranking
from sumgate.harness.models.embedder import Embedder
from sumgate.harness.models.encoders import cannot_read
from sumgate.harness.models.hub import LocalModel, model_label
from sumgate.harness.records.base import digest
from sumgate.harness.records.scores import Verdict
from sumgate.harness.runtime import Runtime
from sumgate.harness.text.statements import plain, without_list_marks
from sumgate.harness.text.words import count_words, terms

MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
_CLOSE_SENTENCES = 3
_WIDE_WORDS = 200
# Below both of these, nothing in the text is about the statement, and the model is not asked.
_LEAST_COVERAGE, _LEAST_SIMILARITY = 0.2, 0.4
_UNRELATED = Entailment(entails=0.002)
_SURE = 0.9
_CONFLICT_CONFIDENCE = 0.1
_SMOOTHING = 1e-3


class Weights(NamedTuple):
    """A logistic model of human verdicts. `benchmarks/judge_agreement.py DATA fit` gives it."""

    entailment: float
    coverage: float
    bias: float

    def confidence(self, entails: float, coverage: float) -> float:
        logit = self.entailment * log_odds(entails) + self.coverage * coverage + self.bias
        return 1 / (1 + math.exp(-logit))


# People count a fact as kept when its gist is there, but want every detail of a summary's
# statement to be in the source, so each question has its own weights.
FOR_FACTS = Weights(0.34, 1.13, -0.44)
FOR_FAITHFULNESS = Weights(0.57, 0, -1.61)


def log_odds(probability: float) -> float:
    return math.log((probability + _SMOOTHING) / (1 - probability + _SMOOTHING))


class Reading(NamedTuple):
    """What the text offers for one statement."""

    statement: str
    evidence: str = ""
    wider: str | None = None
    coverage: float = 0
    """The share of the statement's terms that the evidence holds."""
    conflict: bool = False
    opinion: Entailment | None = None


class NliJudge(Judge):
    batch_size: ClassVar[int] = 16
    model: LocalModel = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    embedder: Embedder = Field(default=Embedder(), description="Finds reworded evidence.")
    threshold: float = Field(default=0.5, gt=0, lt=1, description="On the confidence.")
    exact: bool = Field(default=False, description="Use float32, even where bfloat16 is faster.")

    @property
    def signature(self) -> str:
        models = f"nli:{model_label(self.model)}|retrieval:{self.embedder.label}"
        weights = digest(FOR_FACTS, FOR_FAITHFULNESS)[:6]
        return f"{models}|weights:{weights}|threshold:{self.threshold:g}{'|exact' * self.exact}|v:1"

    def require(self) -> None:
        require_extra("local", "The judge `nli`, which is the default (a chat model is the other),")

    def cannot_read(self, *texts: str) -> str | None:
        return cannot_read(self.model, f"`judge: nli:{MULTILINGUAL}`", *texts)

    async def check(self, batch: Sequence[Claims], runtime: Runtime) -> list[list[Verdict]]:
        readings = await self.read(batch, runtime)
        return [
            [
                self._verdict(*each, claims.strict)
                for each in zip(claims.statements, own, strict=True)
            ]
            for claims, own in zip(batch, readings, strict=True)
        ]

    def _verdict(self, statement: str, reading: Reading, strict: bool) -> Verdict:
        if reading.opinion is None:
            return unsupported(statement)
        weights = FOR_FAITHFULNESS if strict else FOR_FACTS
        confidence = weights.confidence(reading.opinion.entails, reading.coverage)
        if reading.conflict or reading.opinion.contradicts > 0.5:
            confidence = min(confidence, _CONFLICT_CONFIDENCE)
        return Verdict(
            statement=statement,
            supported=confidence >= self.threshold,
            confidence=round(confidence, 4),
            evidence="" if reading.opinion is _UNRELATED else reading.evidence,
        )

    async def read(self, batch: Sequence[Claims], runtime: Runtime) -> list[list[Reading]]:
        """The closest sentences first. A doubt about a source or a long text gets a wider look."""
        # One batch at a time, so that each finds in the store what the ones before it asked.
        async with runtime.shared((self, "turn"), asyncio.Lock):
            found = await runtime.compute(lambda: [self._retrieve(each, runtime) for each in batch])
            asked = [
                reading
                for own in found
                for reading in own
                if reading.evidence and not reading.opinion
            ]
            known = await entailments(
                self.model, self.exact, (Pair(r.evidence, r.statement) for r in asked), runtime
            )
            doubted = (
                Pair(reading.wider, reading.statement)
                for reading in asked
                if reading.wider
                and known[Pair(reading.evidence, reading.statement)].entails < _SURE
            )
            known |= await entailments(self.model, self.exact, doubted, runtime)

        def concluded(reading: Reading) -> Reading:
            pairs = (
                Pair(text or "", reading.statement) for text in (reading.evidence, reading.wider)
            )
            opinions = [known[pair] for pair in pairs if pair in known]
            best = max(opinions, key=lambda opinion: opinion.entails, default=None)
            return reading._replace(opinion=reading.opinion or best)

        return [[concluded(reading) for reading in own] for own in found]

    def _retrieve(self, claims: Claims, runtime: Runtime) -> list[Reading]:
        index = runtime.shared("indexes", lambda: lru_cache(8)(SentenceIndex))(plain(claims.text))
        statements = [" ".join(plain(statement).split()) for statement in claims.statements]
        if not (index.sentences and statements):
            return [Reading(statement) for statement in statements]
        similarities = np.ones((len(statements), len(index.sentences)))
        if not self.embedder.cannot_read(claims.text):
            vectors = self.embedder.embed([*statements, *index.sentences], runtime)
            similarities = np.round(vectors[: len(statements)] @ vectors[len(statements) :].T, 4)
        widen = claims.strict or count_words(claims.text) > _WIDE_WORDS
        return [
            _reading(index, *each, widen) for each in zip(statements, similarities, strict=True)
        ]


def _bare(sentence: str) -> str:
    return without_list_marks(sentence).strip().casefold().rstrip(". ")


def _reading(index: SentenceIndex, statement: str, similarity: np.ndarray, widen: bool) -> Reading:
    relevance = index.overlap(statement) + similarity
    closest = index.covering(statement, relevance, _CLOSE_SENTENCES)
    wanted, evidence = set(terms(statement)), index.passage(closest)
    coverage = len(wanted & set(terms(evidence))) / max(len(wanted), 1)
    reading = Reading(statement, evidence, coverage=coverage)
    if any(_bare(statement) == _bare(index.sentences[number]) for number in closest):
        return reading._replace(opinion=Entailment(entails=1))
    if coverage < _LEAST_COVERAGE and similarity.max() < _LEAST_SIMILARITY:
        return reading._replace(opinion=_UNRELATED)
    wider = index.passage(index.within([*closest, *ranking(relevance)[:_WIDE_WORDS]], _WIDE_WORDS))
    return reading._replace(
        wider=wider if widen and wider != evidence else None,
        conflict=conflicts(statement, evidence, wider),
    )
