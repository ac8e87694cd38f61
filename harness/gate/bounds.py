"""Rules that need no other side: was the score obtained, and is it within its bounds?"""

from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import fmean

from sumgate.harness.basics.progress import plural
from sumgate.harness.gate.findings import MOST_TURNED_NULL, Finding
from sumgate.harness.records.rules import BAD_OUTPUT_RULE, Rule
from sumgate.harness.records.scores import ENGLISH_ONLY, Result
from sumgate.harness.records.series import ROUNDING, Series, number
from sumgate.harness.records.summaries import BAD_OUTPUTS


def check_obtained(series: Series, *, gated: bool) -> Iterator[Finding]:
    if series.errors:
        what = "The summary" if series.score == BAD_OUTPUT_RULE else series.score
        document, cause = next(iter(series.errors.items()))
        count = f"{len(series.errors):,} of {plural(len(series.results), 'document')}"
        reason = f"{what} could not be obtained for {count}. For {document}: {cause.rstrip('.')}."
        yield Finding("error", reason, tuple(series.errors))
    elif gated and not series.values:
        rows = (row for rows in series.results.values() for row in rows)
        why = next((row.of(series.score).reason for row in rows), None) or "none has its tags"
        reason = f"{series.score} applies to no document: {why.rstrip('.')}."
        yield Finding("error", reason, tuple(series.results))


def check_readable(series: Series) -> Iterator[Finding]:
    """Summaries that switch to a language that the score cannot read must not just drop out."""
    rows = [row for own in series.results.values() for row in own]
    unread = [row for row in rows if ENGLISH_ONLY in (row.of(series.score).reason or "")]
    if len(unread) > MOST_TURNED_NULL * len(rows) + ROUNDING:
        count, why = plural(len(unread), "summary", "summaries"), unread[0].of(series.score).reason
        documents = tuple(dict.fromkeys(row.document for row in unread))
        reason = f"{series.score} says nothing of {count}: {why}"
        yield Finding("inconclusive", reason, documents, "bound")


def check_overflows(series: Series) -> Iterator[Finding]:
    """They are no accident: the same documents will lose their text on every run."""
    cut = [d for d, rows in series.results.items() if any(row.status == "overflow" for row in rows)]
    if cut:
        reason = (
            f"The model did not read all of {plural(len(cut), 'document')} (overflow). Give it a "
            "larger context, or allow for that with your own `bad_outputs` rule."
        )
        yield Finding("fail", reason, tuple(cut), "bound")


def bad_outputs_among(results: Iterable[Result]) -> str:
    statuses = Counter(row.status for row in results)
    kinds = ", ".join(f"{statuses[s]} {s}" for s in BAD_OUTPUTS if statuses[s]) or "none"
    return f"{kinds} of {statuses.total():,}"


def _describe_mean(series: Series, mean: float) -> str:
    if series.score != BAD_OUTPUT_RULE:
        return f"The mean {series.score} is {'at best ' if series.errors else ''}{number(mean)}"
    kinds = bad_outputs_among(row for rows in series.results.values() for row in rows)
    return f"The share of bad outputs is {number(mean)} ({kinds})"


def check_bounds(series: Series, rule: Rule, dropped: tuple[str, ...]) -> Iterator[Finding]:
    """A mean on the bad side is blamed on the documents that `dropped` most, if any did."""
    for name, sign, side in (("min", 1, "below"), ("max", -1, "above")):
        limit, means = getattr(rule, name), series.extreme(high=sign > 0)
        if limit is not None and means and sign * (limit - fmean(means.values())) > ROUNDING:
            reason = f"{_describe_mean(series, fmean(means.values()))}, {side} {name} {limit:g}."
            blamed = dropped if sign == series.sign else ()
            yield Finding("fail", reason, blamed or _beyond(series.means, limit, sign), "bound")
        limit = getattr(rule, f"each_{name}")
        if limit is not None:
            pick = min if sign > 0 else max
            worst = {document: pick(values) for document, values in series.values.items()}
            if broken := _beyond(worst, limit, sign):
                reason = (
                    f"{series.score} is {side} each_{name} {limit:g} in "
                    f"{plural(len(broken), 'document')}, and reaches {number(worst[broken[0]])}."
                )
                yield Finding("fail", reason, broken, "bound")


def _beyond(values: dict[str, float], limit: float, sign: int) -> tuple[str, ...]:
    broken = [name for name, value in values.items() if sign * (limit - value) > ROUNDING]
    return tuple(sorted(broken, key=lambda name: sign * values[name]))
