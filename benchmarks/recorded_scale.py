"""Recorded summaries, scored and gated against a baseline: `recorded_scale.py [COUNT...]`."""

import json
import random
import sys

from workload import SUMGATE, documents, measured, scratch, write_rows

SUITE = {
    "documents": "documents.jsonl",
    "summarizers": {"shipped": {"kind": "recorded", "path": "summaries.jsonl"}},
    "gate": {name: {"max_drop": 0.05} for name in ("rouge1", "rouge2", "rouge_l")}
    | {"words": {"each_max": 1000}},
}


def summaries(count, seed):
    dice = random.Random(seed)
    for document in documents(count):
        yield {"id": document["id"], "summary": " ".join(dice.sample(document["facts"], 3))}


for count in map(int, sys.argv[1:] or (5000, 50_000)):
    with scratch() as folder:
        write_rows(folder / "documents.jsonl", documents(count))
        (folder / "scale.suite.yaml").write_text(json.dumps(SUITE))
        for seed, command in enumerate(("accept", "run")):
            write_rows(folder / "summaries.jsonl", summaries(count, seed))
            cost = measured([*SUMGATE, command, "scale.suite.yaml"], folder, SUMGATE_CACHE=command)
            print(f"{command}, {count:,}: {cost}, {1000 * cost.wall / count:.2f} ms each")
