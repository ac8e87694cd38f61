"""Runs a whole suite once, whichever of its tests is first and however xdist splits them."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import pytest
from filelock import FileLock

from sumgate import api
from sumgate.harness.basics.errors import SumgateError
from sumgate.harness.basics.files import write_atomically
from sumgate.harness.basics.record import Record, digest
from sumgate.harness.records.runs import Run
from sumgate.harness.suites.loaded import LoadedSuite
from sumgate.run_options import RUN_OPTIONS


class Finished(Record):
    run: Run | None = None
    folder: Path | None = None
    error: str = ""
    exit_code: int


def _run(suite: LoadedSuite, config: pytest.Config) -> Finished:
    names = [name.replace("-", "_") for name in RUN_OPTIONS]
    options: dict[str, Any] = {name: config.getoption(f"sumgate_{name}") for name in names}
    if options["out"]:
        options["out"] = Path(options["out"]) / suite.output_name
    capture = config.pluginmanager.get_plugin("capturemanager")
    try:
        with capture.global_and_fixture_disabled() if capture else nullcontext():
            print(file=sys.stderr)  # progress starts on a line of its own
            run = api.run(suite, **options)
    except KeyboardInterrupt:
        raise KeyboardInterrupt("What was made is stored: use --sumgate-resume.") from None
    except SumgateError as error:
        return Finished(error=str(error), exit_code=error.exit_code)
    return Finished(run=run, folder=run.folder, error=run.stopped or "", exit_code=run.exit_code)


def run_once(suite: LoadedSuite, config: pytest.Config) -> Finished:
    if not hasattr(config, "workerinput"):
        return _run(suite, config)
    # The workers' temporary folders share a parent that belongs to this pytest run.
    shared = Path(config.option.basetemp).parent / f"sumgate-{digest(suite.identity)}.json"
    with FileLock(shared.with_suffix(".lock")):
        if not shared.exists():
            write_atomically(shared, _run(suite, config).model_dump_json())
        finished = Finished.model_validate_json(shared.read_bytes())
    run = finished.run and finished.run.model_copy(update={"folder": finished.folder})
    return finished.model_copy(update={"run": run})
