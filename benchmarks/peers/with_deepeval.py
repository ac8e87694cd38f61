"""deepeval's part: `with_deepeval.py BASE_URL`, beside documents.jsonl and summaries.jsonl."""

import json
import sys
from pathlib import Path

from deepeval import evaluate
from deepeval.evaluate import AsyncConfig, DisplayConfig
from deepeval.metrics import SummarizationMetric
from deepeval.models import OpenAIModel
from deepeval.test_case import LLMTestCase

documents, summaries = (
    map(json.loads, Path(f"{name}.jsonl").read_text().splitlines())
    for name in ("documents", "summaries")
)
cases = [
    LLMTestCase(input=document["text"], actual_output=row["summary"])
    for document, row in zip(documents, summaries, strict=True)
]
judge = OpenAIModel(model="gpt-4o-mini", base_url=sys.argv[1], api_key="none")
evaluate(
    cases,
    [SummarizationMetric(model=judge)],
    async_config=AsyncConfig(max_concurrent=32),
    display_config=DisplayConfig(show_indicator=False, print_results=False),
)
