"""The verdict, as a pure function of a run record."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from statistics import fmean

import numpy as np

from sumgate.harness.basics.progress import plural
from sumgate.harness.gate.bounds import (
    bad_outputs_among,
    check_bounds,
    check_obtained,
    check_overflows,
    check_readable,
)
from sumgate.harness.gate.checks import (
    DEFAULT_BAD_OUTPUTS,
    MEASURED,
    compares_with_baseline,
    items_behind,
    list_checks,
)
from sumgate.harness.gate.concentrated import check_concentrated, is_graded
from sumgate.harness.gate.drops import (
    Paired,
    check_evidence,
    check_mean_drop,
    check_turned_null,
    check_unadjusted,
)
from sumgate.harness.gate.findings import CHANCE_FOR_CONCENTRATED_HARM, Finding
from sumgate.harness.gate.required import check_prohibited, check_required, check_required_in_new
from sumgate.harness.gate.standard import may_not_apply, only_adds
from sumgate.harness.records.derived import BY_KIND
from sumgate.harness.records.rules import BAD_OUTPUT_RULE, BY_SEVERITY, Check, Comparison, Outcome
from sumgate.harness.records.runs import Run, Side, side_of
from sumgate.harness.records.scores import Result
from sumgate.harness.records.series import Series, info_of
from sumgate.harness.records.summaries import BAD_OUTPUTS
from sumgate.harness.stats.signflip import sign_flip_p_values

WORST_SHOWN = 3
_NEVER_SETTLED = " More documents alone would not settle them all."
_Sides = Callable[[str, Side], tuple[list[Result], list[Result]]]


class _Case:
    """One check, with the series that it looks at."""

    def __init__(self, run: Run, check: Check, units: Mapping[str, str], sides: _Sides) -> None:
        self.run, self.check, self.rule, self._sides = run, check, check.rule, sides
        self.side, self._units = side_of(check.rule), units
        self._is_default = check.rule is DEFAULT_BAD_OUTPUTS
        self.before, self.results = sides(check.summarizer, self.side)
        self.series = self._series(self.results)
        self.paired = Paired(self._series(self.before), self.series, units)
        self.since = self.side.against or "the baseline"
        self.compares = self.rule is not None and self.rule.max_drop is not None
        self._is_optional = self.rule is not None and may_not_apply(check.score, self.rule)
        is_idle = self._is_optional and not self.series.means
        self.only_adds = is_idle or (self.rule is not None and only_adds(check.score, self.rule))
        self.is_graded = self.rule is not None and is_graded(self.paired)
        self.anchored = self._against_anchor() if self.rule and self.rule.needs_baseline else None

    def _against_anchor(self) -> Paired | None:
        before, after = self._sides(self.check.summarizer, Side(anchor=True))
        return Paired(self._series(before), self._series(after), self._units) if before else None

    def _covers(self, tags: tuple[str, ...]) -> bool:
        if self._is_default:
            return not any(rule.covers(tags) for rule in self.run.gate.get(BAD_OUTPUT_RULE, ()))
        return not self.rule or self.rule.covers(tags)

    def _series(self, results: Iterable[Result], score: str | None = None) -> Series:
        score, documents = score or self.check.score, self.run.documents
        covered = (row for row in results if self._covers(documents[row.document].tags))
        return Series.of(score, info_of(score, self.run.scores), covered)

    @property
    def testable(self) -> bool:
        return self.compares and self.paired.complete and bool(self.paired.drops)

    def comparison(self, p: float | None) -> Comparison | None:
        """Also for a rule with bounds only, so that reports can show before and after."""
        if not (self.rule and self.paired.complete and self.paired.drops):
            return None
        anchor_drop = self.anchored.least_drop if self.anchored else None
        return self.paired.comparison(self.rule, p, anchor_drop)

    def findings(
        self, comparison: Comparison | None, p_nulls: float, chance: float
    ) -> Iterator[Finding]:
        if self.rule is None and self.check.name != MEASURED:
            required = {
                d for d, i in self.run.documents.items() if any(f.required for f in i.facts)
            }
            rows: Iterable[Result] = (
                result for result in self.results if result.document in required
            )
            rows = self.results if self.series.info.prohibits else rows
            yield from check_obtained(self._series(rows), gated=False)
            return
        if self.series.info.paired and not self.before:
            yield Finding("inconclusive", f"No document can be compared with {self.since} yet.")
            return
        is_needed = bool(self.rule) and not (self._is_default or self._is_optional)
        yield from check_obtained(self.series, gated=is_needed)
        if self.check.name == MEASURED and not self.series.errors:
            for score in self.run.scores:
                yield from check_obtained(self._series(self.results, score), gated=False)
        if self.rule is None:
            return
        yield from check_bounds(self.series, self.rule, self.paired.worst)
        yield from check_readable(self.series)
        yield from check_overflows(self.series) if self._is_default else ()
        yield from check_turned_null(self.paired, p_nulls)
        if self.is_graded:
            tags = {name: info.tags for name, info in self.run.documents.items()}
            yield from check_concentrated(self.paired, tags, self.rule.max_drop, chance)
        if not self.compares:
            return
        beyond = list(check_mean_drop(self.paired, self.rule, self.since))
        yield from beyond
        sides = [(self.since, self.paired)]
        if self.anchored and not beyond:
            anchor = "the anchor (the last baseline accepted with a reason, or the first)"
            yield from check_mean_drop(self.anchored, self.rule, anchor)
            sides.append(("the anchor", self.anchored))
        for name, paired in sides:
            for found in check_obtained(paired.before, gated=False):
                yield found._replace(reason=f"On the side of {name}: {found.reason}")
        if comparison:
            if all(found.outcome != "fail" for found in beyond):
                yield from check_evidence(self.paired, comparison, self.rule, self.since)
            if raw := self.series.info.unadjusted:
                was, now = (self._series(rows, raw) for rows in (self.before, self.results))
                yield from check_unadjusted(Paired(was, now, self._units), self.rule)
        elif self.paired.complete:
            yield Finding("inconclusive", f"No document can be compared with {self.since} yet.")

    def required_findings(self) -> Iterator[Finding]:
        run, name = self.run, self.check.summarizer
        before, after = self._sides(name, Side() if name in run.pairings else self.side)
        score = items_behind(self.check.score, run.scores)
        if run.scores[score].prohibits:
            yield from check_prohibited(
                run.other_side(name, Side()), after, score, run.scores[score]
            )
            return
        yield from check_required(before, after, score, run.scores[score])
        yield from check_required_in_new(run, name, score)


def _p_values(cases: list[_Case], units: Iterable[str]) -> dict[tuple[str, str], float]:
    """Falls in a score and rises in its nulls are one family of tests."""
    tested = {(c.check.id, "mean"): c.paired.unit_drops for c in cases if c.testable}
    tested |= {
        (c.check.id, "nulls"): c.paired.unit_nulls for c in cases if c.rule and c.paired.unit_nulls
    }
    changes = [[column.get(unit, 0) for column in tested.values()] for unit in units]
    tolerances = {(c.check.id, "mean"): c.paired.tolerance(c.rule) for c in cases if c.rule}
    tolerated = [tolerances.get(key, 0) * len(column) for key, column in tested.items()]
    p_values = sign_flip_p_values(np.array(changes, dtype=np.float64), np.array(tolerated))
    return dict(zip(tested, map(float, p_values), strict=True))


def _keepers_of_required_items(checks: list[Check], run: Run) -> set[str]:
    """A summarizer's first rule on some items also answers for the required ones, in any slice."""
    first: dict[tuple[str, str], str] = {}
    for check in sorted(checks, key=lambda c: bool(c.rule and (c.rule.tags or c.rule.against))):
        score = items_behind(check.score, run.scores)
        if score in run.scores and (run.scores[score].expected or run.scores[score].prohibits):
            first.setdefault((check.summarizer, score), check.id)
    return set(first.values())


def _severity(outcome: Outcome) -> int:
    return BY_SEVERITY.index(outcome)


def _concluded(case: _Case, findings: list[Finding], comparison: Comparison | None) -> Check:
    if any(_severity(found.outcome) > _severity("inconclusive") for found in findings):
        findings = [found for found in findings if found.outcome != "inconclusive"]
    findings.sort(key=lambda found: -_severity(found.outcome))
    outcome: Outcome = findings[0].outcome if findings else "pass"
    reasons = [found.reason for found in findings]
    if outcome == "inconclusive" and case.run.strict:
        outcome, reasons[0] = "fail", f"Inconclusive, which strict mode fails. {reasons[0]}"
    # Every finding gets its worst document shown before any gets its second.
    ranked = [d for at in range(WORST_SHOWN) for f in findings for d in f.documents[at : at + 1]]
    if outcome != "pass" and not ranked:
        own = case.series
        ranked = sorted(own.results, key=lambda name: own.sign * own.means.get(name, 0))
    means, other = case.series.means, "summarizer" if case.side.against else "baseline"
    causes = (found for found in findings if found.outcome == findings[0].outcome)
    short_of = ("bound" if found.held_to == "bound" else other for found in causes)
    return case.check.model_copy(
        update={
            "outcome": outcome,
            "reasons": tuple(reasons),
            "mean": fmean(means.values()) if means and not case.series.errors else None,
            "comparison": comparison,
            "fails_on": tuple(dict.fromkeys(short_of)) if outcome == "fail" else (),
            "worst": tuple(dict.fromkeys(ranked))[:WORST_SHOWN],
        }
    )


def _ungated_bad_outputs(run: Run) -> list[str]:
    if run.gate or not any(row.status in BAD_OUTPUTS for row in run.results):
        return []
    return [f"There are bad outputs among the summaries: {bad_outputs_among(run.results)}."]


def _reason(run: Run, checks: list[Check], verdict: Outcome) -> str:
    if run.stopped and verdict == "error":
        return run.stopped
    if verdict != "pass":
        culprits = [check for check in checks if check.outcome == verdict]
        more = f" ({plural(len(culprits) - 1, 'more rule')} too)" if len(culprits) > 1 else ""
        cause = f"{culprits[0].summarizer}: {culprits[0].reasons[0].removesuffix('.')}{more}."
        return f"{cause} {run.stopped}" if run.stopped else cause
    documents = plural(len(run.documents), "document")
    if not run.gate:
        found = _ungated_bad_outputs(run) or [f"Everything was measured on {documents}."]
        return f"{found[0]} The suite has no gate."
    paired = [len(each.baseline.documents) for each in run.pairings.values()]
    if min(paired, default=math.inf) < len(run.documents) and compares_with_baseline(
        run.gate, run.scores
    ):
        documents = f"the {plural(min(paired), 'document')} compared"
    scores = run.gate.keys() - BY_KIND.keys()
    if partly := sorted({score for score in scores for row in run.results if row.of(score).reason}):
        return f"Every rule holds on {documents} (some have no {' or '.join(partly)})."
    return f"Every rule holds on {documents}."


def evaluate(run: Run) -> Run:
    """The run with its checks, its verdict and the reason for it."""
    listed = list_checks(run.summarizers, run.gate, run.scores)
    units, sides = run.units, cache(run.sides)
    cases = [_Case(run, check, units, sides) for check in listed]
    p_values = _p_values(cases, dict.fromkeys(units.values()))
    keepers = _keepers_of_required_items(listed, run)
    chance = CHANCE_FOR_CONCENTRATED_HARM / max(1, sum(case.is_graded for case in cases))
    checks, needed = [], []
    for case in cases:
        comparison = case.comparison(p_values.get((case.check.id, "mean")))
        findings = list(case.required_findings()) if case.check.id in keepers else []
        findings += case.findings(comparison, p_values.get((case.check.id, "nulls"), 1), chance)
        if case.only_adds:
            findings = [found for found in findings if found.outcome != "inconclusive"]
        if run.stopped:
            findings = [found for found in findings if found.outcome == "fail"]
            findings.append(Finding("error", run.stopped))
        needed += [found.needed for found in findings if found.outcome == "inconclusive"]
        checks.append(_concluded(case, findings, comparison))
    verdict = max((check.outcome for check in checks), key=_severity)
    reason = _reason(run, checks, verdict)
    if verdict == "inconclusive" and len(needed) > 1:
        most = 0 if None in needed else max(filter(None, needed))
        reason += f" About {most:,} documents would settle them all." if most else _NEVER_SETTLED
    notices = tuple(dict.fromkeys([*_ungated_bad_outputs(run), *run.notices]))
    update = {"checks": tuple(checks), "verdict": verdict, "reason": reason, "notices": notices}
    return run.model_copy(update=update)
