"""Finds the rule that would have caught a missed damage."""

import math
from collections.abc import Collection, Sequence
from statistics import fmean

from sumgate.harness.drill.changes import Change
from sumgate.harness.drill.records import Suggestion
from sumgate.harness.gate.evaluate import evaluate
from sumgate.harness.gate.paired import Paired
from sumgate.harness.metrics.base import Scorer
from sumgate.harness.metrics.entities import NumberPrecision
from sumgate.harness.metrics.rouge import Rouge1, RougeL
from sumgate.harness.metrics.surface import Repetition
from sumgate.harness.planning.power import rule_powers
from sumgate.harness.records.rules import BAD_OUTPUT_RULE, Rule
from sumgate.harness.records.runs import Run
from sumgate.harness.records.series import Series, info_of

# A drill has no noise, so any limit would do here. One for a smaller move would not in real runs.
_LEAST_MOVE = 0.02
_LEAST_SHORTENING = 0.1
# In standard errors: about the drop that a plan finds a rule can detect.
_CLEAR_OF_NOISE = 2.7


def spare_scorers(measured: Collection[str]) -> list[Scorer]:
    """Scores that need no model and that the suite lacks, so that rules on them can be tried."""
    offered = [
        (NumberPrecision(), ["number_precision"]),
        (Repetition(), ["repetition"]),
        (Rouge1(), ["rouge1_recall", "rouge1_precision"]),
        (RougeL(), ["rouge_l"]),
    ]
    scorers = [Scorer(m, tuple(n for n in names if n not in measured)) for m, names in offered]
    return [scorer for scorer in scorers if scorer.names]


def _rounded_down(value: float) -> float:
    """To one significant digit."""
    unit = 10.0 ** math.floor(math.log10(value))
    return round(math.floor(value / unit + 1e-9) * unit, 9)


def _rounded_up(value: float) -> float:
    """To two significant digits."""
    unit = 10.0 ** (math.floor(math.log10(value)) - 1)
    return round(math.ceil(value / unit - 1e-9) * unit, 9)


def _noise(score: str, name: str, run: Run) -> float:
    """The least move of the mean that a plan tells from chance."""
    samples = 1 + max(row.sample for row in run.results)
    gate, pairings = {score: (Rule(max_drop=1),)}, {name: run.pairings[name]}
    found = rule_powers([name], gate, run.scores, pairings, run.documents, samples)
    return max(
        (_CLEAR_OF_NOISE * (p.noise or 0) / math.sqrt(p.documents or 1) for p in found), default=0
    )


def _halfway_rule(score: str, name: str, undamaged: Run, damaged: Run) -> Rule | None:
    info = info_of(score, undamaged.scores)
    before_and_after = (run.results_of(name) for run in (undamaged, damaged))
    was, now = (Series.of(score, info, rows) for rows in before_and_after)
    paired = Paired(was, now)
    if not paired.drops:
        return None
    before, drop = fmean(paired.before.means.values()), fmean(paired.drops.values())
    noise = _noise(score, name, undamaged)
    if score == "words":  # fewer words count as better, so only a bound objects to them
        is_clear = -drop >= _LEAST_SHORTENING * before
        return Rule(min=math.floor(before - max(-drop / 2, noise))) if is_clear else None
    if drop < _LEAST_MOVE:
        return None
    limit = max(_rounded_down(drop / 2), noise and _rounded_up(noise))
    return Rule(max=round(before + limit, 3)) if score == BAD_OUTPUT_RULE else Rule(max_drop=limit)


def _fails(run: Run, name: str, score: str, rule: Rule) -> bool:
    alone = {"gate": {score: (rule,)}, "summarizers": {name: run.summarizers[name]}}
    checks = evaluate(run.model_copy(update=alone)).checks
    return any(check.outcome == "fail" and check.score == score for check in checks)


def suggest(change: Change, name: str, damaged: Run, innocent: Sequence[Run]) -> Suggestion:
    """`innocent` holds the undamaged run, and then those with a harmless change."""
    known = [*damaged.scores, BAD_OUTPUT_RULE]
    for score in (score for score in change.watched_by if score in known):
        rule = _halfway_rule(score, name, innocent[0], damaged)
        if (
            rule
            and _fails(damaged, name, score, rule)
            and not any(_fails(run, name, score, rule) for run in innocent)
        ):
            return Suggestion(score=score, rule=rule, verified=True)
    return Suggestion(score=next((s for s in change.watched_by if s not in known), None))
