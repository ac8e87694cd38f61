"""The writer that needs no LLM: it selects sentences."""

import sys
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from sumgate.harness.models.chat import Reply
from sumgate.harness.summarizing.base import Job
from sumgate.harness.text.salience import TermVectors, centrality, term_vectors
from sumgate.harness.text.sentences import Span, bounded_spans, ends_sentence
from sumgate.harness.text.tokens import estimate_tokens
from sumgate.harness.text.words import count_words, first_words, is_blank
from sumgate.summarizers.writers.base import Task, Writer

Ranker = Callable[[TermVectors], NDArray[np.float64]]
_NEAR_COPY = 0.95
_ENOUGH_OF_BUDGET = 0.6


def join_sentences(sentences: Sequence[str]) -> str:
    """A blank line follows a piece with no full stop, so that it does not run into the next."""
    ended = (" ".join(s.split()) + (" " if ends_sentence(s) else "\n\n") for s in sentences)
    return "".join(ended).strip()


def select_sentences(
    text: str, max_words: int, rank: Ranker = centrality, longest: int | None = None
) -> list[Span]:
    """The best sentences that fit and do not repeat each other, in the text's order.

    With `longest`, a first sentence of up to that many words may exceed `max_words`.
    """
    spans = [s for s in bounded_spans(text, longest or max_words) if not is_blank(s.of(text))]
    if not spans:
        return []
    sentences = [span.of(text) for span in spans]
    vectors, sizes = term_vectors(sentences), np.array([count_words(s) for s in sentences])
    scores, likeness = rank(vectors) + 1e-6, np.zeros(len(spans))
    chosen: list[Span] = []
    left = max_words
    while (worth := scores * (1 - likeness) * (likeness < _NEAR_COPY)).any():
        fitting = worth * (sizes <= left) if chosen else worth
        best = int(np.round(fitting if fitting.any() else worth, 9).argmax())
        if not fitting.any():
            if longest is None and left > (1 - _ENOUGH_OF_BUDGET) * max_words:
                start = spans[best].start
                chosen.append(Span(start, start + len(first_words(sentences[best], left))))
            break
        chosen.append(spans[best])
        left -= int(sizes[best])
        likeness = np.maximum(likeness, vectors @ vectors[[best]].toarray()[0])
        likeness[best] = 1
    return sorted(chosen)


class ExtractiveWriter(Writer):
    copies_sentences = True

    def __init__(self, job: Job, max_words: int) -> None:
        self._job, self._max_words = job, max_words

    def count(self, text: str) -> int:
        return estimate_tokens(text)

    def room(self, task: Task) -> int:
        return sys.maxsize

    async def write(self, task: Task, text: str) -> Reply:
        text = f"{task.summary}\n\n{text}"
        # A partial summary keeps a long sentence whole, since a later step may have room for it.
        longest = None if task.final else max(self._max_words, task.max_words)
        spans = await self._job.compute(
            lambda: select_sentences(text, task.max_words, longest=longest)
        )
        return Reply(text=join_sentences([span.of(text) for span in spans]))
