"""False alarms and power of rules that a user writes, on seeded simulated runs.

    python benchmarks/own_rules_simulation.py [TRIALS]

There are 30 documents in five tags, and three scores. One is the share of five facts, each kept
with a chance that depends on the document, the fact and how good that one summary is. The two
others are continuous and depend on the same document and summary. Each `max_drop` is one SD of the
paired differences, so the tolerance is a quarter of one.
"""

import math
import sys
from datetime import UTC, datetime

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from sumgate.harness.gate.evaluate import evaluate
from sumgate.harness.metrics.findings import FactRecall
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
NULL = Measurement(reason="it does not apply")
FAMILY_OF = [*range(DOCUMENTS), *range(10), *range(10)]
FAMILIES = {
    str(n): DocumentInfo.of(Document(id=n, text=n, tags=family // 6, family=family))
    for n, family in enumerate(FAMILY_OF)
}
INFOS = dict(list(FAMILIES.items())[:DOCUMENTS])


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
    found = {
        name: NULL if math.isnan(value) else Measurement(value)
        for name, value in zip(SCORES, values, strict=True)
    }
    return found | {"fact_recall": Measurement(values[0], items=items)}


def record(sides, infos):
    results = [
        Result(
            summarizer=name,
            document=str(document),
            sample=0,
            status="ok",
            summary=str(values),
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
        documents=infos,
        results=results,
    )


def effect_size(score, shift):
    """The mean of the paired differences over their SD, which for a share moves with the shift."""
    drops = differences(score, shift)[:, SCORES.index(score)]
    return drops.mean() / drops.std()


def unchanged(random):
    return draw(random, DOCUMENTS)


def with_families_and_nulls(random):
    """Each of the first ten texts comes three times. A fifth of one score's values are null."""
    sides = draw(random, DOCUMENTS)
    for _, scores in sides:
        scores[random.random(DOCUMENTS) < 0.2, 2] = np.nan
    return [(kept[FAMILY_OF], scores[FAMILY_OF]) for kept, scores in sides]


def half_an_sd_lower(score):
    shift = brentq(lambda s: effect_size(score, s) - 0.5, 0, 2, xtol=1e-5)
    return lambda random: draw(random, DOCUMENTS, score, shift)


def falling(documents, had, redrawn):
    """The first documents keep one fact of those that they had. Of the rest, a share is redrawn."""

    def scenario(random):
        before, after = draw(random, DOCUMENTS)
        same = random.random(DOCUMENTS) >= redrawn
        for old, new in zip(before, after, strict=True):
            new[same] = old[same]
        for (kept, scores), count in ((before, had), (after, 1)):
            kept[:documents] = np.arange(FACTS) < count
            scores[:, 0] = kept.mean(1)
        return before, after

    return scenario


def failure_rate(trials, scenario, summarizers=1, infos=INFOS):
    random, failures = np.random.default_rng(1), 0
    for _ in range(trials):
        drawn = {str(n): scenario(random) for n in range(summarizers)}
        before, after = (record({n: two[at] for n, two in drawn.items()}, infos) for at in (0, 1))
        pairings = {name: Pairing(baseline=before.snapshot(name)) for name in drawn}
        failures += evaluate(after.model_copy(update={"pairings": pairings})).verdict == "fail"
    return failures / trials


def show(label, trials, *arguments):
    rate = failure_rate(trials, *arguments)
    error = (rate * (1 - rate) / trials) ** 0.5
    print(f"{label}: fails {rate:.1%} of {trials:,} (standard error {error:.1%})", flush=True)


if __name__ == "__main__":
    trials = int(sys.argv[1]) if sys.argv[1:] else 3000
    print("Rules:", "; ".join(f"{name}: {rules[0]}" for name, rules in GATE.items()))
    for count in (1, 6):
        label = f"Unchanged, {count} summarizer(s), with tags"
        show(label, 3 * trials, unchanged, count)
        show(f"{label}, families and nulls", 3 * trials, with_families_and_nulls, count, FAMILIES)
    for score in SCORES:
        show(f"Half an SD lower in {score}", trials, half_an_sd_lower(score))
    for redrawn in (0, 0.2, 1):
        rest = f"{redrawn:.0%} of the rest redrawn"
        show(f"3 documents fall from 5 facts to 1, {rest}", trials // 6, falling(3, 5, redrawn))
        show(f"A tag of 6 falls from 4 facts to 1, {rest}", trials // 6, falling(6, 4, redrawn))
