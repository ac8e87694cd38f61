"""The verdict, as a pure function of a run record."""

from collections.abc import Iterable, Iterator
from statistics import fmean

import numpy as np

from sumgate.harness.gate.bounds import check_bounds, check_obtained, check_readable
from sumgate.harness.gate.checks import MEASURED, REQUIRED_FACTS, list_checks
from sumgate.harness.gate.drops import Paired, check_evidence, check_mean_drop, check_turned_null
from sumgate.harness.gate.losses import COLLAPSING_SCORES, check_collapses, check_required
from sumgate.harness.gate.series import BAD_OUTPUT_INFO, Finding, Series
from sumgate.harness.progress import plural
from sumgate.harness.records.rules import BY_SEVERITY, Check, Comparison, Outcome
from sumgate.harness.records.runs import Run, by_document
from sumgate.harness.records.scores import FACT_SCORES, Result
from sumgate.harness.stats.signflip import sign_flip_p_values

WORST_SHOWN = 3


class _Case:
    """One check, with the series that it looks at."""

    def __init__(self, run: Run, check: Check) -> None:
        self.run, self.check, self.rule = run, check, check.rule
        self.results = run.results_of(check.summarizer)
        self.series = self._series(self.results)
        self.paired = Paired(self._series(run.compared_with(check)), self.series)
        self.since = (self.rule and self.rule.against) or "the baseline"
        reference = run.references.get(check.summarizer)
        anchor = reference and self.rule and self.rule.needs_baseline and reference.anchor
        self.anchored = Paired(self._series(anchor.results), self.series) if anchor else None
        self.compares = self.rule is not None and self.rule.max_drop is not None
        self.may_collapse = bool(self.rule and check.score in COLLAPSING_SCORES)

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
        if self.check.name == REQUIRED_FACTS:
            required = {
                d for d, i in self.run.documents.items() if any(f.required for f in i.facts)
            }
            rows = (result for result in self.results if result.document in required)
            yield from check_obtained(self._series(rows), gated=False)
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
        reference = self.run.references.get(self.check.summarizer)
        before = reference.baseline.results if reference else self.run.compared_with(self.check)
        return check_required(by_document(before), by_document(self.results), self.run.documents)


def _p_values(cases: list[_Case], documents: Iterable[str]) -> dict[str, float]:
    tested = [case for case in cases if case.testable]
    drops = [[case.paired.drops.get(document, 0) for case in tested] for document in documents]
    p_values = sign_flip_p_values(np.array(drops, dtype=np.float64))
    return {case.check.id: float(p) for case, p in zip(tested, p_values, strict=True)}


def _keepers_of_required_facts(checks: list[Check]) -> set[str]:
    """Each summarizer's first rule on facts also answers for its required facts, in every slice."""
    first: dict[str, str] = {}
    for check in sorted(checks, key=lambda c: bool(c.rule and (c.rule.tags or c.rule.against))):
        if check.score in FACT_SCORES:
            first.setdefault(check.summarizer, check.id)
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
    means = case.series.means
    return case.check.model_copy(
        update={
            "outcome": outcome,
            "reasons": tuple(reasons),
            "mean": fmean(means.values()) if means and not case.series.errors else None,
            "comparison": comparison,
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
    if partly := sorted({score for r in run.results for score in r.reasons if score in run.gate}):
        return f"Every rule holds on {documents} (some have no {' or '.join(partly)})."
    return f"Every rule holds on {documents}."


def evaluate(run: Run) -> Run:
    """The run with its checks, its verdict and the reason for it."""
    listed = list_checks(run.summarizers, run.gate, run.scores)
    cases = [_Case(run, check) for check in listed]
    p_values, keepers = _p_values(cases, run.documents), _keepers_of_required_facts(listed)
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
