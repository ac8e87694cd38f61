"""How long `sumgate review` takes to open a large run, and to store a label.

    python benchmarks/review_speed.py [FOLDER] [--summaries N]

The run is a real one under `gate: standard`, judged by the loopback server, in which each summary
lost a sentence. It is made in FOLDER unless it is there already.
"""

import argparse
import json
import random
import re
import subprocess
import time
from pathlib import Path
from statistics import median

import httpx2
from workload import SUMGATE, measured, prose, scratch, server, write_rows

SUITE, LABELS = "large.suite.yaml", 20


def make_run(folder, count):
    dice = random.Random(0)
    texts = [prose(400, dice) for _ in range(count)]
    write_rows(
        folder / "documents.jsonl", ({"id": n, "text": " ".join(t)} for n, t in enumerate(texts))
    )
    with server(0) as judging:
        suite = {"documents": "documents.jsonl", "gate": "standard"}
        suite["judge"] = {"name": "openai:judge", "base_url": judging.base_url}
        suite["summarizers"] = {"ours": {"kind": "recorded", "path": "summaries.jsonl"}}
        (folder / SUITE).write_text(json.dumps(suite))
        for kept, command in ((5, "accept"), (4, "run")):
            rows = ({"id": n, "summary": " ".join(t[:kept])} for n, t in enumerate(texts))
            write_rows(folder / "summaries.jsonl", rows)
            measured([*SUMGATE, command, SUITE], folder, exit_codes=[int(command == "run")])


def timed(action):
    started = time.perf_counter()
    return action().raise_for_status().text, time.perf_counter() - started


def label_times(client):
    """From the key press to the next verdict's page, and on to the gate's new verdict."""
    page, seconds = timed(lambda: client.get("/verdicts"))
    print(f"The first verdict to check: {seconds:.2f} s")
    for _ in range(LABELS):
        form = dict(re.findall(r'name="(run|key)" value="([^"]+)"', page)[:2], answer="overrule")
        page, stored = timed(lambda form=form: client.post("/label", data=form))
        yield stored, stored + timed(lambda: client.get("/verdict"))[1]


def review(folder):
    (folder / "large.labels.jsonl").unlink(missing_ok=True)
    command, started = [*SUMGATE, "review", SUITE, "--no-browser"], time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as app:
        try:
            address = app.stdout.readline().split()[-1]
            root = address.partition("/?")[0]
            options = {"follow_redirects": True, "trust_env": False, "timeout": 60}
            with httpx2.Client(base_url=root, headers={"Origin": root}, **options) as client:
                first = client.get(address).raise_for_status()
                print(f"From the command to the verdict: {time.perf_counter() - started:.2f} s")
                if onward := first.headers.get("Refresh"):
                    client.get(onward.partition("url=")[2]).raise_for_status()
                    print(f"To the whole first page: {time.perf_counter() - started:.2f} s")
                stored, settled = map(median, zip(*label_times(client), strict=True))
        finally:
            app.terminate()
    print(f"A label: {stored * 1000:.0f} ms; with the gate's verdict, {settled * 1000:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--summaries", type=int, default=5000)
    given = parser.parse_args()
    with scratch() as temporary:
        folder = given.folder or temporary
        if not (folder / ".sumgate/large/run.json").exists():
            folder.mkdir(parents=True, exist_ok=True)
            make_run(folder, given.summaries)
        review(folder)
