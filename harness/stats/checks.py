"""What every statistic asks of its input."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sumgate.harness.basics.errors import InputError

Floats = NDArray[np.float64]

# Beyond these, squares and their products leave the range of a float.
LARGEST = 1e60
SMALLEST = 1e-60


class NotEstimableError(InputError):
    """These data cannot give the statistic. The message suits a report."""


def finite_values(values: ArrayLike, name: str = "values") -> Floats:
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise NotEstimableError(f"`{name}` must be a list of numbers.") from None
    if array.ndim != 1:
        raise NotEstimableError(f"`{name}` must be a flat list of numbers, one an observation.")
    unusable = np.flatnonzero(~(np.abs(array) <= LARGEST))
    if len(unusable):
        raise NotEstimableError(
            f"{len(unusable)} of the {len(array)} entries of `{name}` are missing, NaN or too "
            f"large, the first at index {unusable[0]}. Leave those observations out."
        )
    return array


def rounding_noise(values: Floats) -> float:
    """The largest difference between such values that is only floating-point error."""
    return max(1e-13 * float(np.abs(values).max()), SMALLEST)
