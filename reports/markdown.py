"""summary.md: what fits a pull request's comment."""

import re

from sumgate.harness.records.runs import Run
from sumgate.reports.console import run_text


def summary_markdown(run: Run) -> str:
    text = run_text(run)[:60_000]
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"## sumgate: {run.verdict}\n\n{fence}\n{text}\n{fence}\n"
