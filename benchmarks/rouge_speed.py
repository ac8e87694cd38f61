"""`sumgate score` against `rouge-score`, as whole processes: `rouge_speed.py [PAIRS]`."""

import json
import random
import sys

import numpy as np
from workload import HERE, SUMGATE, measured, prose, scratch, write_rows

from sumgate.harness.text.sentences import split_sentences

NAMES = {"rouge1": "rouge1", "rouge2": "rouge2", "rouge_l": "rougeL", "rouge_lsum": "rougeLsum"}


def pairs(count):
    """About 400 words a side, half of them shared. rouge-score wants a sentence a line."""
    dice = random.Random(0)
    for _ in range(count):
        shared, row = prose(200, dice), {}
        for side in ("summary", "reference"):
            sentences = [line for s in shared + prose(170, dice) for line in split_sentences(s)]
            row[side] = "\n".join(dice.sample(sentences, len(sentences)))
        yield row


def compare(names, folder):
    ours = measured([*SUMGATE, "score", "pairs.jsonl", "-m", *names], folder)
    peer = [sys.executable, HERE / "peers/with_rouge_score.py", *map(NAMES.get, names)]
    theirs = measured(peer, folder)
    found = [[json.loads(line)["scores"][n] for n in names] for line in ours.output.splitlines()]
    apart = np.abs(np.array(found) - list(map(json.loads, theirs.output.splitlines()))).max()
    print(f"{', '.join(names)}: {ours}; rouge-score: {theirs}")
    print(f"  {theirs.wall / ours.wall:.1f} times as fast. Largest difference: {apart:.1e}")


with scratch() as folder:
    write_rows(folder / "pairs.jsonl", pairs(int(sys.argv[1]) if sys.argv[1:] else 5000))
    compare(["rouge1", "rouge2", "rouge_l"], folder)
    compare(["rouge_lsum"], folder)
