"""Time the most probable path against its budgets: `python benchmarks/markov_path.py`."""

import sys
import time

import numpy as np

from sumgate.summarizers.markov.path import find_path, transition_matrix
from sumgate.summarizers.markov.path_costs import Matrix

BUDGET_SECONDS = {16: 1, 22: 1, 50: 10, 200: 5}
TRIALS = 10


def dense(states: int, rng: np.random.Generator) -> Matrix:
    weights = rng.random((states, states))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def scattered(states: int, rng: np.random.Generator) -> Matrix:
    """Six chunks a cluster, in any order: a sparse matrix with many equal entries."""
    return transition_matrix(rng.integers(states, size=6 * states), states)


def drifting(states: int, rng: np.random.Generator) -> Matrix:
    """A text that goes back and forth among nearby topics, which makes many short cycles."""
    labels = np.linspace(0, states, 8 * states) + rng.normal(0, 1.5, 8 * states)
    return transition_matrix(np.clip(labels.astype(int), 0, states - 1), states)


def main() -> int:
    started = time.perf_counter()
    find_path(np.eye(22, k=1))
    print(f"First call, which imports scipy: {time.perf_counter() - started:.2f} s\n")
    print(f"Slowest of {TRIALS} matrices")
    print("states  matrix     method   zeros  wall s  CPU s  budget s")
    within_budget = True
    for states, budget in BUDGET_SECONDS.items():
        for make in (dense, scattered, drifting):
            trials = []
            for seed in range(TRIALS):
                matrix = make(states, np.random.default_rng(seed))
                wall, cpu = time.perf_counter(), time.process_time()
                path = find_path(matrix)
                trials.append((time.perf_counter() - wall, time.process_time() - cpu, path))
            wall, cpu, path = max(trials, key=lambda trial: trial[0])
            within_budget &= wall < budget
            print(
                f"{states:6}  {make.__name__:9}  {path.method:7}  {path.zero_transitions:5}  "
                f"{wall:6.2f}  {cpu:5.2f}  {budget:8}",
                flush=True,
            )
    return 0 if within_budget else 1


if __name__ == "__main__":
    sys.exit(main())
