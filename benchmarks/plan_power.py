"""Check the power that `plan` states against the real gate: `python benchmarks/plan_power.py`.

Each trial draws a baseline, asks for the detectable drop, and puts a run with that true drop
through `evaluate`. The noise is estimated afresh in every trial, as it is for a user.
"""

import math
import sys
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from sumgate.harness.gate.evaluate import evaluate
from sumgate.harness.planning.power import POWER, rule_powers
from sumgate.harness.planning.records import RulePower
from sumgate.harness.records.documents import Document
from sumgate.harness.records.rules import Rule
from sumgate.harness.records.runs import DocumentInfo, Pairing, Run, Snapshot
from sumgate.harness.records.scores import Measurement, Result, ScoreInfo

TRIALS = 200
MOST_POINTS_OFF = 10
MEAN = 0.6


class Scenario(NamedTuple):
    name: str
    documents: int = 30
    samples: int = 1
    scores: int = 3
    rule: Rule = Rule(max_drop=0.15)
    between: float = 0.1
    """The standard deviation among the documents' true scores."""
    within: float = 0.1
    """The same among one document's samples."""
    shared: float = 0
    """The correlation of the scores' noise."""
    facts: int | None = None
    """If set, a score is the share of this many facts, each kept or not."""
    anchor: bool = False
    drop: float | None = None
    """By default, the drop that the plan calls detectable."""


SCENARIOS = (
    Scenario("three samples", samples=3, between=0.2),
    Scenario("anchor", anchor=True, between=0.2),
    Scenario("assumed noise, rightly"),
    Scenario("one rule", scores=1, samples=2),
    Scenario("six correlated scores", scores=6, shared=0.8, samples=2),
    Scenario("five facts a document", facts=5, samples=2),
    Scenario("max_drop below significance", documents=20, rule=Rule(max_drop=0.06), anchor=True),
    Scenario("tolerance above significance", documents=60, within=0.04, samples=2),
    Scenario("a near bound", samples=2, rule=Rule(min=0.55, max_drop=0.15), between=0.03),
    Scenario("eight documents", documents=8, samples=3),
)
# Shown, but not held to the limit: the plan says that it assumes this noise.
WRONGLY_ASSUMED = (
    Scenario("assumed noise, true correlation 0.8", between=0.2),
    Scenario("assumed noise, true correlation 0.2", between=0.05),
)


def _results(
    scenario: Scenario, truth: np.ndarray, drop: float, rng: np.random.Generator
) -> tuple[Result, ...]:
    shape = (scenario.documents, scenario.samples, scenario.scores)
    means = np.broadcast_to(truth[:, None, :], shape).copy()
    means[..., 0] -= drop
    if scenario.facts:
        values = rng.binomial(scenario.facts, means.clip(0, 1)) / scenario.facts
    else:
        noise = math.sqrt(scenario.shared) * rng.normal(size=(*shape[:2], 1))
        noise = noise + math.sqrt(1 - scenario.shared) * rng.normal(size=shape)
        values = means + scenario.within * noise
    return tuple(
        Result(
            summarizer="s",
            document=str(document),
            sample=sample,
            status="ok",
            summary=str(row),
            measurements={f"score{number}": Measurement(value) for number, value in enumerate(row)},
        )
        for document, rows in enumerate(values.tolist())
        for sample, row in enumerate(rows)
    )


def trial(scenario: Scenario, rng: np.random.Generator) -> tuple[RulePower, Run]:
    """The plan for the first score, and the verdict on a run in which that score dropped."""
    truth = rng.normal(MEAN, scenario.between, (scenario.documents, scenario.scores))

    def snapshot() -> Snapshot:
        results = _results(scenario, truth, 0, rng)
        return Snapshot(settings={}, signatures={}, documents={}, results=results)

    scores = {f"score{number}": ScoreInfo() for number in range(scenario.scores)}
    gate = dict.fromkeys(scores, (scenario.rule,))
    documents = {str(n): DocumentInfo.of(Document(id=n, text=n)) for n in range(scenario.documents)}
    anchor = snapshot() if scenario.anchor else None
    pairings = {"s": Pairing(baseline=snapshot(), anchor=anchor)}
    stated = rule_powers(pairings, gate, scores, pairings, documents, scenario.samples)[0]
    run = Run(
        suite="simulation",
        created=datetime.now(UTC),
        version="",
        gate=gate,
        scores=scores,
        summarizers={"s": {}},
        documents=documents,
        results=_results(scenario, truth, scenario.drop or stated.detectable_drop or 0, rng),
        pairings=pairings,
    )
    return stated, evaluate(run)


def simulate(scenario: Scenario, trials: int) -> tuple[float, float, float]:
    """The mean stated drop, and the shares of runs in which the gate, and that rule, failed."""
    rng = np.random.default_rng(0)
    outcomes = (trial(scenario, rng) for _ in range(trials))
    rows = [
        (stated.detectable_drop, run.verdict == "fail", run.checks[0].outcome == "fail")
        for stated, run in outcomes
    ]
    drop, gate, rule = np.mean(rows, axis=0).tolist()
    return drop, gate, rule


def with_documents_needed() -> Scenario:
    """A drop of `max_drop`, on as many documents as the plan asks for."""
    small = Scenario("", samples=2, within=0.25, rule=Rule(max_drop=0.1), drop=0.1)
    rng = np.random.default_rng(1)
    needed = round(np.median([trial(small, rng)[0].documents_needed for _ in range(15)]))
    return small._replace(name=f"max_drop on the {needed} documents needed", documents=needed)


def main() -> int:
    print(f"{TRIALS} trials each; the stated power is {POWER:.0%}")
    print(f"{'scenario':<40} {'drop':>6} {'gate fails':>11} {'rule fails':>11}")
    off = 0.0
    for scenario in (*SCENARIOS, with_documents_needed(), *WRONGLY_ASSUMED):
        drop, gate, rule = simulate(scenario, TRIALS)
        print(f"{scenario.name:<40} {scenario.drop or drop:>6.3f} {gate:>11.0%} {rule:>11.0%}")
        if scenario not in WRONGLY_ASSUMED:
            off = max(off, 100 * abs(gate - POWER))
    print(f"At most {off:.0f} points off; the limit is {MOST_POINTS_OFF}.")
    return int(off > MOST_POINTS_OFF)


if __name__ == "__main__":
    sys.exit(main())
