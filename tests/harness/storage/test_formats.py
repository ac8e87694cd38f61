"""Releases 0.2.0 and 0.3.0 wrote the files in format_1/ and format_2/. They must always open."""

import json
import shutil
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumgate
from sumgate.harness.storage.history import MOST_RUNS, history_of
from sumgate.harness.storage.json_files import parse_baseline, read_run, run_bytes, write_baseline
from support.report_runs import hostile
from support.samples import ROOT, ExactJudge, facts_of, lead, write_rows, write_suite

STORED = Path(__file__).parent / "format_1"
FORMAT_2 = STORED.with_name("format_2")
RUNS = ["run", "good", "bad", "good-redacted", "bad-redacted"]


def stored_baseline(name):
    return parse_baseline((STORED / name).read_bytes(), "stored")


def test_a_format_1_baseline_opens_whole():
    baseline = stored_baseline("baseline.json")
    assert baseline.reasons[0].reason == "shorter on purpose"
    assert baseline.anchors["ours"].results[0].scores["fact_recall"] == 0.8
    assert len(baseline.derived_facts) == 1
    write_baseline(baseline, Path("again.json"))
    again = parse_baseline(Path("again.json").read_bytes(), "again")
    assert again.model_copy(update={"checksum": baseline.checksum}) == baseline


@pytest.mark.parametrize("name", RUNS)
def test_a_format_1_run_keeps_every_score_and_statement(name):
    old, run = json.loads((STORED / f"{name}.json").read_text()), read_run(STORED / f"{name}.json")
    assert (run.verdict, run.reason) == (old["verdict"], old["reason"])
    for was, now in zip(old["results"], run.results, strict=True):
        assert (now.scores, now.reasons, now.errors) == (
            was["scores"],
            was["reasons"],
            was["errors"],
        )
        for field, score in (("facts", "fact_recall"), ("statements", "faithfulness")):
            items = [(i.text, i.holds, i.evidence, i.lost_at) for i in now.of(score).items]
            keys = ("statement", "supported", "evidence", "lost_at")
            assert items == [tuple(each[key] for key in keys) for each in was[field]]
        assert {s: [i.text for i in now.of(s).items] for s in was["findings"]} == was["findings"]
    Path("again.json").write_bytes(run_bytes(run))
    assert read_run(Path("again.json")) == run


@pytest.mark.parametrize("suffix", [".json", "-redacted.json"])
def test_format_1_runs_give_their_old_verdicts(suffix, cli):
    good, bad = STORED / f"good{suffix}", STORED / f"bad{suffix}"
    verdicts = [sumgate.compare(*pair).verdict for pair in ((good, bad), (bad, good))]
    assert verdicts == ["fail", "inconclusive"]
    assert "1 required fact is newly lost" in cli("compare", good, bad).out
    page = sumgate.report([good, bad], out="out").read_text()
    assert "Latest run: Fail" in page
    assert ('<mark class="new">It sank  in </mark><strong>' in page) == (suffix == ".json")


def test_only_accept_rewrites_a_format_1_baseline():
    baseline = Path(shutil.copy(STORED / "ships.baseline.json", "."))
    rows = [{"id": f"d{n}", "summary": " ".join(facts_of(n)[:4])} for n in range(3)]
    suite = sumgate.Suite(
        file="ships.py",
        documents=str(STORED / "ships.jsonl"),
        summarizers={"ours": {"kind": "recorded", "path": write_rows("rows.jsonl", rows)}},
        judge=ExactJudge(),
        gate={"fact_recall": {"max_drop": 0.3}},
    )
    run = sumgate.run(suite)
    assert (run.verdict, run.checks[0].comparison.anchor_drop) == ("pass", pytest.approx(0.2))
    assert baseline.read_bytes() == (STORED / baseline.name).read_bytes()
    sumgate.accept(suite)
    new = json.loads(baseline.read_text())
    assert (new["format"], new["reasons"][0]["reason"], list(new["anchors"])) == (
        3,
        "the first",
        ["ours"],
    )


def ships(kept):
    rows = [{"id": f"d{n}", "summary": " ".join(facts_of(n)[:kept])} for n in range(4)]
    return sumgate.Suite(
        file="ships.py",
        documents="ships.jsonl",
        summarizers={"ours": {"kind": "recorded", "path": write_rows("rows.jsonl", rows)}},
        judge=ExactJudge(),
        gate={"fact_recall": {"max_drop": 0.3}},
    )


def test_format_2_with_labels_curated_facts_and_added_documents_gives_its_old_scores():
    shutil.copytree(FORMAT_2, ".", dirs_exist_ok=True)
    old, run = json.loads(Path("run.json").read_text()), sumgate.run(ships(1))
    assert [row.scores for row in run.results] == [row["scores"] for row in old["results"]]
    assert (run.reason, run.notices) == (old["reason"], tuple(old["notices"]))
    labelled = sumgate.run(ships(4))
    assert [row.scores["fact_recall"] for row in labelled.results] == [1, 0.5, 1, 1]
    assert all(Path(each.name).read_bytes() == each.read_bytes() for each in FORMAT_2.iterdir())
    new = json.loads(sumgate.accept(ships(4)).read_text())
    assert (new["format"], new["reasons"][0]["reason"], *new["anchors"]) == (3, "the first", "ours")
    assert sumgate.run(ships(1)).reason == old["reason"]


def test_a_format_2_run_keeps_all_that_it_holds():
    def within(old, new):
        if isinstance(old, dict):
            return all(within(value, new[key]) for key, value in old.items() if key != "format")
        is_list = isinstance(old, list)
        return len(old) == len(new) and all(map(within, old, new)) if is_list else old == new

    old = json.loads((FORMAT_2 / "run.json").read_text())
    assert within(old, json.loads(run_bytes(read_run(FORMAT_2))))
    assert "Fail" in sumgate.report(FORMAT_2, out="out").read_text()


def test_a_field_of_a_later_release_is_passed_over():
    run = sumgate.run(write_suite(count=1, gate={}))
    stored = json.loads(run_bytes(run))
    stored["later"] = stored["results"][0]["later"] = stored["ruler"]["later"] = 1
    Path("run.json").write_text(json.dumps(stored))
    assert read_run(Path("run.json")).results == run.results


@settings(max_examples=150)
@given(st.data())
def test_any_damage_to_a_baseline_is_noticed(data):
    content = (STORED / "baseline.json").read_bytes()
    at = data.draw(st.integers(0, len(content)))
    damaged = content[:at] + data.draw(st.binary(max_size=3)) + content[at + 1 :]
    try:
        read = parse_baseline(damaged, "stored")
    except sumgate.SumgateError:
        return
    assert read == parse_baseline(content, "stored")


def test_run_json_fits_its_published_schema(cli):
    schema = json.loads((ROOT / "docs/run.schema.json").read_text())
    assert json.loads(cli("schema", "run").out) == schema
    for run in (hostile()[1], read_run(STORED / "bad.json"), sumgate.run(write_suite(gate={}))):
        Path("run.json").write_bytes(run_bytes(run))
        jsonschema.validate(json.loads(Path("run.json").read_text()), schema)
    (row, *_) = json.loads(Path("run.json").read_text())["results"]
    named = {"summarizer": "ours", "document": "d0", "sample": 0, "status": "ok"}
    assert row.items() >= (named | {"summary": " ".join(facts_of(0)[:4])}).items()
    assert row["scores"] == {"words": 28}


def test_the_history_keeps_the_latest_runs_and_touches_nothing_else():
    Path("out/history").mkdir(parents=True)
    Path("out/history/mine.json").write_text("mine")
    suite = write_suite(count=1, gate={})
    ids = [sumgate.run(suite, out="out").id for _ in range(MOST_RUNS + 2)]
    assert [read_run(path).id for path in history_of(Path("out"))] == ids[2:]
    assert Path("out/history/mine.json").read_text() == "mine"


def test_a_redacted_run_redacts_the_history():
    suite = write_suite(count=1, gate={}, summarizers=lead(1))
    ids = [sumgate.run(suite, out="out", redact=redact).id for redact in (False, True)]
    assert [read_run(path).id for path in history_of(Path("out"))] == ids
    assert not any("timber" in path.read_text() for path in Path("out").rglob("*.json"))
