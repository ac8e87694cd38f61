"""`max_drop`: a score compared document by document with another side."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

import numpy as np

from sumgate.harness.basics.progress import plural
from sumgate.harness.gate.findings import CHANCE_FOR_MEANS_AND_NULLS, MOST_TURNED_NULL, Finding
from sumgate.harness.records.redaction import REDACTED
from sumgate.harness.records.rules import Comparison, Rule
from sumgate.harness.records.series import ROUNDING, Series, by_unit, number
from sumgate.harness.stats.results import ALPHA

FEWEST_DOCUMENTS = 20
_BEYOND_NOISE = 0.01
_TOLERATED_SHARE_OF_CHANGE, _LEAST_SHARE_OF_TOLERANCE = 0.55, 0.3
_CLEAR_OF_CHANCE = 2.5**2  # in standard errors, squared


@dataclass
class Paired:
    before: Series
    after: Series
    units: Mapping[str, str] = field(default_factory=dict)
    """Each document's family. Means and tests are over families."""

    def _drops(self, after: dict[str, float]) -> dict[str, float]:
        return {
            document: self.after.sign * (was - after[document])
            for document, was in self.before.means.items()
            if document in after
        }

    @cached_property
    def drops(self) -> dict[str, float]:
        return self._drops(self.after.means)

    @cached_property
    def unit_drops(self) -> dict[str, float]:
        return by_unit(self.drops, self.units)

    @cached_property
    def nulls(self) -> dict[str, float]:
        """By how much the share of a document's samples that have no value rose."""
        before, after = self.before.null_shares, self.after.null_shares
        return {
            document: after[document] - was for document, was in before.items() if document in after
        }

    @cached_property
    def unit_nulls(self) -> dict[str, float]:
        return by_unit(self.nulls, self.units) if any(self.nulls.values()) else {}

    def _mean(self, series: Series) -> float:
        return fmean(
            by_unit({name: series.means[name] for name in self.drops}, self.units).values()
        )

    @property
    def complete(self) -> bool:
        return not (self.before.errors or self.after.errors)

    @property
    def worst(self) -> tuple[str, ...]:
        dropped = [document for document, drop in self.drops.items() if drop > ROUNDING]
        return tuple(sorted(dropped, key=lambda document: -round(self.drops[document], 9)))

    @property
    def least_drop(self) -> float | None:
        """The mean drop, were each missing row as good as it can be. None if that is unknown."""
        best = self.after.extreme(high=self.after.info.higher_is_better)
        drops = by_unit(self._drops(best or {}), self.units)
        return fmean(drops.values()) if drops and not self.before.errors else None

    @property
    def identical(self) -> bool:
        """Whether every paired summary is the same on both sides."""
        return all(
            {row.summary for row in self.before.results[document]}
            == {row.summary for row in self.after.results[document]} - {REDACTED}
            for document in self.drops
        )

    def tolerance(self, rule: Rule) -> float:
        """A standard rule's on claims allows for rewording, and shrinks where there is little."""
        is_fixed = not rule.standard or rule.is_guard or not self.after.info.paired
        if is_fixed or not self.unit_drops:
            return rule.tolerated_drop
        size = math.sqrt(fmean(drop**2 for drop in self.unit_drops.values()))
        least = rule.tolerated_drop * _LEAST_SHARE_OF_TOLERANCE
        return round(min(rule.tolerated_drop, max(least, _TOLERATED_SHARE_OF_CHANGE * size)), 3)

    def comparison(self, rule: Rule, p: float | None, anchor_drop: float | None) -> Comparison:
        drops = np.array(list(self.unit_drops.values()))
        drop, reach = float(drops.mean()), margin(drops.tolist())
        return Comparison(
            documents=len(drops),
            before=self._mean(self.before),
            after=self._mean(self.after),
            drop=drop,
            drop_low=None if reach is None else drop - reach,
            drop_high=None if reach is None else drop + reach,
            p=p,
            anchor_drop=anchor_drop,
            tolerance=None if rule.max_drop is None else self.tolerance(rule),
        )


def margin(drops: list[float], alpha: float = ALPHA) -> float | None:
    """The distance from the mean to its one-sided bound, by Student's t."""
    if len(drops) < 2:
        return None
    spread = float(np.std(drops, ddof=1))
    if not spread:
        return 0
    from scipy.special import stdtrit

    return float(stdtrit(len(drops) - 1, 1 - alpha)) * spread / math.sqrt(len(drops))


def _noise(drops: list[float]) -> float:
    """How far chance may well move their mean. One document tells nothing of that."""
    reach = margin(drops, _BEYOND_NOISE)
    return math.inf if reach is None else reach


def is_real(found: Comparison, tolerance: float) -> bool:
    """Whether the drop is beyond the tolerance, and is not chance."""
    return found.drop > tolerance + ROUNDING and (found.p or 1) <= CHANCE_FOR_MEANS_AND_NULLS


def _may_be_chance(reason: str, documents: tuple[str, ...], needed: int) -> Finding:
    advice = f"That may be chance. About {needed:,} documents would settle it."
    return Finding("inconclusive", f"{reason} {advice}", documents, needed=needed)


def check_turned_null(paired: Paired, p: float) -> Iterator[Finding]:
    """Net of those that gained a value: a summary may have a number one day and not the next."""
    changes, after = paired.unit_nulls, paired.after
    if not changes or (net := fmean(changes.values())) <= MOST_TURNED_NULL + ROUNDING:
        return
    turned = sorted(
        (d for d, more in paired.nulls.items() if more > 0), key=lambda d: -paired.nulls[d]
    )
    reasons = (row.of(after.score).reason for row in after.results[turned[0]])
    why = next(filter(None, reasons), "it has no value").rstrip(".")
    count = f"{len(turned):,} of {plural(len(paired.nulls), 'document')}"
    some = "some samples of " if any(document in after.means for document in turned) else ""
    reason = f"{after.score} no longer applies to {some}{count}: {why}."
    if p <= CHANCE_FOR_MEANS_AND_NULLS or net > 0.5:
        yield Finding("fail", reason, tuple(turned))
    else:
        squares = fmean(change**2 for change in changes.values())
        needed = max(len(changes) + 1, math.ceil(_CLEAR_OF_CHANCE * squares / net**2))
        yield _may_be_chance(reason, tuple(turned), needed)


def check_mean_drop(paired: Paired, rule: Rule, since: str) -> Iterator[Finding]:
    drop = paired.least_drop
    if drop is not None and rule.max_drop is not None and drop > rule.max_drop + ROUNDING:
        amount = number(drop) if paired.complete else f"at least {number(drop)}"
        reason = f"{paired.after.score} is {amount} worse than {since}, beyond max_drop"
        reason += f" {rule.max_drop:g}."
        drops = list(paired.unit_drops.values())
        if rule.standard and paired.complete and drop < _noise(drops):
            yield _may_be_chance(reason, paired.worst, max(FEWEST_DOCUMENTS, 2 * len(drops)))
        else:
            yield Finding("fail", reason, paired.worst)


def fewest_documents(rule: Rule) -> int:
    """To pass. A standard rule needs so many that, if none of them lost everything, the share of
    all documents that would is within its limit."""
    if not (rule.standard and rule.max_drop):
        return FEWEST_DOCUMENTS
    return min(FEWEST_DOCUMENTS, math.ceil(math.log(ALPHA) / math.log(1 - rule.max_drop)))


def check_evidence(paired: Paired, found: Comparison, rule: Rule, since: str) -> Iterator[Finding]:
    """A drop that `max_drop` lets by fails if it is real, and passes if more can be ruled out."""
    score, limit = paired.after.score, rule.max_drop or 0
    tolerance, fewest = paired.tolerance(rule), fewest_documents(rule)
    if rule.is_guard:
        return
    if is_real(found, tolerance):
        origin = " (a quarter of max_drop)" if rule.tolerance is None else ""
        reason = (
            f"{score} is {number(found.drop)} worse than {since}, beyond the tolerance of "
            f"{tolerance:g}{origin}, and that is not chance (p = {found.p:.2g})."
        )
        yield Finding("fail", reason, paired.worst)
        return
    if found.drop > limit + ROUNDING:
        return
    high = found.drop if found.drop_high is None else found.drop_high
    if high > limit + ROUNDING and not (rule.standard and found.documents < fewest):
        advice = "More documents would hardly settle it, since the drop lies at the limit."
        needed = None
        if (room := limit - found.drop) > ROUNDING:
            enough = found.documents * ((high - found.drop) / room) ** 2
            needed = max(fewest, math.ceil(enough))
            advice = f"About {needed:,} documents would settle it; there are {found.documents:,}."
        reason = f"A drop of {number(high)} in {score} cannot be ruled out (max_drop {limit:g})."
        yield Finding("inconclusive", f"{reason} {advice}", paired.worst, needed=needed)
    elif found.documents < fewest and not paired.identical:
        reason = (
            f"A drop of {limit:g} in {score} cannot be ruled out on "
            f"{plural(found.documents, 'document')}: a comparison needs {fewest}."
        )
        if found.documents < len(paired.drops):
            reason += " Copies and rearrangements of one text count once."
        yield Finding("inconclusive", reason, paired.worst, needed=fewest)


def check_unadjusted(raw: Paired, rule: Rule) -> Iterator[Finding]:
    """Where one side is always the shorter, nothing tells a loss from a liking for length."""
    drop, noise = raw.least_drop or 0, _noise(list(raw.unit_drops.values()))
    if drop > max(rule.max_drop or 0, noise) + ROUNDING:
        reason = (
            f"{raw.after.score} is {number(drop)} worse, but the difference in length may explain "
            "that. Read some of the pairs, or ask both sides for the same length."
        )
        yield Finding("inconclusive", reason, raw.worst)
