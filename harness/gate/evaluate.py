"""The verdict, as a pure function of a run record."""

from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean

import numpy as np

from sumgate.harness.basics.progress import plural
from sumgate.harness.gate.bounds import check_bounds, check_obtained, check_readable
from sumgate.harness.gate.checks import MEASURED, items_behind, list_checks
from sumgate.harness.gate.drops import Paired, check_evidence, check_mean_drop, check_turned_null
from sumgate.harness.gate.findings import Finding
from sumgate.harness.gate.losses import can_collapse, check_collapses, check_required
from sumgate.harness.records.rules import BY_SEVERITY, Check, Comparison, Outcome
from sumgate.harness.records.runs import Run, Side, by_document, side_of
from sumgate.harness.records.scores import Result
from sumgate.harness.records.series import BAD_OUTPUT_INFO, Series
from sumgate.harness.stats.signflip import sign_flip_p_values

WORST_SHOWN = 3


class _Case:
    """One check, with the series that it looks at."""

    def __init__(self, run: Run, check: Check, units: Mapping[str, str]) -> None:
        self.run, self.check, self.rule = run, check, check.rule
        self.side, self._units = side_of(check.rule), units
        self.before, self.results = run.sides(check.summarizer, self.side)
        self.series = self._series(self.results)
        self.paired = Paired(self._series(self.before), self.series, units)
        self.since = self.side.against or "the baseline"
        self.compares = self.rule is not None and self.rule.max_drop is not None
        self.may_collapse = self.rule is not None and can_collapse(self.paired.before)
        self.anchored = self._against_anchor() if self.rule and self.rule.needs_baseline else None

    def _against_anchor(self) -> Paired | None:
        before, after = self.run.sides(self.check.summarizer, Side(anchor=True))
        return Paired(self._series(before), self._series(after), self._units) if before else None

    def _series(self, results: Iterable[Result], score: str | None = None) -> Series:
        score, rule, documents = score or self.check.score, self.rule, self.run.documents
        covered = (r for r in results if not rule or rule.covers(documents[r.document].tags))
        return Series.of(score, self.run.scores.get(score, BAD_OUTPUT_INFO), covered)

    @property
    def testable(self) -> bool:
        return self.compares and self.paired.complete and bool(self.paired.drops)

    def comparison(self, p: float | None) -> Comparison | None:
        """Also for a rule with bounds only, so that reports can show before and after."""
        if not (self.rule and self.paired.complete and self.paired.drops):
            return None
        return self.paired.comparison(p, self.anchored.least_drop if self.anchored else None)

    def findings(self, comparison: Comparison | None, collapse_checks: int) -> Iterator[Finding]:
        if self.rule is None and self.check.name != MEASURED:
            required = {
                d for d, i in self.run.documents.items() if any(f.required for f in i.facts)
            }
            rows = (result for result in self.results if result.document in required)
            yield from check_obtained(self._series(rows), gated=False)
            return
        if self.series.info.paired and not self.before:
            yield Finding("inconclusive", f"No document can be compared with {self.since} yet.")
            return
        yield from check_obtained(self.series, gated=self.rule is not None)
        if self.check.name == MEASURED and not self.series.errors:
            for score in self.run.scores:
                yield from check_obtained(self._series(self.results, score), gated=False)
        if self.rule is None:
            return
        yield from check_bounds(self.series, self.rule, self.paired.worst)
        yield from check_readable(self.series)
        yield from check_turned_null(self.paired)
        if self.may_collapse:
            yield from check_collapses(self.paired, collapse_checks)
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
            yield from check_evidence(self.paired, comparison, self.rule, self.since)
        elif self.paired.complete:
            yield Finding("inconclusive", f"No document can be compared with {self.since} yet.")

    def required_findings(self) -> Iterator[Finding]:
        run, name = self.run, self.check.summarizer
        before, after = run.sides(name, Side() if name in run.pairings else self.side)
        score = items_behind(self.check.score, run.scores)
        return check_required(by_document(before), by_document(after), score, run.scores[score])


def _p_values(cases: list[_Case], units: Iterable[str]) -> dict[str, float]:
    tested = [case for case in cases if case.testable]
    drops = [[case.paired.unit_drops.get(unit, 0) for case in tested] for unit in units]
    p_values = sign_flip_p_values(np.array(drops, dtype=np.float64))
    return {case.check.id: float(p) for case, p in zip(tested, p_values, strict=True)}


def _keepers_of_required_items(checks: list[Check], run: Run) -> set[str]:
    """A summarizer's first rule on some items also answers for the required ones, in any slice."""
    first: dict[tuple[str, str], str] = {}
    for check in sorted(checks, key=lambda c: bool(c.rule and (c.rule.tags or c.rule.against))):
        score = items_behind(check.score, run.scores)
        if score in run.scores and run.scores[score].expected:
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
        return f"Everything was measured on {documents}. The suite has no gate."
    if partly := sorted(
        {score for score in run.gate for row in run.results if row.of(score).reason}
    ):
        return f"Every rule holds on {documents} (some have no {' or '.join(partly)})."
    return f"Every rule holds on {documents}."


def evaluate(run: Run) -> Run:
    """The run with its checks, its verdict and the reason for it."""
    listed = list_checks(run.summarizers, run.gate, run.scores)
    units = run.units
    cases = [_Case(run, check, units) for check in listed]
    p_values = _p_values(cases, dict.fromkeys(units.values()))
    keepers = _keepers_of_required_items(listed, run)
    collapse_checks = sum(case.may_collapse for case in cases)
    checks = []
    for case in cases:
        comparison = case.comparison(p_values.get(case.check.id))
        findings = list(case.required_findings()) if case.check.id in keepers else []
        findings += case.findings(comparison, collapse_checks)
        if run.stopped:
            findings = [found for found in findings if found.outcome == "fail"]
            findings.append(Finding("error", run.stopped))
        checks.append(_concluded(case, findings, comparison))
    verdict = max((check.outcome for check in checks), key=_severity)
    update = {"checks": tuple(checks), "verdict": verdict, "reason": _reason(run, checks, verdict)}
    return run.model_copy(update=update)
