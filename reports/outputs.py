"""Writes a run's output folder."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sumgate.harness.basics.errors import InputError, MeasurementError
from sumgate.harness.basics.files import read_bytes, write_atomically
from sumgate.harness.basics.progress import say
from sumgate.harness.datasets.formats import read_rows
from sumgate.harness.records.runs import Run
from sumgate.harness.storage.cache import output_folder
from sumgate.harness.storage.history import add_to_history, history_of
from sumgate.harness.storage.json_files import write_run
from sumgate.reports.findings import Findings
from sumgate.reports.junit import junit_xml
from sumgate.reports.markdown import summary_markdown
from sumgate.reports.page import report_html
from sumgate.reports.positions import POSITION_FILES, position_files, position_section
from sumgate.reports.sheets import review_csv, scores_csv

REPORT = "report.html"
_PREVIOUS = "previous-run.json"
_OURS = (_PREVIOUS, REPORT, "summary.md", "junit.xml", "scores.csv", "review.csv")


def _remove_others(folder: Path, patterns: Sequence[str], kept: Sequence[str]) -> None:
    for path in [path for pattern in patterns for path in folder.glob(pattern)]:
        try:
            if path.name not in kept:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise MeasurementError(
                f"{path} is left from an earlier run and cannot be removed: {error.strerror}. "
                "Remove it, or choose another output folder."
            ) from None


def _keep_labels(folder: Path) -> None:
    """Someone may have started to fill in the review sheet where it lies."""
    sheet = folder / "review.csv"
    if not sheet.is_file():
        return
    with suppress(InputError):  # then it is not as we wrote it either
        if not any(str(row.values.get("present", "?") or "").strip() for row in read_rows(sheet)):
            return
    # Outside the output folder, which under --redact must hold no text.
    kept = output_folder() / f"review-{hashlib.sha256(read_bytes(sheet)).hexdigest()[:8]}.csv"
    try:
        shutil.move(sheet, kept)
    except OSError as error:
        raise MeasurementError(
            f"{sheet} has labels and cannot be set aside: {error.strerror}. Close it, or move it."
        ) from None
    say(f"{sheet} has labels, so it is now {kept}.")


def retire_outputs(folder: Path) -> None:
    """Before a run, so that one that never ends cannot leave an earlier verdict for its own."""
    if (folder / "run.json").exists():
        _keep_labels(folder)
        _remove_others(folder, [*_OURS, *POSITION_FILES], ())
        with suppress(OSError):  # the run will say so when it cannot write there
            (folder / "run.json").replace(folder / _PREVIOUS)


def _write(runs: Sequence[Run], folder: Path, *, is_new: bool) -> str:
    """Writes the files of the last run, and gives its summary.md."""
    *earlier, run = runs
    was_ours = (folder / "run.json").exists() or (folder / _PREVIOUS).exists()
    # First, since all the rest can be made again from it.
    record = write_run(run, folder / "run.json")
    if is_new or (run.redacted and history_of(folder)):
        add_to_history(run, record, folder)
    del record
    findings = Findings(run)
    files = {
        REPORT: report_html(findings, earlier, position_section(run)),
        "summary.md": summary_markdown(findings),
        "junit.xml": junit_xml(run),
        "scores.csv": scores_csv(run),
        **position_files(run),
    }
    if review := review_csv(run):
        files["review.csv"] = review
    _keep_labels(folder)
    if was_ours:
        _remove_others(folder, [*_OURS, *POSITION_FILES], list(files))
    for name, content in files.items():
        write_atomically(folder / name, content)
    return files["summary.md"]


def write_outputs(run: Run, folder: Path) -> None:
    summary = _write([run], folder, is_new=True)
    if job_summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(job_summary).open("a", encoding="utf-8") as file:
                file.write(f"\n{summary}")
        except OSError as error:  # the verdict stands without it
            say(f"sumgate: the file in GITHUB_STEP_SUMMARY cannot be written: {error.strerror}.")


def write_reports(runs: Sequence[Run], folder: Path) -> Path:
    """The latest run's files again. With several runs, its page opens with the trends."""
    *earlier, latest = sorted(runs, key=lambda run: run.created.timestamp())
    _write([*earlier, latest.model_copy(update={"folder": folder})], folder, is_new=False)
    return folder / REPORT
