"""Texts written by a chat model: first a list of facts, then a paragraph for each."""

import re
from collections.abc import Sequence
from itertools import combinations

from sumgate.generators.assembly import Draft, Paragraph, assemble
from sumgate.generators.design import Blueprint, Design
from sumgate.generators.material import domain_names
from sumgate.harness.basics.concurrency import map_concurrently
from sumgate.harness.basics.errors import CallError, MeasurementError
from sumgate.harness.basics.progress import portion, progress, say
from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.judges.base import Judge, SupportQuestion
from sumgate.harness.judges.chat.replies import ask_until_usable
from sumgate.harness.models.chat import ChatModel, Request
from sumgate.harness.models.clients import chat_model, require_model
from sumgate.harness.models.settings import ModelSettings
from sumgate.harness.records.documents import Document
from sumgate.harness.text.sentences import ends_sentence, split_sentences
from sumgate.harness.text.words import count_words, terms

_SENTENCES_AT_ONCE = 5
_TOLERANCE = 1
_TOKENS_PER_SENTENCE = 50
_SAME_FACT = 0.7
_LIST_ITEM = re.compile(r"^\s*(?:\d+[.)]|[-*•])\s+(.+)$", re.MULTILINE)
_EARLIER_LISTS_SHOWN = 10


def _alike(one: str, other: str) -> bool:
    these, those = set(terms(one)), set(terms(other))
    return len(these & those) >= _SAME_FACT * len(these | those)


class _Author:
    def __init__(self, design: Design, model: ChatModel) -> None:
        self._design, self._model = design, model

    def domain(self, number: int) -> str:
        domains = self._design.domains or domain_names()
        return domains[(number - 1) % len(domains)]

    def _request(self, prompt: str, sentences: int, *place: int) -> Request:
        return Request(
            prompt=prompt,
            reply_tokens=_TOKENS_PER_SENTENCE * (sentences + 2),
            draw=(self._design.seed, *place),
        )

    async def fact_list(self, count: int, number: int, earlier: Sequence[list[str]]) -> list[str]:
        taken = [fact for facts in earlier for fact in facts]

        def read(reply: str) -> list[str] | None:
            facts = [item.strip() for item in _LIST_ITEM.findall(reply)][:count]
            whole = len(facts) == count and all(3 < count_words(fact) < 40 for fact in facts)
            repeats = any(_alike(*pair) for pair in combinations(facts, 2))
            reused = sum(any(_alike(fact, old) for old in taken) for fact in facts)
            return facts if whole and not repeats and 3 * reused <= count else None

        prompt = (
            f"Invent the subject of a fictional {self.domain(number).replace('_', ' ')}, and list "
            f"{count} distinct facts that it states. Each fact is one short sentence with a "
            "specific name, number or date, and none can be guessed from another. Reply with a "
            f"numbered list of exactly {count} facts. (Variation {self._design.seed}-{number}.)"
        )
        if earlier:
            used = "\n".join(facts[0] for facts in earlier[-_EARLIER_LISTS_SHOWN:])
            prompt = f"These subjects are taken:\n{used}\n\n{prompt}"
        lacking = f"list of {count} distinct facts that differs from the earlier lists"
        request = self._request(prompt, count, count, number)
        return await ask_until_usable(self._model, request, read, lacking)

    async def _sentences(
        self, blueprint: Blueprint, so_far: str, task: str, count: int
    ) -> list[str]:
        def read(reply: str) -> list[str] | None:
            found = [" ".join(sentence.split()) for sentence in split_sentences(reply)]
            fresh = len(set(found)) == len(found) and not any(each in so_far for each in found)
            fits = abs(len(found) - count) <= _TOLERANCE and all(map(ends_sentence, found))
            return found if found and fresh and fits else None

        prompt = f"The text so far:\n{so_far}\n\n" if so_far else ""
        prompt += (
            f"You are writing a {self.domain(blueprint.number).replace('_', ' ')}. {task} "
            f"Write exactly {count} sentences of plain prose, and nothing else."
        )
        lacking = f"passage of {count} new sentences, give or take {_TOLERANCE}"
        return await ask_until_usable(
            self._model, self._request(prompt, count, *blueprint), read, lacking
        )

    async def draft(self, blueprint: Blueprint, facts: list[str]) -> Draft:
        paragraphs: list[Paragraph] = []
        for fact in facts:
            written: list[str] = []
            # Each call asks for what is still due, so the tolerance holds for the whole paragraph.
            while (due := blueprint.sentences - len(written)) > _TOLERANCE or not written:
                so_far = "\n\n".join([*(each.text for each in paragraphs), " ".join(written)])
                task = f"Write the next paragraph. It is about this fact, and states it: {fact}"
                if written:
                    task = f"Continue the last paragraph, keeping to its topic: {fact}"
                count = min(due, _SENTENCES_AT_ONCE)
                written += await self._sentences(blueprint, so_far.strip(), task, count)
            paragraphs.append(Paragraph(" ".join(written), fact))
        return Draft(self.domain(blueprint.number), None, tuple(paragraphs))


async def _confirmed(documents: list[Document], judge: Judge, runtime: Runtime) -> list[Document]:
    """One text, in all its rotations, with only the facts that the judge finds in it."""
    first = documents[0]
    question = SupportQuestion(first.text, [fact.text for fact in first.facts])
    (items,) = await judge.check([question], runtime.context)
    found = {item.text for item in items if item.holds}
    if not found:
        raise CallError(f"the judge finds none of the facts in {first.id}.")
    return [
        document.model_copy(update={"facts": tuple(f for f in document.facts if f.text in found)})
        for document in documents
    ]


async def generate_with_model(
    design: Design, settings: ModelSettings, judge: Judge, runtime: Runtime
) -> list[Document]:
    require_model(settings)
    judge.require()
    author, blueprints = _Author(design, chat_model(settings, runtime)), design.blueprints()
    lists: dict[int, list[list[str]]] = {count: [] for count in design.paragraphs}

    async def write(blueprint: Blueprint) -> list[Document]:
        facts = lists[blueprint.paragraphs][blueprint.number - 1]
        # It takes many calls, of which none is a known share.
        with shown.task(), portion(0):
            texts = assemble(blueprint, await author.draft(blueprint, facts), rotate=design.rotate)
            return await _confirmed(texts, judge, runtime)

    try:
        for count, earlier in lists.items():
            for number in range(1, design.texts + 1):
                earlier.append(await author.fact_list(count, number, earlier))
        with progress("Texts", len(blueprints)) as shown:
            texts = await map_concurrently(write, blueprints)
    except CallError as error:
        raise MeasurementError(
            f"The model cannot keep to the protocol for generating texts: {error} "
            "Or leave out the model, and the texts are made without one."
        ) from None
    confirmed, planned = sum(len(t[0].facts) for t in texts), sum(p.paragraphs for p in blueprints)
    say(f"The judge confirmed {confirmed:,} of {planned:,} facts. Only those count.")
    return [document for rotations in texts for document in rotations]
