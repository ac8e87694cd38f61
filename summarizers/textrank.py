"""`textrank`: the sentences that a random walk over similar sentences visits most."""

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveInt

from sumgate.harness.text.salience import TermVectors
from sumgate.harness.text.sentences import Span
from sumgate.summarizers.selection import Selection
from sumgate.summarizers.writers.extractive import join_sentences, select_sentences

_DAMPING = 0.85
_ITERATIONS = 100


def page_rank(vectors: TermVectors) -> NDArray[np.float64]:
    """On the graph of cosine similarities, which is never built: time is linear in the text."""
    count, own = vectors.shape[0], np.diff(vectors.indptr) > 0
    by_term = vectors.T

    def spread(weights: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(vectors @ (by_term @ weights) - own * weights)

    degrees = spread(np.ones(count))
    linked = degrees > 1e-9
    ranks = np.full(count, 1 / count)
    for _ in range(_ITERATIONS):
        passed = spread(np.divide(ranks, degrees, out=np.zeros(count), where=linked))
        ranks = _DAMPING * passed + (1 - _DAMPING * ranks[linked].sum()) / count
    return ranks


def _scaled_rank(vectors: TermVectors) -> NDArray[np.float64]:
    ranks = page_rank(vectors)
    return np.asarray(ranks / ranks.max())


class TextRank(Selection):
    max_words: PositiveInt = 150

    def select(self, text: str) -> tuple[str, list[Span]]:
        spans = select_sentences(text, self.max_words, _scaled_rank)
        return join_sentences([span.of(text) for span in spans]), spans
