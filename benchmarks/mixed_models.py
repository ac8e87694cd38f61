"""Time `compare_conditions` from a study's size upwards: `python benchmarks/mixed_models.py`."""

import sys
import time
from itertools import product

import numpy as np

from sumgate.harness.stats import compare_conditions
from sumgate.harness.stats.results import Family

STUDY_GROUPS = 30
STUDY_BUDGET_SECONDS = 1
# Each group's rows: five models by two methods, or two methods by nine facts in thirds.
ROWS: dict[Family, list[tuple[int, int]]] = {
    "linear": list(product(range(5), range(2))),
    "logistic": 3 * list(product(range(2), range(3))),
}


def time_fit(family: Family, group_count: int) -> tuple[int, float, float]:
    rng = np.random.default_rng(0)
    conditions = ROWS[family] * group_count
    groups = np.repeat(np.arange(group_count), len(ROWS[family]))
    logits = 0.3 * np.sum(conditions, axis=1) + rng.normal(0, 0.6, group_count)[groups]
    facts = 9 if family == "linear" else 1
    values = rng.binomial(facts, 1 / (1 + np.exp(-logits))) / facts

    wall, cpu = time.perf_counter(), time.process_time()
    compare_conditions(values, conditions, groups.tolist(), family)
    return len(values), time.perf_counter() - wall, time.process_time() - cpu


def main() -> int:
    print(f"First call, which imports scipy: {time_fit('logistic', STUDY_GROUPS)[1]:.2f} s\n")
    print("family    groups    rows  wall s  CPU s")
    within_budget = True
    for family, groups in product(ROWS, (STUDY_GROUPS, 500, 5_000, 20_000)):
        rows, wall, cpu = time_fit(family, groups)
        within_budget &= groups > STUDY_GROUPS or wall < STUDY_BUDGET_SECONDS
        print(f"{family:8}  {groups:6}  {rows:6}  {wall:6.3f}  {cpu:5.3f}", flush=True)
    return 0 if within_budget else 1


if __name__ == "__main__":
    sys.exit(main())
