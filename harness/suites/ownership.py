"""Keeps one suite's baseline and runs from being taken for another's."""

import os
from collections.abc import Sequence
from pathlib import Path

from sumgate.harness.basics.errors import InputError
from sumgate.harness.records.baselines import Baseline, Owner
from sumgate.harness.records.documents import Document
from sumgate.harness.records.runs import Run
from sumgate.harness.suites.loaded import LoadedSuite


def owner_of(suite: LoadedSuite) -> Owner | None:
    file = suite.baseline_path.resolve()
    if suite.path is None or suite.path.resolve().anchor != file.anchor:
        return None
    way = Path(os.path.relpath(suite.path.resolve(), file.parent))
    return Owner(suite=way.as_posix(), file=file.name)


def _is_another(path: Path, suite: LoadedSuite) -> bool:
    """A suite that is no longer there may have become this one."""
    return path.is_file() and not (
        suite.path and suite.path.is_file() and path.samefile(suite.path)
    )


def require_own_baseline(suite: LoadedSuite, baseline: Baseline | None) -> None:
    owner, file = baseline.owner if baseline else None, suite.baseline_path.resolve()
    if owner and owner.file == file.name and _is_another(file.parent / owner.suite, suite):
        raise InputError(
            f"{suite.baseline_path} is the baseline of {owner.suite}, and accepting would erase "
            "its summaries. Give this suite a `baseline:` of its own, which may start as a copy."
        )


def require_own_run(suite: LoadedSuite, run: Run, documents: Sequence[Document]) -> None:
    contents = {info.hashes.content for info in run.documents.values()}
    if run.summarizers.keys() != suite.summarizers.keys() or run.suite != suite.name:
        what = f"the suite `{run.suite}`, with {', '.join(run.summarizers)}"
    elif run.suite_path and _is_another(Path(run.suite_path), suite):
        what = run.suite_path
    elif documents and not any(document.content_hash in contents for document in documents):
        what = "other documents"
    else:
        return
    raise InputError(
        f"That run is of {what}. Accept a run of `{suite.path or suite.name}` with its present "
        "summarizers and documents."
    )
