"""A quick, seeded run of benchmarks/gate_simulation.py."""

import runpy
from types import SimpleNamespace

import pytest

from support.samples import ROOT


@pytest.fixture(scope="module")
def sim():
    return SimpleNamespace(**runpy.run_path(str(ROOT / "benchmarks/gate_simulation.py")))


def test_unchanged_runs_seldom_fail(sim):
    # 5% and two standard errors of 300 trials.
    assert sim.failure_rate(300, sim.with_families_and_nulls, 1, sim.FAMILIES) <= 0.075


def test_concentrated_harm_is_caught(sim):
    assert sim.failure_rate(30, sim.falling(3, 5, redrawn=0)) >= 0.9
    assert sim.failure_rate(30, sim.falling(6, 4, redrawn=0)) >= 0.9


def test_half_an_sd_is_caught_more_often_than_not(sim):
    assert sim.failure_rate(100, sim.half_an_sd_lower("rouge1")) >= 0.6
