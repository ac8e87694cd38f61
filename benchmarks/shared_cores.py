"""A local model's CPU time on quiet cores, and beside a busy process on each of them."""

import os
import subprocess
import sys
from contextlib import ExitStack

from workload import HERE, SUMGATE, measured, scratch

MODEL = "local:HuggingFaceTB/SmolLM2-360M-Instruct"


def cost():
    with scratch() as folder:
        passages = (HERE.parent / "fixtures/passages.jsonl").read_text().splitlines()
        (folder / "few.jsonl").write_text("\n".join(passages[:3]))
        options = ["--model", MODEL, "--set", "max_words=40", "--set", "trim=true"]
        return measured([*SUMGATE, "summarize", "few.jsonl", "--kind", "stuff", *options], folder)


if __name__ == "__main__":
    quiet = cost()
    with ExitStack() as stack:
        for _ in range(os.cpu_count()):
            busy = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(busy.kill)
        shared = cost()
    print(f"Quiet: {quiet}. Shared: {shared}, {shared.cpu / quiet.cpu:.2f} times the CPU time")
