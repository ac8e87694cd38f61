"""A first suite, with its prompt and documents, that passes with what is installed."""

import json
from pathlib import Path

from sumgate.generators.design import Design
from sumgate.generators.offline import generate_offline
from sumgate.harness.basics.extras import has_extra

SUITE_FILE, BASELINE_FILE = "summary.suite.yaml", "summary.baseline.json"

_SUITE = """\
# Rows of id and text, with a reference or facts where you have them. CSV and folders work too.
documents: documents.jsonl

summarizers:
  summary:
    kind: stuff
    # `extractive` picks sentences and ignores the prompt. Put your model here, such as
    #   openai:gpt-4o-mini
    #   {name: "openai:llama3.2", base_url: "http://localhost:11434/v1"}
    # or gate your own code with `kind: python` and `function: "myapp:summarize"`.
    model: extractive
    prompt: prompts/summary.j2
    max_words: 80

gate:
  rouge1_recall: {max_drop: 0.10}
  words: {each_max: 120}
"""
_FACT_RULE = "  fact_recall: {max_drop: 0.10}\n"
_PROMPT = """\
{{ text }}

Summarize the text above in at most {{ max_words }} words. Keep names, dates and amounts exact.
"""


def _documents() -> str:
    rows = []
    for document in generate_offline(Design(texts=24, paragraphs=(4,), sentences=(4,))):
        facts = [fact.text for fact in document.facts]
        rows.append(
            {"id": document.id, "text": document.text, "facts": facts, "reference": " ".join(facts)}
        )
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def starter_files(folder: Path) -> dict[Path, str]:
    fact_rule = _FACT_RULE
    if not has_extra("local"):
        fact_rule = f"  # With the extra `local`, or with `judge: MODEL`:\n  #{_FACT_RULE[1:]}"
    return {
        folder / SUITE_FILE: _SUITE + fact_rule,
        folder / "prompts/summary.j2": _PROMPT,
        folder / "documents.jsonl": _documents(),
    }
