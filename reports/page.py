"""report.html: one file that loads nothing."""

from collections.abc import Sequence
from html import escape

from sumgate.harness.records.runs import Run
from sumgate.reports.console import run_text


def report_html(runs: Sequence[Run]) -> str:
    head = '<!doctype html><meta charset="utf-8"><title>sumgate</title>'
    return f"{head}<pre>{escape(run_text(runs[-1]))}</pre>\n"
