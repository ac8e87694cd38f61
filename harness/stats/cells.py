"""Labels to cells, groups and the contrasts of each type-III test."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from sumgate.harness.stats.checks import Floats, NotEstimableError


@dataclass(frozen=True)
class Cells:
    conditions: list[Hashable]
    cell: NDArray[np.intp]  # each observation's index into `conditions`
    group: NDArray[np.intp]
    terms: dict[str, Floats]  # contrasts of the cell means, all zero when the term has no effect
    notes: tuple[str, ...]

    def table(self, weights: Floats | None = None) -> Floats:
        """Counts, or sums of `weights`, with a row a group and a column a condition."""
        groups, cells = int(self.group.max()) + 1, len(self.conditions)
        sums = np.bincount(self.group * cells + self.cell, weights, minlength=groups * cells)
        return sums.reshape(groups, cells).astype(np.float64)


def build_cells(
    conditions: Sequence[Hashable], groups: Sequence[Hashable], factors: Sequence[str] | None
) -> Cells:
    labels, group_labels = _distinct(conditions, "condition"), _distinct(groups, "group")
    cells = [label if isinstance(label, tuple) else (label,) for label in labels]
    if factors is None and len({len(cell) for cell in cells}) > 1:
        cells = [(label,) for label in labels]
    names = _factor_names(factors, cells)
    levels = [list(dict.fromkeys(column)) for column in zip(*cells, strict=True)]
    possible = math.prod(map(len, levels))

    notes: tuple[str, ...] = ()
    if possible == len(cells):
        label_of = dict(zip(cells, labels, strict=True))
        labels = [label_of[cell] for cell in product(*levels)]
        terms = _crossed_terms(names, [len(level) for level in levels])
    else:
        terms = {"condition": _against_first(len(labels))}
        notes = (
            f"There are no data for {possible - len(cells)} of the {possible} combinations of "
            f"{' and '.join(names)}, so the factors cannot be tested apart. "
            "One test covers all the conditions.",
        )
    return Cells(labels, _codes(conditions, labels), _codes(groups, group_labels), terms, notes)


def _distinct(labels: Iterable[Hashable], kind: str) -> list[Hashable]:
    try:
        distinct = list(dict.fromkeys(labels))
    except TypeError:
        raise NotEstimableError(
            f"Each {kind} label must be hashable. Use strings, numbers or tuples, not lists."
        ) from None
    if any(label != label for label in distinct):
        raise NotEstimableError(f"A {kind} label is NaN. Leave those observations out.")
    if len(distinct) < 2:
        raise NotEstimableError(
            f"A comparison needs at least two {kind}s, and these data have {len(distinct)}."
        )
    return distinct


def _factor_names(factors: Sequence[str] | None, cells: list[tuple[Hashable, ...]]) -> list[str]:
    if factors is None:
        count = len(cells[0])
        return ["condition"] if count == 1 else [f"factor{i + 1}" for i in range(count)]
    names = [factors] if isinstance(factors, str) else list(factors)
    if len(set(names)) != len(names) or any(len(cell) != len(names) for cell in cells):
        raise NotEstimableError(
            "`factors` must give a different name to each part of a condition label, "
            'such as ("Model", "Method") for ("m1", "Map").'
        )
    return names


def _codes(labels: Sequence[Hashable], distinct: list[Hashable]) -> NDArray[np.intp]:
    index = {label: code for code, label in enumerate(distinct)}
    return np.array([index[label] for label in labels], dtype=np.intp)


def _against_first(levels: int) -> Floats:
    return np.hstack([-np.ones((levels - 1, 1)), np.eye(levels - 1)])


def _crossed_terms(names: list[str], sizes: list[int]) -> dict[str, Floats]:
    """A term contrasts its own factors' levels and gives equal weight to those of the others."""
    varying = [factor for factor, size in enumerate(sizes) if size > 1]
    terms = {}
    for order in range(1, len(varying) + 1):
        for term in combinations(varying, order):
            parts = [
                _against_first(size) if factor in term else np.full((1, size), 1 / size)
                for factor, size in enumerate(sizes)
            ]
            terms[":".join(names[factor] for factor in term)] = np.asarray(reduce(np.kron, parts))
    return terms
