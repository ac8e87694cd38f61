"""The verdict, as a pure function of a run record. It is data: the reports put it in words."""

from collections.abc import Collection, Iterable
from functools import cache
from statistics import fmean

from sumgate.harness.gate.bounds import BOUND_CAUSES
from sumgate.harness.gate.cases import Case
from sumgate.harness.gate.chance import CHANCE_FOR_A_FEW_DOCUMENTS, cause, tell_from_chance
from sumgate.harness.gate.checks import items_behind, list_checks
from sumgate.harness.gate.required import Requirements
from sumgate.harness.records.rules import BY_SEVERITY, Cause, Check
from sumgate.harness.records.runs import Run

WORST_SHOWN = 3


def _cases(run: Run) -> list[Case]:
    units, sides = run.units, cache(run.sides)
    return [
        Case(run, each, units, sides) for each in list_checks(run.summarizers, run.gate, run.scores)
    ]


def _requirements(run: Run, cases: Iterable[Case]) -> dict[str, Requirements]:
    """By check. A summarizer's first rule on some items answers for the required ones too."""
    first: dict[tuple[str, str], Case] = {}
    for case in sorted(cases, key=lambda c: bool(c.rule and (c.rule.tags or c.rule.against))):
        score = items_behind(case.check.score, run.scores)
        if score in run.scores and (run.scores[score].expected or run.scores[score].prohibits):
            first.setdefault((case.check.summarizer, score), case)
    return {case.check.id: Requirements(run, *key, case.side) for key, case in first.items()}


def _telling(causes: list[Cause]) -> list[Cause]:
    """The gravest first, without those that only say the same in a weaker way."""
    if any(each.outcome != "inconclusive" for each in causes):
        causes = [each for each in causes if each.outcome != "inconclusive"]
    if any(each.side == "other" and each.outcome == "fail" for each in causes):
        causes = [each for each in causes if each.side != "anchor" or each.outcome != "fail"]
    kinds = {each.kind for each in causes}
    implied = {"steady_drop"} if "beyond_limit" in kinds else set()
    implied |= (
        {"tag", "concentrated"} if kinds & {"beyond_limit", "steady_drop", "counted"} else set()
    )
    shifts = sorted(
        (each for each in causes if each.kind == "shift"), key=lambda c: -c.figures["count"]
    )
    kept = [each for each in causes if each.kind not in (*implied, "shift")] + shifts[:1]
    return sorted(kept, key=lambda each: (-BY_SEVERITY.index(each.outcome), each.kind != "counted"))


def _concluded(case: Case, causes: list[Cause]) -> Check:
    found = causes[0].outcome if causes else "pass"
    outcome = "fail" if found == "inconclusive" and case.run.strict else found
    # Every cause gets its worst document shown before any gets its second.
    ranked = [
        d for at in range(WORST_SHOWN) for each in causes for d in each.documents[at : at + 1]
    ]
    own, other = case.series, "summarizer" if case.side.against else "baseline"
    if outcome != "pass" and not ranked:
        ranked = sorted(own.results, key=lambda name: own.sign * own.means.get(name, 0))
    short_of = ("bound" if c.kind in BOUND_CAUSES else other for c in causes if c.outcome == found)
    return case.check.model_copy(
        update={
            "outcome": outcome,
            "causes": tuple(causes),
            "mean": fmean(own.means.values()) if own.means and not own.errors else None,
            "comparison": case.comparison,
            "fails_on": tuple(dict.fromkeys(short_of)) if outcome == "fail" else (),
            "worst": tuple(dict.fromkeys(ranked))[:WORST_SHOWN],
        }
    )


def evaluate(run: Run) -> Run:
    """The run with its checks and its verdict."""
    cases = _cases(run)
    tell_from_chance(
        [each for case in cases for each in case.columns], [*dict.fromkeys(run.units.values())]
    )
    required = _requirements(run, cases)
    chance = CHANCE_FOR_A_FEW_DOCUMENTS / max(1, sum(len(case.graded) for case in cases))
    checks = []
    for case in cases:
        causes = list(required[case.check.id].causes()) if case.check.id in required else []
        causes += case.causes(chance)
        if case.rule and case.rule.optional:
            causes = [each for each in causes if each.outcome != "inconclusive"]
        if run.stopped:
            causes = [each for each in causes if each.outcome == "fail"]
            causes.append(cause("stopped", case.check.score, outcome="error"))
        checks.append(_concluded(case, _telling(causes)))
    verdict = max((check.outcome for check in checks), key=BY_SEVERITY.index)
    return run.model_copy(update={"checks": tuple(checks), "verdict": verdict, "reason": ""})


def suspects_in(run: Run, *, to_convict: Collection[str]) -> list[tuple[str, str]]:
    """The summarizers and documents of which another draw could change the verdict.

    For a summarizer that is not in `to_convict`, only where it could clear a required fact.
    """
    failures = (each for check in run.checks for each in check.causes if each.outcome == "fail")
    is_settled = any(each.kind not in ("required", "required_in_new") for each in failures)
    if is_settled or not any(pairing.baseline.draws for pairing in run.pairings.values()):
        return []
    cases = _cases(run)
    required, found = _requirements(run, cases), list[tuple[str, str]]()
    for case in cases:
        names = required[case.check.id].suspects if case.check.id in required else []
        if case.check.summarizer in to_convict and case.recurrence:
            names += case.recurrence.suspects
        found += ((case.check.summarizer, name) for name in names)
    return list(dict.fromkeys(found))
