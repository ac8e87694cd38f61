"""rouge-score's part: `with_rouge_score.py NAME...`, beside pairs.jsonl. Prints the F1 values."""

import json
import sys
from pathlib import Path

from rouge_score.rouge_scorer import RougeScorer

scorer = RougeScorer(sys.argv[1:], use_stemmer=True)
for row in map(json.loads, Path("pairs.jsonl").read_text().splitlines()):
    found = scorer.score(row["reference"], row["summary"])
    print(json.dumps([found[name].fmeasure for name in sys.argv[1:]]))
