"""`--cluster`, against a real scheduler and two real workers."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import dask
import pytest
from distributed import Security

import sumgate
from support.clusters import running_cluster, wait_until
from support.judging import honest
from support.samples import ROOT, TINY_CHAT, documents, write_suite
from support.servers import free_port

KEY = "the-workers-own-key"
WHERE = "import os\n\ndef summarize(text):\n    print('noise')\n    return f'{} {{os.getpid()}}'\n"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    variables = {"WORKER_KEY": KEY, "OPENAI_BASE_URL": f"http://127.0.0.1:{free_port()}/v1"}
    with running_cluster(tmp_path_factory.mktemp("cluster"), **variables) as running:
        yield running


def judge_by_copy(request):
    """As a judge: a statement is supported when the text holds it word for word."""
    return honest(request) if "response_format" in request else None


def suite(server, **model):
    stuff = {"kind": "stuff", "model": server.model(**model)}
    return {
        "documents": documents(),
        "summarizers": {"served": stuff, "lead": {"kind": "lead", "sentences": 3}},
        "judge": server.model("judge"),
        "metrics": ["rouge_l", "fact_recall", "faithfulness"],
    }


def outcome(run):
    return [(row.summarizer, row.document, row.summary, row.scores) for row in run.results]


def test_the_scores_are_those_of_one_process_even_if_a_worker_is_killed(
    serve, tmp_path, monkeypatch, capsys
):
    def run(server, cache, **options):
        monkeypatch.setenv("SUMGATE_CACHE", cache)
        return sumgate.run(suite(server, concurrency=4), **options)

    def kill_half_way(request):
        if len(killing.seen) == 12:
            doomed.workers[0].kill()
        return judge_by_copy(request)

    alone = run(serve(script=judge_by_copy), "alone")
    assert [row.scores["fact_recall"] for row in alone.results] == [0.4] * 24 + [0.6] * 24
    killing = serve("--latency", 0.05, script=kill_half_way)
    with running_cluster(tmp_path) as doomed:
        spread = run(serve(script=judge_by_copy), "spread", cluster=doomed.address)
        assert outcome(spread) == outcome(alone)
        assert "Using 2 workers" in capsys.readouterr().err
        assert outcome(run(killing, "killed", cluster=doomed.address)) == outcome(alone)
    assert "was lost" in capsys.readouterr().err
    # Only the requests that the worker had in flight were sent again.
    assert 24 <= sum("response_format" not in request for request in killing.seen) <= 24 + 4


def test_paired_scores_are_measured_on_the_workers(cluster, serve):
    shutil.copy(ROOT / "tests/support/own_scores.py", ".")
    paired = {
        "documents": documents(),
        "summarizers": {f"of{count}": {"kind": "lead", "sentences": count} for count in (4, 2)},
        "judge": serve(script=honest).model(),
        "metrics": ["own_scores:Agreement", "own_scores:SharedCargo"],
        "gate": {
            name: {"max_drop": 0.1, "against": "of4"} for name in ("agreement", "shared_cargo")
        },
    }
    run = sumgate.run(paired, cluster=cluster.address)
    found = [(each.comparison.before, each.comparison.after) for each in run.checks if each.worst]
    assert found == [(1, 0), (1, 0.5)]
    assert sys.modules["own_scores"].CALLS == []


def test_the_key_is_the_workers_and_the_concurrency_limit_is_the_clusters(cluster, serve):
    server = serve("--latency", 0.1)
    settings = suite(server, concurrency=3, api_key_env="WORKER_KEY") | {"metrics": []}
    assert "WORKER_KEY" not in os.environ
    assert sumgate.run(settings, cluster=cluster.address).verdict == "pass"
    assert {headers["authorization"] for headers in server.seen_headers} == {f"Bearer {KEY}"}
    assert server.stats()["peak_concurrency"] == 3
    assert "Ship 3" not in cluster.log


def test_a_key_that_only_this_process_has_is_not_sent(cluster, serve, monkeypatch):
    monkeypatch.setenv("LOCAL_KEY", "only-here")
    server = serve()
    with pytest.raises(sumgate.SumgateError, match=r"On the worker .* variable LOCAL_KEY"):
        sumgate.run(suite(server, api_key_env="LOCAL_KEY"), cluster=cluster.address)
    assert server.seen == []


def test_the_budget_is_the_clusters_and_resume_repeats_nothing(cluster, serve):
    server = serve("--latency", 0.02)
    settings = suite(server) | {"metrics": [], "budget": {"calls": 15}}
    stopped = sumgate.run(settings, cluster=cluster.address)
    assert ("budget" in stopped.stopped, len(server.seen)) == (True, 15)
    assert sumgate.run(settings, cluster=cluster.address, resume=True).verdict == "pass"
    assert len(server.seen) == 24


def test_both_workers_run_a_function_and_never_an_old_copy_of_it(cluster):
    Path("suites").mkdir()
    Path("app.py").write_text("from words import summarize\n")
    path = write_suite(
        "suites/demo",
        documents="../documents.jsonl",
        summarizers={"ours": {"kind": "python", "function": "app:summarize"}},
        gate={},
    )
    for word in ("old", "new"):
        Path("words.py").write_text(WHERE.format(word))
        run = sumgate.run(path, cluster=cluster.address)
        assert {row.summary for row in run.results} == {f"{word} {w.pid}" for w in cluster.workers}


@pytest.mark.parametrize("edited", ["app/__init__.py", "app/late.py"])
def test_a_worker_with_another_copy_of_the_project_is_refused(cluster, monkeypatch, edited):
    for folder in (Path(), cluster.folder):
        (folder / "app").mkdir(exist_ok=True)
        (folder / "app/late.py").write_text("WORD = 'old'")
        (folder / "app/__init__.py").write_text(
            "def summarize(text):\n    from app.late import WORD\n    return WORD\n"
        )
    # As on another machine, the workers do not have this folder.
    monkeypatch.setattr(
        "sumgate.harness.execution.cluster.coordinator.Path",
        SimpleNamespace(cwd=lambda: "/elsewhere"),
    )
    summarizers = {"ours": {"kind": "python", "function": "app:summarize"}}
    settings = {"documents": documents(2), "summarizers": summarizers}
    assert sumgate.run(settings, cluster=cluster.address).results[0].summary == "old"
    Path(edited).write_text(Path(edited).read_text().replace("WORD", "TERM"))
    with pytest.raises(sumgate.SumgateError, match="Another version of the function of ours"):
        sumgate.run(settings, cluster=cluster.address)


def test_a_worker_that_would_call_another_server_is_refused(cluster, serve, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", serve().model()["base_url"])
    model = {"name": "openai:lead-2", "api_key_env": "WORKER_KEY"}
    settings = {"documents": documents(2), "summarizers": {"a": {"kind": "stuff", "model": model}}}
    with pytest.raises(sumgate.SumgateError, match="Another version of the model of a"):
        sumgate.run(settings, cluster=cluster.address)


def test_a_function_does_not_carry_this_machines_key(cluster, monkeypatch):
    monkeypatch.setenv("LOCAL_KEY", "only-on-this-machine")
    key = os.environ["LOCAL_KEY"]
    summarizers = {"ours": {"kind": "python", "function": lambda text: text.replace(key, "")}}
    with pytest.raises(sumgate.SumgateError, match="would carry a key"):
        sumgate.run({"documents": documents(), "summarizers": summarizers}, cluster=cluster.address)


def test_workers_need_no_certificate_but_their_own(tmp_path):
    made, key, certificate = Security.temporary(), tmp_path / "key.pem", tmp_path / "cert.pem"
    key.write_text(made.tls_client_key)
    certificate.write_text(made.tls_client_cert)
    tls = ["--tls-ca-file", certificate, "--tls-cert", certificate, "--tls-key", key]
    ours = {"ca-file": certificate, "client.cert": certificate, "client.key": key}
    with (
        dask.config.set({f"distributed.comm.tls.{name}": str(ours[name]) for name in ours}),
        running_cluster(tmp_path, workers=1, tls=tls) as secured,
    ):
        assert sumgate.run(write_suite(gate={}), cluster=secured.address).verdict == "pass"


def test_a_killed_run_frees_the_workers(cluster, serve):
    server = serve("--latency", 0.2)
    served = {"ours": {"kind": "stuff", "model": server.model(concurrency=2)}}
    path = write_suite(summarizers=served, gate={})
    command = [sys.executable, "-m", "sumgate", "run", path, "--cluster", cluster.address]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: len(server.seen) >= 20)
        process.kill()
    assert sumgate.run(path, cluster=cluster.address, resume=True).verdict == "pass"
    assert len(server.seen) <= 24 + 2


def test_a_local_cluster_keeps_a_functions_noise_out_of_the_results():
    Path("app.py").write_text(WHERE.format("local"))
    path = write_suite(
        summarizers={"ours": {"kind": "python", "function": "app:summarize"}}, gate={}
    )
    command = [sys.executable, "-m", "sumgate", "run", path, "--cluster", "local:2"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "noise" in done.stdout, "Traceback" in done.stderr) == (
        0,
        False,
        False,
    )
    results = json.loads(Path(".sumgate/demo/run.json").read_text())["results"]
    assert len({row["summary"] for row in results}) == 2


def test_a_document_that_kills_every_worker_stops_the_run():
    Path("app.py").write_text("import os\n\ndef summarize(text):\n    os._exit(9)\n")
    summarizers = {"ours": {"kind": "python", "function": "app:summarize"}}
    path = write_suite(count=1, summarizers=summarizers, gate={})
    command = [sys.executable, "-m", "sumgate", "run", path, "--cluster", "local:1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "3 workers in a row were lost" in done.stderr) == (3, True)


def test_a_lost_scheduler_stops_the_run_and_keeps_its_summaries(serve, tmp_path, monkeypatch):
    monkeypatch.setattr("sumgate.harness.execution.cluster.connecting.CONNECT_SECONDS", 3)

    def kill_half_way(_):
        if len(server.seen) == 12:
            doomed.scheduler.kill()

    server = serve("--latency", 0.02, script=kill_half_way)
    settings = suite(server, concurrency=1) | {"metrics": []}
    with running_cluster(tmp_path, workers=1) as doomed:
        assert "scheduler" in sumgate.run(settings, cluster=doomed.address).stopped
    assert sumgate.run(settings, resume=True).verdict == "pass"
    assert len(server.seen) == 25


@pytest.mark.parametrize(
    ("address", "code", "named"),
    [("somewhere", 2, "tcp://"), ("local:0", 2, "local:N"), (None, 3, "dask scheduler")],
)
def test_a_wrong_address(cli, monkeypatch, address, code, named):
    monkeypatch.setattr("sumgate.harness.execution.cluster.connecting.CONNECT_SECONDS", 0.3)
    done = cli("run", write_suite(gate={}), "--cluster", address or f"127.0.0.1:{free_port()}")
    assert (done.code, named in done.err) == (code, True)


@pytest.mark.models
def test_workers_load_a_local_model_once_for_two_runs(cluster, monkeypatch):
    summarizer = {"kind": "stuff", "model": f"local:{TINY_CHAT}", "max_words": 6, "trim": True}
    settings = {"documents": documents(4), "summarizers": {"ours": summarizer}}
    settings |= {"metrics": [{"bertscore": {"model": "FacebookAI/roberta-base", "layer": 1}}]}
    runs = []
    for cache, address in (("alone", None), ("cold", cluster.address), ("warm", cluster.address)):
        monkeypatch.setenv("SUMGATE_CACHE", cache)
        runs.append(sumgate.run(settings, cluster=address).results)
    for alone, *spread in zip(*runs, strict=True):
        for row in spread:
            assert (row.summary, row.scores) == (alone.summary, pytest.approx(alone.scores, 1e-4))
    assert cluster.log.count("Loading FacebookAI/roberta-base") == 1
