"""Losses that a mean hides: documents that lose everything, and required facts."""

import math
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from sumgate.harness.gate.drops import Paired
from sumgate.harness.gate.series import ROUNDING, Finding, Series
from sumgate.harness.progress import plural
from sumgate.harness.records.runs import DocumentInfo
from sumgate.harness.records.scores import Result

COLLAPSING_SCORES = ("fact_recall", "faithfulness")
_FEWEST_ITEMS = 3
_FEWEST_DOCUMENTS = 2
_SHARE_OF_DOCUMENTS = 0.05
# The part of the gate's false alarms that collapses may use, over all the suite's checks. It is
# set low because the facts of one summary go together more often than the estimate assumes.
_CHANCE = 0.001


def _items_kept(series: Series, document: str) -> float:
    rows = series.results[document]
    lists = (row.facts if series.score == "fact_recall" else row.statements for row in rows)
    return fmean(sum(verdict.supported for verdict in verdicts) for verdicts in lists)


def _collapsed(before: Series, after: Series, documents: Sequence[str]) -> list[str]:
    return [
        document
        for document in documents
        if after.means[document] == 0 and _items_kept(before, document) >= _FEWEST_ITEMS
    ]


def _churn(before: Series, after: Series, documents: Sequence[str]) -> float:
    """The share of the facts kept before that are missing now."""
    kept = [
        now.supported
        for document in documents
        for old, new in zip(before.results[document], after.results[document], strict=False)
        for was, now in zip(old.facts, new.facts, strict=False)
        if was.supported
    ]
    return 1 - fmean(kept) if kept else 0


def _expected_by_chance(paired: Paired, documents: list[str], collapsed: list[str]) -> float:
    """How many documents would lose every fact if facts only came and went at random.

    Chance takes facts and brings them alike, so the lower of the two rates counts: losses that
    are not matched by gains are never excused.
    """
    before, after = paired.before, paired.after
    if after.score != "fact_recall":
        return 0
    others = sorted(set(documents) - set(collapsed))
    churn = min(_churn(before, after, others), _churn(after, before, others))
    draws = ((_items_kept(before, d), len(after.results[d])) for d in documents)
    return float(sum(churn ** (kept * samples) for kept, samples in draws if kept >= _FEWEST_ITEMS))


def check_collapses(paired: Paired, among: int) -> Iterator[Finding]:
    """`among` is the number of the suite's checks that look for collapses."""
    before, after = paired.before, paired.after
    documents = [d for d in paired.drops if d not in after.errors and d not in before.errors]
    collapsed = _collapsed(before, after, documents)
    recovered = _collapsed(after, before, documents)
    unknown = [d for d in {*after.errors, *before.errors} if not before.means.get(d)]
    net = len(collapsed) - len(recovered) - len(unknown)
    total = len(documents) + len({*after.errors, *before.errors})
    if net < max(_FEWEST_DOCUMENTS, _SHARE_OF_DOCUMENTS * total - ROUNDING):
        return
    if expected := _expected_by_chance(paired, documents, collapsed):
        from scipy.special import pdtrc

        if pdtrc(len(collapsed) - 1, expected) > _CHANCE / among:
            return
    reason = f"{after.score} collapsed to 0 in {len(collapsed):,} of {plural(total, 'document')}."
    yield Finding("fail", reason, tuple(sorted(collapsed, key=lambda d: -paired.drops[d])))


def kept_shares(rows: Sequence[Result]) -> dict[str, float]:
    """For each fact, the share of a document's samples that keep it."""
    votes: dict[str, list[bool]] = {}
    for verdict in (verdict for row in rows for verdict in row.facts):
        votes.setdefault(verdict.statement, []).append(verdict.supported)
    return {fact: fmean(kept) for fact, kept in votes.items()}


def check_required(
    before: Mapping[str, list[Result]],
    after: Mapping[str, list[Result]],
    documents: Mapping[str, DocumentInfo],
) -> Iterator[Finding]:
    """A fact is newly lost when most samples kept it before, and half of them or more lack it."""
    lost: list[str] = []
    for document in (name for name in after if name in before):
        was, rows = kept_shares(before[document]), after[document]
        for fact in (fact for fact in documents[document].facts if fact.required):
            verdicts = (v for row in rows for v in row.facts if v.statement == fact.text)
            lacking = sum(not verdict.supported for verdict in verdicts)
            if was.get(fact.text, 0) > 0.5 and lacking >= math.ceil(len(rows) / 2):
                lost.append(document)
    if lost:
        facts = plural(len(lost), "required fact is", "required facts are")
        yield Finding("fail", f"{facts} newly lost.", tuple(dict.fromkeys(lost)))
