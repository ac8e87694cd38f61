import time

import pytest

from sumgate.harness.basics.progress import Progress, portion, progress, reporter


def test_unfinished_work_counts_by_its_share(monkeypatch):
    state = Progress("Summaries", 4)
    monkeypatch.setattr(Progress, "elapsed", 60)
    with state.task():
        pass

    with state.task(), portion(0.4):
        reporter()(0.5)
        assert str(state) == "Summaries: 1/4, 30% done, about 02:20 left"
        reporter()(100)
        assert state.share == pytest.approx(1.95 / 4)

    assert (state.done, state.share) == (2, 0.5)


def test_a_log_gets_lines_while_nothing_finishes(monkeypatch, capsys):
    monkeypatch.setattr("sumgate.harness.basics.progress._SECONDS_BETWEEN_LINES", (0.01, 0.01))
    said = ""

    with progress("Summaries", 1) as shown, shown.task():
        reporter()(0.5)
        for _ in range(2000):
            if "0/1, 50% done" in (said := said + capsys.readouterr().err):
                break
            time.sleep(0.01)

    assert "0/1, 50% done" in said
    assert capsys.readouterr().err.endswith("Summaries: 1/1\n")
