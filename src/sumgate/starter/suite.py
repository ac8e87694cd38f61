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

"""
_STANDARD_GATE = """\
# Fails when summaries lose claims that the baseline's made, or make new ones that are wrong.
gate: standard
"""
_GATE_WITHOUT_JUDGE = """\
# These rules need no judge. With the extra `local`, or with `judge: MODEL`, put this instead:
#   gate: standard
gate:
  rouge1_recall: {max_drop: 0.10}
  words: {each_max: 120}
"""
_PROMPT = """\
{{ text }}

Summarize the text above in at most {{ max_words }} words. Keep names, dates and amounts exact.
"""


def _documents(*, with_references: bool) -> str:
    rows = []
    for document in generate_offline(Design(texts=24, paragraphs=(4,), sentences=(4,))):
        reference = {"reference": " ".join(fact.text for fact in document.facts)}
        rows.append(
            {"id": document.id, "text": document.text} | (reference if with_references else {})
        )
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def starter_files(folder: Path) -> dict[Path, str]:
    has_judge = has_extra("local")
    return {
        folder / SUITE_FILE: _SUITE + (_STANDARD_GATE if has_judge else _GATE_WITHOUT_JUDGE),
        folder / "prompts/summary.j2": _PROMPT,
        folder / "documents.jsonl": _documents(with_references=not has_judge),
    }
