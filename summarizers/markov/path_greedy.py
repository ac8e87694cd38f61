"""A good path where the best would take too long: join cycles greedily, then improve locally.

One more state, free to enter and to leave, closes the path into a tour.
"""

import numpy as np
from numpy.typing import NDArray

from sumgate.summarizers.markov.path_costs import (
    TIE,
    Matrix,
    in_document_order,
    order_costs,
    step_costs,
)


def greedy_path(probabilities: Matrix) -> list[int]:
    """A path that is never worse than document order."""
    count = len(probabilities)
    steps, _ = step_costs(probabilities)
    costs = np.pad(steps + order_costs(count), (0, 1))
    np.fill_diagonal(costs, np.inf)

    tours = [_improve(costs, start) for start in (np.arange(count + 1), _join_cycles(costs))]
    tour = min(tours, key=lambda tour: float(costs[tour, np.roll(tour, -1)].sum()))
    path = np.roll(tour, -int(tour.argmax()))[1:]
    zeros = np.flatnonzero(probabilities[path[:-1], path[1:]] == 0)
    return in_document_order([run.tolist() for run in np.split(path, zeros + 1)])


def _join_cycles(costs: Matrix) -> NDArray[np.intp]:
    """Give each state its best distinct successor, then merge the cycles at the least cost."""
    from scipy.optimize import linear_sum_assignment

    states, successor = linear_sum_assignment(costs)
    while len(loops := _cycles(successor)) > 1:
        inside = np.array(max(loops, key=len))
        outside = np.setdiff1d(states, inside)
        current = costs[states, successor]
        extra = (
            costs[np.ix_(inside, successor[outside])]
            + costs[np.ix_(outside, successor[inside])].T
            - np.add.outer(current[inside], current[outside])
        )
        i, j = np.unravel_index(extra.argmin(), extra.shape)
        successor[[inside[i], outside[j]]] = successor[[outside[j], inside[i]]]
    return np.array(loops[0])


def _cycles(successor: NDArray[np.intp]) -> list[list[int]]:
    unvisited, found = dict(enumerate(successor.tolist())), []
    while unvisited:
        cycle, state = [], next(iter(unvisited))
        while state in unvisited:
            cycle.append(state)
            state = unvisited.pop(state)
        found.append(cycle)
    return found


def _improve(costs: Matrix, tour: NDArray[np.intp]) -> NDArray[np.intp]:
    """Swap neighbouring stretches of the tour while that helps. None is reversed."""
    unchanged = 0
    while unchanged < len(tour):
        after = np.roll(tour, -1)
        current = costs[tour, after]
        # Cut after positions 0, j and k. Some rotation of any gainful swap gains on its first
        # new step, so only those j need a look.
        first = current[0] - costs[tour[0], after]
        j = np.flatnonzero(first > 0)
        second = current[j, None] - costs[np.ix_(tour[j], after)]
        third = current - costs[tour, after[0]]
        gain = np.where(j[:, None] < np.arange(len(tour)), first[j, None] + second + third, 0)
        if gain.max(initial=0) > _margin(current):
            row, k = np.unravel_index(gain.argmax(), gain.shape)
            head, earlier, later, tail = np.split(tour, [1, j[row] + 1, k + 1])
            tour, unchanged = np.concatenate([head, later, earlier, tail]), 0
        else:
            tour, unchanged = after, unchanged + 1
    return tour


def _margin(steps: Matrix) -> float:
    """The least gain that is not rounding error, which could make swaps undo each other."""
    return max(TIE / 4, 1e-14 * float(steps.max()))
