"""Scores deepeval's test cases one at a time, from any thread, with each model loaded once."""

import threading
from collections.abc import Sequence

from deepeval.test_case import LLMTestCase

from sumgate.harness.concurrency import run_to_completion
from sumgate.harness.datasets import summarized_from
from sumgate.harness.errors import InputError
from sumgate.harness.judges.llm import LlmJudge
from sumgate.harness.metrics.base import Metric, Ruler, Sample
from sumgate.harness.metrics.judged import JudgedMetric
from sumgate.harness.metrics.surface import Cost, Latency, Tokens
from sumgate.harness.records.scores import Scored
from sumgate.harness.records.summaries import Usage
from sumgate.harness.runner.standalone import score_rows
from sumgate.harness.runtime import Models

_models: Models = {}
_models_in_use = threading.RLock()
_server_slots: dict[str, threading.Semaphore] = {}


def _slots(metric: Metric) -> threading.Semaphore | None:
    """A metric that only waits for a server may score several cases at once."""
    judge = metric.judge if isinstance(metric, JudgedMetric) else None
    if not isinstance(judge, LlmJudge) or judge.model.provider != "openai":
        return None
    fresh = threading.Semaphore(judge.model.concurrency)
    return _server_slots.setdefault(judge.model.model_dump_json(), fresh)


def _usage(case: LLMTestCase) -> Usage:
    counts: Sequence[int | None] = (case.input_token_count, case.output_token_count)
    tokens = None if None in counts else sum(filter(None, counts))
    return Usage(tokens=tokens, cost=case.token_cost, seconds=case.completion_time)


def score_case(ruler: Ruler, case: LLMTestCase) -> Scored:
    if case.actual_output is None:
        raise InputError("The test case has no summary. Give it as `actual_output`.")
    row = {"text": case.input, "summary": case.actual_output, "reference": case.expected_output}
    row |= {name: (case.metadata or {}).get(name) for name in ("facts", "title")}
    rows = summarized_from([{name: value for name, value in row.items() if value is not None}])
    if isinstance(ruler.metric, Latency | Tokens | Cost):
        return ruler.metric.measure(Sample(*rows[0], _usage(case)))
    slots = _slots(ruler.metric)
    with slots or _models_in_use:
        return run_to_completion(score_rows(rows, [ruler], None if slots else _models))[0]
