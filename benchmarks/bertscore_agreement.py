"""BERTScore against the `bert-score` package, on texts that it reads whole."""

import json
import os
import tempfile
import time
from pathlib import Path

import bert_score
import numpy as np

import sumgate

lines = (Path(__file__).parents[1] / "fixtures/passages.jsonl").read_text().splitlines()
documents = [json.loads(line) for line in lines[::4]]
rows = [{"summary": " ".join(each["facts"]), "reference": each["text"]} for each in documents]
names = ["bertscore_precision", "bertscore_recall", "bertscore"]

with tempfile.TemporaryDirectory() as empty:
    os.environ["SUMGATE_CACHE"], started = empty, time.perf_counter()
    ours = [[row["scores"][name] for name in names] for row in sumgate.score(rows, names)]
halfway = time.perf_counter()
sides = ([row[side] for row in rows] for side in ("summary", "reference"))
theirs = bert_score.score(*sides, model_type="FacebookAI/roberta-large", num_layers=17)
print(f"Largest difference over {len(rows)} pairs: {np.abs(np.array(theirs).T - ours).max():.1e}")
print(f"Time against bert-score: {(halfway - started) / (time.perf_counter() - halfway):.2f}")
