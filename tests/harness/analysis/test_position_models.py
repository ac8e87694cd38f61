import numpy as np
import pytest
from scipy import stats

from position_runs import by_chance, on_model, run_of, texts
from sumgate.harness.analysis.positions.effects import share_interval
from sumgate.harness.analysis.positions.layout import Panel, Rivals, lay_out
from sumgate.harness.analysis.positions.study import position_study
from sumgate.harness.stats import compare_conditions

CROSSED = {f"{kind}-{m}": on_model(kind, m) for m in ("a", "b") for kind in ("stuff", "map")}


def models_of(run):
    [models] = position_study(run).models.values()
    return models


def recalls(run, name):
    return [
        np.mean([verdict.holds for verdict in r.of("fact_recall").items])
        for r in run.results_of(name)
    ]


def test_a_large_model_with_stuff_alone_meets_the_small_ones_with_map():
    layout = lay_out(CROSSED | {"large": on_model("stuff", "c")})

    assert list(layout.crossed) == list(CROSSED)
    assert layout.one_way == ("map-a", "map-b", "large")
    assert layout.rivals == (Rivals("stuff-a", "map-a"), Rivals("stuff-b", "map-b"))
    assert layout.panels[1:] == (Panel("b", ("stuff-b", "map-b")), Panel(None, ("large",)))


def test_stuff_meets_the_map_with_its_prompt():
    settings = {f"{k}-{p}": on_model(k) | {"prompt": p} for k in ("stuff", "map") for p in "xy"}

    layout = lay_out(settings)

    assert layout.rivals == (Rivals("stuff-x", "map-x"), Rivals("stuff-y", "map-y"))
    assert (layout.crossed, layout.one_way) == ({}, tuple(settings))


def test_scores_cross_model_and_method_and_map_is_paired_with_stuff():
    rules = {name: by_chance(*[0.4 + 0.1 * i] * 3, seed=i) for i, name in enumerate(CROSSED)}
    run = run_of(texts(), rules, CROSSED)

    models = models_of(run)

    [fit] = models.score_fits
    assert fit.formula == "Score ~ Model * Method + (1|Id)"
    assert [test.term for test in fit.comparison.tests] == ["Model", "Method", "Model:Method"]
    means = [np.mean(recalls(run, name)) for name in CROSSED]
    assert [mean.estimate for mean in fit.comparison.means] == pytest.approx(means)
    found = models.map_against_stuff[Rivals("stuff-b", "map-b")]
    expected = stats.ttest_rel(recalls(run, "map-b"), recalls(run, "stuff-b"))
    assert (found.t, found.p) == pytest.approx((expected.statistic, expected.pvalue))
    assert found.d_z == pytest.approx(expected.statistic / 30**0.5)


def test_the_retrieval_model_reads_every_fact_with_its_method_third_and_text():
    rules = {"stuff-a": by_chance(0.9, 0.2, 0.9), "map-a": by_chance(0.9, 0.9, 0.9, seed=1)}
    run = run_of(texts(), rules, CROSSED)
    rows = [
        (verdict.holds, (result.summarizer, index // 3), result.document)
        for result in run.results
        for index, verdict in enumerate(result.of("fact_recall").items)
    ]
    expected = compare_conditions(*zip(*rows, strict=True), "logistic")

    [fit] = models_of(run).retrieval.values()

    assert [t.p for t in fit.comparison.tests] == pytest.approx([t.p for t in expected.tests])
    assert [cell for cell, mark in fit.letters.items() if "b" in mark] == [("stuff-a", "middle")]


def test_what_cannot_be_fitted_says_why():
    models = models_of(run_of(texts(), dict.fromkeys("ab", by_chance(1, 1, 1))))

    [retrieval], [score] = models.retrieval.values(), models.score_fits
    assert retrieval.problem == "Every fact was kept, so there is no difference to test."
    assert score.problem == "All 60 values are 1, so there is no difference to test."


def test_facts_that_share_a_fate_widen_the_interval():
    # Both keep half. The first is worth its 3,000 facts, and the second only its 1,000 texts.
    facts = np.full(1000, 3.0)
    for shares, worth in ((np.tile([1 / 3, 2 / 3], 500), 3000), (np.tile([0.0, 1.0], 500), 1000)):
        expected = stats.binomtest(worth // 2, worth).proportion_ci(method="wilson")
        found = share_interval(shares, facts)
        assert (found.lower, found.upper) == pytest.approx(tuple(expected), abs=1e-4)


def test_recall_along_the_text():
    run = run_of(texts(4, paragraphs=4), {"s": lambda d, f: f.position < 0.5 or d.id[-1] == "0"})

    assert position_study(run).curves == {
        "s": [(1 / 8, 1), (3 / 8, 1), (5 / 8, 0.25), (7 / 8, 0.25)]
    }


def test_a_run_is_studied_once_and_a_changed_copy_afresh():
    run = run_of(texts(3), {"s": by_chance(1, 0, 1)})

    assert position_study(run) is position_study(run)
    assert position_study(run.model_copy(update={"results": ()})) is None
