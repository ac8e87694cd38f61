"""BERTScore against `bert-score`, as whole processes, on texts that it reads whole."""

import json
import random
import sys

import numpy as np
from workload import HERE, SUMGATE, measured, prose, scratch, write_rows

NAMES = ["bertscore_precision", "bertscore_recall", "bertscore"]
PAIRS, WORDS = 100, 80

with scratch() as folder:
    dice = random.Random(0)
    rows = [
        {side: " ".join(prose(WORDS, dice)) for side in ("summary", "reference")}
        for _ in range(PAIRS)
    ]
    ours_command = [*SUMGATE, "score", "pairs.jsonl", "-m", *NAMES]
    peer_command = [sys.executable, HERE / "peers/with_bert_score.py"]
    for scored in (rows[:1], rows):  # the first pass downloads the model and warms the disk cache
        write_rows(folder / "pairs.jsonl", scored)
        ours = measured(ours_command, folder, SUMGATE_CACHE=f"cache-{len(scored)}")
        theirs = measured(peer_command, folder, HF_HUB_DISABLE_TELEMETRY="1")
    found = [[json.loads(line)["scores"][n] for n in NAMES] for line in ours.output.splitlines()]
    apart = np.abs(np.array(found).T - json.loads(theirs.output)).max()
    print(f"{PAIRS} pairs: {ours}; bert-score: {theirs}")
    print(f"  {theirs.wall / ours.wall:.2f} times as fast. Largest difference: {apart:.1e}")
