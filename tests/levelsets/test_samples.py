"""Samples are drawn from the function that comes with them, which has the shape claimed."""

import numpy as np
import pytest

import persmod as pm

# A box that holds nearly all the mass, and the number of grid steps along it.
DENSITIES = {
    "blobs": (-3, 8, 150),
    "circle": (-1.6, 1.6, 100),
    "circles": (-4, 4, 160),
    "figure_eight": (-2.6, 2.6, 160),
    "gaussian": (-5, 5, 80),
    "sphere": (-1.6, 1.6, 40),
    "torus": (-3.5, 3.5, 50),
    "two_circles": (-3.1, 3.1, 160),
    "uniform": (0, 1, 20),
}


def on_grid(sample, low, high, steps):
    dim, axis = sample.X.shape[1], low + (np.arange(steps) + 0.5) * (high - low) / steps
    points = np.stack(np.meshgrid(*[axis] * dim, indexing="ij"), axis=-1).reshape(-1, dim)
    return points, sample.function(points)


@pytest.mark.parametrize("name", DENSITIES)
def test_densities_have_the_moments_of_their_samples(name):
    sample, (low, high, steps) = getattr(pm.samples, name)(50_000, seed=1), DENSITIES[name]
    points, density = on_grid(sample, low, high, steps)
    weights = density * ((high - low) / steps) ** points.shape[1]
    assert weights.sum() == pytest.approx(1, abs=0.01)
    assert weights @ points**2 == pytest.approx((sample.X**2).mean(axis=0), rel=0.03)
    assert weights @ density == pytest.approx(sample.function(sample.X[:5000]).mean(), rel=0.03)


@pytest.mark.parametrize(("name", "half"), [("ring", 0.5), ("peaks", 1), ("circles", 4)])
def test_functions_have_the_long_bars_claimed(name, half):
    sample = getattr(pm.samples, name)(10, seed=0)
    values = on_grid(sample, -half, half, 200)[1].reshape(200, 200)
    barcode = pm.cubical(values, direction="down").barcode()
    long = tuple(int((barcode.lengths(k) > 0.3 * values.max()).sum()) for k in (0, 1))
    assert long == sample.betti


def test_the_ring_is_a_probability_that_reaches_one():
    ring = pm.samples.ring(seed=0)
    truth = ring.function(ring.X)
    assert truth.max() == pytest.approx(1, abs=1e-4)
    assert ring.y.mean() == pytest.approx(truth.mean(), abs=0.005)


def test_a_seed_fixes_the_sample():
    first, again, other = (pm.samples.crater(50, seed=seed).X for seed in (3, 3, 4))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
