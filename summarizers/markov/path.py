"""The most probable path that visits every state of a Markov chain once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sumgate.harness.basics.errors import InputError
from sumgate.summarizers.markov.path_bitmask import bitmask_path
from sumgate.summarizers.markov.path_costs import Matrix
from sumgate.summarizers.markov.path_exact import exact_path
from sumgate.summarizers.markov.path_greedy import greedy_path

Method = Literal["bitmask", "exact", "greedy"]

# The size alone picks the solver, never a time limit, so a busy machine gives the same path.
MAX_BITMASK_STATES = 16
MAX_EXACT_STATES = 50


@dataclass(frozen=True)
class StatePath:
    states: tuple[int, ...]
    method: Method  # `greedy` alone may miss the best path
    zero_transitions: int
    log_probability: float  # natural log, over the transitions that are not zero


def most_probable_path(matrix: ArrayLike) -> list[int]:
    """The states in the order of `find_path`."""
    return list(find_path(matrix).states)


def find_path(matrix: ArrayLike) -> StatePath:
    """The path with the fewest zero transitions and, among those, the highest probability.

    `matrix[i][j]` is the probability that state j follows state i. Number the states in document
    order: ties go towards 0, 1, 2..., and to that very order whenever no path beats it.
    """
    probabilities = _checked(matrix)
    method: Method
    if len(probabilities) <= MAX_BITMASK_STATES:
        method, states = "bitmask", bitmask_path(probabilities)
    elif len(probabilities) <= MAX_EXACT_STATES:
        method, states = "exact", exact_path(probabilities)
    else:
        method, states = "greedy", greedy_path(probabilities)
    steps = probabilities[states[:-1], states[1:]]
    return StatePath(
        states=tuple(states),
        method=method,
        zero_transitions=int(np.sum(steps == 0)),
        log_probability=float(np.log(steps[steps > 0]).sum()),
    )


def transition_matrix(labels: Sequence[int] | NDArray[np.integer], states: int) -> Matrix:
    """How often each label follows each other one. A state with no successor has a zero row."""
    sequence = np.asarray(labels)
    if sequence.ndim != 1 or not np.isin(sequence, np.arange(states)).all():
        raise InputError(f"With {states} states, each label must be from 0 to {states - 1}.")
    sequence = sequence.astype(np.intp)
    counts = np.zeros((states, states))
    np.add.at(counts, (sequence[:-1], sequence[1:]), 1)
    return np.asarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))


def _checked(matrix: ArrayLike) -> Matrix:
    try:
        array = np.asarray(matrix, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("A transition matrix must be square, and hold only numbers.") from None
    if array.shape == (0,):
        return array.reshape(0, 0)
    if array.ndim != 2 or array.shape[0] != array.shape[1]:
        raise InputError(f"A transition matrix must be square, but its shape is {array.shape}.")
    unusable = np.argwhere(~np.isfinite(array) | (array < 0))
    if len(unusable):
        row, column = unusable[0]
        raise InputError(
            f"The transition from state {row} to state {column} is {array[row, column]:g}. "
            "Each must be a finite number, 0 or more."
        )
    return array
