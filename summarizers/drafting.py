"""The moves that the strategies share: split, condense, combine. Each is recorded as a step."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from sumgate.harness.basics.concurrency import map_concurrently
from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.progress import portion
from sumgate.harness.models.chat import Reply
from sumgate.harness.records.documents import Document
from sumgate.harness.records.summaries import Status, Step, Summary
from sumgate.harness.text.chunks import chunk_spans, chunk_texts
from sumgate.harness.text.headings import section_spans
from sumgate.harness.text.refusals import REFUSED_IN_WORDS, is_refusal
from sumgate.harness.text.sentences import Span, sentence_spans
from sumgate.harness.text.words import count_words, is_blank
from sumgate.summarizers.writers.base import Task, Writer

_LEAST_ROOM = 16
_USUAL_PARTIAL_WORDS = (20, 100)
# A level that leaves more than this of its input is not going to end.
_LEAST_SHRINKING = 0.9
_WORK_OF_COMBINING = 0.2


class Passage(NamedTuple):
    """Parts of the source that are condensed together."""

    label: str
    spans: Sequence[Span]


class BadOutputError(Exception):
    """A step went wrong in a way that leaves nothing to go on with."""

    def __init__(self, status: Status, note: str) -> None:
        self.summary = Summary(text="", status=status, note=note)


def _joined(texts: Sequence[str]) -> str:
    return "\n\n".join(text for text in texts if not is_blank(text))


class Drafting:
    """One document being summarized by one writer."""

    def __init__(
        self,
        text: str,
        writer: Writer,
        steps: list[Step],
        max_words: int,
        partial_words: int | None,
    ) -> None:
        self.text, self.writer, self.steps, self.max_words = text, writer, steps, max_words
        self._partial_words = partial_words

    def room(self, task: Task) -> int:
        if (room := self.writer.room(task)) < _LEAST_ROOM:
            raise InputError(
                f"The model's context has no room for text beside the `{task.instruction}` prompt "
                "and the reply. Raise `context`, or lower `max_tokens` or `max_words`."
            )
        return room

    def chunks(self, size: int, overlap: int = 0, within: Span | None = None) -> list[Span]:
        """Chunks of `size` tokens, or fewer if that is all that a step can take."""
        start, end = within or (0, len(self.text))
        size = min(size, self.room(Task("part", self._most_partial_words)))
        found = chunk_spans(self.text[start:end], size, self.writer.count, min(overlap, size // 4))
        return [Span(start + span.start, start + span.end) for span in found]

    def read(self, spans: Sequence[Span]) -> str:
        if self.writer.copies_sentences:
            spans = [self._from_sentence_start(span) for span in spans]
        return _joined([span.of(self.text).strip() for span in spans])

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [*(span.start for span in sentence_spans(self.text)), len(self.text)]

    def _from_sentence_start(self, span: Span) -> Span:
        start = self._sentence_starts[bisect_left(self._sentence_starts, span.start)]
        return Span(start, span.end) if 2 * start < span.start + span.end else span

    @property
    def _most_partial_words(self) -> int:
        return self._partial_words or 2 * self.max_words

    def _words_for(self, share: float, words: int) -> int:
        """Enough for the partial summaries together to offer twice what the summary needs."""
        if self._partial_words:
            return self._partial_words
        least, most = _USUAL_PARTIAL_WORDS
        wanted = max(min(most, self.max_words, words // 2), math.ceil(2 * self.max_words * share))
        # Three of them, at about two tokens a word, have to fit into one combining step.
        fitting = self.room(Task("combine", self.max_words, final=True)) // 6
        return max(1, min(max(wanted, least), self._most_partial_words, fitting))

    def _share_of_work(self, task: Task, passage: Passage) -> float:
        if task.instruction == "whole":
            return 1
        read = sum(span.end - span.start for span in passage.spans) / len(self.text)
        return (1 - _WORK_OF_COMBINING) * read if read else _WORK_OF_COMBINING * task.final

    async def step(
        self,
        stage: Literal["partial", "combine", "final"],
        task: Task,
        text: str,
        passage: Passage,
    ) -> tuple[Step, Reply]:
        with portion(self._share_of_work(task, passage)):
            reply = await self.writer.write(task, text)
        if reply.status == "ok" and is_refusal(reply.text, text):
            reply = reply.model_copy(update={"status": "refused", "note": REFUSED_IN_WORDS})
        step = Step(
            stage=stage,
            label=passage.label,
            spans=tuple(passage.spans),
            text="" if task.final else reply.text,
            status=reply.status,
            call=reply.call,
        )
        if reply.status in ("refused", "overflow") and not task.final:
            self.steps.append(step)
            raise BadOutputError(reply.status, f"at {passage.label}: {reply.note}")
        return step, reply

    async def condense(self, passages: Sequence[Passage]) -> list[str]:
        """A partial summary of each passage. One that does not fit is condensed in pieces."""
        room = self.room(Task("part", self._most_partial_words))
        pieces: list[tuple[int, Passage]] = []
        for number, passage in enumerate(passages):
            if self.writer.count(self.read(passage.spans)) <= room:
                pieces.append((number, passage))
                continue
            chunks = [chunk for span in passage.spans for chunk in self.chunks(room, within=span)]
            groups = self._pack([chunk.of(self.text) for chunk in chunks], room)
            pieces += [(number, Passage(passage.label, chunks[group])) for group in groups]
        texts = [self.read(piece.spans) for _, piece in pieces]
        total = sum(map(len, texts))

        async def write(at: int) -> Step:
            task = Task("part", self._words_for(len(texts[at]) / total, count_words(texts[at])))
            return (await self.step("partial", task, texts[at], pieces[at][1]))[0]

        steps = await map_concurrently(write, range(len(pieces)))
        self.steps += steps
        partials: list[list[str]] = [[] for _ in passages]
        for (number, _), step in zip(pieces, steps, strict=True):
            partials[number].append(step.text)
        return [_joined(texts) for texts in partials]

    def _pack(self, texts: Sequence[str], room: int, most: float = math.inf) -> list[slice]:
        """Runs of neighbours that fit into `room` together."""
        starts, used = [0], 0
        for number, text in enumerate(texts):
            size = self.writer.count(text) + 2
            if used and (used + size > room or number - starts[-1] >= most):
                starts.append(number)
                used = 0
            used += size
        return list(map(slice, starts, [*starts[1:], len(texts)]))

    async def merge(self, partials: Sequence[str], label: str, most: float = math.inf) -> list[str]:
        """One level: neighbours are combined, up to `most` at a time."""
        room = self.room(Task("combine", self._most_partial_words))
        fitting = [p for text in partials for p in chunk_texts(text, room, self.writer.count)]
        texts = [_joined(fitting[group]) for group in self._pack(fitting, room, most)]

        async def write(at: int) -> Step:
            task = Task("combine", self._words_for(1 / len(texts), count_words(texts[at])))
            passage = Passage(f"{label}, group {at + 1}", ())
            return (await self.step("combine", task, texts[at], passage))[0]

        steps = await map_concurrently(write, range(len(texts)))
        self.steps += steps
        return [step.text for step in steps]

    async def combine(self, partials: Sequence[str]) -> Summary:
        """The summary, through as many levels as the context needs."""
        task, level = Task("combine", self.max_words, final=True), 0
        if is_blank(_joined(partials)):
            if any(step.status == "truncated" for step in self.steps):
                raise BadOutputError("truncated", "the partial summaries were cut before any text")
            raise BadOutputError("empty", "every partial summary is empty")
        while (size := self.writer.count(_joined(partials))) > self.room(task):
            level += 1
            partials = await self.merge(partials, f"level {level}")
            if (left := self.writer.count(_joined(partials))) > max(
                _LEAST_SHRINKING * size, self.room(task)
            ):
                raise BadOutputError(
                    "overflow",
                    f"the model echoes its input instead of shortening it: {size:,} tokens of "
                    f"partial summaries became {left:,}, which do not fit its context. "
                    "Use `trim: true`, a lower `max_tokens`, or another model",
                )
        return await self.finish(task, _joined(partials))

    async def finish(self, task: Task, text: str, spans: Sequence[Span] = ()) -> Summary:
        step, reply = await self.step("final", task, text, Passage("", spans))
        cut = sum(earlier.status == "truncated" for earlier in self.steps)
        self.steps.append(step)
        status, note = reply.status, reply.note
        if cut and status == "ok":
            status, note = "truncated", f"{cut} of the earlier steps were cut at the length limit"
        return Summary(text=reply.text, status=status, note=note, trimmed=reply.trimmed)

    async def whole(self, spans: Sequence[Span]) -> Summary:
        """One call on these parts of the source, however long they are."""
        return await self.finish(Task("whole", self.max_words, final=True), self.read(spans), spans)

    def fits_whole(self, spans: Sequence[Span]) -> bool:
        room = self.room(Task("whole", self.max_words, final=True))
        return self.writer.count(self.read(spans)) <= room

    async def map_then_combine(self, passages: Sequence[Passage]) -> Summary:
        """A single passage has nothing to be combined with, and takes one call."""
        if len(passages) == 1 and self.fits_whole(passages[0].spans):
            return await self.whole(passages[0].spans)
        return await self.combine(await self.condense(passages))


def numbered(label: str, spans: Sequence[Span]) -> list[Passage]:
    return [Passage(f"{label} {number}", [span]) for number, span in enumerate(spans, 1)]


def sections(document: Document) -> list[Passage]:
    sections = [(section.title, section.text) for section in document.sections]
    return numbered("section", section_spans(document.text, sections))
