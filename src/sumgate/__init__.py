"""An evaluation harness and regression gate for summarization."""

from importlib import import_module

# pytest imports this package in every project that has it installed, so names load on first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from sumgate.api import accept as accept
    from sumgate.api import assert_no_regression as assert_no_regression
    from sumgate.api import compare as compare
    from sumgate.api import report as report
    from sumgate.api import run as run
    from sumgate.api import score as score
    from sumgate.api import summarize as summarize
    from sumgate.drilling import drill as drill
    from sumgate.harness.errors import SumgateError as SumgateError
    from sumgate.harness.metrics.base import Metric as Metric
    from sumgate.harness.records.documents import Document as Document
    from sumgate.harness.records.runs import Run as Run
    from sumgate.harness.records.scores import Scored as Scored
    from sumgate.harness.records.scores import ScoreInfo as ScoreInfo
    from sumgate.harness.records.summaries import Step as Step
    from sumgate.harness.records.summaries import Summary as Summary
    from sumgate.harness.suites.settings import Suite as Suite
    from sumgate.harness.summarizer import Summarizer as Summarizer
    from sumgate.planning import plan as plan

_HOMES = {
    **dict.fromkeys(
        ("accept", "assert_no_regression", "compare", "report", "run", "score", "summarize"), "api"
    ),
    "drill": "drilling",
    "plan": "planning",
    "SumgateError": "harness.errors",
    "Metric": "harness.metrics.base",
    "Document": "harness.records.documents",
    "Run": "harness.records.runs",
    "Scored": "harness.records.scores",
    "ScoreInfo": "harness.records.scores",
    "Step": "harness.records.summaries",
    "Summary": "harness.records.summaries",
    "Suite": "harness.suites.settings",
    "Summarizer": "harness.summarizer",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sumgate' has no attribute {name!r}")
    return getattr(import_module(f"sumgate.{_HOMES[name]}"), name)
