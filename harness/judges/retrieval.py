"""Finds the sentences of a text that bear on a statement."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sumgate.harness.text.sentences import bounded_spans
from sumgate.harness.text.words import count_words, is_blank, terms

_LONGEST_PIECE_WORDS = 70


class SentenceIndex:
    """A text's sentences, searchable by the terms that they share with a statement."""

    def __init__(self, text: str) -> None:
        spans = bounded_spans(text, _LONGEST_PIECE_WORDS)
        self.spans = [span for span in spans if not is_blank(span.of(text))]
        self.sentences = [" ".join(span.of(text).split()) for span in self.spans]
        self.terms = [frozenset(terms(sentence)) for sentence in self.sentences]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, sentence_terms in enumerate(self.terms):
            for term in sentence_terms:
                self._holders[term].append(number)

    def _weight(self, term: str) -> float:
        return math.log(1 + len(self.sentences) / max(len(self._holders.get(term, ())), 1))

    def overlap(self, statement: str) -> NDArray[np.float64]:
        """For each sentence, the share of the statement that it holds. Rare terms weigh more."""
        shares = np.zeros(len(self.sentences))
        weights = {term: self._weight(term) for term in sorted(set(terms(statement)))}
        for term, weight in weights.items():
            shares[self._holders.get(term, [])] += weight
        return shares / (sum(weights.values()) or 1)

    def covering(self, statement: str, relevance: NDArray[np.float64], most: int) -> list[int]:
        """The most relevant sentence, then those that supply the most terms still missing."""
        ranked = ranking(relevance)[:20]
        chosen = ranked[:1]
        missing = set(terms(statement)) - self.terms[chosen[0]]
        while len(chosen) < most:
            best = max(ranked, key=lambda number: len(missing & self.terms[number]))
            if not missing & self.terms[best]:
                break
            chosen.append(best)
            missing -= self.terms[best]
        return chosen

    def within(self, ranked: Sequence[int], max_words: int) -> list[int]:
        """As many of the first sentences as fit, and at least one."""
        chosen: list[int] = []
        for number in dict.fromkeys(ranked):
            max_words -= count_words(self.sentences[number])
            if chosen and max_words < 0:
                break
            chosen.append(number)
        return chosen

    def passage(self, numbers: Sequence[int]) -> str:
        return " ".join(self.sentences[number] for number in sorted(numbers))


def ranking(relevance: NDArray[np.float64]) -> list[int]:
    return [int(number) for number in np.argsort(-relevance, kind="stable")]
