"""The two questions of a paired score: does the other summary say it too, and is it an error?"""

from collections.abc import Iterator
from dataclasses import dataclass

from sumgate.harness.judges.conflicts import unknown_names
from sumgate.harness.judges.offline.inquiry import DOUBTED_CONFIDENCE, Ask, Inquiry
from sumgate.harness.text.figures import Figures
from sumgate.harness.text.passages import Passages
from sumgate.harness.text.tokens import estimate_tokens

# Below both of these, the other summary is about something else, and no model is asked.
_LEAST_COVERAGE, _LEAST_SIMILARITY = 0.34, 0.55
_WINDOW_TOKENS = 360
# A window with less of a claim's terms than this cannot be where the source states it.
_LEAST_IN_WINDOW = 0.5


@dataclass
class _Plain(Inquiry):
    """The models' own probability decides, with no fitted weights."""

    passages: Passages

    @property
    def _strongest(self) -> float:
        return max((opinion.entails for opinion in self.opinions.values()), default=0)

    @property
    def is_ruled_out(self) -> bool:
        raise NotImplementedError

    @property
    def confidence(self) -> float:
        if self.evidence.is_verbatim:
            return 1
        return min(self._strongest, DOUBTED_CONFIDENCE if self.is_ruled_out else 1)


class Echo(_Plain):
    """Whether a summary makes a claim, down to its names, dates and numbers."""

    @property
    def is_ruled_out(self) -> bool:
        evidence = self.evidence
        is_apart = evidence.coverage < _LEAST_COVERAGE and evidence.similarity < _LEAST_SIMILARITY
        strangers = unknown_names(evidence.hypothesis, self.passages.whole)
        return is_apart or evidence.conflicts or evidence.lacks_figure or bool(strangers)

    def questions(self) -> Iterator[Ask]:
        if not (self.evidence.is_verbatim or self.is_ruled_out):
            yield 0, self.evidence.nearest


class Accusation(_Plain):
    """Whether a source bears a claim out. Any one reading that does so clears the claim."""

    @property
    def is_ruled_out(self) -> bool:
        """The source has another figure or name in its place, and nowhere this one."""
        claim, whole = self.evidence.hypothesis, self.passages.whole
        return self.evidence.conflicts and bool(
            Figures(claim).kinds_unknown_to(self.passages.figures) or unknown_names(claim, whole)
        )

    def _unread_windows(self) -> Iterator[str]:
        claim, passages = self.evidence.hypothesis, self.passages
        for numbers in passages.windows(_WINDOW_TOKENS, estimate_tokens):
            is_read = set(numbers) <= set(self.evidence.read)
            if not is_read and passages.index.coverage(claim, numbers) >= _LEAST_IN_WINDOW:
                yield passages.premise(numbers)

    def _readings(self) -> Iterator[Ask]:
        yield 0, self.evidence.close
        yield len(self.models) - 1, self.evidence.wide
        yield from ((0, window) for window in self._unread_windows())

    def questions(self) -> Iterator[Ask]:
        if self.evidence.is_verbatim or self.is_ruled_out:
            return
        for reading in self._readings():
            yield reading
            if self._strongest >= 0.5:
                return
