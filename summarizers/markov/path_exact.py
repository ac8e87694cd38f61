"""The best path as an integer program, with cuts added until no cycle is left.

The program covers the states with runs of possible transitions, and pays for each run as for a
zero transition. Zeros thus need no variables, and the solver is spared their many equal orders.
"""

import numpy as np

from sumgate.harness.errors import MeasurementError
from sumgate.summarizers.markov.path_costs import Matrix, in_document_order, order_costs, step_costs

# Lifts the tie-break above the solver's absolute tolerances, which are near 1e-6.
SCALE = 1e5
# scipy's maximum flow takes whole numbers.
FLOW_UNITS = 1_000_000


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
    chosen = np.zeros((count, count))
    # Fractional solutions are far cheaper, and they bring nearly all the cuts that are needed.
    for integral in (0, 1):
        while True:
            solution = milp(
                objective,
                integrality=np.full(len(source), integral),
                bounds=Bounds(0, 1),
                constraints=LinearConstraint(csr_array(np.array(rows, dtype=float)), ub=limits),
                # The default stops within 0.01% of the optimum, which may be another path.
                options={"mip_rel_gap": 0},
            )
            if not solution.success or solution.x is None:
                raise MeasurementError(f"The search for the path failed: {solution.message}")
            chosen[source, target] = solution.x
            loops = _closed_sets(chosen)
            if not loops:
                break
            rows += [np.isin(source, loop) & np.isin(target, loop) for loop in loops]
            limits += [len(loop) - 1 for loop in loops]
        if np.allclose(chosen, chosen.round(), rtol=0, atol=1e-9):
            break
    return in_document_order(_runs(chosen))


def _closed_sets(chosen: Matrix) -> list[tuple[int, ...]]:
    """Sets of states from which less than one whole run leads out: cycles, or parts of them."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order, maximum_flow

    end = len(chosen)
    weights = np.pad(chosen, (0, 1))
    weights[:end, end] = 1 - chosen.sum(axis=1)
    capacity = csr_array((FLOW_UNITS * weights.clip(0, 1)).round().astype(np.int32))
    found = set()
    for state in range(end):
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
