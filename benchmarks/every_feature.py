"""Each feature that needs no local model, through each interface, on 1 and on 300 documents.

    python benchmarks/every_feature.py

The summarizer and the judge are the loopback server with no delay, so the times are sumgate's own.
"""

import json
import sys

from workload import SUMGATE, documents, measured, scratch, server, write_rows

SUITE, SIZES = "team.suite.yaml", (1, 300)
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]


def python(call):
    return [sys.executable, "-c", f"import sumgate; sumgate.{call}"]


def features(judge):
    """In an order in which each finds what it needs. By name, a command for each interface."""
    both = {
        "run": (["run", SUITE, "--out", "out"], f"run({SUITE!r})"),
        "plan": (["plan", SUITE], f"plan({SUITE!r})"),
        "compare": (
            ["compare", "out", "out", "--suite", SUITE],
            f"compare('out', 'out', suite={SUITE!r})",
        ),
        "report": (["report", "out", "--out", "again"], "report('out', out='again')"),
        "score --out": (
            ["score", "logs.jsonl", "--judge", json.dumps(judge), "--out", "scored"],
            f"score('logs.jsonl', judge={judge}, out='scored')",
        ),
    }
    found = {"accept": {"command": [*SUMGATE, "accept", SUITE]}} | {
        name: {"command": [*SUMGATE, *arguments], "Python": python(call)}
        for name, (arguments, call) in both.items()
    }
    found["run"]["pytest"] = [*PYTEST, SUITE]
    found["summarize"] = {"command": [*SUMGATE, "summarize", "texts.jsonl", "--kind", "textrank"]}
    return found


def write_suite(folder, count, serving):
    rows = list(documents(count))
    write_rows(folder / "texts.jsonl", ({"id": row["id"], "text": row["text"]} for row in rows))
    logs = ({"text": row["text"], "summary": row["reference"]} for row in rows)
    write_rows(folder / "logs.jsonl", logs)
    ours, judge = ({"name": f"openai:{n}", "base_url": serving.base_url} for n in ("lead-3", "j"))
    suite = {"documents": "texts.jsonl", "judge": judge, "gate": "standard"}
    suite["summarizers"] = {"ours": {"kind": "stuff", "model": ours}}
    (folder / SUITE).write_text(json.dumps(suite))
    return judge


if __name__ == "__main__":
    for count in SIZES:
        with scratch() as folder, server(0) as serving:
            for name, commands in features(write_suite(folder, count, serving)).items():
                times = (
                    f"{way} {measured(command, folder, SUMGATE_CACHE=name + way).wall:.1f} s"
                    for way, command in commands.items()
                )
                print(f"{count} documents, {name}: {', '.join(times)}", flush=True)
