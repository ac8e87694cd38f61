"""The dynamic program over subsets of states (Held-Karp). Time and memory double with each."""

import numpy as np

from sumgate.summarizers.markov.path_costs import TIE, Matrix, step_costs


def bitmask_path(probabilities: Matrix) -> list[int]:
    """The best path; of several, the one that comes first as a sorted list would."""
    count = len(probabilities)
    costs, _ = step_costs(probabilities)
    subsets = np.arange(1 << count)
    sizes = np.bitwise_count(subsets)

    # best[subset, state]: the cheapest path that starts at the state and visits just the subset.
    best = np.full((len(subsets), count), np.inf)
    best[1 << np.arange(count), np.arange(count)] = 0
    for size in range(2, count + 1):
        layer = subsets[sizes == size]
        for state in range(count):
            holding = layer[layer >> state & 1 == 1]
            best[holding, state] = (best[holding ^ 1 << state] + costs[state]).min(axis=1)

    path: list[int] = []
    remaining = len(subsets) - 1
    while remaining:
        totals = best[remaining] + (costs[path[-1]] if path else 0)
        path.append(int(np.argmax(totals <= totals.min() + TIE)))
        remaining ^= 1 << path[-1]
    return path
