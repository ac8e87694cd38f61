"""The best path as an integer program, solved by branch and cut.

The program covers the states with runs of possible transitions, and pays for each run as for a
zero transition. Zeros thus need no variables, and the solver is spared their many equal orders.

scipy's own integer search cannot take a new cut midway, and restarting it for each cycle can take
many times longer. So it solves only the relaxations, and there is no optimality gap to set.
"""

import heapq

import numpy as np

from sumgate.harness.basics.errors import MeasurementError
from sumgate.summarizers.markov.path_costs import Matrix, in_document_order, order_costs, step_costs

# Lifts the tie-break above the solver's absolute tolerances, which are near 1e-7.
SCALE = 1e5
# scipy's maximum flow takes whole numbers.
FLOW_UNITS = 1_000_000
INFEASIBLE = 2


def exact_path(probabilities: Matrix) -> list[int]:
    """The best path; of several, one whose steps stray least from document order."""
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csr_array

    count = len(probabilities)
    costs, zero_cost = step_costs(probabilities)
    source, target = np.nonzero(costs < zero_cost)
    if not len(source):
        return list(range(count))
    # Each chosen step saves one run.
    objective = SCALE * (costs + order_costs(count) - zero_cost)[source, target]

    # At most one step leaves each state, and at most one enters it.
    rows = [ends == state for ends in (source, target) for state in range(count)]
    limits = [1] * len(rows)
    constraints = LinearConstraint(csr_array(np.array(rows, dtype=float)), ub=limits)

    # Branches by their lower bound, deepest first, each with the steps that it takes or forbids.
    branches: list[tuple[float, int, list[tuple[int, int]]]] = [(-np.inf, 0, [])]
    while True:
        _, depth, fixed = heapq.heappop(branches)
        lower, upper = np.zeros(len(source)), np.ones(len(source))
        for step, taken in fixed:
            lower[step] = upper[step] = taken
        solution = milp(
            objective,
            bounds=Bounds(lower, upper),
            constraints=constraints,
            options={"presolve": False},
        )
        if solution.status == INFEASIBLE:
            continue
        if not solution.success or solution.x is None or solution.fun is None:
            raise MeasurementError(f"The search for the path failed: {solution.message}")
        bound = round(solution.fun, 5)
        if branches and bound > branches[0][0]:
            heapq.heappush(branches, (bound, depth, fixed))
            continue

        chosen = np.zeros((count, count))
        chosen[source, target] = solution.x
        doubt = np.minimum(solution.x, 1 - solution.x)
        if loops := _closed_sets(chosen):
            rows += [np.isin(source, loop) & np.isin(target, loop) for loop in loops]
            limits += [len(loop) - 1 for loop in loops]
            constraints = LinearConstraint(csr_array(np.array(rows, dtype=float)), ub=limits)
            heapq.heappush(branches, (bound, depth, fixed))
        elif doubt.max() > 1e-6:
            step = int(doubt.round(6).argmax())
            for taken in (0, 1):
                heapq.heappush(branches, (bound, depth - 1, [*fixed, (step, taken)]))
        else:
            return in_document_order(_runs(chosen))


def _closed_sets(chosen: Matrix) -> list[tuple[int, ...]]:
    """Sets of states from which less than one whole run leads out: cycles, or parts of them."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order, maximum_flow

    end = len(chosen)
    weights = np.pad(chosen, (0, 1))
    weights[:end, end] = 1 - chosen.sum(axis=1)
    capacity = csr_array((FLOW_UNITS * weights.clip(0, 1)).round().astype(np.int32))
    # A closed set stays closed when it follows a whole step, so look only where those lead.
    onward = np.where(chosen.max(axis=1) > 1 - 1e-6, chosen.argmax(axis=1), np.arange(end))
    for _ in range(end.bit_length()):
        onward = onward[onward]
    found = set()
    for state in np.unique(onward).tolist():
        result = maximum_flow(capacity, state, end)
        if result.flow_value < 0.999 * FLOW_UNITS:
            spare = capacity - result.flow > 0
            reached = breadth_first_order(spare, state, return_predecessors=False)
            found.add(tuple(sorted(reached.tolist())))
    return sorted(found)


def _runs(chosen: Matrix) -> list[list[int]]:
    successor = {int(state): int(after) for state, after in np.argwhere(chosen > 0.5)}
    runs = [[start] for start in range(len(chosen)) if start not in successor.values()]
    for run in runs:
        while run[-1] in successor:
            run.append(successor[run[-1]])
    return runs
