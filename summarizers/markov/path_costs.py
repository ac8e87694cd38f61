"""Transition probabilities as additive costs, so that the best path is the shortest."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

# Log probabilities this close are a tie: 1/2 * 1/3 and 1/6 differ in floating point.
TIE = 1e-9


def step_costs(probabilities: Matrix) -> tuple[Matrix, float]:
    """Each step's cost, and that of a zero transition, which outweighs any path without one."""
    possible = probabilities > 0
    np.fill_diagonal(possible, False)
    logs = np.log(probabilities[possible])
    # Paths with equally many zeros have equally many other steps, so a shift keeps their order.
    surprise = logs.max() - logs if len(logs) else logs
    zero_cost = len(probabilities) * float(surprise.max(initial=0)) + 1
    costs = np.full(probabilities.shape, zero_cost)
    costs[possible] = surprise
    return costs, zero_cost


def order_costs(states: int) -> Matrix:
    """A tie-break: how far each step lands from the next state in document order."""
    source, target = np.indices((states, states))
    # The extra half makes state 0 the preferred place to start.
    return np.asarray(TIE * (np.abs(target - source - 1) + (target == 0) / 2))


def in_document_order(runs: list[list[int]]) -> list[int]:
    """Join runs of states that only zero transitions separate, where any order is as good."""
    return [state for run in sorted(runs) for state in run]
