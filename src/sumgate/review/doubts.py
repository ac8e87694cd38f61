"""The judge's verdicts that decide a run's gate, the most doubtful first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sumgate.harness.basics.record import digest
from sumgate.harness.gate.checks import items_behind
from sumgate.harness.records.changes import item_changes
from sumgate.harness.records.labels import Label, summary_hash
from sumgate.harness.records.runs import Run, Side, by_document, side_of
from sumgate.harness.records.scores import HOLDING, Item, Result, ScoreInfo


class Doubt(NamedTuple):
    """One verdict on one summary, which a label can confirm or overrule."""

    summarizer: str
    side: Side
    score: str
    row: Result
    item: Item
    is_own: bool
    """Whether the summary is this run's. Otherwise it is the other side's."""

    @property
    def key(self) -> str:
        return digest(self.row.document, self.score, self.row.summary, self.item.id)[:16]

    @property
    def judge_says_it_holds(self) -> bool:
        return (self.item.judged or self.item.outcome) in HOLDING

    def label(self, run: Run, *, agrees: bool, note: str = "") -> Label:
        info, document = run.scores[self.score], run.documents[self.row.document]
        own = (fact.text for fact in document.facts if not fact.derived)
        quotes_source = info.of_facts and self.item.text not in own
        is_partial = (self.item.judged or self.item.outcome) == "partial"
        return Label(
            document=self.row.document,
            score=self.score,
            summary=summary_hash(self.row.summary),
            statement=summary_hash(self.item.text) if quotes_source else self.item.text,
            supported=(self.judge_says_it_holds == agrees) != info.prohibits,
            in_part=is_partial and agrees,
            note=note,
            item=self.item.id,
        )


def _faults(
    before: Sequence[Result], after: Sequence[Result], score: str, info: ScoreInfo
) -> Iterator[tuple[Result, Item]]:
    """Of the rows `after`, the items that fail there and not on the other side."""
    failing = [
        (r, i) for r in after for i in r.of(score).items if not i.holds and i.can_be_labelled
    ]
    if failing:
        changes = item_changes(before, after, score, expected=info.expected)
        new = {change.item.id for change in changes if change.is_harm}
        yield from ((row, item) for row, item in failing if item.id in new)


def _worded(item: Item, row: Result, twins: Sequence[Result], score: str) -> Item:
    """A baseline keeps some items without their words."""
    if item.text:
        return item
    same = (each.text for twin in twins for each in twin.of(score).items if each.id == item.id)
    text = next(same, row.summary[slice(*item.span)] if item.span else "")
    return item.model_copy(update={"text": text})


def doubts_in(run: Run) -> list[Doubt]:
    """Those behind the rules that do not pass, or behind all if all do.

    The other side's faults come last, since they only excuse the candidate's.
    """
    ranked: dict[str, tuple[tuple[bool, bool, bool, float, float], Doubt]] = {}
    gated = [(c.summarizer, side_of(c.rule), c.score, c.outcome) for c in run.checks]
    ungated = [(name, Side(), score, "pass") for name in run.summarizers for score in run.scores]
    watched: dict[tuple[str, Side, str], bool] = {}
    for name, side, score, outcome in gated if run.gate else ungated:
        key = name, side, items_behind(score, run.scores)
        watched[key] = watched.get(key, True) and outcome == "pass"
    judged = (ok for (*_, s), ok in watched.items() if s in run.scores and run.scores[s].is_judged)
    has_doubt = not all(judged)
    for (name, side, score), passes in watched.items():
        info = run.scores.get(score)
        if not (info and info.is_judged) or (passes and has_doubt):
            continue
        before, after = map(by_document, run.sides(name, side))
        for document, rows in after.items():
            other = before.get(document, [])
            for is_own, (was, now) in ((True, (other, rows)), (False, (rows, other))):
                for row, item in _faults(was, now, score, info):
                    doubt = Doubt(name, side, score, row, _worded(item, row, was, score), is_own)
                    sure = abs((item.confidence or 0) - 0.5)
                    # Among verdicts that are about as doubtful, the one with most at stake.
                    stake = 1 if item.weight is None else item.weight
                    rank = (
                        not is_own,
                        item.is_trifle,
                        info.expected,
                        round(sure, 1),
                        -stake,
                    )
                    ranked.setdefault(doubt.key, (rank, doubt))
    return [
        doubt for _, doubt in sorted(ranked.values(), key=lambda each: each[0]) if doubt.item.text
    ]
