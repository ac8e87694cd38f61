"""What became of each item of a document between two sides."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from sumgate.harness.records.scores import Item, Result, ScoreInfo
from sumgate.harness.records.series import value_of
from sumgate.harness.text.substance import shared_terms

State = Literal["lost", "gained", "missing", "kept"]
_STATES: tuple[State, ...] = ("lost", "gained", "missing", "kept")
_SAME_FAULT = 0.7


class ItemChange(NamedTuple):
    score: str
    item: Item
    """As this side has it, from a sample in which it does not hold if there is one."""
    was: float | None
    """The share of the other side's samples in which it holds. None with no other side."""
    now: float
    evidence: str
    """For an expected item that was lost, how the other side put it."""

    @property
    def state(self) -> State:
        if self.was is not None and self.was != self.now:
            return "lost" if self.now < self.was else "gained"
        return "kept" if self.now == 1 or (self.now and self.was) else "missing"

    @property
    def is_harm(self) -> bool:
        """Whether it is lost or, with no other side, does not hold."""
        return self.now < (1 if self.was is None else self.was)

    @property
    def gravity(self) -> tuple[bool, bool, int, float]:
        """Sorts a serious error before a critical fact, and a minor one after any fact."""
        item, place = self.item, {"serious": 0, None: 1, "minor": 2}[self.item.severity]
        return not item.required, item.is_trifle, place, item.credit


def mean_score(rows: Sequence[Result], score: str) -> float | None:
    values = [value for row in rows if (value := value_of(row, score)) is not None]
    return fmean(values) if values else None


def _is_same_error(one: Item, other: Item) -> bool:
    """Whether they get the same words of the source wrong in the same way."""
    return bool(one.kind and one.evidence_span) and (
        (one.kind, one.evidence_span) == (other.kind, other.evidence_span)
    )


class _Side:
    def __init__(self, rows: Sequence[Result], score: str) -> None:
        measured = [row for row in rows if value_of(row, score) is not None]
        self._samples = len(measured)
        self.held: dict[str, tuple[Item, Result]] = {}
        self.items: dict[str, Item] = {}
        self._failures: dict[str, float] = {}
        self._faults: dict[str, str] = {}
        for row in measured:
            for item in {each.id: each for each in row.of(score).items}.values():
                if item.credit:
                    self.held.setdefault(item.id, (item, row))
                if item.holds:
                    self.items.setdefault(item.id, item)
                else:
                    self.items[item.id] = self.items[item.id] if item.id in self._failures else item
                    self._failures[item.id] = self._failures.get(item.id, 0) + 1 - item.credit
                    if item.span:  # a baseline may have its place, and not its words
                        self._faults[item.id] = item.text or row.summary[slice(*item.span)]

    def share(self, key: str) -> float | None:
        return 1 - self._failures.get(key, 0) / self._samples if self._samples else None

    def key_like(self, item: Item) -> str:
        """A claim that is wrong on both sides is seldom worded alike on both."""
        if item.id in self.items or item.decided_by == "metric" or not item.span:
            return item.id
        alike = {
            key: _is_same_error(item, self.items[key]) or shared_terms(item.text, words)
            for key, words in self._faults.items()
            if item.severity == self.items[key].severity
        }
        best = max(alike, key=alike.__getitem__, default=item.id)
        return best if alike.get(best, 0) >= _SAME_FAULT else item.id

    def words_for(self, key: str) -> str:
        if key not in self.held:
            return ""
        item, row = self.held[key]
        return item.evidence or (row.summary[slice(*item.span)] if item.span else "")


def item_changes(
    before: Sequence[Result], after: Sequence[Result], score: str, *, expected: bool
) -> list[ItemChange]:
    """The lost first. An item that is not `expected` is of interest only where it fails."""
    old, new, changes = _Side(before, score), _Side(after, score), []
    for key, item in new.items.items():
        was = old.share(key if expected or item.holds else old.key_like(item))
        change = ItemChange(score, item, was, new.share(key) or 0, item.evidence)
        if expected:
            side = old if change.state == "lost" else new
            changes.append(change._replace(evidence=side.words_for(key)))
        elif not item.holds:
            changes.append(change)
    return sorted(changes, key=_rank)


def _rank(change: ItemChange) -> tuple[object, ...]:
    return _STATES.index(change.state), change.gravity, -(change.item.weight or 0)


def all_item_changes(
    before: Sequence[Result], after: Sequence[Result], scores: Mapping[str, ScoreInfo]
) -> list[ItemChange]:
    return [
        change
        for score, info in scores.items()
        if any(row.of(score).items for row in after)
        for change in item_changes(before, after, score, expected=info.expected)
    ]
