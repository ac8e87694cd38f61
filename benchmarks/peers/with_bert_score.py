"""bert-score's part, beside pairs.jsonl. Prints the precisions, the recalls and the F1 values."""

import json
from pathlib import Path

import bert_score

rows = list(map(json.loads, Path("pairs.jsonl").read_text().splitlines()))
sides = ([row[side] for row in rows] for side in ("summary", "reference"))
found = bert_score.score(*sides, model_type="FacebookAI/roberta-large", num_layers=17)
print(json.dumps([values.tolist() for values in found]))
