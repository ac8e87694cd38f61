"""What the page shows about one document."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sumgate.harness.analysis.cases import Case, FactChange
from sumgate.harness.analysis.changes import mean_score, unsupported_statements
from sumgate.harness.analysis.leaderboard import EXPENSES
from sumgate.harness.gate.series import ROUNDING, error_of, number
from sumgate.harness.progress import plural
from sumgate.harness.records.runs import DocumentInfo, Run
from sumgate.harness.records.scores import Result, Verdict
from sumgate.harness.records.summaries import BAD_OUTPUTS
from sumgate.reports.wording import DOES_NOT_APPLY, NOT_MEASURED

FILTERS = {
    "blamed": "Named by a failing rule",
    "worse": "Worse",
    "better": "Better",
    "changed": "Summary changed",
    "lost": "Lost facts",
    "missing": "Missing facts",
    "unsupported": "Unsupported statements",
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
    """Why there is no value, or what lowered it."""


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
    def facts(self) -> list[FactChange]:
        return self.case.facts(self.info)

    @cached_property
    def unsupported(self) -> list[Verdict]:
        return unsupported_statements(self.case.after)

    @cached_property
    def scores(self) -> dict[str, ScoreCell]:
        return {score: self._cell(score) for score in self.run.scores}

    def _cell(self, score: str) -> ScoreCell:
        before, after = self.case.before, self.case.after
        (was, was_text), (now, now_text) = _value(before, score), _value(after, score)
        moved = 0 if was is None or now is None else now - was
        move = "worse" if (moved < 0) == self.run.scores[score].higher_is_better else "better"
        notes = [
            row.errors.get(score) or row.reasons.get(score)
            for row in after
            if row.status != "error"
        ]
        notes += [item for row in after for item in row.findings.get(score, ())]
        return ScoreCell(
            name=score,
            before=was_text if before else None,
            after=now_text,
            move="" if score in EXPENSES or abs(moved) <= ROUNDING else move,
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
        for state in ("lost", "gained") if self.case.before else ("missing",):
            if facts := [fact for fact in self.facts if fact.state == state]:
                required = sum(fact.required for fact in facts)
                note = f", {required} required" if required else ""
                yield state, f"{plural(len(facts), 'fact')} {state}{note}"
        if self.unsupported:
            yield "unsupported", f"{len(self.unsupported)} unsupported"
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
