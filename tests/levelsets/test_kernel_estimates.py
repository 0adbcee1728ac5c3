"""Kernel estimates equal their formulas."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad

import persmod as pm
from persmod import strategies
from persmod.levelsets import Kernel, KernelDensity, KernelRegression
from tests.levelsets import oracles

KERNELS = list(oracles.POWERS)


@given(
    strategies.point_clouds(min_points=1, max_points=25, min_dim=1, max_dim=6),
    st.sampled_from(KERNELS),
    st.sampled_from([0.5, 1, 1.7, 30]),
)
def test_small_samples_with_ties(X, kernel, r):
    y = np.sin(np.arange(len(X)))
    density, regression = (
        KernelDensity(X, r, kernel=kernel),
        KernelRegression(X, y, r, kernel=kernel),
    )
    assert density.values == pytest.approx(oracles.kernel_estimate(X, None, r, kernel))
    assert regression.values == pytest.approx(oracles.kernel_estimate(X, y, r, kernel))


@pytest.mark.parametrize(("dim", "r"), [(1, 0.01), (2, 0.2), (3, 0.5), (5, 1.2), (12, 3.5)])
def test_large_samples_with_an_outlier(dim, r):
    rng = np.random.default_rng(dim)
    X, at = np.r_[rng.normal(size=(1500, dim)), [[1e9] * dim]], rng.normal(size=(200, dim))
    f = KernelDensity(X, r, kernel="biweight")
    assert f.values == pytest.approx(oracles.kernel_estimate(X, None, r, "biweight"))
    assert f(at) == pytest.approx(oracles.kernel_estimate(X, None, r, "biweight", at))


@pytest.mark.parametrize("name", KERNELS)
def test_integrals_equal_quadrature(name):
    for dim, sphere in [(1, 2), (2, 2 * np.pi), (3, 4 * np.pi)]:
        radial = quad(lambda t, d: t ** (d - 1) * (1 - t * t) ** oracles.POWERS[name], 0, 1, dim)
        assert Kernel(name).integral(dim) == pytest.approx(sphere * radial[0])


def test_standard_errors_match_the_spread_of_the_estimate():
    X = pm.samples.uniform(4000, seed=0).X
    f = KernelRegression(X, np.random.default_rng(1).normal(7, 3, 4000), 0.04)
    assert np.std((f.values - 7) / f.errors) == pytest.approx(1, abs=0.15)


def test_a_constant_response_makes_one_bar():
    est = pm.estimate_homology(pm.samples.uniform(seed=0).X, np.full(3000, 0.1), radius=0.1)
    assert list(est.values) == [0.1] * 3000
    assert len(est.barcode) == 1
