"""One-sided sign-flip tests on paired differences, with step-down max-T over a family."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 19_999
_EXACT_UP_TO = 14
_SIGNS_AT_ONCE = 4_000_000
_TIE = 1e-9


def _sign_patterns(documents: int) -> Iterator[NDArray[np.float64]]:
    """All patterns for a few documents. Otherwise the observed one and a seeded sample."""
    if documents <= _EXACT_UP_TO:
        yield 1.0 - 2 * (np.arange(2**documents)[:, None] >> np.arange(documents) & 1)
        return
    yield np.ones((1, documents))
    random, rows = np.random.default_rng(0), max(1, _SIGNS_AT_ONCE // documents)
    for start in range(0, RESAMPLES, rows):
        shape = (min(rows, RESAMPLES - start), -(-documents // 8))
        bits = np.unpackbits(random.integers(256, size=shape, dtype=np.uint8), 1, count=documents)
        yield (1 - 2 * bits.view(np.int8)).astype(np.float64)


def sign_flip_p_values(
    drops: NDArray[np.float64], tolerated: NDArray[np.float64] | None = None, *, mid: bool = False
) -> NDArray[np.float64]:
    """For each column, the adjusted p-value of "the mean drop is above 0".

    A row is a document, with 0 where a comparison lacks it. All columns of a row flip together,
    which keeps their correlation, so that similar scores cost little power.

    A column whose sum is within what is `tolerated` raises no alarm, whatever its p-value. So it
    costs the others no power under the sign patterns that leave it there.

    `mid` counts half of the patterns that tie with the observed one. Counts tie so often that
    their test would otherwise use only a fraction of its chance of a false alarm.
    """
    drops = np.where(np.abs(drops) > _TIE, drops, 0)
    drops = drops[drops.any(axis=1)]
    sizes = np.linalg.norm(drops, axis=0)
    p_values, tested = np.ones(drops.shape[1]), np.flatnonzero(sizes)
    if not len(tested):
        return p_values
    # The sum over the norm orders sign patterns as t does, and is on one scale for all scores.
    scaled = drops[:, tested] / sizes[tested]
    floors = (
        np.full(len(tested), -np.inf) if tolerated is None else (tolerated / (sizes + _TIE))[tested]
    )
    floors = np.where(floors > 0, floors, -np.inf)
    observed = scaled.sum(axis=0)
    weakest_first = np.lexsort((observed, observed > floors))
    scaled, observed, floors = (
        scaled[:, weakest_first],
        observed[weakest_first],
        floors[weakest_first],
    )
    reached, patterns = np.zeros(len(tested)), 0
    for signs in _sign_patterns(len(drops)):
        sums = signs @ scaled
        alarming = np.maximum.accumulate(np.where(sums > floors, sums, -np.inf), axis=1)
        largest = np.maximum(alarming, sums)
        beyond, as_large = ((largest >= observed + tie).sum(axis=0) for tie in (_TIE, -_TIE))
        reached += (beyond + as_large) / 2 if mid else as_large
        patterns += len(signs)
    p_values[tested[weakest_first]] = np.maximum.accumulate(reached[::-1])[::-1] / patterns
    return p_values
