import asyncio
import json
import random
from pathlib import Path

import pytest
from sklearn import metrics

from sumgate.harness.calibration.agreement import Judged, agreement, calibrate_judge
from sumgate.harness.datasets.labels import Labelled, read_labelled
from sumgate.harness.records.documents import Document
from support.samples import ExactJudge, facts_of, judged, write_rows


def calibrated(path):
    return asyncio.run(calibrate_judge(read_labelled(Path(path)), ExactJudge()))


def test_the_measures_equal_scikit_learns():
    dice = random.Random(0)
    people = [dice.random() < 0.3 for _ in range(200)]
    confidence = [round(0.3 * yes + 0.7 * dice.random(), 1) for yes in people]
    said = [value > 0.5 for value in confidence]
    rows = [Labelled("", Document(id=str(n % 20), text=""), "") for n in range(200)]
    verdicts = [judged("", c > 0.5, confidence=c) for c in confidence]
    found = agreement(list(map(Judged, rows, people, verdicts)), "fact", "")
    assert found.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(people, said))
    assert found.auc == pytest.approx(metrics.roc_auc_score(people, confidence))
    assert found.kappa == pytest.approx(metrics.cohen_kappa_score(people, said))
    assert found.intervals["auc"][0] < found.auc < found.intervals["auc"][1]


def test_facts_with_labels():
    facts = facts_of(1)[:4]
    row = {"doc_id": "a", "summary": facts[0], "facts": facts, "present": [1, 1, 0, 0]}
    found = calibrated(write_rows("labels.jsonl", [row]))
    assert (found.unit, found.balanced_accuracy) == ("fact", 0.75)
    assert [each.judge.statement for each in found.disagreements] == [facts[1]]


def test_a_half_filled_spreadsheet():
    Path("labels.csv").write_text(
        "Summary;Fact;Present\nBoats sail.;Boats sail.;Yes\nBoats sail.;Cats nap.;no\nA.;B.;\n"
    )
    assert (calibrated("labels.csv").items, calibrated("labels.csv").kappa) == (2, 1)


def test_a_summary_is_as_faithful_as_its_weakest_statement():
    source = "Boats sail far. Cats nap often."
    rows = [
        {"source": source, "summary": "Cats nap often.", "faithful": 1},
        {"source": source, "summary": "Cats nap often. Dogs fly.", "faithful": 0},
    ]
    found = calibrated(write_rows("labels.jsonl", rows))
    assert (found.unit, found.auc) == ("summary", 1)


@pytest.mark.parametrize(
    ("present", "words"), [([1, 1], "are the same"), ([1, 0, 1], "3 labels"), ([1, 2], "1 or 0")]
)
def test_wrong_labels(cli, present, words):
    row = {"summary": "A.", "facts": ["A.", "B."], "present": present}
    done = cli("calibrate", write_rows("labels.jsonl", [row]))
    assert (done.code, words in done.err) == (2, True)


@pytest.mark.models
def test_the_command_with_the_default_judge(cli):
    row = {
        "summary": "The ferry left.",
        "facts": ["A ferry left.", "Taxes rose."],
        "present": [1, 0],
    }
    path = write_rows("labels.jsonl", [row])
    assert json.loads(cli("calibrate", path, "--json").out)["kappa"] == 1
    assert "balanced_accuracy  1.000" in cli("calibrate", path).out
