"""Losses that a mean hides: documents that lose everything, and required items."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from sumgate.harness.basics.progress import plural
from sumgate.harness.gate.drops import Paired
from sumgate.harness.gate.findings import Finding
from sumgate.harness.records.changes import item_changes
from sumgate.harness.records.scores import Result, ScoreInfo
from sumgate.harness.records.series import ROUNDING, Series

_FEWEST_ITEMS = 3
_FEWEST_DOCUMENTS = 2
_SHARE_OF_DOCUMENTS = 0.05
# The part of the gate's false alarms that collapses may use, over all the suite's checks. It is
# set low because the facts of one summary go together more often than the estimate assumes.
_CHANCE = 0.001


def _items_kept(series: Series, document: str) -> float:
    rows = series.results[document]
    return fmean(sum(item.holds for item in row.of(series.score).items) for row in rows)


def can_collapse(series: Series) -> bool:
    """Whether the score lists the items that hold, so that it is known how many were at stake."""
    rows = (row for own in series.results.values() for row in own)
    listed = any(item.holds for row in rows for item in row.of(series.score).items)
    return listed and series.info.higher_is_better


def _collapsed(before: Series, after: Series, documents: Sequence[str]) -> list[str]:
    return [
        document
        for document in documents
        if after.means[document] == 0 and _items_kept(before, document) >= _FEWEST_ITEMS
    ]


def _churn(before: Series, after: Series, documents: Sequence[str]) -> float:
    """The share of the facts kept before that are missing now."""
    kept = [
        now.holds
        for document in documents
        for old, new in zip(before.results[document], after.results[document], strict=False)
        for was, now in zip(old.of(before.score).items, new.of(after.score).items, strict=False)
        if was.holds
    ]
    return 1 - fmean(kept) if kept else 0


def _expected_by_chance(paired: Paired, documents: list[str], collapsed: list[str]) -> float:
    """How many documents would lose every fact if facts only came and went at random.

    Chance takes facts and brings them alike, so the lower of the two rates counts: losses that
    are not matched by gains are never excused.
    """
    before, after = paired.before, paired.after
    if not after.info.expected:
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


def check_required(
    before: Mapping[str, list[Result]],
    after: Mapping[str, list[Result]],
    score: str,
    info: ScoreInfo,
) -> Iterator[Finding]:
    lost = [
        document
        for document, rows in after.items()
        if document in before and any(item.required for row in rows for item in row.of(score).items)
        for change in item_changes(before[document], rows, score, expected=True)
        if change.breaks_requirement
    ]
    if lost:
        count = plural(len(lost), f"required {info.item} is", f"required {info.item}s are")
        yield Finding("fail", f"{count} newly lost.", tuple(dict.fromkeys(lost)))
