"""From the models' opinions to a confidence. `benchmarks/judge_fit.py` gives the weights."""

import math
from typing import NamedTuple

from sumgate.harness.judges.offline.evidence import Evidence
from sumgate.harness.text.words import count_words

_SMOOTHING = 1e-4
# An answer must not rest on length alone, far outside the lengths that were fitted.
_FEWEST_WORDS, _MOST_WORDS = 6, 40


def log_odds(probability: float) -> float:
    return math.log((probability + _SMOOTHING) / (1 - probability + _SMOOTHING))


class Features(NamedTuple):
    """What is known of a statement or, as a logistic model, the weight of each."""

    first: float = 0
    """The log-odds of entailment by the first model, on the premise where they are highest."""
    second: float = 0
    length: float = 0
    coverage: float = 0
    similarity: float = 0
    lacks_figure: float = 0
    bias: float = 0

    @classmethod
    def of(cls, evidence: Evidence, first: float, second: float) -> "Features":
        words = min(max(count_words(evidence.hypothesis), _FEWEST_WORDS), _MOST_WORDS)
        shared = evidence.coverage, evidence.similarity, evidence.lacks_figure
        return cls(first, second, math.log(words), *shared, 1)

    def confidence(self, weights: "Features") -> float:
        return 1 / (1 + math.exp(-sum(a * b for a, b in zip(self, weights, strict=True))))


# People count a fact as kept when its gist is there, but want every detail of a claim to be in
# the source, and the models overlook more details in a long claim.
FOR_FACTS = Features(first=0.28, coverage=2.31, similarity=4.2, bias=-3.69)
FOR_CLAIMS = Features(first=0.23, second=0.15, length=-0.45, lacks_figure=-1.44, bias=0.99)
UNFITTED = Features(first=1)
"""For any other model: its own probability."""
