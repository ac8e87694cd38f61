"""The offline judge's speed against an earlier commit's: `judge_speed.py DATA COMMIT`.

Each side is a whole `sumgate score` process with an empty cache, on all systems' summaries of
every 12th document of REALSumm. DATA is as for `judge_agreement.py`.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from workload import HERE, SUMGATE, measured, scratch, write_rows

data, commit = sys.argv[1:]
lines = Path(data, "fact_presence_realsumm.jsonl").read_text().splitlines()
rows = list(map(json.loads, lines))
chosen = sorted({row["doc_id"] for row in rows})[::12]
rows = [{key: row[key] for key in ("summary", "facts")} for row in rows if row["doc_id"] in chosen]

with scratch() as folder:
    write_rows(folder / "rows.jsonl", rows)
    write_rows(folder / "one.jsonl", rows[:1])
    archive = subprocess.check_output(["git", "archive", commit], cwd=HERE.parent)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    sides = {
        commit: ([], {"PYTHONPATH": str(folder / "src")}),
        "now": ([], {}),
        "now, exact": (["--judge", "{name: nli, exact: true}"], {}),
    }
    first = None
    for side, (options, variables) in sides.items():
        for file in ("one.jsonl", "rows.jsonl"):  # the first compiles, and warms the disk cache
            command = [*SUMGATE, "score", file, "-m", "fact_recall", *options]
            cost = measured(command, folder, SUMGATE_CACHE=f"{side} {file}", **variables)
        facts = [fact for line in cost.output.splitlines() for fact in json.loads(line)["facts"]]
        found = np.array([[fact["supported"], fact["confidence"]] for fact in facts])
        first = first or (cost.wall, found)
        flipped, moved = np.abs(found - first[1]).T
        print(
            f"{side}: {cost}, {len(facts) / cost.wall:.1f} facts a second, "
            f"{first[0] / cost.wall:.2f} times as fast. {flipped.sum():.0f} of {len(facts):,} "
            f"verdicts differ, and a confidence by at most {moved.max():.4f}"
        )
