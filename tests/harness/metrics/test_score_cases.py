"""Small inputs of many kinds, each with the score that a careful reader would give."""

import json
from pathlib import Path

import pytest

import sumgate

ROWS = list(map(json.loads, (Path(__file__).parent / "cases/scores.jsonl").open(encoding="utf-8")))
WITH_MODELS = ["faithfulness", "fact_recall", "entity_precision", "entity_recall"]


def is_right(value, expected):
    if isinstance(expected, dict):
        return expected.get("min", 0) <= value <= expected.get("max", 1)
    return value == (None if expected is None else pytest.approx(expected, abs=1e-3))


@pytest.mark.parametrize(
    "name",
    [
        "number_precision",
        "rouge1",
        *(pytest.param(n, marks=pytest.mark.models) for n in WITH_MODELS),
    ],
)
def test_every_case_gets_its_score(name):
    rows = [row for row in ROWS if row["score"] == name]
    inputs = [{k: v for k, v in row.items() if k not in ("score", "expect")} for row in rows]
    found = [row["scores"][name] for row in sumgate.score(inputs, name)]
    assert rows
    assert [(r, v) for r, v in zip(rows, found, strict=True) if not is_right(v, r["expect"])] == []
