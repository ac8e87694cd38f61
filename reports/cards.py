"""What the page shows about one document."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from sumgate.harness.analysis.cases import Case
from sumgate.harness.records.changes import ItemChange, all_item_changes, mean_score
from sumgate.harness.records.runs import DocumentInfo, Run
from sumgate.harness.records.scores import Result, ScoreInfo
from sumgate.harness.records.series import ROUNDING, error_of, number
from sumgate.harness.records.summaries import BAD_OUTPUTS
from sumgate.reports.items import counted
from sumgate.reports.wording import DOES_NOT_APPLY, NOT_MEASURED

FILTERS = {
    "blamed": "Named by a failing rule",
    "worse": "Worse",
    "better": "Better",
    "changed": "Summary changed",
    "lost": "Something lost",
    "missing": "Something missing",
    "unsupported": "Something wrong",
    "bad": "Bad outputs",
    "error": "Not measured",
}


class ScoreCell(NamedTuple):
    name: str
    before: str | None
    after: str
    move: str
    """Better or worse. Empty for no change, and for a length or cost, which is neither."""
    why: str
    """Why there is no value, or the metric's own note."""


class ItemGroup(NamedTuple):
    score: str
    info: ScoreInfo
    changes: list[ItemChange]


def _value(rows: list[Result], score: str) -> tuple[float | None, str]:
    if any(error_of(row, score) for row in rows):
        return None, NOT_MEASURED
    mean = mean_score(rows, score)
    return mean, DOES_NOT_APPLY if mean is None else number(mean)


@dataclass
class Card:
    run: Run
    case: Case

    @property
    def info(self) -> DocumentInfo:
        return self.run.documents[self.case.document]

    @cached_property
    def changes(self) -> list[ItemChange]:
        return all_item_changes(self.case.before, self.case.after, self.run.scores)

    @cached_property
    def groups(self) -> list[ItemGroup]:
        groups = (
            ItemGroup(score, self.run.scores[score], list(changes))
            for score, changes in groupby(self.changes, key=lambda change: change.score)
        )
        return sorted(groups, key=lambda group: not group.info.expected)

    def faulty_spans(self, row: Result) -> list[tuple[int, int] | None]:
        scores = (score for score, info in self.run.scores.items() if not info.expected)
        return [item.span for score in scores for item in row.of(score).items if not item.holds]

    @cached_property
    def scores(self) -> dict[str, ScoreCell]:
        return {score: self._cell(score) for score in self.run.scores}

    def _cell(self, score: str) -> ScoreCell:
        before, after = self.case.before, self.case.after
        (was, was_text), (now, now_text) = _value(before, score), _value(after, score)
        moved = 0 if was is None or now is None else now - was
        move = "worse" if (moved < 0) == self.run.scores[score].higher_is_better else "better"
        found = (row.of(score) for row in after if row.status != "error")
        notes = [each.error or each.note or each.reason for each in found]
        return ScoreCell(
            name=score,
            before=was_text if before else None,
            after=now_text,
            move="" if self.run.scores[score].is_expense or abs(moved) <= ROUNDING else move,
            why=", ".join(dict.fromkeys(filter(None, notes))),
        )

    @property
    def changed(self) -> bool | None:
        """None where that cannot be told."""
        sides = (self.case.before, self.case.after)
        failed = any(row.status == "error" for rows in sides for row in rows)
        if self.run.redacted or failed or not self.case.before:
            return None
        return {row.summary for row in sides[0]} != {row.summary for row in sides[1]}

    @cached_property
    def badges(self) -> list[tuple[str, str]]:
        """Pairs of a kind and its words."""
        return list(self._badges())

    def _badges(self) -> Iterator[tuple[str, str]]:
        after = self.case.after
        if any(row.status == "error" or row.errors for row in after):
            yield "error", NOT_MEASURED
        yield from (("bad", s) for s in BAD_OUTPUTS if any(row.status == s for row in after))
        for _, info, changes in self.groups:
            states = ("lost", "gained") if self.case.before else ("missing",)
            for state in states if info.expected else ():
                if found := [change for change in changes if change.state == state]:
                    required = sum(change.item.required for change in found)
                    note = f", {required} required" if required else ""
                    yield state, f"{counted(len(found), info)} {state}{note}"
            if not info.expected:
                yield "unsupported", f"{counted(len(changes), info)} {info.fault}"
        if self.changed is False:
            yield "same", "same summary"

    @cached_property
    def flags(self) -> list[str]:
        """The filters that it passes."""
        harm = self.case.harm if self.case.before else 0
        holds = {kind: True for kind, _ in self.badges} | {
            "blamed": bool(self.case.blamed_by),
            "worse": harm > ROUNDING,
            "better": harm < -ROUNDING,
            "changed": bool(self.changed),
        }
        return [flag for flag in FILTERS if holds.get(flag)]
