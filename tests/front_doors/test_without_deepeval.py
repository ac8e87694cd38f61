"""The extra `deepeval` is missing. The tests that have it are in tests/deepeval."""

import sys
from pathlib import Path

import pytest

import sumgate


@pytest.fixture(autouse=True)
def _not_installed(monkeypatch):
    monkeypatch.setitem(sys.modules, "deepeval", None)


def test_a_suite_names_the_extra_before_it_calls_a_model(serve, cli):
    server = serve()
    Path("a.suite.yaml").write_text(
        "documents: {id: a, text: A text.}\n"
        f"summarizers: {{ours: {{kind: stuff, model: {server.model()}}}}}\n"
        "metrics: [{exact: {deepeval: ExactMatchMetric}}]\n"
    )
    done = cli("run", "a.suite.yaml")
    assert done.code == 2
    assert "line 3" in done.err
    assert "the score `exact` needs the extra `deepeval`" in done.err
    assert 'pip install ".[deepeval]"' in done.err
    assert server.seen == []


def test_importing_the_metric_names_the_extra():
    with pytest.raises(sumgate.SumgateError, match="SumgateMetric needs the extra `deepeval`"):
        from sumgate.deepeval import SumgateMetric  # noqa: F401
