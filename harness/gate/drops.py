"""`max_drop`: a score compared document by document with another side."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

import numpy as np

from sumgate.harness.basics.progress import plural
from sumgate.harness.gate.findings import MOST_TURNED_NULL, Finding
from sumgate.harness.records.redaction import REDACTED
from sumgate.harness.records.rules import Comparison, Rule
from sumgate.harness.records.series import ROUNDING, Series, by_unit, number

ALPHA = 0.05
FEWEST_DOCUMENTS = 20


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

    def comparison(self, p: float | None, anchor_drop: float | None) -> Comparison:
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
        )


def margin(drops: list[float]) -> float | None:
    """The distance from the mean to its one-sided 95% bound, by Student's t."""
    if len(drops) < 2:
        return None
    spread = float(np.std(drops, ddof=1))
    if not spread:
        return 0
    from scipy.special import stdtrit

    return float(stdtrit(len(drops) - 1, 1 - ALPHA)) * spread / math.sqrt(len(drops))


def check_turned_null(paired: Paired) -> Iterator[Finding]:
    before, after = paired.before, paired.after
    shared = [document for document in before.results if document in after.results]
    turned = [
        document
        for document in shared
        if document in before.means and document not in after.means and document not in after.errors
    ]
    if len(turned) > MOST_TURNED_NULL * len(shared) + ROUNDING:
        why = (after.results[turned[0]][0].of(after.score).reason or "it has no value").rstrip(".")
        count = f"{len(turned):,} of {plural(len(shared), 'document')}"
        yield Finding("fail", f"{after.score} no longer applies to {count}: {why}.", tuple(turned))


def check_mean_drop(paired: Paired, rule: Rule, since: str) -> Iterator[Finding]:
    drop = paired.least_drop
    if drop is not None and rule.max_drop is not None and drop > rule.max_drop + ROUNDING:
        amount = number(drop) if paired.complete else f"at least {number(drop)}"
        reason = f"{paired.after.score} is {amount} worse than {since}, beyond max_drop"
        yield Finding("fail", f"{reason} {rule.max_drop:g}.", paired.worst)


def check_evidence(paired: Paired, found: Comparison, rule: Rule, since: str) -> Iterator[Finding]:
    """A drop within `max_drop` fails if it is real, and passes if more can be ruled out."""
    score, limit = paired.after.score, rule.max_drop or 0
    if found.drop > limit + ROUNDING:
        return
    if found.drop > rule.tolerated_drop + ROUNDING and (found.p or 1) <= ALPHA:
        origin = " (a quarter of max_drop)" if rule.tolerance is None else ""
        reason = (
            f"{score} is {number(found.drop)} worse than {since}, beyond the tolerance of "
            f"{rule.tolerated_drop:g}{origin}, and that is not chance (p = {found.p:.2g})."
        )
        yield Finding("fail", reason, paired.worst)
        return
    high = found.drop if found.drop_high is None else found.drop_high
    if high > limit + ROUNDING:
        advice = "More documents would hardly settle it, since the drop lies at the limit."
        if (room := limit - found.drop) > ROUNDING:
            needed = max(FEWEST_DOCUMENTS, found.documents * ((high - found.drop) / room) ** 2)
            advice = f"About {math.ceil(needed):,} documents would settle it; there are "
            advice += f"{found.documents:,}."
        reason = f"A drop of {number(high)} in {score} cannot be ruled out (max_drop {limit:g})."
        yield Finding("inconclusive", f"{reason} {advice}", paired.worst)
    elif found.documents < FEWEST_DOCUMENTS and not paired.identical:
        reason = (
            f"A drop of {limit:g} in {score} cannot be ruled out on "
            f"{plural(found.documents, 'document')}: a comparison needs {FEWEST_DOCUMENTS}."
        )
        if found.documents < len(paired.drops):
            reason += " Copies and rearrangements of one text count once."
        yield Finding("inconclusive", reason, paired.worst)
