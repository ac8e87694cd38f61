"""The judge against people's labels: `judge_agreement.py DATA [PART ...] [--judge JUDGE]`.

DATA is a folder of JSON Lines files. `faithfulness_NAME.jsonl` has `doc_id`, `source`, `summary`,
`faithful` and perhaps `sentences`; `fact_presence_NAME.jsonl` has `doc_id`, `system`, `summary`,
`facts` and `present`. docs/scores.md names the public sets. Nothing was fitted on the documents
that are measured here, except in the part of `drops` that is marked "all".
"""

import argparse
import itertools
from collections import defaultdict
from pathlib import Path

import numpy as np
import yaml
from labelled_sets import is_held_out, rows_of, sample_of
from scipy.stats import pearsonr, ttest_rel
from sklearn.metrics import roc_auc_score

import sumgate

MODERN = ("tofueval", "ragtruth", "dialogue", "summedits")
SIZES = dict.fromkeys(MODERN, 240) | {"summhay": 300, "qags": 240, "faithbench": 200}
SIZES["storysumm"] = 48


def verdicts_of(item, row):
    return row.get("facts" if item.fact else "statements", [])


def agreement(name, options):
    """An item is as true as its weakest claim. One with no claim, such as "Sure!", is true."""
    items = sample_of(options.data, name, options.size or SIZES[name], held_out=True)
    score = "fact_recall" if items[0].fact else "faithfulness"
    rows = [
        {"summary": item.summary} | ({"facts": [item.fact]} if item.fact else {"text": item.source})
        for item in items
    ]
    found = sumgate.score(rows, score, judge=options.judge)
    answered = [
        (item, row) for item, row in zip(items, found, strict=True) if not row.get("errors")
    ]
    true = np.array([item.is_true for item, _ in answered])
    said = np.array([all(v["supported"] for v in verdicts_of(*each)) for each in answered])
    sure = [min((v["confidence"] for v in verdicts_of(*each)), default=1) for each in answered]
    names, document = np.unique([item.document for item, _ in answered], return_inverse=True)

    def balanced(weights):
        sides = (weights * true, weights * ~true)
        return np.mean([side @ (said == true) / (side.sum() or 1) for side in sides])

    drawn = np.random.default_rng(0).multinomial(len(names), [1 / len(names)] * len(names), 1000)
    low, high = np.quantile([balanced(counts[document]) for counts in drawn], [0.025, 0.975])
    accuracy, rejected = balanced(np.ones(len(true))), 1 - said[true].mean()
    print(
        f"{name}: {true.sum()} true and {(~true).sum()} false, of {len(names)} documents, "
        f"{len(items) - len(answered)} unanswered. Balanced accuracy {accuracy:.3f} ({low:.2f} to "
        f"{high:.2f}), AUC {roc_auc_score(true, sure):.3f}, true rejected {rejected:.1%}",
        flush=True,
    )
    return accuracy, rejected


def modern(options):
    accuracy, rejected = np.mean([agreement(name, options) for name in MODERN], axis=0)
    print(f"Mean of the four: balanced accuracy {accuracy:.3f}, true rejected {rejected:.1%}")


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


def drops(options):
    rows = rows_of(options.data / "fact_presence_realsumm.jsonl")
    names = ["fact_recall", "fact_support", "rouge1", "rouge1_recall"]
    scored = sumgate.score(rows, names, judge=options.judge)
    said = np.array([fact["supported"] for row in scored for fact in row["facts"]])
    true = np.array([label for row in rows for label in row["present"]], dtype=bool)
    held = np.array([is_held_out(row["doc_id"]) for row in rows for _ in row["present"]])
    accuracy = np.mean([(said == true)[held & side].mean() for side in (true, ~true)])
    print(f"realsumm: balanced accuracy {accuracy:.3f} on {held.sum():,} held-out facts")
    tables = defaultdict(lambda: defaultdict(dict))
    for row, found in zip(rows, scored, strict=True):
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help="modern, drops, or the names of sets")
    parser.add_argument("--judge", type=yaml.safe_load, default="nli")
    parser.add_argument("--size", type=int, help="items a set")
    given = parser.parse_args()
    special = {"modern": modern, "drops": drops}
    for part in given.parts or ["modern", *(name for name in SIZES if name not in MODERN), "drops"]:
        special.get(part, lambda options, name=part: agreement(name, options))(given)
