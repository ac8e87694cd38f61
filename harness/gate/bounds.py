"""Rules that need no other side: was the score obtained, and is it within its bounds?"""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from sumgate.harness.gate.chance import cause
from sumgate.harness.gate.drops import MOST_TURNED_NULL
from sumgate.harness.records.rules import BAD_OUTPUT_RULE, Cause, Rule
from sumgate.harness.records.scores import ENGLISH_ONLY
from sumgate.harness.records.series import ROUNDING, Series

BOUND_CAUSES = ("mean_bound", "each_bound", "overflow", "unreadable")
"""A new baseline settles none of these."""


def check_obtained(series: Series, *, gated: bool) -> Iterator[Cause]:
    if errors := series.errors:
        figures = {"count": len(errors), "total": len(series.results)}
        first = next(iter(errors.values()))
        yield cause("not_obtained", series.score, errors, outcome="error", detail=first, **figures)
    elif gated and not series.values:
        rows = (row for rows in series.results.values() for row in rows)
        why = next((row.of(series.score).reason for row in rows), None) or ""
        yield cause("not_applicable", series.score, series.results, outcome="error", detail=why)


def check_readable(series: Series) -> Iterator[Cause]:
    """Summaries that switch to a language that the score cannot read must not just drop out."""
    rows = [row for own in series.results.values() for row in own]
    unread = [row for row in rows if ENGLISH_ONLY in (row.of(series.score).reason or "")]
    if len(unread) > MOST_TURNED_NULL * len(rows) + ROUNDING:
        why, documents = unread[0].of(series.score).reason, (row.document for row in unread)
        yield cause(
            "unreadable",
            series.score,
            documents,
            outcome="inconclusive",
            detail=why,
            count=len(unread),
        )


def check_overflows(series: Series) -> Iterator[Cause]:
    """They are no accident: the same documents will lose their text on every run."""
    cut = [d for d, rows in series.results.items() if any(row.status == "overflow" for row in rows)]
    if cut:
        yield cause("overflow", series.score, cut, count=len(cut))


def check_bounds(series: Series, rule: Rule, dropped: tuple[str, ...]) -> Iterator[Cause]:
    """A mean on the bad side is blamed on the documents that `dropped` most, if any did."""
    for name, sign in (("min", 1), ("max", -1)):
        limit, means = getattr(rule, name), series.extreme(high=sign > 0)
        if limit is not None and means and sign * (limit - fmean(means.values())) > ROUNDING:
            blamed = (dropped if sign == series.sign else ()) or _beyond(series.means, limit, sign)
            figures = {
                "mean": fmean(means.values()),
                "limit": limit,
                "at_best": bool(series.errors),
            }
            if series.score == BAD_OUTPUT_RULE:
                figures |= Counter(row.status for rows in series.results.values() for row in rows)
            yield cause("mean_bound", series.score, blamed, name=name, **figures)
        if (limit := getattr(rule, f"each_{name}")) is not None:
            pick = min if sign > 0 else max
            worst = {document: pick(values) for document, values in series.values.items()}
            if broken := _beyond(worst, limit, sign):
                figures = {"limit": limit, "count": len(broken), "worst": worst[broken[0]]}
                yield cause("each_bound", series.score, broken, name=f"each_{name}", **figures)


def _beyond(values: dict[str, float], limit: float, sign: int) -> tuple[str, ...]:
    broken = [name for name, value in values.items() if sign * (limit - value) > ROUNDING]
    return tuple(sorted(broken, key=lambda name: sign * values[name]))
