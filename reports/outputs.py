"""Writes a run's output folder."""

from pathlib import Path

from sumgate.harness.records.runs import Run
from sumgate.harness.records.storage import write_run


def write_outputs(run: Run, folder: Path) -> None:
    write_run(run, folder / "run.json")
