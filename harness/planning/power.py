"""The smallest drop that each `max_drop` rule detects, and what it would take to detect less."""

import math
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from sumgate.harness.gate.checks import list_checks
from sumgate.harness.gate.drops import FEWEST_DOCUMENTS, Paired
from sumgate.harness.gate.findings import CHANCE_FOR_MEANS_AND_NULLS
from sumgate.harness.planning.noise import Noise, noise_against, noise_since_baseline
from sumgate.harness.planning.records import RulePower
from sumgate.harness.records.rules import Check, Rule
from sumgate.harness.records.runs import DocumentInfo, Pairing, Snapshot, units_of
from sumgate.harness.records.scores import ScoreInfo
from sumgate.harness.records.series import Series, info_of
from sumgate.harness.suites.settings import MAX_SAMPLES

POWER = 0.8
_MOST_DOCUMENTS = 1_000_000
_DRAWS = 10_000
_QUANTILES = (np.arange(32) + 0.5) / 32


@dataclass(frozen=True)
class _Test:
    """A rule as a test of a mean, with Student's t standing in for the sign flips."""

    documents: int
    deviation: float
    alpha: float
    tolerance: float
    limit: float
    """An observed drop beyond this fails, significant or not."""

    @property
    def _error(self) -> float:
        return self.deviation / math.sqrt(self.documents)

    @cached_property
    def _thresholds(self) -> NDArray[np.float64]:
        """The observed drop that fails, over the spreads that a run may happen to observe."""
        from scipy.special import chdtri, stdtrit

        if 0.5**self.documents > self.alpha:  # no pattern of signs is rare enough
            return np.array([self.limit])
        freedom = self.documents - 1
        errors = self._error * np.sqrt(chdtri(freedom, _QUANTILES) / freedom)
        significant = stdtrit(freedom, 1 - self.alpha) * errors
        return np.asarray(np.minimum(self.limit, np.maximum(self.tolerance, significant)))

    def power(self, drop: float) -> float:
        from scipy.special import ndtr

        return float(ndtr((drop - self._thresholds) / self._error).mean())

    def detectable_drop(self) -> float:
        low, high = 0.0, max(self.limit, 0) + self._error
        for _ in range(30):
            middle = (low + high) / 2
            low, high = (low, middle) if self.power(middle) >= POWER else (middle, high)
        return round(high, 9)


def _alpha_for_each(noises: Sequence[Noise]) -> float:
    """The level that max-T leaves to each comparison. Those that move together cost less."""
    from scipy.special import ndtr

    if len(noises) < 2:
        return CHANCE_FOR_MEANS_AND_NULLS
    documents = sorted({name for noise in noises for name in noise.pattern})
    patterns = np.array([[noise.pattern.get(name, 0.0) for noise in noises] for name in documents])
    sizes = np.linalg.norm(patterns, axis=0)
    factor = np.linalg.qr(patterns / np.where(sizes, sizes, 1), mode="r")
    draws = np.random.default_rng(0).standard_normal((_DRAWS, len(factor))) @ factor
    critical = np.quantile(draws.max(axis=1), 1 - CHANCE_FOR_MEANS_AND_NULLS)
    return min(CHANCE_FOR_MEANS_AND_NULLS, float(ndtr(-critical)))


def _fewest(low: int, high: int, enough: Callable[[int], bool]) -> int | None:
    found = low + bisect_left(range(low, high + 1), True, key=enough)
    return found if found <= high else None


@dataclass
class _RuleTest:
    check: Check
    rule: Rule
    documents: int
    noise: Noise | None
    limit: float

    def power(self, alpha: float) -> RulePower:
        max_drop, noise = self.rule.max_drop or 0, self.noise
        known = RulePower(
            summarizer=self.check.summarizer,
            check=self.check.name,
            max_drop=max_drop,
            documents=self.documents,
        )
        if noise is None:
            return known
        test = _Test(self.documents, noise.deviation, alpha, self.rule.tolerated_drop, self.limit)
        # What is needed must hold for later baselines too, wherever they lie within the bounds.
        plain, within = replace(test, limit=max_drop), noise.within or 0

        def enough_documents(count: int) -> bool:
            return replace(plain, documents=count).power(max_drop) >= POWER

        def enough_samples(count: int) -> bool:
            return replace(plain, deviation=math.sqrt(2 * within / count)).power(max_drop) >= POWER

        may_repeat = within and self.documents >= FEWEST_DOCUMENTS
        return known.model_copy(
            update={
                "noise": noise.deviation,
                "noise_source": noise.source,
                "detectable_drop": test.detectable_drop(),
                "false_alarms": test.power(0),
                "documents_needed": _fewest(FEWEST_DOCUMENTS, _MOST_DOCUMENTS, enough_documents),
                "samples_needed": _fewest(1, MAX_SAMPLES, enough_samples) if may_repeat else None,
            }
        )


def _limit(rule: Rule, baseline: Series, anchor: Series | None) -> float:
    """`max_drop`, or less if the rule's bound or the anchor is nearer than that."""
    limits = [rule.max_drop or 0]
    bound = rule.min if baseline.info.higher_is_better else rule.max
    if bound is not None and baseline.means:
        limits.append(baseline.sign * (fmean(baseline.means.values()) - bound))
    if anchor and (drops := Paired(anchor, baseline).drops):
        limits.append(limits[0] - fmean(drops.values()))
    return min(limits)


def rule_powers(
    gate: Mapping[str, Sequence[Rule]],
    scores: Mapping[str, ScoreInfo],
    pairings: Mapping[str, Pairing],
    documents: Mapping[str, DocumentInfo],
    samples: int,
) -> list[RulePower]:
    """For each summarizer in `pairings`. A family's first document stands for it."""
    firsts = set(units_of(documents).values())

    def comparison(check: Check, rule: Rule) -> _RuleTest:
        def series(snapshot: Snapshot | None) -> Series:
            rows = snapshot.results if snapshot else ()
            covered = (row for row in rows if rule.covers(documents[row.document].tags))
            counted = (row for row in covered if row.document in firsts)
            return Series.of(check.score, info_of(check.score, scores), counted)

        pairing = pairings[check.summarizer]
        if info_of(check.score, scores).paired:  # a baseline alone shows no noise of it
            known = [name for name in pairing.baseline.documents if name in firsts]
            count = sum(rule.covers(documents[name].tags) for name in known)
            return _RuleTest(check, rule, count, None, rule.max_drop or 0)
        own = series(pairing.baseline)
        if rule.against:
            rival = pairings.get(rule.against)
            other = series(rival.baseline if rival else None)
            paired = len(own.means.keys() & other.means.keys())
            return _RuleTest(check, rule, paired, noise_against(own, other), rule.max_drop or 0)
        anchor = series(pairing.anchor) if pairing.anchor else None
        noise = noise_since_baseline(own, anchor, samples)
        return _RuleTest(check, rule, len(own.means), noise, _limit(rule, own, anchor))

    comparisons = [
        comparison(check, check.rule)
        for check in list_checks(pairings, gate, scores)
        if check.rule and check.rule.max_drop is not None
    ]
    alpha = _alpha_for_each([each.noise for each in comparisons if each.noise])
    return [each.power(alpha) for each in comparisons]
