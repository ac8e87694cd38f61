"""What the plugin adds to a pytest run that has no suites."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median


def seconds(folder, *options):
    started = time.perf_counter()
    command = [sys.executable, "-m", "pytest", "-q", *options]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


with tempfile.TemporaryDirectory() as folder:
    (Path(folder) / "test_one.py").write_text("def test_one():\n    assert 1 + 1 == 2\n")
    pairs = [(seconds(folder), seconds(folder, "-p", "no:sumgate")) for _ in range(9)]
loaded, bare = map(median, zip(*pairs, strict=True))
print(f"With the plugin {loaded:.3f} s, without {bare:.3f} s: ratio {loaded / bare:.2f}")
