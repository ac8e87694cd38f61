"""`max_shift`: a closed field whose values moved one way."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean

from sumgate.harness.gate.chance import Column, cause
from sumgate.harness.gate.paired import Paired
from sumgate.harness.records.scores import Item
from sumgate.harness.records.series import by_unit

NUMBER = "number"
"""The kind of a field whose two values are numbers."""
_Moves = Mapping[str, float]


def _moves(item: Item) -> _Moves:
    """By each way in which the field can shift: whether it went that way, or the other."""
    now, was = item.evidence, item.counterpart
    if item.kind == NUMBER:
        rise = (float(now) > float(was)) - (float(now) < float(was))
        return {"up": rise, "down": -rise}
    # Two values that change places move neither one's share, but most fields then differ.
    return {"changed": -1} if item.holds else {f"from {was}": 1, f"from {now}": -1, "changed": 1}


def shift_columns(paired: Paired, limit: float) -> Iterator[Column]:
    after = paired.after
    fields: dict[str, dict[str, list[_Moves]]] = defaultdict(lambda: defaultdict(list))
    for name, rows in after.results.items():
        for item in (item for row in rows for item in row.of(after.score).items):
            fields[item.id][name].append(_moves(item))
    for found in fields.values():
        for way in dict.fromkeys(way for own in found.values() for each in own for way in each):
            changes = {name: fmean(each.get(way, 0) for each in own) for name, own in found.items()}
            moved = [name for name, change in changes.items() if change > 0]
            figures = {"count": len(moved), "total": len(changes)}
            shifted = cause("shift", after.score, moved, side=paired.side, **figures)
            yield Column(by_unit(changes, paired.units), limit, shifted)
