"""The two questions of a paired score: does the other summary say it too, and is it an error?"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sumgate.harness.judges.offline.checkers import Entailment
from sumgate.harness.judges.offline.conflicts import unknown_names
from sumgate.harness.judges.offline.evidence import Evidence
from sumgate.harness.judges.offline.inquiry import DOUBTED_CONFIDENCE, Ask, Inquiry
from sumgate.harness.text.figures import figures_in
from sumgate.harness.text.passages import Passages
from sumgate.harness.text.substance import telling, term_set
from sumgate.harness.text.tokens import estimate_tokens

# Below both of these, the other summary is about something else, and no model is asked.
_LEAST_COVERAGE, _LEAST_SIMILARITY = 0.34, 0.55
_MOST_BY_SIMILARITY = 0.45
_WINDOW_TOKENS = 360
# A window with less of a claim's terms than this cannot be where the source states it.
_LEAST_IN_WINDOW = 0.5
# The best reading of the source must stay below one of these, by how strong the ground is.
_DOUBTED, _DENIED, _FIRMLY_DENIED = 0.3, 0.05, 0.01
_DISPUTED, _RIVAL_COVERAGE = 0.8, 0.3
_MANY_NEW_TERMS = 4
_LET_OFF = 0.5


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

    @property
    def confidence(self) -> float:
        """A "no" is the more doubtful, the closer the summary comes in meaning."""
        return max(super().confidence, _MOST_BY_SIMILARITY * min(1, self.evidence.similarity))

    def questions(self) -> Iterator[Ask]:
        if not (self.evidence.is_verbatim or self.is_ruled_out):
            yield 0, self.evidence.nearest


@dataclass
class Accusation(_Plain):
    """Whether a claim that no other summary makes is an error.

    A model often fails to see that a true claim follows from a dialogue, so its doubt is not
    enough. There must be a ground too, and no part of the source may bear the claim out.
    """

    others: Passages
    rival: Evidence | None
    """What the other summaries say closest to it, if they say anything."""

    @cached_property
    def _has_new_figure(self) -> bool:
        claim = figures_in(self.evidence.hypothesis)
        in_source, in_others = (
            claim.kinds_unknown_to(p.figures) for p in (self.passages, self.others)
        )
        return bool(in_source & in_others)

    @cached_property
    def _has_new_name(self) -> bool:
        return unknown_names(self.evidence.hypothesis, f"{self.passages.whole} {self.others.whole}")

    @property
    def is_ruled_out(self) -> bool:
        """The source has another figure or name in its place, and nobody has this one."""
        return self.evidence.conflicts and (self._has_new_figure or self._has_new_name)

    @cached_property
    def _most_doubt_if_invented(self) -> float:
        """The more of its words are nobody else's, the less sure the models need to be."""
        known = (terms for each in (self.passages, self.others) for terms in each.index.terms)
        own = term_set(self.evidence.hypothesis)
        new = telling(own.difference(*known))
        if len(new) >= _MANY_NEW_TERMS or self._has_new_figure or self._has_new_name:
            return _DOUBTED
        return _DENIED if len(new) > 1 else _FIRMLY_DENIED if 3 * len(new) >= len(own) > 0 else 0

    def _said(self, premise: str) -> Entailment:
        return self.opinions.get((len(self.models) - 1, premise), Entailment(entails=0))

    @property
    def _rival_words(self) -> str | None:
        return self.rival.nearest if self.rival and self.rival.coverage >= _RIVAL_COVERAGE else None

    @property
    def _strongest(self) -> float:
        of_source = (o for (_, premise), o in self.opinions.items() if premise != self._asked_rival)
        return max((opinion.entails for opinion in of_source), default=0)

    @property
    def _asked_rival(self) -> str | None:
        """Unless the other summary has copied the very words that the source was asked about."""
        return (
            None
            if self._rival_words in (self.evidence.close, self.evidence.wide)
            else self._rival_words
        )

    @property
    def _is_disputed(self) -> bool:
        if not (self.rival and self._rival_words):
            return False
        return self.rival.conflicts or self._said(self._rival_words).contradicts > _DISPUTED

    @property
    def _has_ground(self) -> bool:
        """It is invented, another summary says otherwise, or the source plainly does."""
        doubt, said = self._strongest, self._said(self.evidence.wide)
        is_denied = said.contradicts > _DISPUTED and self.evidence.coverage >= _RIVAL_COVERAGE
        return (
            doubt < self._most_doubt_if_invented
            or (doubt < _DOUBTED and self._is_disputed)
            or (doubt < _FIRMLY_DENIED and is_denied)
        )

    @property
    def confidence(self) -> float:
        is_settled = self.evidence.is_verbatim or self.is_ruled_out or self._has_ground
        return super().confidence if is_settled else max(self._strongest, _LET_OFF)

    def _unread_windows(self) -> Iterator[str]:
        claim, passages = self.evidence.hypothesis, self.passages
        for numbers in passages.windows(_WINDOW_TOKENS, estimate_tokens):
            is_read = set(numbers) <= self.evidence.read
            if not is_read and passages.index.coverage(claim, numbers) >= _LEAST_IN_WINDOW:
                yield passages.premise(numbers)

    def questions(self) -> Iterator[Ask]:
        """The short premises first. The long ones are for a claim that would be called an error."""
        evidence, last = self.evidence, len(self.models) - 1
        if evidence.is_verbatim or self.is_ruled_out:
            return
        yield 0, evidence.close
        if self._strongest < _DOUBTED and self._rival_words and not self._has_ground:
            yield last, self._rival_words
        is_suspect = self._strongest < _FIRMLY_DENIED and evidence.coverage >= _RIVAL_COVERAGE
        if is_suspect and not self._has_ground:
            yield last, evidence.close
        if self._has_ground or self._said(evidence.close).contradicts > _DISPUTED:
            yield last, evidence.wide
        for window in self._unread_windows():
            if not self._has_ground:
                return
            yield 0, window
