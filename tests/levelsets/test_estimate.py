"""The questions an estimate answers, each against its definition."""

import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import persmod as pm

SEEDS = st.integers(0, 10**6)


def rough_estimate(seed, **options):
    """A regression with many bars, whose ends are often multiples of a tenth."""
    rng = np.random.default_rng(seed)
    X, y = rng.random((50, 2)), rng.integers(-5, 15, 50) / 10
    return pm.estimate_homology(X, y, radius=0.11, kernel="uniform", **options)


@given(SEEDS, st.sampled_from(["rips", "cech"]), st.sampled_from([pm.GF(2), pm.GF(3), pm.QQ]))
def test_betti_is_the_rank_of_the_induced_map(seed, kind, field):
    est = rough_estimate(seed, complex=kind, field=field)
    whole = pm.inclusion(est.complex_at(0.3), est.complex_at(0.1))
    for k, betti in enumerate(est.betti(0.2, 0.1)):
        assert betti == est.induced_map(0.2, 0.1, k).rank() == whole.induced(k, field).rank()
        assert betti == est.module(k).rank(0.3, 0.1)


@given(SEEDS, st.sampled_from(["0.05", "0.1", "0.15"]))
def test_discretized_agrees_at_multiples_and_is_constant_between(seed, eps):
    est, step = rough_estimate(seed), 2 * Fraction(eps)
    barcode, levels = est.discretized(float(eps)), [j * step for j in range(-5, 15)]
    for low, high in zip(levels, levels[2:], strict=False):
        assert barcode.rank(high, low) == est.barcode.rank(high, low)
        assert barcode.betti(high - step / 2) == est.barcode.betti(high)


def procedure_p2(est, eps):
    top = math.ceil(est.values.max() / (2 * eps))
    levels = [2 * eps * (top - i) for i in range(1, top)]
    for level, below in zip(levels, levels[1:], strict=False):
        if est.barcode.rank(level + eps, level - eps)[1] == 1:
            return float(below), est.barcode.rank(below + eps, below - eps)
    return None


@given(SEEDS, st.integers(1, 80))
def test_manifold_follows_the_procedure(seed, thousandths):
    est, eps = (
        pm.estimate_homology(pm.samples.circle(300, seed=seed).X),
        Fraction(thousandths, 1000),
    )
    if expected := procedure_p2(est, eps):
        found = est.manifold(1, eps)
        assert (found.level, found.betti) == expected
    else:
        with pytest.raises(pm.InputError, match="eps"):
            est.manifold(1, eps)


def test_a_density_module_has_the_bars_of_the_estimate():
    est = pm.estimate_homology(pm.samples.circle(200, seed=0).X, radius=0.1)
    for k in (0, 1):
        assert np.array_equal(est.module(k).barcode()[k], est.barcode[k])


def test_an_estimate_is_frozen_and_survives_pickling():
    est = rough_estimate(0)
    with pytest.raises(ValueError, match="read-only"):
        est.values[0] = 1
    assert repr(pickle.loads(pickle.dumps(est))) == repr(est)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ([[]], {}, "empty"),
        ([[[0, 0], [1, math.nan]]], {}, "NaN in row 1"),
        ([[0, 1], [0, math.inf]], {}, "inf in row 1"),
        ([[0, 1], [0, 1, 2]], {}, "each of the 2 rows"),
        ([[[0, 0], [1]]], {}, "equal length"),
        ([["a", "b"]], {}, "real numbers"),
        ([pm.samples.circle(5, seed=0)], {}, "its points as .X"),
        ([[0, 1]], {"radius": 0}, "radius must be positive"),
        ([[0, 1]], {"radius": 10**400}, "range of floats"),
        ([[0, 1]], {"kernel": "gaussian"}, "kernel must be one of"),
        ([[0, 1]], {"complex": "alpha"}, "complex must be one of"),
        ([[0, 1]], {"field": pm.ZZ}, "field"),
        ([[0, 1]], {"max_degree": -1}, "at least 0"),
    ],
)
def test_bad_samples_and_options_are_refused(arguments, options, message):
    with pytest.raises(pm.PersmodError, match=message):
        pm.estimate_homology(*arguments, **options)


def test_bad_questions_are_refused():
    est = pm.estimate_homology(pm.samples.blobs(seed=0).X, min_level=0.05)
    for question, message in [
        (lambda: est.betti(0.2, 0.1), "level / 2"),
        (lambda: est.betti(0.2, 0), "positive"),
        (lambda: est.betti(0.06, 0.02), "below min_level"),
        (lambda: est.manifold(1), "no bar of degree 1"),
        (lambda: est.manifold(2), "max_degree=2"),
    ]:
        with pytest.raises(pm.InputError, match=message):
            question()


def test_a_radius_that_joins_everything_is_refused():
    with pytest.raises(pm.TooLargeError, match="smaller radius"):
        pm.estimate_homology(pm.samples.uniform(200_000, seed=0).X, radius=5)
