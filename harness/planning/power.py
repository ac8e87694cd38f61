"""The smallest drop that each rule detects, and what it would take to detect less."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from sumgate.harness.gate.chance import CHANCE, CHANCE_BESIDE_COUNTS, CHANCE_FOR_COUNTS
from sumgate.harness.gate.checks import list_checks
from sumgate.harness.gate.drops import FEWEST_DOCUMENTS
from sumgate.harness.gate.paired import Paired, tolerance_for
from sumgate.harness.planning.noise import Noise, noise_against, noise_since_baseline, usual_noise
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
        low, high = 0.0, max(float(self._thresholds.max()), 0) + self._error
        for _ in range(30):
            middle = (low + high) / 2
            low, high = (low, middle) if self.power(middle) >= POWER else (middle, high)
        return round(high, 9)


def _alpha_for_each(noises: Sequence[Noise], chance: float) -> float:
    """The level that max-T leaves to each comparison. Those that move together cost less."""
    from scipy.special import ndtr

    noises = [noise for noise in noises if noise.pattern]
    if len(noises) < 2:
        return chance
    documents = sorted({name for noise in noises for name in noise.pattern})
    patterns = np.array([[noise.pattern.get(name, 0.0) for noise in noises] for name in documents])
    sizes = np.linalg.norm(patterns, axis=0)
    factor = np.linalg.qr(patterns / np.where(sizes, sizes, 1), mode="r")
    draws = np.random.default_rng(0).standard_normal((_DRAWS, len(factor))) @ factor
    critical = np.quantile(draws.max(axis=1), 1 - chance)
    return min(chance, float(ndtr(-critical)))


def _fewest(low: int, high: int, enough: Callable[[int], bool]) -> int | None:
    found = low + bisect_left(range(low, high + 1), True, key=enough)
    return found if found <= high else None


def _detectable_documents(documents: int, by_chance: float, chance: float) -> int | None:
    """How many must newly get worse, where each gets worse or better `by_chance` anyway."""
    from scipy.stats import binom

    steady = np.arange(min(documents, int(4 * by_chance * documents) + 8) + 1)

    def is_enough(new: int) -> bool:
        worse, better = np.meshgrid(new + steady, steady, sparse=True)
        mid_p = binom.sf(worse, worse + better, 0.5) + binom.pmf(worse, worse + better, 0.5) / 2
        likely = binom.pmf(steady, documents - new, by_chance)
        return bool(likely @ (mid_p <= chance) @ likely >= POWER)

    return _fewest(1, documents, is_enough)


@dataclass
class _RuleTest:
    check: Check
    rule: Rule
    documents: int
    noise: Noise | None
    limit: float
    faulty: float = 0
    """The share of the baseline's summaries that fall short of the score's best value."""

    def _counted(self, alpha: float, summarizers: int) -> int | None:
        if self.rule.count:
            by_chance = self.faulty * (1 - self.faulty)
            return _detectable_documents(self.documents, by_chance, CHANCE_FOR_COUNTS / summarizers)
        if self.rule.max_shift is None:
            return None
        beyond = math.floor(self.rule.max_shift * self.documents) + 1
        needed = max(beyond, math.ceil(-math.log2(alpha)))
        return needed if needed <= self.documents else None

    def power(self, alpha: float, summarizers: int) -> RulePower:
        max_drop, noise = self.rule.max_drop, self.noise
        known = RulePower(
            summarizer=self.check.summarizer,
            check=self.check.name,
            max_drop=max_drop,
            documents=self.documents,
            detectable_documents=self._counted(alpha, summarizers),
        )
        if noise is None or not (self.documents and self.rule.tests_the_mean):
            return known
        tolerance = tolerance_for(self.rule, noise.deviation)
        test = _Test(self.documents, noise.deviation, alpha, tolerance, self.limit)
        if math.isinf(self.limit) and 0.5**self.documents > alpha:
            return known
        found = {"noise": noise.deviation, "noise_source": noise.source}
        known = known.model_copy(update=found | {"detectable_drop": test.detectable_drop()})
        if max_drop is None or self.rule.unless_chance:
            return known
        # What is needed must hold for later baselines too, wherever they lie within the bounds.
        plain, within = replace(test, limit=max_drop), noise.within or 0

        def enough_documents(count: int) -> bool:
            return replace(plain, documents=count).power(max_drop) >= POWER

        def enough_samples(count: int) -> bool:
            return replace(plain, deviation=math.sqrt(2 * within / count)).power(max_drop) >= POWER

        may_repeat = within and self.documents >= FEWEST_DOCUMENTS
        return known.model_copy(
            update={
                "false_alarms": test.power(0),
                "documents_needed": _fewest(FEWEST_DOCUMENTS, _MOST_DOCUMENTS, enough_documents),
                "samples_needed": _fewest(1, MAX_SAMPLES, enough_samples) if may_repeat else None,
            }
        )


def _limit(rule: Rule, baseline: Series, anchor: Series | None) -> float:
    """`max_drop`, or less if the rule's bound or the anchor is nearer than that."""
    limits = [math.inf if rule.max_drop is None else rule.max_drop]
    bound = rule.min if baseline.info.higher_is_better else rule.max
    if bound is not None and baseline.means:
        limits.append(baseline.sign * (fmean(baseline.means.values()) - bound))
    if anchor and (drops := Paired(anchor, baseline).drops):
        limits.append(limits[0] - fmean(drops.values()))
    return min(limits)


def _faulty(series: Series) -> float:
    best = series.info.highest if series.info.higher_is_better else series.info.lowest
    return fmean([value != best for own in series.values.values() for value in own] or [0])


def rule_powers(
    summarizers: Iterable[str],
    gate: Mapping[str, Sequence[Rule]],
    scores: Mapping[str, ScoreInfo],
    pairings: Mapping[str, Pairing],
    documents: Mapping[str, DocumentInfo],
    samples: int,
) -> list[RulePower]:
    """A family's first document stands for it. Without a baseline, only usual noise is known."""
    firsts = set(units_of(documents).values())

    def comparison(check: Check, rule: Rule) -> _RuleTest:
        info, pairing = info_of(check.score, scores), pairings.get(check.summarizer)
        known = firsts & {row.document for row in pairing.baseline.results} if pairing else firsts
        covered = {name for name in known if rule.covers(documents[name].tags)}
        # Those who write a rule of their own may mean other documents and another judge.
        usual = usual_noise(check.score) if rule.standard else None

        def series(*snapshots: Snapshot | None, with_draws: bool = False) -> Series:
            rows = (r for s in snapshots if s for r in (*s.results, *s.draws * with_draws))
            return Series.of(check.score, info, (row for row in rows if row.document in covered))

        if not pairing or info.paired:  # a baseline alone shows no noise of a paired score
            return _RuleTest(check, rule, len(covered), usual, _limit(rule, series(), None))
        own = series(pairing.baseline)
        if rule.against:
            rival = pairings.get(rule.against)
            other = series(rival.baseline if rival else None)
            paired, limit = len(own.means.keys() & other.means.keys()), _limit(rule, series(), None)
            return _RuleTest(check, rule, paired, noise_against(own, other), limit, _faulty(own))
        anchor = series(pairing.anchor) if pairing.anchor else None
        drawn = series(pairing.baseline, with_draws=True)
        noise = noise_since_baseline(own, drawn, anchor, samples)
        noise = usual if usual and (noise is None or noise.source == "assumed") else noise
        return _RuleTest(
            check, rule, len(own.means), noise, _limit(rule, own, anchor), _faulty(drawn)
        )

    comparisons = [
        comparison(check, check.rule)
        for check in list_checks(summarizers, gate, scores)
        if check.rule
        and check.rule.compares
        and (check.summarizer in pairings or check.rule.standard)
    ]
    comparisons = [each for each in comparisons if each.documents or not each.rule.optional]
    counting = {each.check.summarizer for each in comparisons if each.rule.count}
    chance = CHANCE_BESIDE_COUNTS if counting else CHANCE
    alpha = _alpha_for_each([each.noise for each in comparisons if each.noise], chance)
    return [each.power(alpha, len(counting)) for each in comparisons]
