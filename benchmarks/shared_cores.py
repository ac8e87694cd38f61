"""A suite's CPU time under pytest, on quiet cores, and beside a busy process on each of them."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack

from workload import HERE, measured, scratch

MODEL = "local:HuggingFaceTB/SmolLM2-360M-Instruct"


def cost():
    """A small suite with the models of the bundled ones: a chat model and the offline judge."""
    summarizer = {"kind": "stuff", "model": MODEL, "max_words": 40, "trim": True}
    suite = {
        "documents": {"path": str(HERE.parent / "fixtures/passages.jsonl"), "limit": 3},
        "summarizers": {"ours": summarizer},
        "metrics": ["fact_recall"],
    }
    with scratch() as folder:
        (folder / "few.suite.yaml").write_text(json.dumps(suite))
        return measured([sys.executable, "-m", "pytest", "-q", "few.suite.yaml"], folder)


if __name__ == "__main__":
    quiet = cost()
    with ExitStack() as stack:
        for _ in range(os.cpu_count()):
            busy = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(busy.kill)
        shared = cost()
    print(f"Quiet: {quiet}. Shared: {shared}, {shared.cpu / quiet.cpu:.2f} times the CPU time")
