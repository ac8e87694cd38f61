"""The CPU time of `pytest suites/`, on quiet cores, and beside a busy process on each of them."""

import os
import subprocess
import sys
from contextlib import ExitStack

from workload import HERE, measured, scratch


def cost():
    with scratch() as folder:
        pytest = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
        return measured([*pytest, "suites"], HERE.parent, SUMGATE_CACHE=str(folder))


if __name__ == "__main__":
    quiet = cost()
    with ExitStack() as stack:
        for _ in range(os.cpu_count()):
            busy = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(busy.kill)
        shared = cost()
    print(f"Quiet: {quiet}. Shared: {shared}, {shared.cpu / quiet.cpu:.2f} times the CPU time")
