"""A comparison of several summarizers, modelled on a project's own suite."""

from pathlib import Path
from typing import Any

import yaml

from sumgate import api
from sumgate.harness.basics.files import read_text
from sumgate.harness.basics.yaml_source import YamlSource
from sumgate.harness.records.rules import BAD_OUTPUT_RULE
from sumgate.harness.suites.rulers import judge_kept_in

NIGHTLY_FILE = "nightly.yaml"
_HEADER = """\
# The nightly comparison. pytest, and so the gate, passes over it: it is not named *.suite.yaml.
# Keep your own summarizer here as it is in the gate's suite, and add its rivals: a list for
# `model`, `prompt` or `kind` makes one of each.
"""


def nightly_suite(suite: Path) -> str:
    """The suite's summarizers and two that cost nothing, with its scores reported, not gated."""
    loaded = api.load(suite)
    given: dict[str, Any] = YamlSource(read_text(suite), str(suite)).data
    lengths = (getattr(each, "max_words", None) for each in loaded.summarizers.values())
    words = next(filter(None, lengths), 100)
    rivals = {kind: {"kind": kind, "max_words": words} for kind in ("lead", "textrank")}
    reported = given.get("metrics") or []
    gated = [name for name in loaded.gate if name != BAD_OUTPUT_RULE]
    gated = [
        name
        for name in gated
        if not (loaded.scores[name].pooled and loaded.scores[name].is_expense)
    ]
    # It has no baseline, from which the gate's suite may have its judge and purpose.
    given = {
        "purpose": loaded.ruler.purpose,
        "judge": judge_kept_in(loaded.ruler, next(iter(loaded.summarizers.values()))),
    } | given
    metrics = reported if isinstance(reported, list) else [reported]
    settings = {key: value for key, value in given.items() if key not in ("gate", "baseline")} | {
        "summarizers": given["summarizers"]
        | {name: rival for name, rival in rivals.items() if name not in given["summarizers"]},
        "metrics": metrics + [name for name in gated if name not in metrics],
    }
    return _HEADER + yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
