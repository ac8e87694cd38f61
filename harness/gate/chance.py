"""The one test that tells a change from chance, for all of a suite's rules together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sumgate.harness.records.rules import Cause
from sumgate.harness.records.series import ROUNDING
from sumgate.harness.stats.signflip import sign_flip_p_values

# How the chance of a false alarm is shared out. Four documents to none have a mid-p of 0.031.
CHANCE, CHANCE_FOR_COUNTS, CHANCE_BESIDE_COUNTS = 0.046, 0.035, 0.012
# The second is held against a bound that lies several times above the truth.
CHANCE_FOR_A_FEW_DOCUMENTS, CHANCE_FOR_RECURRENCE = 0.003, 0.02
_BLAMED = 30


def cause(kind: str, score: str, documents: Iterable[str] = (), **fields: object) -> Cause:
    """Any field that a `Cause` does not have is one of its figures."""
    own = {name: fields.pop(name) for name in Cause.model_fields.keys() & fields.keys()}
    blamed = tuple(dict.fromkeys(documents))[:_BLAMED]
    return Cause.model_validate(
        {"kind": kind, "score": score, "documents": blamed, "figures": fields} | own
    )


@dataclass
class Column:
    """One way of getting worse, with how far each family of documents went that way."""

    changes: Mapping[str, float]
    tolerance: float
    """A mean change up to this never fails."""
    cause: Cause
    otherwise: Cause | None = None
    """For a change beyond the tolerance that may be chance."""
    is_count: bool = False
    p: float = 1
    is_real: bool = False

    @property
    def floor(self) -> float:
        return self.tolerance * len(self.changes)

    @property
    def is_beyond(self) -> bool:
        return sum(self.changes.values()) > self.floor + ROUNDING * len(self.changes)

    @property
    def could_fail(self) -> bool:
        """Whether it would, if all of its changes were for the worse."""
        moved = [abs(change) for change in self.changes.values() if abs(change) > ROUNDING]
        is_rare_enough = not self.is_count or 0.5 ** (len(moved) + 1) <= CHANCE_FOR_COUNTS
        return sum(moved) > self.floor and is_rare_enough

    @property
    def found(self) -> Cause | None:
        if not self.is_real:
            return self.otherwise if self.is_beyond else None
        return self.cause.model_copy(update={"figures": self.cause.figures | {"p": self.p}})


def _test(columns: Sequence[Column], units: Iterable[str], chance: float, *, mid: bool) -> None:
    if columns:
        changes = np.array([[each.changes.get(unit, 0.0) for each in columns] for unit in units])
        floors = np.array([each.floor for each in columns])
        for column, p in zip(columns, sign_flip_p_values(changes, floors, mid=mid), strict=True):
            column.p, column.is_real = float(p), bool(p <= chance) and column.is_beyond


def tell_from_chance(columns: Sequence[Column], units: Sequence[str]) -> None:
    """Sets each column's `p` and `is_real`. Counts come first, and the rest get what they leave."""
    counts = [each for each in columns if each.is_count and each.could_fail]
    _test(counts, units, CHANCE_FOR_COUNTS, mid=True)
    # A rule's own mean always gets its p-value, since the reports show it.
    rest = [
        c for c in columns if not c.is_count and (c.could_fail or c.cause.kind == "steady_drop")
    ]
    _test(rest, units, CHANCE_BESIDE_COUNTS if counts else CHANCE, mid=False)
