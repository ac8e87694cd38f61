"""How well the default judge agrees with people, on public labelled data.

    python benchmarks/judge_agreement.py DATA [SET ...]

DATA holds the sets in the formats of `sumgate calibrate`, under the names in FILES; docs/scores.md
names their sources. A hash of its id puts each document in the half that the judge's weights were
fitted on, or in the held-out half. The set `fit` prints those weights. The cache keeps the model's
raw probabilities, so only the first pass is slow.
"""

import asyncio
import hashlib
import itertools
import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.stats import pearsonr, ttest_rel
from sklearn.linear_model import LogisticRegression

import sumgate
from sumgate.harness.analysis.calibration import agreement, judge_labelled
from sumgate.harness.datasets.labels import read_labelled
from sumgate.harness.judges.base import Claims
from sumgate.harness.judges.nli import NliJudge, log_odds
from sumgate.harness.runtime import Runtime

FILES = {
    "realsumm": "fact_presence_realsumm.jsonl",
    "rose": "fact_recall_rose.jsonl",
    "qags": "faithfulness_qags.jsonl",
    "storysumm": "faithfulness_storysumm.jsonl",
    "faithbench": "faithfulness_faithbench.jsonl",
}
JUDGE = NliJudge()


def rows_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def is_held_out(document):
    return int(hashlib.sha256(document.encode()).hexdigest(), 16) % 2 == 1


def print_agreement(label, items):
    found = agreement(items, "fact", "")
    figures = (
        "{} {:.3f} ({:.3f} to {:.3f})".format(name, getattr(found, name), *limits)
        for name, limits in found.intervals.items()
    )
    print(f"{label}, {found.items} items of {found.documents} documents: {', '.join(figures)}")


def labelled(data, name):
    items = asyncio.run(judge_labelled(read_labelled(data / FILES[name]), JUDGE))
    print_agreement(f"{name}, all", items)
    if name in ("realsumm", "qags"):
        print_agreement(f"{name}, held out", [i for i in items if is_held_out(i.row.document.id)])


def print_detection(label, human, score):
    """Both are systems by documents. A real drop is 0.05 or more and significant for people."""
    caught, alarms = [], []
    for a, b in itertools.permutations(range(len(human)), 2):
        flagged = ttest_rel(score[a], score[b], alternative="greater").pvalue < 0.05
        drop = (human[a] - human[b]).mean()
        if drop <= 0:
            alarms.append(flagged)
        elif drop >= 0.05 and ttest_rel(human[a], human[b], alternative="greater").pvalue < 0.05:
            caught.append(flagged)
    print(
        f"  {label}: catches {np.mean(caught):.1%} of {len(caught)} real drops, false alarms "
        f"{np.mean(alarms):.1%} of {len(alarms)}, "
        f"system-level Pearson {pearsonr(human.mean(1), score.mean(1))[0]:.3f}"
    )


def realsumm(data):
    labelled(data, "realsumm")
    rows, names = rows_of(data / FILES["realsumm"]), ["fact_recall", "fact_support"]
    names += ["rouge1", "rouge1_recall"]
    tables = defaultdict(lambda: defaultdict(dict))
    for row, found in zip(rows, sumgate.score(rows, names), strict=True):
        for name, value in (found["scores"] | {"human": np.mean(row["present"])}).items():
            tables[name][row["system"]][row["doc_id"]] = value
    everything = sorted({row["doc_id"] for row in rows})
    for part, documents in (("all", everything), ("held out", [*filter(is_held_out, everything)])):
        print(f"realsumm, {part}, {len(documents)} documents:")
        arrays = {
            name: np.array([[by[d] for d in documents] for by in table.values()])
            for name, table in tables.items()
        }
        for name in names:
            print_detection(name, arrays["human"], arrays[name])


def rose(data):
    rows, names = rows_of(data / FILES["rose"]), ["fact_recall", "fact_support", "rouge1_recall"]
    found, human = sumgate.score(rows, names), [row["recall"] for row in rows]
    for name in names:
        correlation = pearsonr(human, [row["scores"][name] for row in found])[0]
        print(f"rose, {len(rows)} summaries: Pearson of {name} {correlation:.3f}")


async def features(batches):
    async with Runtime() as runtime:
        readings = await JUDGE.read(batches, runtime)
    return np.array([[log_odds(r.opinion.entails), r.coverage] for own in readings for r in own])


def fit(data):
    rows = [r for r in rows_of(data / FILES["realsumm"]) if not is_held_out(r["doc_id"])]
    found = asyncio.run(features([Claims(row["summary"], row["facts"]) for row in rows]))
    labels = [label for row in rows for label in row["present"]]
    model = LogisticRegression(class_weight="balanced").fit(found, labels)
    print("FOR_FACTS", model.coef_[0].round(2), model.intercept_.round(2))
    rows = [r for r in rows_of(data / FILES["qags"]) if not is_held_out(r["doc_id"])]
    claims = [Claims(r["source"], [s["text"] for s in r["sentences"]], strict=True) for r in rows]
    labels = [sentence["supported"] for row in rows for sentence in row["sentences"]]
    # Coverage is left out here: an invented claim is usually made of the source's own words.
    entailment = asyncio.run(features(claims))[:, :1]
    model = LogisticRegression(class_weight="balanced").fit(entailment, labels)
    print("FOR_FAITHFULNESS", model.coef_[0].round(2), model.intercept_.round(2))


if __name__ == "__main__":
    special = {"fit": fit, "realsumm": realsumm, "rose": rose}
    for name in sys.argv[2:] or FILES:
        special.get(name, lambda data, name=name: labelled(data, name))(Path(sys.argv[1]))
