"""False alarms and power of the whole gate, on seeded simulated runs.

    python benchmarks/gate_simulation.py [TRIALS]

There are 30 documents and three scores. One is the share of five facts, each kept with a chance
that depends on the document, the fact and how good that one summary is. The two others are
continuous and depend on the same document and summary. Each `max_drop` is one SD of the paired
differences, so the tolerance is a quarter of one.
"""

import sys
from datetime import UTC, datetime

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from sumgate.harness.gate.evaluate import evaluate
from sumgate.harness.metrics.judged import FactRecall
from sumgate.harness.records.documents import Document
from sumgate.harness.records.rules import Rule
from sumgate.harness.records.runs import DocumentInfo, Pairing, Run
from sumgate.harness.records.scores import Item, Measurement, Result, ScoreInfo

DOCUMENTS, FACTS = 30, 5
SCORES = ("fact_recall", "rouge1", "cosine")
ITEMS = [
    [
        Item(text=str(fact), outcome=outcome, confidence=outcome == "supported")
        for outcome in ("not_stated", "supported")
    ]
    for fact in range(FACTS)
]
INFOS = {str(n): DocumentInfo.of(Document(id=n, text=n)) for n in range(DOCUMENTS)}


def draw(random, documents, score=None, shift=0):
    """The facts kept and the scores, for the baseline and the candidate."""
    ease, fact_ease = random.normal(size=documents), random.normal(size=(documents, FACTS))
    sides = []
    for side in (0, 1):
        down = [shift * side * (name == score) for name in SCORES]
        quality = random.normal(size=documents)
        logits = 0.6 + (0.7 * ease + 0.5 * quality)[:, None] + fact_ease - down[0]
        kept = random.random((documents, FACTS)) < expit(logits)
        others = [
            0.5 + 0.08 * ease + 0.025 * quality + 0.025 * random.normal(size=documents) - amount
            for amount in down[1:]
        ]
        sides.append((kept, np.column_stack([kept.mean(1), *others])))
    return sides


def differences(score=None, shift=0):
    (_, before), (_, after) = draw(np.random.default_rng(0), 200_000, score, shift)
    return before - after


SD = differences().std(0)
GATE = {name: (Rule(max_drop=round(sd, 2)),) for name, sd in zip(SCORES, SD, strict=True)}


def measurements(values, kept):
    items = tuple(ITEMS[fact][is_kept] for fact, is_kept in enumerate(kept))
    found = dict(zip(SCORES, map(Measurement, values), strict=True))
    return found | {"fact_recall": Measurement(values[0], items=items)}


def record(sides):
    results = [
        Result(
            summarizer=name,
            document=str(document),
            sample=0,
            status="ok",
            summary=str(values[1]),
            measurements=measurements(values, kept),
        )
        for name, (all_kept, scores) in sides.items()
        for document, (kept, values) in enumerate(
            zip(all_kept.tolist(), scores.tolist(), strict=True)
        )
    ]
    return Run(
        suite="simulation",
        created=datetime.now(UTC),
        version="",
        gate=GATE,
        scores=dict.fromkeys(SCORES, ScoreInfo())
        | {"fact_recall": FactRecall.gives["fact_recall"]},
        summarizers={name: {} for name in sides},
        documents=INFOS,
        results=results,
    )


def effect_size(score, shift):
    """The mean of the paired differences over their SD, which for a share moves with the shift."""
    drops = differences(score, shift)[:, SCORES.index(score)]
    return drops.mean() / drops.std()


def failure_rate(trials, summarizers, score=None):
    shift = brentq(lambda s: effect_size(score, s) - 0.5, 0, 2, xtol=1e-5) if score else 0
    random, failures = np.random.default_rng(1), 0
    for _ in range(trials):
        drawn = {str(n): draw(random, DOCUMENTS, score, shift) for n in range(summarizers)}
        before, after = (record({n: sides[at] for n, sides in drawn.items()}) for at in (0, 1))
        pairings = {name: Pairing(baseline=before.snapshot(name)) for name in drawn}
        failures += evaluate(after.model_copy(update={"pairings": pairings})).verdict == "fail"
    rate = failures / trials
    return f"{rate:.1%} of {trials:,} (standard error {(rate * (1 - rate) / trials) ** 0.5:.1%})"


if __name__ == "__main__":
    trials = int(sys.argv[1]) if sys.argv[1:] else 6000
    print("Rules:", "; ".join(f"{name}: {rules[0]}" for name, rules in GATE.items()))
    for count in (1, 6):
        print(f"Unchanged, {count} summarizer(s): fails {failure_rate(trials, count)}", flush=True)
    for score in SCORES:
        print(
            f"Half an SD lower in {score}: fails {failure_rate(trials // 2, 1, score)}", flush=True
        )
