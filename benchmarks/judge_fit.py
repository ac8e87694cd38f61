"""Fits the offline judge's weights, and shows what its cascade and guards do: `judge_fit.py DATA`.

DATA is as for `judge_agreement.py`. Only the half of each set that is not held out is read, with
ten model-written, model-labelled threads. The models' raw opinions stay in the cache.
"""

import asyncio
import dataclasses
import sys
from pathlib import Path

import numpy as np
from labelled_sets import Item, rows_of, sample_of
from scipy.optimize import minimize

from sumgate.harness.execution.runtime import Runtime
from sumgate.harness.judges.base import SupportQuestion
from sumgate.harness.judges.offline.judge import NliJudge
from sumgate.harness.judges.offline.weights import Features
from sumgate.harness.metrics.judged import claims_of

REJECTED = 0.08


async def inquire(items, cascade):
    batch = [
        SupportQuestion(item.summary, [item.fact])
        if item.fact
        else SupportQuestion(
            item.source, [claim.text for claim in claims_of(item.sample)], strict=True
        )
        for item in items
    ]
    async with Runtime() as runtime:
        return await NliJudge().inquire(batch, runtime, cascade=cascade)


def threads():
    return [
        Item(row["id"], side == "true", summary, row["text"])
        for row in rows_of(Path(__file__).with_name("threads_for_fitting.jsonl"))
        for side in ("true", "false")
        for summary in row[side]
    ]


def describe(label, sets, found):
    parts = []
    for name, items in sets.items():
        said = np.array([all(each.confidence >= 0.5 for each in own) for own in found[name]])
        true = np.array([item.is_true for item in items])
        kept, caught = said[true].mean(), 1 - said[~true].mean()
        parts.append(f"{name} {(kept + caught) / 2:.3f} ({1 - kept:.0%} of true rejected)")
    print(f"{label}: {', '.join(parts)}")


def fit(sets, found, names):
    """Logistic regression on each item's weakest statement. Sets and sides weigh the same."""
    rows = [
        (np.array([each.features for each in own]), item.is_true, name)
        for name, items in sets.items()
        for item, own in zip(items, found[name], strict=True)
        if own and all(each.opinions for each in own)
    ]
    true, groups = np.array([row[1] for row in rows]), [row[1:] for row in rows]
    shares = np.array([1 / groups.count(group) for group in groups])

    def logits(values):
        weights = np.array(Features(**dict(zip(names, values, strict=True))))
        return np.array([(features @ weights).min() for features, *_ in rows])

    def loss(values):
        # Few statements lack a figure, so that weight is held back from what they alone suggest.
        rare = dict(zip(names, values, strict=True)).get("lacks_figure", 0)
        return shares @ np.logaddexp(0, np.where(true, -1, 1) * logits(values)) + 0.01 * rare**2

    values = minimize(loss, np.full(len(names), 0.1)).x
    return dict(zip(names, values, strict=True)), logits(values)[true], shares[true]


def without_guard(found):
    def unguarded(inquiry):
        return dataclasses.replace(inquiry, evidence=inquiry.evidence._replace(conflicts=False))

    return {name: [[*map(unguarded, own)] for own in each] for name, each in found.items()}


def rounded(weights):
    return {name: round(float(value), 2) for name, value in weights.items()}


def claims(data):
    sizes = {"ragtruth": 200, "dialogue": 200, "summedits": 160, "qags": 120}
    sets = {
        name: sample_of(data, name, size, held_out=False, by_sentence=name != "summedits")
        for name, size in sizes.items()
    } | {"threads": threads()}
    found = {name: asyncio.run(inquire(items, cascade=False)) for name, items in sets.items()}
    weights, logits, shares = fit(
        sets, found, ["first", "second", "length", "lacks_figure", "bias"]
    )
    # False alarms cost a gate more than misses, so the cut is set by how many it may raise.
    weights["bias"] -= np.quantile(logits, REJECTED, weights=shares, method="inverted_cdf")
    print("FOR_CLAIMS", rounded(weights))
    describe("Every question asked", sets, found)
    describe("The same without the number and name guards", sets, without_guard(found))
    cascaded = {name: asyncio.run(inquire(items, cascade=True)) for name, items in sets.items()}
    describe("The cascade", sets, cascaded)
    read = [
        sum(len(p) for each in side.values() for own in each for i in own for _, p in i.opinions)
        for side in (cascaded, found)
    ]
    print(f"The cascade reads {read[0] / read[1]:.0%} as much text")


def facts(data):
    sizes = {"summhay": 200, "realsumm": 1000}
    sets = {name: sample_of(data, name, size, held_out=False) for name, size in sizes.items()}
    found = {name: asyncio.run(inquire(items, cascade=True)) for name, items in sets.items()}
    print("FOR_FACTS", rounded(fit(sets, found, ["first", "coverage", "similarity", "bias"])[0]))
    describe("With the guards", sets, found)
    describe("Without the number and name guards", sets, without_guard(found))


if __name__ == "__main__":
    for part in sys.argv[2:] or ("claims", "facts"):
        {"claims": claims, "facts": facts}[part](Path(sys.argv[1]))
