import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import permutation_test

from sumgate.harness.stats.signflip import sign_flip_p_values


def scipy_p(drops, resamples):
    options = {"permutation_type": "samples", "alternative": "greater", "rng": 1}
    return permutation_test((drops,), np.mean, n_resamples=resamples, **options).pvalue


@settings(max_examples=40)
@given(st.lists(st.integers(-8, 8), min_size=2, max_size=10))
def test_a_small_sample_equals_scipys_exact_test(steps):
    drops = np.array(steps) / 8
    assert sign_flip_p_values(drops[:, None]) == pytest.approx([scipy_p(drops, np.inf)])


@pytest.mark.parametrize("shift", [0, 0.2, 0.4])
def test_a_large_sample_equals_scipy_within_resampling_error(shift):
    drops = np.random.default_rng(3).normal(shift, 1, 30)
    expected = scipy_p(drops, 50_000)
    error = 4 * (expected * (1 - expected) / 14_000) ** 0.5
    assert sign_flip_p_values(drops[:, None]) == pytest.approx([expected], abs=error)


def test_step_down_equals_its_definition():
    drops = np.random.default_rng(0).normal([1.2, 0.1, 0.7], [1, 5, 0.5], (8, 3))
    flipped = np.array(list(itertools.product([1, -1], repeat=8)))[:, :, None] * drops
    t = flipped.mean(axis=1) / flipped.std(axis=1, ddof=1)
    order, expected, floor = np.argsort(-t[0]), np.zeros(3), 0
    for step, column in enumerate(order):
        floor = max(floor, np.mean(t[:, order[step:]].max(axis=1) >= t[0, column] - 1e-12))
        expected[column] = floor
    assert sign_flip_p_values(drops) == pytest.approx(expected)


def test_no_difference_gives_p_of_one():
    assert sign_flip_p_values(np.zeros((30, 2))).tolist() == [1, 1]
