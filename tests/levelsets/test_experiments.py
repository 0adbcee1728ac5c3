"""The experiments of Bobrowski, Mukherjee and Taylor, at their full sizes."""

import numpy as np
import pytest

import persmod as pm


def test_the_image_finds_the_ring_where_each_complex_fails():
    images = []
    for seed in range(100):
        ring = pm.samples.ring(seed=seed)
        est = pm.estimate_homology(ring.X, ring.y, radius=0.01, min_level=0.3)
        assert (1, 1) not in (est.barcode.betti(0.3), est.barcode.betti(0.7))
        images.append(est.betti(level=0.5, eps=0.2))
    assert images.count((1, 1)) >= 98


def test_manifold_recovery_finds_the_torus():
    estimates = (pm.estimate_homology(pm.samples.torus(seed=s).X, radius=0.3) for s in range(30))
    assert [est.manifold(2, eps=0.002).betti for est in estimates].count((1, 2, 1)) >= 27


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "radius", "eps"),
    [("circles", 0.125, 0.005), ("peaks", 0.1, 0.001), ("crater", 0.001, 3.5)],
)
def test_the_dominant_bars_are_those_of_the_function(name, radius, eps, seed):
    sample = getattr(pm.samples, name)(seed=seed)
    barcode = pm.estimate_homology(sample.X, sample.y, radius=radius).discretized(eps)
    for degree, count in enumerate(sample.betti):
        lengths = np.sort(np.r_[barcode.lengths(degree), 0])[::-1]
        assert lengths[count - 1] > lengths[count] * 1.2
