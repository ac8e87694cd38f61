"""The offline judge: retrieval, checking models, and guards against what such models overlook."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import ClassVar

import numpy as np
from pydantic import Field

from sumgate.harness.basics.extras import require_extra
from sumgate.harness.basics.progress import portion
from sumgate.harness.basics.record import digest
from sumgate.harness.execution.context import Context
from sumgate.harness.execution.runtime import Runtime, runtime_of
from sumgate.harness.judges.base import Judge, SupportQuestion, not_stated
from sumgate.harness.judges.offline.checkers import Pair
from sumgate.harness.judges.offline.entailment import entailments
from sumgate.harness.judges.offline.evidence import Evidence, find_evidence
from sumgate.harness.judges.offline.inquiry import Ask, Inquiry
from sumgate.harness.judges.offline.paired import Accusation, Echo
from sumgate.harness.judges.offline.weights import (
    FOR_CLAIMS,
    FOR_FACTS,
    UNFITTED,
)
from sumgate.harness.models.hub import LocalModel, model_label
from sumgate.harness.models.local.embedder import Embedder
from sumgate.harness.models.local.languages import cannot_read
from sumgate.harness.records.rulers import OFFLINE
from sumgate.harness.records.scores import ENGLISH_ONLY, Item, ItemOutcome
from sumgate.harness.text.languages import language_of
from sumgate.harness.text.passages import Passages, summary_passages
from sumgate.harness.text.typography import without_accents

FIRST = "MoritzLaurer/deberta-v3-large-zeroshot-v2.0"
SECOND = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"


class NliJudge(Judge):
    batch_size: ClassVar[int] = 16
    takes_turns: ClassVar[bool] = True
    is_probed: ClassVar[bool] = False  # it never changes, and its faults are measured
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

    @property
    def name(self) -> str:
        return f"{OFFLINE}:{self.model}" if self.model else OFFLINE

    def require(self) -> None:
        require_extra("local", "The judge `nli`, which serves where `judge:` names no chat model,")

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

    async def check(self, batch: Sequence[SupportQuestion], context: Context) -> list[list[Item]]:
        return [
            [self._item(*each) for each in zip(question.statements, own, strict=True)]
            if own
            else [not_stated(statement, 0) for statement in question.statements]
            for question, own in zip(
                batch, await self.inquire(batch, runtime_of(context)), strict=True
            )
        ]

    def _item(self, statement: str, inquiry: Inquiry) -> Item:
        confidence, evidence = inquiry.confidence, inquiry.evidence
        if not (inquiry.opinions or evidence.is_verbatim or inquiry.is_on_topic):
            return not_stated(statement, 0)
        denied: ItemOutcome = "contradicted" if inquiry.is_contradicted else "not_stated"
        return Item(
            text=statement,
            outcome="supported" if confidence >= self.threshold else denied,
            confidence=round(confidence, 4),
            evidence=evidence.leads if isinstance(inquiry, Accusation | Echo) else evidence.quote,
            evidence_span=evidence.span,
            decided_by="judge",
        )

    async def inquire(
        self, batch: Sequence[SupportQuestion], runtime: Runtime, *, cascade: bool = True
    ) -> list[list[Inquiry]]:
        """The short premise first. Each later question is put only where a doubt remains."""
        # One batch at a time, so that each finds in the store what the ones before it asked.
        async with runtime.shared((self, "turn"), asyncio.Lock):
            found = await runtime.compute(lambda: [self._prepare(each, runtime) for each in batch])
            inquiries = [inquiry for own in found for inquiry in own]
            doubted = [(i, i.questions() if cascade else i.every_question()) for i in inquiries]
            work_left = float(len(batch))
            while asked := [(i, ask) for i, rest in doubted if (ask := next(rest, None))]:
                work_left /= 2  # how many rounds it will take is not known
                with portion(work_left / len(asked)):
                    await self._ask(asked, runtime)
        return found

    async def _ask(self, questions: Iterable[tuple[Inquiry, Ask]], runtime: Runtime) -> None:
        asked: dict[str, list[tuple[Inquiry, Ask, Pair]]] = {}
        for inquiry, ask in questions:
            texts = ask[1], inquiry.evidence.hypothesis
            # In English an accent is part of a name, which may be typed without it.
            pair = Pair(*(texts if inquiry.weights == UNFITTED else map(without_accents, texts)))
            asked.setdefault(inquiry.models[ask[0]], []).append((inquiry, ask, pair))
        for name, own in asked.items():
            with portion(len(own)):
                known = await entailments(name, self.exact, (pair for *_, pair in own), runtime)
            for inquiry, ask, pair in own:
                inquiry.opinions[ask] = known[pair]

    def _prepare(self, question: SupportQuestion, runtime: Runtime) -> list[Inquiry]:
        passages, statements = question.passages, question.statements
        if not (passages.sentences and statements):
            return []
        texts = question.text, " ".join(statements)
        models: tuple[str, ...] = FIRST, SECOND
        weights = FOR_CLAIMS if question.strict else FOR_FACTS
        if self.model or "other" in map(language_of, texts):
            models, weights = (self.model or MULTILINGUAL,), UNFITTED
        found = self._evidence(passages, statements, texts, runtime)
        if not question.paired:
            return [Inquiry(evidence, models, weights) for evidence in found]
        if not question.strict:
            return [Echo(evidence, models, weights, passages) for evidence in found]
        inquiries: list[Inquiry] = []
        for at, evidence in enumerate(found):
            others = summary_passages(question.others[at] if question.others else "")
            rivals = (
                self._evidence(others, [statements[at]], texts, runtime) if others.sentences else []
            )
            inquiries.append(
                Accusation(evidence, models, weights, passages, others, next(iter(rivals), None))
            )
        return inquiries

    def _evidence(
        self, passages: Passages, statements: Sequence[str], texts: Sequence[str], runtime: Runtime
    ) -> list[Evidence]:
        similarities = np.zeros((len(statements), len(passages.sentences)))
        if not self.embedder.cannot_read(*texts):
            vectors = self.embedder.embed([*statements, *passages.index.sentences], runtime)
            similarities = np.round(vectors[: len(statements)] @ vectors[len(statements) :].T, 4)
        return [find_evidence(passages, *e) for e in zip(statements, similarities, strict=True)]
