"""Which sentences matter most, by the terms that they share. No model is needed."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sumgate.harness.text.words import terms

if TYPE_CHECKING:
    from scipy.sparse import csr_array

TermVectors: TypeAlias = "csr_array[np.float64, tuple[int, int]]"


def term_vectors(sentences: Sequence[str]) -> TermVectors:
    """A unit TF-IDF row for each sentence, or a row of zeros where it has no term."""
    from scipy.sparse import csr_array

    counts = [Counter(terms(sentence)) for sentence in sentences]
    spread = Counter(term for count in counts for term in count)
    column = {term: index for index, term in enumerate(spread)}
    values: list[float] = []
    for count in counts:
        weights = [
            (1 + math.log(times)) * math.log(1 + len(counts) / spread[term])
            for term, times in count.items()
        ]
        length = math.hypot(*weights)
        values += [weight / length for weight in weights]
    columns = np.array([column[term] for count in counts for term in count], dtype=np.int64)
    starts = np.cumsum([0, *map(len, counts)])
    return csr_array((np.array(values), columns, starts), shape=(len(counts), max(len(column), 1)))


def centrality(vectors: TermVectors) -> NDArray[np.float64]:
    """Each sentence's similarity to the rest, scaled so that the highest is 1.

    It is weighted by length, or the winners would be fragments such as "Mr. Verloc sighed."
    """
    lengths = np.diff(vectors.indptr)
    shared = np.maximum(vectors @ vectors.sum(axis=0) - (lengths > 0), 0)
    scores = (shared + 1e-3) * np.minimum(lengths / 8, 1)
    return np.asarray(np.round(scores / (scores.max(initial=0) or 1), 9), dtype=np.float64)
