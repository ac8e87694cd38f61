"""The judge on owners and formats: `judge_formats.py THREADS [CASES]`.

THREADS holds `documents_with_facts.jsonl`, and versions of its summaries as rows of `id` and
`summary`. CASES has rows of inputs, a `score`, and what to `expect`: a value, bounds or null.
"""

import sys
from pathlib import Path
from statistics import fmean

from labelled_sets import rows_of

import sumgate

FORMATS = ("base", "as_prose", "as_json")


def scored(folder, version, names):
    documents = {row["id"]: row for row in rows_of(folder / "documents_with_facts.jsonl")}
    rows = [documents[row["id"]] | row for row in rows_of(folder / f"{version}.jsonl")]
    return list(zip(rows, sumgate.score(rows, names), strict=True))


def owners(folder):
    for version in ("reworded", "owners_swapped"):
        accepted = [
            claim["supported"]
            for row, found in scored(folder, version, "faithfulness")
            for claim in found["statements"]
            if claim["span"][0] > row["summary"].index("Action items")
        ]
        print(f"{version}: {sum(accepted)} of {len(accepted)} action items accepted")


def formats(folder):
    names = ["faithfulness", "fact_recall"]
    found = {version: scored(folder, version, names) for version in FORMATS}
    for name in names:
        means = {key: fmean(row["scores"][name] for _, row in own) for key, own in found.items()}
        listed = ", ".join(f"{version} {mean:.3f}" for version, mean in means.items())
        print(f"{name}: {listed}; largest gap {max(means.values()) - min(means.values()):.3f}")


def is_expected(value, expected):
    if value is None or expected is None:
        return value is expected
    if isinstance(expected, dict):
        return expected.get("min", 0) <= value <= expected.get("max", 1)
    return abs(value - expected) < 0.001


def cases(path):
    rows, right = rows_of(path), 0
    for name in sorted({row["score"] for row in rows}):
        own = [row for row in rows if row["score"] == name]
        inputs = [{k: v for k, v in row.items() if k not in ("score", "expect")} for row in own]
        for row, found in zip(own, sumgate.score(inputs, name), strict=True):
            if is_expected(found["scores"][name], row["expect"]):
                right += 1
            else:
                print(f"{name} is {found['scores'][name]} for {row}")
    print(f"{right} of {len(rows)} cases are right")


if __name__ == "__main__":
    owners(Path(sys.argv[1]))
    formats(Path(sys.argv[1]))
    for file in sys.argv[2:]:
        cases(Path(file))
