"""The cascade for one statement: what is still worth asking, and what the answers add up to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from sumgate.harness.judges.offline.checkers import Entailment
from sumgate.harness.judges.offline.evidence import Evidence
from sumgate.harness.judges.offline.weights import FOR_FACTS, UNFITTED, Features, log_odds

# Below both of these, nothing in a summary is about the fact, and no model is asked.
_LEAST_COVERAGE, _LEAST_SIMILARITY = 0.2, 0.4
# Models also call a text that is about something else a contradiction.
_COVERAGE_TO_CONTRADICT = 0.5
# In log-odds. Shared words may tip a doubt in a fact's favour, but never a clear no.
_NO, _SURE, _CERTAIN = -3.0, 2.0, 5.0
_SETTLED = 0.65
DOUBTED_CONFIDENCE = 0.1

Premise = Literal["close", "wide"]
STEPS: tuple[tuple[int, Premise], ...] = ((0, "close"), (1, "close"), (0, "wide"), (1, "wide"))
Ask = tuple[int, str]
"""A model's place among the inquiry's models, and the premise to give it."""


@dataclass
class Inquiry:
    """A statement, and what the models have said of it so far."""

    evidence: Evidence
    models: tuple[str, ...]
    weights: Features
    opinions: dict[Ask, Entailment] = field(default_factory=dict, init=False)

    def questions(self) -> Iterator[Ask]:
        """Each is answered before the next is chosen."""
        return (self._ask(*step) for step in STEPS if self.needs(*step))

    def every_question(self) -> Iterator[Ask]:
        return (self._ask(*step) for step in STEPS)

    def _ask(self, model: int, premise: Premise) -> Ask:
        return model, getattr(self.evidence, premise)

    def best(self, model: int) -> Entailment | None:
        own = (opinion for (asked, _), opinion in self.opinions.items() if asked == model)
        return max(own, key=lambda opinion: opinion.entails, default=None)

    @property
    def features(self) -> Features:
        first, second = self.best(0) or Entailment(entails=0), self.best(1)
        return Features.of(self.evidence, *(log_odds(o.entails) for o in (first, second or first)))

    @property
    def is_on_topic(self) -> bool:
        """Whether the closest sentences are worth showing."""
        evidence = self.evidence
        return evidence.coverage >= _LEAST_COVERAGE or evidence.similarity >= _LEAST_SIMILARITY

    @property
    def is_contradicted(self) -> bool:
        last = self.best(len(self.models) - 1)
        is_close = self.evidence.coverage >= _COVERAGE_TO_CONTRADICT
        return self.evidence.conflicts or bool(last and last.contradicts > 0.5 and is_close)

    @property
    def confidence(self) -> float:
        if self.evidence.is_verbatim:
            return 1
        features = self.features
        is_ruled_out = self.evidence.conflicts
        if self.weights == FOR_FACTS:
            least = 0 if self.evidence.lacks_figure else _NO
            is_ruled_out = self.is_contradicted or max(features.first, features.second) < least
        return min(features.confidence(self.weights), DOUBTED_CONFIDENCE if is_ruled_out else 1)

    def needs(self, model: int, premise: Premise) -> bool:
        """Whether that model's opinion of that premise could still change the answer."""
        evidence, first = self.evidence, self.features.first
        if evidence.is_verbatim or model >= len(self.models):
            return False
        if self.weights == FOR_FACTS:
            if not self.is_on_topic:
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
