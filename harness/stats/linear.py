"""`value ~ condition + (1 | group)` by REML, with Satterthwaite's degrees of freedom.

The data split into strata with one variance each: deviations within groups have the residual
variance, and the means of the groups of size s add s times the group variance. One matrix of
cross-products a stratum is all that the fit needs, so the rows are read once.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sumgate.harness.stats.cells import Cells
from sumgate.harness.stats.checks import Floats, NotEstimableError, rounding_noise
from sumgate.harness.stats.fit import Fit

# A residual sum of squares under this share of the total is lost in rounding.
EXACT_SHARE = 1e-11
# Group variance over residual variance. Unbalanced data can have several local optima.
RATIOS = np.concatenate([[0.0], np.logspace(-4, 13, 52)])


@dataclass(frozen=True)
class Strata:
    products: Floats  # per stratum, of the cell indicators and then the value
    sizes: Floats  # the group size; 0 for the first stratum, within groups
    counts: Floats  # independent pieces of data

    def weighted(self, weights: Floats) -> Floats:
        return np.tensordot(weights, self.products, axes=1)

    def solve(self, ratio: float) -> tuple[Floats, Floats, float]:
        """Generalised least squares: (-means, 1), the unscaled covariance, the residual SS."""
        total = self.weighted(1 / (1 + ratio * self.sizes))
        covariance = np.asarray(np.linalg.inv(total[:-1, :-1]), dtype=np.float64)
        residual = np.append(-covariance @ total[:-1, -1], 1.0)
        return residual, covariance, float(residual @ total @ residual)

    @property
    def df(self) -> float:
        return float(self.counts.sum() - (self.products.shape[1] - 1))

    def deviance(self, ratio: float) -> float:
        _, covariance, squares = self.solve(ratio)
        determinants = self.counts @ np.log1p(ratio * self.sizes) - np.linalg.slogdet(covariance)[1]
        return float(determinants + self.df * (1 + np.log(2 * np.pi * squares / self.df)))

    def slope(self, ratio: float) -> float:
        residual, covariance, squares = self.solve(ratio)
        spread = 1 + ratio * self.sizes
        change = self.weighted(self.sizes / spread**2)
        return float(
            self.counts @ (self.sizes / spread)
            - np.sum(covariance * change[:-1, :-1])
            - self.df * (residual @ change @ residual) / squares
        )


def fit_linear(values: Floats, layout: Cells) -> Fit:
    if len(values) == len(layout.conditions):
        raise NotEstimableError(
            "Each condition has one observation, so chance cannot be told from a difference. "
            "Add observations."
        )
    counts = layout.table()
    noise = rounding_noise(values)
    centre = values[0] + layout.table(values - values[0]).sum(axis=0) / counts.sum(axis=0)
    deviations = values - centre[layout.cell]
    if np.abs(deviations).max() <= noise:
        deviations = np.zeros_like(values)
    strata = _split(deviations, counts, layout)

    # Directions with no information inside groups: the overall level, and any condition that
    # shares no group with the others.
    information, directions = np.linalg.eigh(strata.products[0, :-1, :-1])
    inside = information > 1e-10 * counts.sum()
    within_df = strata.counts[0] - inside.sum()
    between_df = len(counts) - (~inside).sum()
    if not between_df:
        raise NotEstimableError(
            "No two groups share a condition, so a difference between conditions cannot be told "
            "from one between groups. Measure each condition in several groups."
        )
    within = directions[:, inside]
    shift = within @ (within.T @ strata.products[0, :-1, -1] / information[inside])
    deviations = deviations - shift[layout.cell]
    strata = _split(deviations, counts, layout)

    total = deviations @ deviations
    if total and not within_df:
        fit = _at_ratio(strata, 0.0)
        note = (
            "Too few groups have repeated observations to estimate a variance between groups, "
            "so the observations are treated as independent."
        )
        fit = replace(fit, notes=(note,))
    elif strata.products[0, -1, -1] <= max(EXACT_SHARE * total, len(values) * noise**2):
        fit = _exact(strata, directions[:, ~inside], float(between_df))
        noise += float(np.sqrt(EXACT_SHARE * total / len(values)))
    else:
        fit = _at_ratio(strata, _best_ratio(strata))
    return replace(fit, means=fit.means + centre + shift, noise=10 * noise)


def _split(values: Floats, counts: Floats, layout: Cells) -> Strata:
    sizes = counts.sum(axis=1)
    sums = np.column_stack([counts, np.bincount(layout.group, values)])
    inside = values - (sums[:, -1] / sizes)[layout.group]
    within = np.empty((sums.shape[1], sums.shape[1]))
    within[:-1, :-1] = np.diag(counts.sum(axis=0)) - (counts.T / sizes) @ counts
    within[-1] = within[:, -1] = np.append(np.bincount(layout.cell, inside), inside @ inside)
    distinct, groups = np.unique(sizes, return_counts=True)
    between = [sums[sizes == size].T @ sums[sizes == size] / size for size in distinct]
    return Strata(
        products=np.array([within, *between]),
        sizes=np.append(0.0, distinct),
        counts=np.append(float(len(values) - len(sizes)), groups),
    )


def _best_ratio(strata: Strata) -> float:
    from scipy.optimize import brentq

    rising = [strata.slope(ratio) >= 0 for ratio in RATIOS]
    minima = [0.0] if rising[0] else []
    minima += [
        brentq(strata.slope, RATIOS[i], RATIOS[i + 1])
        for i in range(len(RATIOS) - 1)
        if rising[i + 1] and not rising[i]
    ]
    return min(minima or [float(RATIOS[-1])], key=strata.deviance)


def _at_ratio(strata: Strata, ratio: float) -> Fit:
    residual, covariance, squares = strata.solve(ratio)
    variance = squares / strata.df
    return Fit(
        means=-residual[:-1],
        covariance=variance * covariance,
        df=_satterthwaite(strata, ratio) if ratio else lambda _: strata.df,
        group_variance=ratio * variance,
        residual_variance=variance,
        log_likelihood=-strata.deviance(ratio) / 2,
        notes=() if ratio else ("The variance between groups is estimated as zero.",),
    )


def _satterthwaite(strata: Strata, ratio: float) -> Callable[[Floats], float]:
    """A contrast's df, from the observed information of the two variances."""
    residual, covariance, squares = strata.solve(ratio)
    residual = residual / np.sqrt(squares / strata.df)
    spread = 1 + ratio * strata.sizes
    # Relative change of each stratum's variance with the residual and the group variance. The
    # second is scaled so that the information stays well conditioned for any ratio.
    rates = np.array([1 / spread, (1 + ratio) * strata.sizes / spread])
    first = [strata.weighted(rate / spread) for rate in rates]
    scaled = [covariance @ change[:-1, :-1] for change in first]
    pull = [change[:-1] @ residual for change in first]

    information = np.empty((2, 2))
    for i, j in np.ndindex(2, 2):
        second = strata.weighted(rates[i] * rates[j] / spread)
        trace = (
            strata.counts @ (rates[i] * rates[j])
            - 2 * np.sum(covariance * second[:-1, :-1])
            + np.sum(scaled[i] * scaled[j].T)
        )
        information[i, j] = (
            residual @ second @ residual - pull[i] @ covariance @ pull[j] - trace / 2
        )
    uncertainty = np.linalg.pinv(information)
    sensitivity = np.array([change @ covariance for change in scaled])

    def df(contrast: Floats) -> float:
        gradient = sensitivity @ contrast @ contrast / (contrast @ covariance @ contrast)
        return float(2 / (gradient @ uncertainty @ gradient))

    return df


def _exact(strata: Strata, between: Floats, df: float) -> Fit:
    """The limit with no residual: only the directions `between` groups stay uncertain."""
    total = strata.weighted(np.append(0.0, 1 / strata.sizes[1:]))
    covariance = between @ np.linalg.inv(between.T @ total[:-1, :-1] @ between) @ between.T
    means = covariance @ total[:-1, -1]
    variance = max(float(total[-1, -1] - means @ total[:-1, -1]), 0.0) / df
    note = (
        "There is no residual variance: conditions that share groups differ by the same amount "
        "in every group. Such a difference has no standard error, and p is 0 (1 if it is zero)."
    )
    return Fit(means, variance * covariance, lambda _: df, variance, 0.0, None, (note,))
