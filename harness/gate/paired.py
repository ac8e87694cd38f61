"""A score on two sides, document by document."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from statistics import fmean
from typing import Literal

import numpy as np

from sumgate.harness.records.redaction import REDACTED
from sumgate.harness.records.rules import Comparison, Rule
from sumgate.harness.records.series import ROUNDING, Series, by_unit
from sumgate.harness.stats.results import ALPHA

_TOLERATED_SHARE_OF_NOISE = 0.55


@dataclass
class Paired:
    before: Series
    after: Series
    units: Mapping[str, str] = field(default_factory=dict)
    """Each document's family. Means and tests are over families."""
    side: Literal["other", "anchor"] = "other"
    drawn_before: Series | None = None
    """All the draws of the other side, if it has more than its results."""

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

    @cached_property
    def moves(self) -> dict[str, int]:
        """1 for a family that got worse, and -1 for one that got better.

        Both sides count as many samples, since more of them would show a rare fault more often.
        """
        now = self.after.levels
        drops = {
            document: sum(old - new for old, new in zip(was, now[document], strict=False))
            for document, was in self.before.levels.items()
            if document in now
        }
        by_family = by_unit(drops, self.units).items()
        return {unit: (drop > ROUNDING) - (drop < -ROUNDING) for unit, drop in by_family}

    @cached_property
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

    @cached_property
    def noise(self) -> float:
        """How far a document moves between two draws or, with no draws to tell, in this run."""
        drawn = (self.drawn_before or self.before).values.values()
        gaps = [(one - other) ** 2 for own in drawn for one, other in pairwise(own)]
        if any(gaps):
            return math.sqrt(fmean(gaps))
        return math.sqrt(fmean([drop**2 for drop in self.unit_drops.values()] or [0]))

    def tolerance(self, rule: Rule) -> float:
        return (
            tolerance_for(rule, self.noise)
            if isinstance(rule.tolerance, tuple)
            else rule.tolerances[0]
        )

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
            tolerance=self.tolerance(rule) if rule.tests_the_mean else None,
            worse=[*self.moves.values()].count(1) if rule.count else None,
            better=[*self.moves.values()].count(-1) if rule.count else None,
        )


def tolerance_for(rule: Rule, noise: float) -> float:
    low, high = rule.tolerances
    return min(high, max(low, round(_TOLERATED_SHARE_OF_NOISE * noise, 3)))


def margin(drops: list[float], alpha: float = ALPHA) -> float | None:
    """The distance from the mean to its one-sided bound, by Student's t."""
    if len(drops) < 2:
        return None
    spread = float(np.std(drops, ddof=1))
    if not spread:
        return 0
    from scipy.special import stdtrit

    return float(stdtrit(len(drops) - 1, 1 - alpha)) * spread / math.sqrt(len(drops))
